"""The mean squared displacement and its slopes."""

from collections.abc import Iterable
from contextlib import suppress
from ctypes import c_double
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._convert import Floats, floats, real
from ._errors import InputError
from ._library import __version__, lib
from ._optional import data_frame
from ._plot import Figure
from ._typing import ArrayLike, NDArray

__all__ = ["MSD", "Exponent", "ensemble_msd", "msd"]


@dataclass(frozen=True)
class Exponent:
    """The slope of log MSD on log lag, with the first and last lag (s) that it was fitted to."""

    value: float
    first_lag: float
    last_lag: float

    def __float__(self) -> float:
        return self.value


@dataclass(frozen=True, eq=False, repr=False)
class MSD:
    """A mean squared displacement, from the first lag on. It is NaN at a lag with no pair.

    lag: in s, or in frames if there were no times.
    value: the mean of |r(t + lag) - r(t)|^2, in m^2.
    about_mean: that, less the squared mean displacement.
    pairs: the number of pairs at each lag.
    binned: whether the times were uneven, so that each pair went to the nearest lag.
    timed: whether times or a step were given, so that the lags are in s.
    version: of the libsskin that made it.
    """

    lag: Floats
    value: Floats
    about_mean: Floats
    pairs: NDArray[np.int64]
    binned: bool
    timed: bool = True
    version: str = "1.0.0"  # whose pickles do not say

    def _curve(self, about_mean: bool) -> tuple[Floats, Floats, int]:
        lag = floats("lag", self.lag, (None,))
        return (
            lag,
            floats("value", self.about_mean if about_mean else self.value, lag.shape),
            len(lag),
        )

    def exponent(
        self,
        min_lag: float | None = None,
        max_lag: float | None = None,
        *,
        about_mean: bool = False,
    ) -> Exponent:
        """The exponent over the lags between min_lag and max_lag, without those ends.

        They are the paper's 1.2 and 15 s by default. If the lags are in frames, give both.
        """
        low, high = lib.EXPONENT_MIN_LAG, lib.EXPONENT_MAX_LAG
        if not self.timed and (min_lag is None or max_lag is None):
            raise InputError(
                f"the default lags are {low:g} to {high:g} s, but this MSD had no times; "
                "give it time or step, or give the exponent min_lag and max_lag in frames"
            )
        low = low if min_lag is None else min_lag
        high = high if max_lag is None else max_lag

        value, used = c_double(), np.empty(2)
        lib.msd_exponent(*self._curve(about_mean), low, high, value, used)
        return Exponent(value.value, *used.tolist())

    def local_slope(self, factor: float = 2.0, *, about_mean: bool = False) -> Floats:
        """The exponent at each lag, over the lags from lag / factor to lag * factor."""
        slope = np.empty(len(self.lag))
        lib.msd_local_slope(*self._curve(about_mean), factor, slope)
        return slope

    @property
    def _lag_unit(self) -> str:
        return "s" if self.timed else "frames"

    def to_frame(self) -> Any:
        """A pandas DataFrame of lag, value, about_mean and pairs. Its `attrs` give the units."""
        units = {"lag": self._lag_unit, "value": "m^2", "about_mean": "m^2", "pairs": ""}
        columns = {name: getattr(self, name) for name in units}
        return data_frame(columns, units=units, version=self.version)

    def plot(self, ax: Any = None, *, about_mean: bool = False, **style: Any) -> Any:
        """Draw it on logarithmic axes, and return them. `style` goes to matplotlib's line."""
        value, name = (self.about_mean, "MSD about the mean") if about_mean else (self.value, "MSD")
        shown = value > 0  # the rest have no logarithm

        curve = {"lag": self.lag[shown], "msd": value[shown]}
        ax = Figure().add("msd", msd=curve, name=name).draw(ax)
        ax.set_xlabel(f"Lag ({self._lag_unit})")
        if shown.any():
            ax.lines[-1].set(**style)
        return ax

    def __repr__(self) -> str:
        span = f", {self.lag[0]:g} to {self.lag[-1]:g}" if len(self.lag) else ""
        return f"<MSD at {len(self.lag)} {'binned ' if self.binned else ''}lags{span}>"


def _points(name: str, xy: ArrayLike) -> Floats:
    points = floats(name, xy)
    if points.ndim == 1 or points.shape[1:] == (1,):
        return np.column_stack([points, np.zeros(len(points))])
    return floats(name, points, (None, 2))


def _positive(name: str, value: float | None) -> float:
    """The C argument, in which 0 stands for None."""
    number = 0.0 if value is None else real(name, value)
    if value is not None and not number > 0:
        raise InputError(f"{name} is {value!r}; it must be positive, or None")
    return number


