"""Which robots are inactive, for how long, and how unequally."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ._analysis import floats_or_none
from ._convert import Floats, floats
from ._library import lib
from ._typing import ArrayLike, NDArray

__all__ = ["Patterns", "gini", "inactive_time", "lorenz", "patterns"]


def inactive_time(inactive: ArrayLike, time: ArrayLike | None = None) -> Floats:
    """Each robot's time inactive (s, or frames), from flags of shape (n, robots); 1 is inactive.

    Only time in which all flags are known counts, so that the robots can be compared. Flags hold
    through up to 30 frames that are skipped or have a NaN.
    """
    flags = floats("inactive", inactive, (None, None))
    result = np.empty(flags.shape[1])
    lib.inactive_time(flags, floats_or_none("time", time, len(flags)), *flags.shape, result)
    return result


def lorenz(values: ArrayLike) -> Floats:
    """The share of the total that the 0, 1, ..., n smallest values hold; NaN if all are 0."""
    given = floats("values", values, (None,))
    share = np.empty(len(given) + 1)
    lib.lorenz(given, len(given), share)
    return share


def gini(values: ArrayLike) -> float:
    """The Gini coefficient by area: from 0 to (n - 1) / n, or NaN if all values are 0."""
    given = floats("values", values, (None,))
    return float(lib.gini(given, len(given)))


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
    handle = lib.patterns_new(flags, floats_or_none("time", time, frames), frames, robots)

    def copied(getter: Any, dtype: type, *shape: int) -> NDArray[Any]:
        return np.ctypeslib.as_array(getter(handle), shape).astype(dtype)

    return Patterns(
        copied(lib.patterns_inactive, bool, lib.patterns_count(handle), robots),
        copied(lib.patterns_frames, np.int64, lib.patterns_count(handle)),
        copied(lib.patterns_labels, np.int64, frames),
        copied(lib.patterns_edges, np.int64, lib.patterns_edge_count(handle), 3),
    )
