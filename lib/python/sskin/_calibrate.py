"""Fitting the arena to a lab's data."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor
from typing import Any

import numpy as np

from . import _drift_table, _trial
from ._arena import Arena
from ._columns import Columns
from ._convert import encode, floats, several
from ._errors import Error, InputError, warn
from ._executor import using
from ._handle import Parameterized, handle_of
from ._library import Handle, __version__, lib
from ._plot import Figure
from ._reader import pop_reading, read_take
from ._take import Take, to_handle

__all__ = ["Calibration", "calibrate"]


_FOR_ANALYZER = {"ring", "inactive", "ignore", "ring_mass", "turn_length"}
_FOR_ANALYZER |= {"max_speed", "max_turn_rate", "keep_jumps", "max_step", "checks"}


class _Calibrator(Parameterized, kind="calibrator"):
    """Fit an arena's parameters to recordings, to a table of drifts, or to both.

    takes: a Take, a path or a DataFrame, or a list of them. Their inactive flags are replayed.
    drift: a DriftTable, or anything else that `fit` takes
    free: the names to fit; or a dict from each to its (low, high), or to None for a usual range.
        By default, or for the name "unmeasured", all that a lab cannot weigh or measure.
    arena: the first guess, and everything that is not free
    drive: the commands that the robots followed, as `Arena` takes them; a list, for a list of takes
    executor: a `concurrent.futures.Executor` on which to run the trials

    The keywords of `read_take` say how to read files. Those of `analyze` that name bodies or find
    jumps apply too, as does `ring_mass` for takes whose rings were weighed and differ.
    The result depends on the seed, and not on the threads.
    """


class Calibration:
    """What `calibrate` found.

    values, errors: the value and the standard error of each free parameter, by name
    correlations: theirs, as a matrix in that order
    arena: the starting arena with those values, their uncertainty, and the takes' ring
    chi2, degrees_of_freedom, p_value: the test of whether chance explains what is left
    misfit: if it does not, the relative error that was allowed the "takes" and the "spreads"
    statistics: each one as measured, with its error, as simulated, and the ratio of the two
    worst_ratio: the largest factor between a simulated statistic and the measured one
    runs: the trials that were simulated for the fit
    warnings: what to know before trusting it; each is also raised as a `DataWarning`
    seed, version: of the run, and of libsskin
    """

    worst_ratio = np.nan  # for a pickle that lacks it

    def __init__(self, handle: Handle) -> None:
        self._parameters, self.statistics, fit = (
            Columns(lib.calibration_table(handle, name), quiet=True)
            for name in (b"parameters", b"statistics", b"fit")
        )
        names = self._parameters["parameter"].tolist()
        self.values = dict(zip(names, self._parameters["value"].tolist(), strict=True))
        self.errors = dict(zip(names, self._parameters["error"].tolist(), strict=True))
        self.correlations = np.array([self._parameters[f"corr_{name}"] for name in names])

        self.arena = Arena._from_handle(lib.arena_copy(lib.calibration_arena(handle)))

        self.chi2, self.p_value = float(fit["chi2"][0]), float(fit["p_value"][0])
        self.degrees_of_freedom = int(fit["degrees_of_freedom"][0])
        self.misfit = {part: float(fit[f"{part}_misfit"][0]) for part in ("takes", "spreads")}
        self.worst_ratio = float(fit["worst_ratio"][0])
        self.runs, self.seed = int(fit["runs"][0]), int(fit["seed"][0])
        self.warnings = self._parameters.warnings
        self.version = __version__

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each free parameter."""
        frame = self._parameters.to_frame()
        frame.attrs["seed"] = self.seed
        return frame

    def plot(self, ax: Any = None) -> Any:
        """Draw the takes' statistics as ratios, and then the drifts. Returns the first axes."""
        return Figure().add("calibration", statistics=self.statistics).draw(ax)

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
        if not np.isnan(self.worst_ratio):
            lines.append(f"the worst statistic is off by a factor of {self.worst_ratio:.3g}")
        return "\n".join(lines + [f"warning: {text}" for text in self.warnings])


def _checked_takes(
    takes: Any, start: Arena, reading: dict[str, Any], settings: dict[str, Any]
) -> list[Handle]:
    named = _trial._named(takes)
    ignore = settings.pop("ignore", None)
    each = [settings] if _trial._is_one(takes) else _trial._for_each(settings, named)

    trials = []
    for (file, recording), own in zip(named, each, strict=True):
        if reading and isinstance(recording, Take):
            raise InputError(f"{min(reading)} says how to read a file, but a Take was given")
        take = recording if isinstance(recording, Take) else read_take(recording, **reading)
        try:
            analyzer = _trial.analyzer_handle(ignore=ignore, **own)
            trials.append(lib.arena_trial(start._handle, analyzer, to_handle(take)))
        except Error as error:
            raise type(error)(_trial._about(file, error)) from None
    return trials


def _set_free(calibrator: Handle, free: Any) -> None:
    if isinstance(free, set | frozenset):  # whose order would differ from run to run
        free = sorted(free, key=str)

    for name in [] if free is None else several(free):
        limits = free[name] if isinstance(free, Mapping) else None
        span = None if limits is None else floats(f"the range of {name}", limits, (2,))
        lib.calibrator_vary(calibrator, encode("a free parameter", name), span)


def _describe_data(calibrator: Handle, start: Arena, takes: Any, drift: Any, drive: Any) -> None:
    files = [] if takes is None else [file or "take" for file, _ in _trial._named(takes)]
    names = files if drift is None else [*files, _trial._file_name(drift, "a drift table")]
    lib.calibrator_name_data(calibrator, encode("the name of a take", ", ".join(names)))
    if drive is None:
        return

    drives = [drive] if _trial._is_one(takes) or not isinstance(drive, list | tuple) else drive
    if len(drives) != len(files):
        raise InputError(f"there are {len(files)} takes, and {len(drives)} drives; give one each")
    for index, own in enumerate(drives):
        if own is not None:
            lib.calibrator_set_drive(calibrator, index, start.replace(drive=own)._handle)


def calibrate(
    takes: Any = None,
    drift: Any = None,
    *,
    free: str | Iterable[str] | Mapping[str, tuple[float, float] | None] = (),
    arena: Arena | None = None,
    seed: int = 0,
    threads: int | None = None,
    drive: Any = None,
    executor: Executor | None = None,
    **parameters: Any,
) -> Calibration:
    start = Arena() if arena is None else arena
    guess = handle_of("arena", start, Arena)

    reading = pop_reading(parameters)
    settings = {name: parameters.pop(name) for name in _FOR_ANALYZER & set(parameters)}
    if takes is None and (reading or settings):
        raise InputError(f"{min(reading | settings)} is about takes, but none were given")
    calibrator = _Calibrator(**parameters)._handle
    _set_free(calibrator, free)
    if isinstance(takes, Iterator):
        takes = list(takes)
    _describe_data(calibrator, start, takes, drift, drive)

    trials = [] if takes is None else _checked_takes(takes, start, reading, settings)
    table = None if drift is None else _drift_table.to_handle(_drift_table.as_table(drift))

    with using(executor):
        handle = lib.calibration_new(calibrator, guess, trials, len(trials), table, seed, threads)

    result = Calibration(handle)
    warn(result.warnings)
    return result


calibrate.__doc__ = _Calibrator.__doc__
