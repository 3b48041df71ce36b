"""The take: times, and the poses of named bodies."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ._convert import FilePath, Floats, encode, file_path, floats, real
from ._errors import InputError, UnknownNameError
from ._library import Handle, __version__, lib, texts
from ._optional import optional
from ._plot import Figure
from ._typing import ArrayLike

__all__ = ["Robots", "Take"]


# The columns of a body, as in a file.
_UNITS = {"x": "m", "y": "m", "heading": "rad", "inactive": "", "joint1": "rad", "joint2": "rad"}


class _ByName(dict[str, Floats]):
    def spelling(self, name: str) -> str | None:
        """The name itself, or else the only one that differs from it in letter case alone."""
        if isinstance(name, str) and name in self:
            return name
        alike = [known for known in self if known.lower() == str(name).lower()]
        return alike[0] if len(alike) == 1 else None

    def find(self, name: str) -> str:
        if (known := self.spelling(name)) is not None:
            return known
        present = ", ".join(map(repr, self)) or "none"
        raise UnknownNameError(f"there is no body named {name!r} here; there are: {present}")

    def __missing__(self, name: str) -> Floats:
        return self[self.find(name)]


def side_by_side(*columns: Floats) -> Floats:
    """Columns as one array. NumPy copies them one by one faster than it copies short rows."""
    return np.stack(columns, axis=1)


def split_pose(name: str, values: ArrayLike, frames: int | None) -> tuple[Floats, Floats | None]:
    """Rows of x, y and perhaps heading, as the two arrays that C takes."""
    pose = floats(name, values, (frames, None))
    if pose.shape[1] not in (2, 3):
        raise InputError(f"{name} has {pose.shape[1]} columns; expected x, y[, heading]")
    return side_by_side(pose[:, 0], pose[:, 1]), pose[:, 2].copy() if pose.shape[1] == 3 else None


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Take:
    """A recording or a simulated run of n frames. A lost sample is NaN.

    time: (n,), rising, in s.
    bodies: for each name (n, 3): x and y in m, heading in rad. Given (n, 2), headings are NaN.
    inactive: for each body that has the flag (n,): 1 where inactive, 0 where active.
    joints: for each body that has them (n, 2): the joint angles in rad.
    warnings: what to know before trusting it, such as that its file was cut short.
    version: of the libsskin that made it.

    `take[100:200]` is a copy of those rows; so is a take indexed by a mask or by row numbers.
    `take["ring"]` is `take.bodies["ring"]`, and a list of names does as `select`.
    """

    time: Floats
    bodies: dict[str, Floats]
    inactive: dict[str, Floats]
    joints: dict[str, Floats]
    warnings: tuple[str, ...] = ()
    version: str = "1.0.0"  # whose pickles do not say

    def __init__(
        self,
        time: ArrayLike,
        bodies: Mapping[str, ArrayLike],
        inactive: Mapping[str, ArrayLike] | None = None,
        joints: Mapping[str, ArrayLike] | None = None,
    ) -> None:
        vars(self).update(time=time, bodies=bodies, inactive=inactive or {}, joints=joints or {})
        vars(self).update(vars(from_handle(to_handle(self))))  # checked and copied by C

    __iter__ = None  # over frames or over bodies? Neither is guessed.

    def __len__(self) -> int:
        return len(self.time)

    def __contains__(self, name: str) -> bool:
        return _ByName(self.bodies).spelling(name) is not None

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            return self.bodies[key]
        if np.iterable(key) and isinstance(next(iter(key), None), str):
            return self.select(*key)

        try:
            rows = np.atleast_1d(np.arange(len(self))[key])
        except (IndexError, TypeError, ValueError) as error:
            raise InputError(
                f"cannot pick {key!r} from {len(self)} frames ({error}); for times, use between"
            ) from None

        if rows.ndim != 1 or len(rows) == 0 or (rows[1:] <= rows[:-1]).any():
            raise InputError(f"{key!r} must pick one or more of the {len(self)} frames, in order")
        return self._part(key if isinstance(key, slice) else rows, list(self.bodies))

    def between(self, start: float = -np.inf, end: float = np.inf) -> "Take":
        """A copy of the frames from `start` to just short of `end` (s). They keep their times."""
        rows = np.flatnonzero((self.time >= real("start", start)) & (self.time < real("end", end)))
        if len(rows) == 0:
            raise InputError(f"there is no frame from {start} to {end} s in {self}")
        return self._part(slice(rows[0], rows[-1] + 1), list(self.bodies))

    def select(self, *names: str) -> "Take":
        """A copy with just these bodies, in this order."""
        known = _ByName(self.bodies)
        return self._part(slice(None), [known.find(name) for name in names])

    def _part(self, rows: Any, names: list[str]) -> "Take":
        def copied(arrays: dict[str, Floats]) -> _ByName:
            return _ByName({name: arrays[name][rows].copy() for name in names if name in arrays})

        fields = map(copied, (self.bodies, self.inactive, self.joints))
        return _assemble(self.time[rows].copy(), *fields, warnings=self.warnings)

    def robots(self, ring: str | None = "ring") -> "Robots":
        """All bodies but the ring, as the arrays that the measures take.

        ring: its name, or None to leave out no body. There need be no body named "ring".
        """
        known = _ByName(self.bodies)
        if ring is not None:
            ring = known.spelling(ring) if ring == "ring" else known.find(ring)

        names = [name for name in known if name != ring]
        if not names:
            raise InputError(f"there is no robot in {self}")
        return Robots(self, names)

    def _fields(self, name: str) -> dict[str, Floats]:
        fields = dict(zip(("x", "y", "heading"), self.bodies[name].T, strict=True))
        if name in self.inactive:
            fields["inactive"] = self.inactive[name]
        if name in self.joints:
            fields["joint1"], fields["joint2"] = self.joints[name].T
        return fields

    def to_frame(self, form: str = "wide") -> Any:
        """A pandas DataFrame, which `read_take` reads back. Its `attrs` give the units.

        form: "wide" has the columns of `write`: time, NAME_x, NAME_y, NAME_heading, and so on.
            "long" has a row for each body in each frame: time, body, x, y, heading, and so on.
            There a body without an inactive flag is active.
        """
        if form not in ("wide", "long"):
            raise InputError(f"form is {form!r}; allowed: wide, long")
        bodies = {name: self._fields(name) for name in self.bodies}
        columns: dict[str, Any] = {"time": self.time}
        units = {"time": "s"}

        if form == "wide":
            for name, fields in bodies.items():
                columns |= {f"{name}_{field}": values for field, values in fields.items()}
                units |= {f"{name}_{field}": _UNITS[field] for field in fields}
            frame = optional("pandas").DataFrame(
                np.stack(list(columns.values())).T, columns=list(columns), copy=False
            )
        else:
            columns["time"] = np.tile(self.time, len(bodies))
            columns["body"] = np.array(list(bodies), object).repeat(len(self))
            for field, unit in _UNITS.items():
                if any(field in fields for fields in bodies.values()):
                    missing = np.full(len(self), 0.0 if field == "inactive" else np.nan)
                    parts = [fields.get(field, missing) for fields in bodies.values()]
                    columns[field] = np.concatenate(parts)
                    units[field] = unit
            frame = optional("pandas").DataFrame(columns)

        frame.attrs.update(units=units, version=__version__)
        return frame

    def plot(self, ax: Any = None) -> Any:
        """Draw each body's path, with a dot where it was last seen, and return the axes."""
        poses = np.concatenate([np.empty((0, 3)), *self.bodies.values()])
        paths = {
            "x": poses[:, 0],
            "y": poses[:, 1],
            "body": np.repeat(list(self.bodies), len(self.time)),
        }

        seen = np.flatnonzero(~np.isnan(paths["x"]))
        last = seen[np.diff(seen // len(self.time), append=-1) != 0]
        ends = {name: column[last] for name, column in paths.items()}
        return Figure().add("paths", path=paths, ends=ends).draw(ax)

    def write(self, path: FilePath) -> None:
        """Save as a wide CSV file, which `read_take` reads back. On failure `path` is untouched."""
        lib.take_write(to_handle(self), file_path(path))

    def __repr__(self) -> str:
        span = f"{len(self.time)} frames, {self.time[0]:g} to {self.time[-1]:g} s"
        return f"<Take of {span}: {', '.join(self.bodies) or 'no bodies'}>"


class Robots:
    """A take's robots, frame by frame, from `Take.robots`. Each array is made when first used.

    names: the robots, in the order of the arrays.
    time: (n,), in s.
    """

    def __init__(self, take: Take, names: list[str]) -> None:
        self._take = take
        self.names = names
        self.time = take.time

    def _by_frame(self, arrays: dict[str, Floats], missing: Floats) -> Floats:
        return np.stack([arrays.get(name, missing) for name in self.names], axis=1)

    @cached_property
    def xy(self) -> Floats:
        """(n, robots, 2), in m: for `hull_area`, `area_fraction`, `temperature` and `drift`."""
        columns = [axis for track in self.tracks for axis in track.T]
        return side_by_side(*columns).reshape(len(self.time), -1, 2)

    @property
    def tracks(self) -> list[Floats]:
        """For each robot (n, 2), in m: for `ensemble_msd`."""
        return [self._take.bodies[name][:, :2] for name in self.names]

    @cached_property
    def heading(self) -> Floats | None:
        """(n, robots), in rad; None if the take has no heading of any."""
        heading = side_by_side(*(self._take.bodies[name][:, 2] for name in self.names))
        return None if np.isnan(heading).all() else heading

    @cached_property
    def inactive(self) -> Floats:
        """(n, robots), 1 where inactive. A robot with no flag is active throughout."""
        return self._by_frame(self._take.inactive, np.zeros(len(self.time)))

    @cached_property
    def joints(self) -> Floats:
        """(n, robots, 2), in rad; NaN for a robot without joint angles."""
        return self._by_frame(self._take.joints, np.full((len(self.time), 2), np.nan))

    def __repr__(self) -> str:
        return f"<Robots in {len(self.time)} frames: {', '.join(self.names)}>"


def _assemble(time: Floats, *fields: _ByName, warnings: tuple[str, ...]) -> Take:
    """A take of arrays that are known to be valid."""
    take = object.__new__(Take)
    bodies, inactive, joints = fields
    vars(take).update(time=time, bodies=bodies, inactive=inactive, joints=joints)
    vars(take).update(warnings=warnings, version=__version__)
    return take


def to_handle(take: Take) -> Handle:
    """A copy of `take` in C."""
    if not isinstance(take, Take):
        raise InputError(f"expected a Take, not a {type(take).__name__}")

    bodies, inactive, joints = take.bodies, take.inactive, take.joints
    for what, given in (("bodies", bodies), ("inactive", inactive), ("joints", joints)):
        if not isinstance(given, Mapping):
            raise InputError(f"{what} is a {type(given).__name__}; it must map names to arrays")
        if strangers := [name for name in given if name not in bodies]:
            raise UnknownNameError(f"{what} names {strangers}; the bodies are {list(bodies)}")

    times = floats("time", take.time, (None,))
    frames = len(times)
    handle: Handle = lib.take_new(times, frames)

    for name, values in bodies.items():
        lib.take_add_body(
            handle,
            encode("a body's name", name),
            *split_pose(f"body {name!r}", values, frames),
            floats(f"inactive[{name!r}]", inactive[name], (frames,)) if name in inactive else None,
            floats(f"joints[{name!r}]", joints[name], (frames, 2)) if name in joints else None,
        )

    for text in take.warnings:
        lib.take_add_warning(handle, encode("a warning", text))
    return handle


def from_handle(handle: Handle) -> Take:
    """A copy of a take that C holds."""
    frames = lib.take_frame_count(handle)

    def view(pointer: Any, *width: int) -> Floats:
        return np.ctypeslib.as_array(pointer, (frames, *width))

    bodies, inactive, joints = _ByName(), _ByName(), _ByName()
    for index, name in enumerate(texts(lib.take_body_name, handle)):
        bodies[name] = side_by_side(
            *view(lib.take_xy(handle, index), 2).T, view(lib.take_heading(handle, index))
        )
        if flags := lib.take_inactive(handle, index):
            inactive[name] = view(flags).copy()
        if angles := lib.take_joints(handle, index):
            joints[name] = view(angles, 2).copy()

    warnings = tuple(texts(lib.take_warning, handle))
    return _assemble(
        view(lib.take_time(handle)).copy(), bodies, inactive, joints, warnings=warnings
    )
