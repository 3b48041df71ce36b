"""Fitting the arena to a lab's data."""

import warnings
from collections.abc import Iterable, Mapping
from ctypes import c_char_p, c_size_t, c_uint, c_uint64, c_void_p
from typing import Any

import numpy as np

from . import _drift_table, _trial
from ._arena import Arena
from ._columns import Columns
from ._convert import Doubles, encode, floats, thread_count, whole
from ._design import mass_axis
from ._errors import DataWarning, Error, InputError
from ._handle import Handle, Parameterized
from ._library import __version__, checked, interruptible, plain
from ._optional import axes
from ._reader import _Reader, read_take
from ._take import Take

__all__ = ["Calibration", "calibrate"]

_vary = checked("calibrator_vary", c_void_p, c_char_p, Doubles)
_new = interruptible(
    "calibration_new", c_void_p, c_void_p, c_void_p, c_size_t, c_void_p, c_uint64, c_uint, c_void_p
)
_free = plain("calibration_free", None, c_void_p)
_arena = plain("calibration_arena", c_void_p, c_void_p)
_table = plain("calibration_table", c_void_p, c_void_p, c_char_p)
_copy_arena = checked("arena_copy", c_void_p, c_void_p)

_FOR_READER = {"columns", *_Reader._table.rows}
_FOR_ANALYZER = {"ring", "inactive", "ignore", "ring_mass"}
_FOR_ANALYZER |= {"max_speed", "max_turn_rate", "keep_jumps", "max_step", "checks"}


class _Calibrator(Parameterized, kind="calibrator"):
    """Fit some of an arena's parameters to recordings, to a table of drifts, or to both.

    takes: a Take, a path or a DataFrame, or a list of them. Their inactive flags are replayed.
    drift: a DriftTable, or anything else that `fit` takes
    free: the names to fit; or a dict from each to its (low, high), or to None for a usual range
    arena: the first guess, and everything that is not free

    The keywords of `read_take` say how to read files. Those of `analyze` that name bodies or find
    jumps apply too, as does `ring_mass` for takes whose rings were weighed and differ.
    The result depends on the seed, and not on the threads.
    """


