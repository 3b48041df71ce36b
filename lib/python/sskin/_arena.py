"""The arena: experiments on simulated robots."""

import copy
import ctypes
import os
from collections.abc import Sequence
from ctypes import POINTER, c_double, c_size_t, c_void_p
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _gait, _take
from ._columns import Columns
from ._convert import FilePath, Floats, encode, file_path, floats, several, whole
from ._errors import InputError
from ._forecast import Forecast
from ._fork import Guard
from ._gait import Gait
from ._handle import Parameterized, Value, handle_of
from ._library import Handle, decode, handle_type, lib, listed
from ._reader import read_take
from ._scenes import ModelInputs, WholeArena
from ._take import Take
from ._typing import ArrayLike, NDArray

__all__ = ["Arena", "ModelInputs", "Simulation", "SimulationState"]


_MAX_TRIALS = 10**6
_LISTS = ("walls", "route", "ring_pose", "poses", "joints", "phases", "holds", "drive")
_Drive = ArrayLike | FilePath | None
# What an older pickle meant by the parameters that it lacks, where that may not be the default.
_BEFORE_1_2: dict[str, Any] = {"corner_support": 0, "servo_smoothing": 0.06}
_Gaits = str | Gait | Sequence[str | Gait]
_State = tuple[dict[str, Any], dict[str, Value]]


def _read_list(arena: Handle, name: str) -> Floats:
    rows = POINTER(c_double)()
    shape = lib.arena_get_list(arena, name.encode(), rows)
    return np.ctypeslib.as_array(rows, shape).copy() if rows else np.empty(shape)


def _write_list(arena: Handle, name: str, values: Any) -> int:
    """Returns the number of rows that were given as such."""
    if name == "drive" and isinstance(values, str | os.PathLike):
        lib.arena_read_drive(arena, file_path(values))
        return 0
    if name == "drive" and any("robot1" in str(label) for label in getattr(values, "columns", ())):
        raise InputError("drive is a table with named joints; save it as CSV, and give that file")

    width = lib.arena_get_list(arena, name.encode(), None, None)
    rows = floats(name, () if values is None else values)
    if rows.ndim < 2 or rows.size == 0:
        rows = rows.reshape(-1, width if width == 1 or rows.size == 0 else rows.size)
    if name == "drive" and rows.shape[1:] == (width - 1,):
        rows = np.column_stack([rows, np.ones(len(rows))])  # all certain
    lib.arena_set_list(arena, name.encode(), floats(name, rows, (None, width)), len(rows))
    return len(rows)


def _list_property(name: str, meaning: str, flat: bool = False) -> Any:
    def read(arena: "Arena") -> Floats:
        rows = _read_list(arena._handle, name)
        return rows.ravel() if flat else rows

    return property(read, doc=f"A copy of {meaning}.")


def _write_gaits(arena: Handle, gait: Any) -> int:
    """Returns their number."""
    handles = [_gait.to_handle(each) for each in several(gait)]
    lib.arena_set_gaits(arena, handles, len(handles))
    return len(handles)


def _name_of(gait: Gait) -> str | Gait:
    return next((name for name in Gait.names() if Gait.named(name) == gait), gait)


def _state_of_1_0(scene: dict[str, Any], parameters: dict[str, Value]) -> _State:
    """Release 1.0 kept a gait as rows, and its ring had no clearance or friction of its own."""
    gait = scene["_gait"]
    if isinstance(gait, tuple):
        steps = np.array(gait)
        gait = Gait(steps[:, :2], steps[:, 2], steps[:, 3])

    ring = {"ring_fixed": 0, "clearance": 0.0, "ring_friction": parameters["friction"]}
    lists = {"walls": scene["_walls"], "route": scene["_route"]}
    return {"gait": gait, "following": ["ring_friction"], **lists}, parameters | ring


