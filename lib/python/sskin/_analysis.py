"""Measures of motion: drift, area fraction, granular temperature, and faults of the tracking."""

import math
import warnings
from dataclasses import dataclass

import numpy as np

from ._convert import Floats, floats, whole
from ._errors import DataWarning, InputError
from ._library import lib
from ._take import split_pose
from ._typing import ArrayLike, NDArray

__all__ = [
    "Drift",
    "TrackReport",
    "area_fraction",
    "drift",
    "hull_area",
    "kept_rows",
    "moving_mean",
    "rattling",
    "temperature",
    "time_step",
    "track_report",
    "unwrap",
]

_RULES = ("midpoint", "start")


def floats_or_none(name: str, values: ArrayLike | None, *shape: int) -> Floats | None:
    """An array of this shape, or None for NULL."""
    return None if values is None else floats(name, values, shape)


def time_step(time: ArrayLike) -> tuple[float, bool]:
    """The step of rising times, and whether they lie on a grid. If not, it is the median step."""
    times = floats("time", time, (None,))
    step, on_grid = lib.time_step(times, len(times))
    return step, bool(on_grid)


def kept_rows(time: ArrayLike, stride: int = 1) -> NDArray[np.int64]:
    """The rows of frames 0, stride, 2 stride, ..., which `drift` and `temperature` use.

    Frames that the times skip are counted, and are lost. A step skips frames if it is from 1.8
    to 2.2 times the usual one, or at least 2.5 times. Others end in a frame that came late.
    """
    times = floats("time", time, (None,))
    rows = np.empty(len(times), np.uintp)
    count = lib.kept_rows(times, len(times), whole("stride", stride, 1), rows, None)
    return rows[:count].astype(np.int64)


def _kept_count(times: Floats | None, frames: int, stride: int) -> int:
    if stride == 1 and frames > 0:
        return frames
    return int(lib.kept_rows(times, frames, stride, None, None))


def unwrap(angles: ArrayLike) -> Floats:
    """Angles (rad) without their jumps of 2 pi, across lost samples too."""
    given = floats("angles", angles, (None,))
    unwrapped = np.empty_like(given)
    lib.unwrap(given, len(given), unwrapped)
    return unwrapped


def moving_mean(values: ArrayLike, time: ArrayLike | None = None, *, window: float) -> Floats:
    """The mean of the values that are not NaN in a window (s, or frames) around each time."""
    given = floats("values", values, (None,))
    mean = np.empty_like(given)
    lib.moving_mean(given, floats_or_none("time", time, len(given)), len(given), window, mean)
    return mean


@dataclass(frozen=True, eq=False, repr=False)
class Drift:
    """The ring's motion toward the inactive robot (par), and across that to the left (perp).

    s_par, s_perp: running sums in m, from 0, for each of `kept_rows`.
    v_par, v_perp: their last values over time_used, in m/s.
    time_used: the time in the steps that counted; in frames if there were no times.
    """

    s_par: Floats
    s_perp: Floats
    v_par: float
    v_perp: float
    time_used: float
    rule: str
    stride: int

    def __repr__(self) -> str:
        return (
            f"<Drift v_par={self.v_par:.4g}, v_perp={self.v_perp:.4g} over {self.time_used:g}, "
            f"rule {self.rule}, stride {self.stride}>"
        )


def drift(
    ring_xy: ArrayLike,
    robot_xy: ArrayLike,
    rule: str = "midpoint",
    stride: int = 1,
    *,
    time: ArrayLike | None = None,
    inactive: ArrayLike | None = None,
) -> Drift:
    """The ring's drift in the frame of the inactive robot.

    ring_xy: (n, 2).
    robot_xy: (n, 2) for one robot, or (n, robots, 2).
    rule: "midpoint", or the authors' "start", which turns mere jitter into drift.
    inactive: (n,) or (n, robots), 1 where a robot is inactive; by default all are. The frame
        points to the centroid of those inactive at the start of a step. Steps with none, or with
        a lost sample, an unknown flag or a frame that the times skip, are left out.
    """
    ring = floats("ring_xy", ring_xy, (None, 2))
    frames = len(ring)
    robot = floats("robot_xy", robot_xy)
    robot = floats("robot_xy", robot, (frames, None, 2) if robot.ndim > 2 else (frames, 2))

    if not isinstance(rule, str) or rule not in _RULES:
        raise InputError(f"rule is {rule!r}; allowed: {', '.join(_RULES)}")
    stride = whole("stride", stride, 1)
    flags, times = (
        floats_or_none("inactive", inactive, *robot.shape[:-1]),
        floats_or_none("time", time, frames),
    )
    robots = robot.shape[1] if robot.ndim == 3 else 1

    path = np.empty((_kept_count(times, frames, stride), 2))
    velocity, counts = np.empty(2), (frames, robots)
    used = lib.drift(ring, robot, flags, times, *counts, _RULES.index(rule), stride, path, velocity)
    s_par, s_perp = path.T
    return Drift(s_par, s_perp, float(velocity[0]), float(velocity[1]), used, rule, stride)


def _frames_of_points(xy: ArrayLike) -> tuple[Floats, Floats]:
    """The points, and room for one number for each frame."""
    points = floats("xy", xy)
    points = floats("xy", points, (None, None, 2) if points.ndim > 2 else (None, 2))
    return points, np.empty(points.shape[:-2])