class Calibration:
    """What `calibrate` found.

    values, errors: the value and the standard error of each free parameter, by name
    correlations: theirs, as a matrix in that order
    arena: the starting arena with those values
    chi2, degrees_of_freedom, p_value: the test of whether chance explains what is left
    misfit: if it does not, the relative error that was allowed the "takes" and the "spreads"
    statistics: each one as measured, with its error, and as simulated
    runs: the trials that were simulated for the fit
    warnings: what to know before trusting it; each is also raised as a `DataWarning`
    seed, version: of the run, and of libsskin
    """

    def __init__(self, handle: Handle) -> None:
        self._parameters, self.statistics, fit = (
            Columns(_table(handle, name), quiet=True)
            for name in (b"parameters", b"statistics", b"fit")
        )
        names = self._parameters["parameter"].tolist()
        self.values = dict(zip(names, self._parameters["value"].tolist(), strict=True))
        self.errors = dict(zip(names, self._parameters["error"].tolist(), strict=True))
        self.correlations = np.array([self._parameters[f"corr_{name}"] for name in names])

        copy = Arena._empty_handle()
        _copy_arena(_arena(handle), copy.out)
        self.arena = Arena._from_handle(copy)

        self.chi2, self.p_value = float(fit["chi2"][0]), float(fit["p_value"][0])
        self.degrees_of_freedom = int(fit["degrees_of_freedom"][0])
        self.misfit = {part: float(fit[f"{part}_misfit"][0]) for part in ("takes", "spreads")}
        self.runs, self.seed = int(fit["runs"][0]), int(fit["seed"][0])
        self.warnings = self._parameters.warnings
        self.version = __version__

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each free parameter."""
        frame = self._parameters.to_frame()
        frame.attrs["seed"] = self.seed
        return frame

    def plot(self, ax: Any = None) -> Any:
        """Draw the measured statistics as points and the simulated ones as lines.

        With both takes and a drift table, the drifts are an inset. Returns the axes.
        """
        ax = axes(ax)
        has_takes, has_rings = (np.isfinite(self.statistics[x]).any() for x in ("lag", "ring_mass"))

        if has_takes:
            self._draw(ax, "lag", 1, 1)
            ax.set(xscale="log", yscale="log")
            ax.set(xlabel="Lag (s)", ylabel="Growth of the MSD (m² or rad²)")
            corner = "lower left" if has_rings else "lower right"
            ax.legend(loc=corner, title="Points: measured\nLines: simulated", fontsize=8)

        if has_rings:
            own = ax
            if has_takes:
                low, high = ax.get_ylim()
                ax.set_ylim(low * (low / high) ** 0.7, high)
                own = ax.inset_axes((0.55, 0.12, 0.43, 0.3))
            self._draw(own, "ring_mass", 1e3, 1e3)
            mass_axis(own)
            own.set_ylabel("Drift (mm/s)")
            title = None if has_takes else "Points: measured\nLines: simulated"
            own.legend(title=title, fontsize=8, frameon=False)
        return ax

    def _draw(self, ax: Any, along: str, x_scale: float, y_scale: float) -> None:
        table = self.statistics
        order = np.argsort(table[along])[: np.isfinite(table[along]).sum()]

        for name in sorted(set(table["statistic"][order])):
            rows = order[table["statistic"][order] == name]
            x = x_scale * table[along][rows]
            measured, error, simulated = (
                y_scale * table[column][rows] for column in ("measured", "error", "simulated")
            )
            (line,) = ax.plot(x, simulated, marker="_", label=name)
            ax.errorbar(x, measured, error, fmt="o", markersize=4, color=line.get_color())

    def __repr__(self) -> str:
        units = self._parameters["unit"]
        lines = [
            f"{name} = {value:.4g} ± {self.errors[name]:.2g} {unit}".rstrip()
            for (name, value), unit in zip(self.values.items(), units, strict=True)
        ]
        lines.append(
            f"chi2 = {self.chi2:.4g} for {self.degrees_of_freedom} degrees of freedom, "
            f"p = {self.p_value:.2g}, from {self.runs} runs"
        )
        return "\n".join(lines + [f"warning: {text}" for text in self.warnings])


def _checked_takes(takes: Any, reading: dict[str, Any], settings: dict[str, Any]) -> list[Handle]:
    named = _trial._named(takes)
    ignore = settings.pop("ignore", None)
    each = [settings] if _trial._is_one(takes) else _trial._for_each(settings, named)

    trials = []
    for (file, recording), own in zip(named, each, strict=True):
        if reading and isinstance(recording, Take):
            raise InputError(f"{min(reading)} says how to read a file, but a Take was given")
        take = recording if isinstance(recording, Take) else read_take(recording, **reading)
        try:
            trials.append(_trial.trial_handle(take, _trial.analyzer_handle(ignore=ignore, **own)))
        except Error as error:
            raise type(error)(_trial._about(file, error)) from None
    return trials


def _set_free(calibrator: Handle, free: Any) -> None:
    if isinstance(free, str) or not isinstance(free, Iterable):
        free = [free]
    if isinstance(free, set | frozenset):  # whose order would differ from run to run
        free = sorted(free, key=str)

    for name in free:
        limits = free[name] if isinstance(free, Mapping) else None
        span = None if limits is None else floats(f"the range of {name}", limits, (2,))
        _vary(calibrator, encode("a free parameter", name), span)


def calibrate(
    takes: Any = None,
    drift: Any = None,
    *,
    free: str | Iterable[str] | Mapping[str, tuple[float, float] | None] = (),
    arena: Arena | None = None,
    seed: int = 0,
    threads: int | None = None,
    **parameters: Any,
) -> Calibration:
    start = Arena() if arena is None else arena
    if not isinstance(start, Arena):
        raise InputError(f"expected an Arena, not a {type(start).__name__}")

    reading = {name: parameters.pop(name) for name in _FOR_READER & set(parameters)}
    settings = {name: parameters.pop(name) for name in _FOR_ANALYZER & set(parameters)}
    if takes is None and (reading or settings):
        raise InputError(f"{min(reading | settings)} is about takes, but none were given")
    calibrator = _Calibrator(**parameters)._handle
    _set_free(calibrator, free)

    settings.setdefault("ring", "ring" if start.ring else None)
    trials = [] if takes is None else _checked_takes(takes, reading, settings)
    pointers = (c_void_p * len(trials))(*(trial._as_parameter_ for trial in trials))
    table = None if drift is None else _drift_table.to_handle(_drift_table.as_table(drift))

    handle = Handle(_free)
    numbers = whole("seed", seed), thread_count(threads)
    _new(calibrator, start._handle, pointers, len(trials), table, *numbers, handle.out)

    result = Calibration(handle)
    for text in result.warnings:
        warnings.warn(text, DataWarning, stacklevel=2)
    return result


calibrate.__doc__ = _Calibrator.__doc__
