"""Fitting the kinetic model to measured drift."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from ctypes import c_size_t
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ._columns import Columns
from ._convert import FilePath, Floats, encode, floats, several
from ._drift_table import DriftTable, as_table, to_handle
from ._errors import NoSolutionError, warn
from ._handle import handle_of
from ._library import __version__, lib, listed, texts
from ._model import Model
from ._plot import Figure
from ._typing import ArrayLike

__all__ = ["Fit", "Solution", "fit"]


@dataclass(frozen=True)
class Solution:
    """One minimum of χ², and the values of the fitted parameters there."""

    values: dict[str, float]
    chi2: float


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """The result of `fit`. Print it for a summary.

    model: the fitted Model. It will not plan if the data reject it, nor far outside them.
    values, errors: each fitted parameter and its standard error, not rescaled by χ². Errors are
        widened where they must be, so that ±1.96 errors is still a 95% interval.
    correlations: a square matrix, in the same order.
    chi2, degrees_of_freedom, p_value: the test of the model; p_value is NaN with no freedom.
    residuals: (rows, 3) for mean_par, sd_par and sd_perp: model less measured, in standard errors;
        NaN where not fitted.
    critical_mass_ratio, critical_mass_ratio_error: None if the drift does not reverse. The
        error is NaN if nothing was fitted.
    others: the other minima, by rising χ².
    warnings: a sentence for each reason for doubt, under the names "poor_fit", "untested",
        "bound", "weak", "few_trials", "twins_near", "ambiguous" and "other_robots". Each is also
        raised as a `DataWarning`.
    starts: (n, parameters), where the search began.
    table, start, spreads: what was fitted, from which model, and whether the spreads were.
    version: of the libsskin that made it.
    """

    model: Model
    values: dict[str, float]
    errors: dict[str, float]
    correlations: Floats
    chi2: float
    degrees_of_freedom: int
    p_value: float
    residuals: Floats
    critical_mass_ratio: float | None
    critical_mass_ratio_error: float | None
    others: tuple[Solution, ...]
    warnings: dict[str, str]
    starts: Floats
    table: DriftTable
    start: Model
    spreads: bool
    version: str = __version__

    @cached_property
    def _handle(self) -> Any:
        """A pickle cannot hold the C handle, but the fit is quick and always the same."""
        return _solve(self.table, list(self.values), self.start, self.spreads)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_handle"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"version": "1.0.0"} | state)
        if self.model._evidence is None:
            vars(self)["model"] = _fitted_model(
                lib.fit_model(self._handle, 0), self.start, self.values
            )

    @property
    def rule(self) -> str | None:
        """The rule by which the drift was measured, "start" or "midpoint"; None if not stated."""
        return self.table.rule

    def critical_interval(self) -> tuple[float, float]:
        """The 95% interval of the critical mass ratio: where the band holds a drift of 0.

        An end that the data leave open is 0 or inf. NoSolutionError if there is no reversal.
        """
        low, high = lib.fit_critical_interval(self._handle)
        return low, high

    def band(self, mass_ratio: ArrayLike) -> tuple[Floats, Floats]:
        """The fitted mean drift and its standard error, in m/s, for one mass ratio or an array."""
        ratios = floats("mass_ratio", mass_ratio)
        mean, error = np.empty_like(ratios), np.empty_like(ratios)
        lib.fit_band(self._handle, ratios, ratios.size, mean, error)
        return mean[()], error[()]

    def transfer(self, model: Model) -> Model:
        """A model of other robots with the fitted values. It plans only where the fit would."""
        handle_of("model", model, Model)
        if not self.values:
            return model

        scratch = model.replace()
        lib.fit_transfer(self._handle, scratch._handle)
        return _fitted_model(scratch._handle, model, self.values)

    def to_frame(self) -> Any:
        """A pandas DataFrame of what sskin-fit writes: name, value, error and unit.

        The fitted parameters come first. `fit.table.to_frame()` gives the data.
        """
        frame = Columns(lib.fit_summary(self._handle)).to_frame()
        frame.attrs = {"rule": self.rule, "version": self.version}
        return frame

    def plot(self, ax: Any = None) -> Any:
        """Draw the data, the fit with its 95% band, and the residuals. Returns the first axes."""
        points, curve = map(Columns, lib.fit_figure(self._handle))

        ratio, error = self.critical_mass_ratio or np.nan, self.critical_mass_ratio_error
        reversal = f"{ratio:.3g} ± {error:.2g}" if self.values and error else f"{ratio:.3g}"
        tables = {"points": points, "curve": curve, "zero": {"mass_ratio": ratio}}
        texts = {"chi2": f"{self.chi2:.3g}", "freedom": self.degrees_of_freedom}
        rule = self.rule or "not stated"
        return Figure().add("fit", reversal=reversal, rule=rule, **tables, **texts).draw(ax)

    def __repr__(self) -> str:
        lines = [f"{name} = {x:.6g} ± {self.errors[name]:.4g}" for name, x in self.values.items()]
        lines.append(
            f"chi2 = {self.chi2:.6g} for {self.degrees_of_freedom} degrees of freedom, "
            f"p = {self.p_value:.3g}"
        )
        if self.critical_mass_ratio is not None:
            ratio, error = self.critical_mass_ratio, self.critical_mass_ratio_error
            spread = f"± {error:.4g}" if self.values else "(no error, as nothing was fitted)"
            lines.append(f"critical mass ratio = {ratio:.6g} {spread}")
        for other in self.others:
            values = ", ".join(f"{name} = {value:.6g}" for name, value in other.values.items())
            lines.append(f"another solution: {values}, chi2 = {other.chi2:.6g}")
        lines += [f"warning: {text}" for text in self.warnings.values()]
        return "\n  ".join([f"Fit to {self.table!r}:", *lines])


def _solve(table: DriftTable, names: list[str], start: Model, spreads: bool) -> Any:
    free = [encode("a name in free", name) for name in names]
    return lib.fit_new(handle_of("model", start, Model), to_handle(table), free, len(free), spreads)


def _fitted_model(fitted: Any, start: Model, values: dict[str, float]) -> Model:
    evidence = np.empty(3)
    lib.model_evidence(fitted, evidence)

    state, parameters = start.__getstate__()
    model = object.__new__(type(start))
    model.__setstate__((state | {"_evidence": tuple(evidence.tolist())}, parameters | values))
    return model


def fit(
    data: FilePath | DriftTable | Mapping[str, ArrayLike],
    free: str | Iterable[str] = ("contact_fraction", "half_angle"),
    model: Model | None = None,
    spreads: bool = False,
) -> Fit:
    """Fit the parameters in `free` to the measured means, and to the spreads too on request.

    `data` is a CSV file, a DriftTable, or its columns in a dict or a DataFrame. `model` gives the
    other parameters and the first guess. The result is the best of many starts or, among equals,
    the one nearest `model`. NotIdentifiableError if the data cannot fix the parameters.
    """
    table = as_table(data)
    names = several(free)
    start = Model() if model is None else model
    spreads = bool(spreads)
    handle = _solve(table, names, start, spreads)

    models = listed(lib.fit_model, handle)
    best, *others = (
        Solution(
            {name: lib.model_get(each, name.encode()) for name in names}, lib.fit_chi2(handle, i)
        )
        for i, each in enumerate(models)
    )
    doubts = texts(lib.fit_warning_name, handle), texts(lib.fit_warning_text, handle)
    ratio = ratio_error = None
    with suppress(NoSolutionError):
        ratio, ratio_error = lib.fit_critical_mass_ratio(handle)

    count, start_count = len(names), c_size_t()
    starts = lib.fit_starts(handle, start_count)
    result = Fit(
        model=_fitted_model(models[0], start, best.values),
        values=best.values,
        errors=dict(zip(names, lib.fit_errors(handle)[:count], strict=True)),
        correlations=np.reshape(lib.fit_correlations(handle)[: count * count], (count, count)),
        chi2=best.chi2,
        degrees_of_freedom=lib.fit_degrees_of_freedom(handle),
        p_value=lib.fit_p_value(handle),
        residuals=np.reshape(lib.fit_residuals(handle)[: 3 * len(table)], (-1, 3)),
        critical_mass_ratio=ratio,
        critical_mass_ratio_error=ratio_error,
        others=tuple(others),
        warnings=dict(zip(*doubts, strict=True)),
        starts=np.reshape(starts[: start_count.value * count], (start_count.value, count)),
        table=table,
        start=start,
        spreads=spreads,
    )
    vars(result)["_handle"] = handle

    warn(result.warnings.values())
    return result