def hull_area(xy: ArrayLike) -> float | Floats:
    """The area of the convex hull of (robots, 2) points, or of each frame of (n, robots, 2).

    It is 0 for points on a line, and NaN if a point is lost.
    """
    points, area = _frames_of_points(xy)
    lib.hull_area(points, area.size, points.shape[-2], area)
    return area if area.ndim else float(area)


def area_fraction(xy: ArrayLike, body_area: float = 0.053 * 0.021) -> float | Floats:
    """robots * body_area (m^2) over `hull_area`; NaN where that is 0 or NaN. It can exceed 1."""
    points, fraction = _frames_of_points(xy)
    lib.area_fraction(points, fraction.size, points.shape[-2], body_area, fraction)
    return fraction if fraction.ndim else float(fraction)


def temperature(
    xy: ArrayLike,
    heading: ArrayLike | None = None,
    time: ArrayLike | None = None,
    *,
    stride: int = 1,
    turn_length: float = lib.TURN_LENGTH,
    max_speed: float | None = None,
    max_turn_rate: float | None = None,
) -> Floats:
    """The granular temperature (m^2/s^2) in each step from one of `kept_rows` to the next.

    It is the population variance over robots of |v| + turn_length |omega|, from xy of shape
    (n, robots, 2) and, for the turn, heading of shape (n, robots). A step is NaN if a robot is
    lost, or jumps on the way, so average with `numpy.nanmean`.

    max_speed, max_turn_rate: a faster step is a jump; a few can outweigh all else. With times they
        are 1.2 m/s and 60 rad/s by default, as in `analyze`. Without, speeds are per frame and
        there is no default. `math.inf` keeps the jumps.
    """
    points = floats("xy", xy, (None, None, 2))
    counts = frames, robots = points.shape[:2]
    headings = floats_or_none("heading", heading, frames, robots)
    times = floats_or_none("time", time, frames)
    stride = whole("stride", stride, 1)

    def within(*limits: float) -> Floats:
        result = np.empty(_kept_count(times, frames, stride) - 1)
        lib.temperature(points, headings, times, *counts, stride, turn_length, *limits, result)
        return result

    speed = math.inf if times is None else lib.JUMP_SPEED
    turn_rate = math.inf if times is None else lib.JUMP_TURN_RATE
    result = within(
        speed if max_speed is None else max_speed,
        turn_rate if max_turn_rate is None else max_turn_rate,
    )

    # Limits that nobody chose must not quietly empty a recording that is in other units.
    left_out = np.count_nonzero(np.isnan(result))
    if max_speed is None and max_turn_rate is None and 2 * left_out > len(result):
        lost = np.count_nonzero(np.isnan(within(math.inf, math.inf)))
        if 2 * (left_out - lost) > len(result) - lost:
            message = (
                f"{left_out - lost} of {len(result)} steps are faster than {speed:g} m/s or "
                f"{turn_rate:g} rad/s, and are NaN; for other units, give the limits"
            )
            warnings.warn(message, DataWarning, stacklevel=2)
    return result


@dataclass(frozen=True, eq=False)
class TrackReport:
    """The faults in one body's track.

    lost, gaps, longest_gap: the lost samples, the gaps that they form, and the most in one gap.
        Frames that the times skip are among them.
    jump_frame, jump_distance, jump_turn: the first row of each jump, and its size in m and rad.
    """

    lost: int
    gaps: int
    longest_gap: int
    jump_frame: NDArray[np.int64]
    jump_distance: Floats
    jump_turn: Floats


def track_report(
    pose: ArrayLike,
    time: ArrayLike,
    *,
    max_speed: float = lib.JUMP_SPEED,
    max_turn_rate: float = lib.JUMP_TURN_RATE,
) -> TrackReport:
    """Find lost samples, and steps faster than max_speed (m/s) or max_turn_rate (rad/s).

    pose: (n, 3) as in a take: x, y, heading; or (n, 2).
    """
    xy, heading = split_pose("pose", pose, None)
    frames = len(xy)
    times = floats("time", time, (frames,))
    lost, gaps, longest = lib.count_lost(xy, times, frames)

    jumps = np.empty((frames, 3))
    count = lib.find_jumps(xy, heading, times, frames, max_speed, max_turn_rate, jumps)
    first, distance, turn = jumps[:count].T.copy()
    return TrackReport(lost, gaps, longest, first.astype(np.int64), distance, turn)


def rattling(
    q: ArrayLike, step: float, samples: int, *, time: ArrayLike | None = None, stride: int = 1
) -> Floats:
    """The rattling R of q, of shape (frames, coordinates), in windows of `samples` rows.

    R is half the log determinant of the covariance of (q_k - q_0) / sqrt(t_k - t_0 + step). A
    window starts at every `stride`th row. Rows are `step` apart, unless `time` is given. Unwrap
    angles first. Lost rows are left out, and R is NaN where it is undefined.
    """
    rows = floats("q", q, (None, None))
    samples, stride = whole("samples", samples, 1), whole("stride", stride, 1)
    times = floats_or_none("time", time, len(rows))
    result = np.empty(max(len(rows) - samples, 0) // stride + 1)
    lib.rattling(rows, times, *rows.shape, step, samples, stride, result)
    return result