def _measure(
    xy: Floats, time: Floats | None, lengths: list[int], step: float | None, max_lag: float | None
) -> MSD:
    spacing = _positive("step", step), _positive("max_lag", max_lag)
    handle = lib.msd_new(xy, time, np.array(lengths, np.uintp), len(lengths), *spacing)

    count = lib.msd_lag_count(handle)
    columns = np.empty(count), np.empty(count), np.empty(count), np.empty(count, np.int64)
    lib.msd_values(handle, *columns)
    timed = time is not None or step is not None
    return MSD(*columns, bool(lib.msd_is_binned(handle)), timed, __version__)


def msd(
    xy: ArrayLike,
    time: ArrayLike | None = None,
    *,
    step: float | None = None,
    max_lag: float | None = None,
) -> MSD:
    """The mean squared displacement of one track, over all pairs of samples that exist.

    xy: (n, 2), or (n,) on a line; NaN where lost.
    time: (n,), in any order. Times on a grid, rounded or with holes, use that grid. Uneven times
        are binned at their median step.
    step: another spacing for the lags; without `time`, the time between samples.
    max_lag: the longest lag wanted.
    """
    points = _points("xy", xy)
    times = None if time is None else floats("time", time, (len(points),))
    return _measure(points, times, [len(points)], step, max_lag)


def _listed(arrays: Any) -> Any:
    """One array for each track, as an array if they came as one, and else as a list."""
    if hasattr(arrays, "__array__") and np.asarray(arrays).dtype != object:
        arrays = np.asanyarray(arrays)
        if arrays.ndim > 0:
            return arrays
    elif isinstance(arrays, Iterable):
        return list(arrays)
    raise InputError("tracks and times must each hold one array for each track")


def _is_one_track(tracks: Any) -> bool:
    """Whether the supposed tracks are rather samples: numbers, or rows of x, y[, heading]."""
    shapes = [(), (1,), (2,), (3,)]
    if isinstance(tracks, np.ndarray):
        return tracks.shape[1:] in shapes

    first = floats("tracks[0]", tracks[0]).shape
    if first not in shapes or len(tracks) <= sum(first):
        return False
    return all(floats(f"tracks[{i}]", xy).shape == first for i, xy in enumerate(tracks))


def _end_to_end(arrays: Any, row: tuple[int, ...]) -> Any:
    """Plain arrays with rows of this shape as one, with no loop in Python; None for other input."""
    if isinstance(arrays, np.ndarray):
        fits = arrays.ndim > 1 and arrays.shape[2:] == row
        return arrays.reshape(-1, *row) if fits else None

    if set(map(type, arrays)) == {np.ndarray} and arrays[0].shape[1:] == row:
        with suppress(ValueError, TypeError):
            return np.concatenate(arrays)
    return None


def _joined_times(times: Any, lengths: list[int]) -> Floats:
    if len(times) > 0 and floats("times[0]", times[0]).ndim == 0:
        if set(lengths) != {len(times)}:
            raise InputError(
                f"there are {len(times)} times for all {len(lengths)} tracks, which have "
                f"{min(lengths)} to {max(lengths)} samples; tracks go one after another, "
                "not frame by frame"
            )
        return np.tile(floats("times", times, (None,)), len(lengths))

    if len(times) != len(lengths):
        raise InputError(f"there are {len(lengths)} tracks, but times for {len(times)}")

    joined = _end_to_end(times, ())
    if joined is None or list(map(len, times)) != lengths:
        each = [floats(f"times[{i}]", time, (lengths[i],)) for i, time in enumerate(times)]
        joined = np.concatenate(each)
    return floats("times", joined)


def ensemble_msd(
    tracks: Iterable[ArrayLike],
    times: Iterable[ArrayLike] | None = None,
    *,
    step: float | None = None,
    max_lag: float | None = None,
) -> MSD:
    """Like `msd` for several tracks. Every pair has the same weight.

    tracks: a list of tracks of any lengths, or an array of shape (tracks, n, 2).
    times: an array for each track, or one for all.
    """
    given = _listed(tracks)
    if len(given) == 0:
        raise InputError("there are 0 tracks; at least 1 is needed")
    if _is_one_track(given):
        raise InputError(
            f"tracks looks like one track of {len(given)} samples; use msd, or put it in a list. "
            "Tracks on a line that are so short need the shape (n, 1)"
        )

    xy = _end_to_end(given, (2,))
    if xy is None:
        given = [_points(f"tracks[{i}]", track) for i, track in enumerate(given)]
        xy = np.concatenate(given)
    lengths = (
        [given.shape[1]] * len(given) if isinstance(given, np.ndarray) else list(map(len, given))
    )

    joined = None if times is None else _joined_times(_listed(times), lengths)
    return _measure(floats("tracks", xy), joined, lengths, step, max_lag)