class Arena(WholeArena, Parameterized, kind="arena"):
    """An experiment on simulated robots: Arena(ring_mass=0.068, inactive=1).run(120, seed=0).

    gait: a Gait, the name of a built-in one or a gait file; or a list of those, one for each robot.
    poses: each robot's starting x and y in m, and heading in rad. Otherwise `start` places them.
    joints: with poses, each robot's two starting joint angles in rad, where 0 is straight.
    phases: the share of its gait's period that each robot has walked at time 0; otherwise random.
    ring_pose: the ring's starting x, y and heading; otherwise zeros.
    holds: rows of (time in s, robot from 0, flag), in order: 1 holds it straight, 0 lets it go.
    drive: rows of (time in s, robot from 0, joint1, joint2 in rad), in order, or a drive's file:
        what each robot's servos are told from then on. A fifth number is a guess's certainty.
    walls: rows of (x1, y1, x2, y2), the ends of each fixed wall's centre line, in m.
    route: rows of (x, y) in m, through which a moving light leads the ring.
    uncertainty: what a calibration leaves open, as `calibrate` sets it; "" for none.

    Unless `robots` is given, a list of gaits, poses or phases sets it.
    """

    def __init__(
        self,
        *,
        gait: _Gaits = "square",
        poses: ArrayLike | None = None,
        joints: ArrayLike | None = None,
        phases: ArrayLike | None = None,
        ring_pose: ArrayLike | None = None,
        holds: ArrayLike | None = None,
        drive: _Drive = None,
        walls: ArrayLike = (),
        route: ArrayLike = (),
        uncertainty: str = "",
        **parameters: Value,
    ) -> None:
        super().__init__()
        lists = walls, route, ring_pose, poses, joints, phases, holds, drive
        others = {"gait": gait, "uncertainty": uncertainty}
        self._apply(self._handle, dict(zip(_LISTS, lists, strict=True)) | others | parameters)
        lib.arena_check(self._handle)

    def _apply(self, handle: Handle, keywords: dict[str, Any]) -> None:
        counts = {"poses": 0, "phases": 0, "gait": 0}
        for name, value in keywords.items():
            if name in _LISTS:
                counts[name] = _write_list(handle, name, value)
            elif name == "gait":
                counts[name] = _write_gaits(handle, value)
            elif name == "uncertainty":
                lib.arena_set_uncertainty(handle, encode(name, value))
            else:
                self._table.set(handle, name, value)

        robots = counts["poses"] or counts["phases"] or (counts["gait"] > 1) * counts["gait"]
        if robots and "robots" not in keywords:
            self._table.set(handle, "robots", robots)

    @classmethod
    def _from_handle(cls, handle: Handle) -> "Arena":
        """The arena that C has made, which nothing may change from now on."""
        lib.arena_check(handle)
        arena = object.__new__(cls)
        arena._handle = handle
        return arena

    def _copy(self, drive: _Drive = None) -> Handle:
        handle: Handle = lib.arena_copy(self._handle)
        if drive is not None:
            _write_list(handle, "drive", drive)
        return handle

    def _changed(self, change: Any, *arguments: Any) -> "Arena":
        handle = self._copy()
        change(handle, *arguments)
        return self._from_handle(handle)

    @property
    def gait(self) -> Gait | tuple[Gait, ...]:
        """The gait of every robot, or a tuple of them if they differ."""
        gaits = [Gait._from_handle(each) for each in listed(lib.arena_gait, self._handle)]
        return gaits[0] if len(set(gaits)) == 1 else tuple(gaits)

    @property
    def gaits(self) -> tuple[Gait, ...]:
        """The gait of each robot."""
        gait = self.gait
        return gait if isinstance(gait, tuple) else (gait,) * int(self.robots)

    poses = _list_property("poses", "the starting poses: (robots, 3), or no rows")
    joints = _list_property("joints", "the starting joint angles: (robots, 2), or no rows")
    phases = _list_property("phases", "the phases: (robots,), or empty", flat=True)
    ring_pose = _list_property("ring_pose", "the ring's starting pose: (3,), or empty", flat=True)
    holds = _list_property("holds", "the holds: (n, 3)")
    drive = _list_property("drive", "the drive: (n, 5)")
    walls = _list_property("walls", "the walls: (n, 4)")
    route = _list_property("route", "the route: (n, 2)")

    @property
    def uncertainty(self) -> str:
        """What its calibration leaves open, and where that came from, as the lines of its file."""
        text = ctypes.create_string_buffer(lib.UNCERTAINTY_SIZE)
        lib.arena_get_uncertainty(self._handle, text)
        return decode(text.value)

    def sample(self, index: int = 0, seed: int = 0) -> "Arena":
        """One of the arenas that its calibration allows. It depends on the seed and index alone."""
        return self._from_handle(lib.arena_sample(self._handle, seed, index))

    def _scene(self) -> dict[str, Any]:
        """The keywords that are not parameters."""
        return {name: getattr(self, name) for name in ("gait", "uncertainty", *_LISTS)}

    def _following(self) -> list[str]:
        return [name for name in self._table.rows if lib.arena_follows(self._handle, name.encode())]

    def replace(self, **parameters: Any) -> "Arena":
        """A copy with some of its keywords changed. New poses drop the old joints."""
        dropped = {"joints": None} if "poses" in parameters else {}
        return self._changed(self._apply, dropped | parameters)

    def start_from(self, take: Take, frame: int = 0) -> "Arena":
        """A copy whose trials start at rest as in one frame of a take; -1 is its last.

        The robots are "robotN" in the order of N or, with no "robot1", all but "ring". Markers
        are aligned, and small overlaps parted by the least change, which a `DataWarning` tells.
        """
        handle, frames, started = _take.to_handle(take), len(take.time), self._copy()
        index = whole("frame", frame, -frames, frames - 1) % frames
        Columns(lib.arena_start_at(started, handle, index))  # which raises its warnings
        return self._from_handle(started)

    def replay(self, take: Take, drive: _Drive = None) -> "Arena":
        """A copy whose robots are told what the take's were, with its first frame as time 0.

        Each is held whenever it is inactive there, and follows the drive, or else the arena's
        own, which is on the take's clock.
        """
        handle = self._copy(drive)
        lib.arena_replay(handle, _take.to_handle(take))
        return self._from_handle(handle)

    def forecast(
        self,
        take: Take | FilePath,
        drive: _Drive = None,
        moves: int = 1,
        threads: int | None = None,
    ) -> Forecast:
        """Predict each move of a driven take from the real poses before it, and score that.

        drive: rows or a file, on the take's clock; by default the arena's own.
        moves: how many moves each forecast runs for; 3 are a period of a pattern.
        """
        handle = _take.to_handle(take if isinstance(take, Take) else read_take(take))
        tables = lib.arena_forecast(self._copy(drive), handle, whole("moves", moves), threads)
        return Forecast(*tables)

    def drive_of(self, duration: float, seed: int = 0, trial: int = 0) -> Floats:
        """The rows of the drive that `run` follows with these arguments."""
        drawn = self._changed(lib.arena_draw_drive, duration, seed, trial)
        return _read_list(drawn._handle, "drive")

    def run(self, duration: float, seed: int = 0, trial: int = 0) -> Take:
        """The take of one trial of `duration` seconds, or until the ring ends its route."""
        return self.run_trials(duration, 1, seed, first_trial=whole("trial", trial))[0]

    def run_trials(
        self,
        duration: float,
        trials: int,
        seed: int = 0,
        threads: int | None = None,
        first_trial: int = 0,
    ) -> list[Take]:
        """The takes of many trials. Each depends on the seed and its trial number alone."""
        count = whole("trials", trials, 0, _MAX_TRIALS)
        made = (c_void_p * count)()
        try:
            lib.arena_run(self._handle, duration, seed, first_trial, count, threads, made)
        finally:
            handles = [handle_type("take")(address) for address in made if address]
        # Each C take is freed as soon as it is copied.
        return [_take.from_handle(handles.pop()) for _ in range(count)][::-1]

    def __getstate__(self) -> _State:
        return self._scene() | {"following": self._following()}, self.parameters

    def __setstate__(self, state: _State) -> None:
        scene, parameters = _state_of_1_0(*state) if "_gait" in state[0] else state
        keywords: dict[str, Any] = _BEFORE_1_2 | scene | parameters
        following = keywords.pop("following")
        Arena.__init__(self, **keywords)
        for name in following:
            lib.arena_follow(self._handle, name.encode())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Arena):
            return False
        same_lists = all(np.array_equal(getattr(self, key), getattr(other, key)) for key in _LISTS)
        return same_lists and (self.parameters, self.gait) == (other.parameters, other.gait)

    def __hash__(self) -> int:
        return super().__hash__()

    def __repr__(self) -> str:
        usual = Arena(friction=self.friction).ring_friction
        words = [self._keywords(ring_friction=usual)]
        gait = self.gait
        shown = [_name_of(each) for each in gait] if isinstance(gait, tuple) else _name_of(gait)
        if shown != "square":
            words.append(f"gait={shown!r}")

        for name in _LISTS:
            if rows := len(_read_list(self._handle, name)):
                words.append(f"{name}=<{rows} rows>")
        if self.uncertainty:
            words.append("uncertainty=<calibrated>")
        return f"Arena({', '.join(filter(None, words))})"


