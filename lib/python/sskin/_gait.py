"""Gaits, played by the firmware's own sequencer."""

import os
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._columns import Columns
from ._convert import FilePath, Floats, encode, file_path, floats, output, whole
from ._errors import InputError
from ._library import Handle, lib, texts
from ._typing import ArrayLike, NDArray

__all__ = ["Gait", "Playback"]


@dataclass(frozen=True, eq=False, repr=False)
class Playback:
    """What a robot does at n times.

    time: (n,), in s.
    angles: (n, 2), the angles commanded of the two servos, in rad.
    inactive: (n,), True where light has stopped the robot.
    """

    time: Floats
    angles: Floats
    inactive: NDArray[np.bool_]

    def __repr__(self) -> str:
        return f"<Playback of {len(self.time)} times, inactive at {self.inactive.sum()}>"


def _per_step(name: str, values: ArrayLike, count: int) -> Floats:
    array = floats(name, values)
    return np.full(count, array) if array.ndim == 0 else floats(name, array, (count,))


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Gait:
    """A cycle of n steps: Gait.named("square"), or Gait(np.radians([[0, 0], [90, 180]]), 0.4).

    angles: (n, 2), the two servos in rad, from 0 to pi. A straight arm is pi/2.
    duration: (n,), in s. Given one number, every step has it.
    jitter: (n,), the largest random delay that is added to a step, in s. Likewise.
    pulse_widths: (n, 2), the servo pulses that command the angles, in s.

    Values are rounded to what a robot stores: 0.1 degree and 1 ms.
    """

    angles: Floats
    duration: Floats
    jitter: Floats
    pulse_widths: Floats

    def __init__(self, angles: ArrayLike, duration: ArrayLike, jitter: ArrayLike = 0.0) -> None:
        rows = floats("angles", angles)
        count = len(floats("angles", rows, (None, 2))) if rows.size else 0
        times = _per_step("duration", duration, count), _per_step("jitter", jitter, count)
        self._read(lib.gait_new(rows, *times, count))

    def _read(self, handle: Handle) -> None:
        count = lib.gait_step_count(handle)
        pair = (count, 2)
        shapes = {"angles": pair, "duration": count, "jitter": count, "pulse_widths": pair}
        arrays = {name: np.empty(shape) for name, shape in shapes.items()}
        lib.gait_steps(handle, *arrays.values())
        for array in arrays.values():
            array.flags.writeable = False
        vars(self).update(arrays)

    @staticmethod
    def names() -> list[str]:
        """The names of the built-in gaits. The first is the paper's."""
        return texts(lib.gait_name)

    @classmethod
    def named(cls, name: str) -> "Gait":
        """A built-in gait."""
        return cls._from_handle(lib.gait_new_named(encode("the gait's name", name)))

    @classmethod
    def _from_handle(cls, handle: Any) -> "Gait":
        gait = object.__new__(cls)
        gait._read(handle)
        return gait

    @classmethod
    def load(cls, path: FilePath) -> "Gait":
        """Read a gait file, as `save` or sskin-gait wrote it."""
        # With a folder in front, no file is taken for the built-in gait of the same name.
        return cls._from_handle(lib.gait_open(os.path.join(b".", file_path(path))))

    def save(self, path: FilePath) -> None:
        """Write the firmware's header if `path` ends in .h, and otherwise the table of steps."""
        lib.gait_save(to_handle(self), file_path(path))

    def timing(self, servo_speed: float = lib.SERVO_SPEED) -> Columns:
        """Each step's `start` and `end`, its angles, and the time `needed` to reach them.

        It warns of steps too short for a servo of this speed in rad/s (default: the paper's).
        """
        return Columns(lib.gait_timing(to_handle(self), servo_speed))

    @property
    def period(self) -> float:
        """The mean time of one cycle in s: the durations and half of the jitters."""
        return float(lib.gait_period(to_handle(self)))

    def nudge_rate(self, active_robots: int) -> float:
        """Active robots x steps / period in 1/s, or 0 if the gait holds one pose.

        It is a rule of thumb, checked only for the square gait.
        """
        return float(lib.gait_nudge_rate(to_handle(self), whole("active_robots", active_robots)))

    def play(self, time: ArrayLike, light: ArrayLike = 0, seed: int = 0) -> Playback:
        """Run the gait on a robot that powers up at time[0]. Times are in s and never decrease.

        `light` is the sensor readings, 0 to 1023 and lit above 255: one number, one for each
        time, or a row of both sensors for each time. Each holds until the next.
        """
        times = floats("time", time, (None,)).copy()
        count = len(times)
        readings = floats("light", light)
        if readings.shape not in ((), (count,), (count, 2)):
            raise InputError(
                f"light has shape {readings.shape}; expected one number, ({count},) or ({count}, 2)"
            )
        sensors, angles = output("time", count, 2), output("time", count, 2)
        sensors.T[...] = readings.T
        inactive = np.empty(count)
        lib.gait_play(to_handle(self), times, sensors, count, seed, angles, inactive)
        return Playback(times, angles, inactive.astype(bool))

    def __len__(self) -> int:
        return len(self.duration)

    def _key(self) -> tuple[bytes, ...]:
        return self.angles.tobytes(), self.duration.tobytes(), self.jitter.tobytes()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Gait) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.angles, self.duration, self.jitter)

    def __repr__(self) -> str:
        for name in self.names():
            if self == Gait.named(name):
                return f"Gait.named({name!r})"
        return f"<Gait of {len(self)} steps, period {self.period:g} s>"


def to_handle(gait: Gait | FilePath) -> Any:
    """A gait, the built-in one of that name, or that in a file, in C."""
    if isinstance(gait, os.PathLike):
        gait = Gait.load(gait)
    if isinstance(gait, Gait):
        return lib.gait_new(gait.angles, gait.duration, gait.jitter, len(gait))
    return lib.gait_open(encode("the gait's name", gait))
