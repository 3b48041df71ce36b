"""Which robots are inactive, for how long, and how unequally."""

from ctypes import POINTER, c_double, c_int, c_size_t, c_void_p
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._analysis import floats_or_none
from ._convert import Doubles, Floats, floats
from ._handle import Handle
from ._library import interruptible, plain
from ._typing import ArrayLike, NDArray

__all__ = ["Patterns", "gini", "inactive_time", "lorenz", "patterns"]

_inactive_time = interruptible("inactive_time", Doubles, Doubles, c_size_t, c_size_t, Doubles)
_lorenz = interruptible("lorenz", Doubles, c_size_t, Doubles)
_gini = interruptible("gini", Doubles, c_size_t, POINTER(c_double))
_new = interruptible("patterns_new", Doubles, Doubles, c_size_t, c_size_t, c_void_p)
_free = plain("patterns_free", None, c_void_p)
_count = plain("patterns_count", c_size_t, c_void_p)
_inactive = plain("patterns_inactive", POINTER(c_double), c_void_p)
_frames = plain("patterns_frames", POINTER(c_size_t), c_void_p)
_labels = plain("patterns_labels", POINTER(c_int), c_void_p)
_edge_count = plain("patterns_edge_count", c_size_t, c_void_p)
_edges = plain("patterns_edges", POINTER(c_size_t), c_void_p)


def inactive_time(inactive: ArrayLike, time: ArrayLike | None = None) -> Floats:
    """Each robot's time inactive (s, or frames), from flags of shape (n, robots); 1 is inactive.

    Only time in which all flags are known counts, so that the robots can be compared. Flags hold
    through up to 30 frames that are skipped or have a NaN.
    """
    flags = floats("inactive", inactive, (None, None))
    result = np.empty(flags.shape[1])
    _inactive_time(flags, floats_or_none("time", time, len(flags)), *flags.shape, result)
    return result


def lorenz(values: ArrayLike) -> Floats:
    """The share of the total that the 0, 1, ..., n smallest values hold; NaN if all are 0."""
    given = floats("values", values, (None,))
    share = np.empty(len(given) + 1)
    _lorenz(given, len(given), share)
    return share


def gini(values: ArrayLike) -> float:
    """The Gini coefficient by area: from 0 to (n - 1) / n, or NaN if all values are 0."""
    given = floats("values", values, (None,))
    result = c_double()
    _gini(given, len(given), result)
    return result.value


@dataclass(frozen=True, eq=False, repr=False)
class Patterns:
    """The patterns of inactive robots that occur, the commonest first.

    inactive: (patterns, robots), True where a robot is inactive.
    frames: the number of frames that show each pattern.
    labels: each frame's pattern, or -1 where a flag is unknown.
    edges: rows of (from pattern, to pattern, number of switches).
    """

    inactive: NDArray[np.bool_]
    frames: NDArray[np.int64]
    labels: NDArray[np.int64]
    edges: NDArray[np.int64]

    def __repr__(self) -> str:
        return f"<{len(self.frames)} patterns of inactive robots, {len(self.edges)} edges>"


def patterns(inactive: ArrayLike, time: ArrayLike | None = None) -> Patterns:
    """The patterns in flags of shape (n, robots), and the graph of switches between them.

    A switch may cross up to 30 frames that `time` skips or that have a NaN.
    """
    flags = floats("inactive", inactive, (None, None))
    frames, robots = flags.shape
    handle = Handle(_free)
    _new(flags, floats_or_none("time", time, frames), frames, robots, handle.out)

    def copied(getter: Any, dtype: type, *shape: int) -> NDArray[Any]:
        return np.ctypeslib.as_array(getter(handle), shape).astype(dtype)

    return Patterns(
        copied(_inactive, bool, _count(handle), robots),
        copied(_frames, np.int64, _count(handle)),
        copied(_labels, np.int64, frames),
        copied(_edges, np.int64, _edge_count(handle), 3),
    )