@dataclass(frozen=True, eq=False)
class SimulationState:
    """A simulation of n robots at one moment. A pose is x and y in m, and heading in rad.

    ring: (3,), its pose, or NaN if there is none.
    poses: (n, 3), of the robots.
    joints: (n, 2), each arm's turn from straight, anticlockwise, in rad.
    inactive: (n,), True where a robot is held or stopped by light.
    light: (2,), its place, or NaN in the dark.
    """

    ring: Floats
    poses: Floats
    joints: Floats
    inactive: NDArray[np.bool_]
    light: Floats


def _snapshot(simulation: Handle) -> bytes:
    size = c_size_t(lib.simulation_save(simulation, None))
    room = ctypes.create_string_buffer(size.value)
    lib.simulation_save(simulation, room, size)
    return room.raw


class Simulation:
    """One trial of an arena, run in slices: advance it, read its state, and intervene.

    A copy or a pickle goes on bit for bit as the original does. A robot is given by its number
    from 0, as in the rows of `state()`, or by its name in a take, from "robot1".
    """

    def __init__(self, arena: Arena, seed: int = 0, trial: int = 0) -> None:
        self._hold(arena, lib.simulation_new(handle_of("arena", arena, Arena), seed, trial))

    def _hold(self, arena: Arena, handle: Handle) -> None:
        self._arena = arena
        self._robots: int = arena.robots
        self._guard = Guard(handle)

    def _number(self, robot: int | str) -> int:
        if not isinstance(robot, str):
            return whole("robot", robot, 0, self._robots - 1)

        names = [f"robot{number + 1}" for number in range(self._robots)]
        if robot not in names:
            raise InputError(f"there is no {robot!r}; the robots are robot1 to {names[-1]}")
        return names.index(robot)

    def advance(self, duration: float) -> None:
        """Run on for `duration` seconds. The run does not depend on how it is sliced."""
        self._guard.change(lib.simulation_advance, duration)

    def set_inactive(self, inactive: ArrayLike) -> None:
        """Hold robots straight from now on: one flag, True or False, for each robot."""
        flags = floats("inactive", inactive, (self._robots,))
        self._guard.change(lib.simulation_set_inactive, flags, len(flags))

    def set_gait(self, robot: int | str, gait: str | Gait) -> None:
        """Give one robot another gait, which it starts from the first step."""
        self._guard.change(lib.simulation_set_gait, self._number(robot), _gait.to_handle(gait))

    def set_joints(self, robot: int | str, angles: ArrayLike | None) -> None:
        """Command one robot's joints, whatever the light; with None it starts its gait again.

        The two angles are in rad, from -pi/2 to pi/2, and 0 is straight. A hold comes first.
        """
        pair = None if angles is None else floats("angles", angles, (2,))
        self._guard.change(lib.simulation_set_joints, self._number(robot), pair)

    def set_light(self, xy: ArrayLike | None) -> None:
        """Move the light to (x, y), or put it out with None. This takes over from a route."""
        self._guard.change(lib.simulation_set_light, None if xy is None else floats("xy", xy, (2,)))

    @property
    def time(self) -> float:
        """The time reached, in s."""
        return float(self._guard.read(lib.simulation_time))

    @property
    def overlap(self) -> float:
        """The deepest overlap of any two bodies so far, in m: a measure of the solver's error."""
        return float(self._guard.read(lib.simulation_overlap))

    def state(self) -> SimulationState:
        """Where everything is now."""
        ring, light = np.empty(3), np.empty(2)
        poses, joints = np.empty((self._robots, 3)), np.empty((self._robots, 2))
        inactive = np.empty(self._robots)
        self._guard.read(lib.simulation_state, ring, poses, joints, inactive, light)
        return SimulationState(ring, poses, joints, inactive.astype(np.bool_), light)

    def take(self) -> Take:
        """The take of the run so far."""
        return _take.from_handle(self._guard.read(lib.simulation_take))

    def copy(self) -> "Simulation":
        """An independent copy, as copy.copy gives."""
        return copy.copy(self)

    def __getstate__(self) -> tuple[Arena, bytes]:
        return self._arena, self._guard.read(_snapshot)

    def __setstate__(self, state: tuple[Arena, bytes]) -> None:
        arena, snapshot = state
        self._hold(arena, lib.simulation_restore(arena._handle, snapshot, len(snapshot)))

    def __repr__(self) -> str:
        return f"<Simulation of {self._robots} robots at {self.time:g} s>"
