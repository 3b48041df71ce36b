"""Measured drift, summed up for each ring."""

import re
from collections.abc import Iterable, Mapping
from ctypes import POINTER, c_double
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._convert import FilePath, Floats, encode, file_path, floats
from ._errors import InputError
from ._library import Handle, __version__, decode, lib, texts
from ._optional import data_frame
from ._typing import ArrayLike

__all__ = ["DriftTable", "paper_measurements", "read_drift_table"]

_SUMMARY = texts(lib.drift_table_column_name)
_KNOWN = (*_SUMMARY, "v_par", "v_perp", "rule", "drift_rate", "stride", "recorded", "frames")
_UNITS = {"ring_mass": "kg", "duration": "s", "recorded": "s", "drift_rate": "1/s"}  # or m/s


@dataclass(frozen=True, eq=False, init=False, repr=False)
class DriftTable:
    """Measured drift, with a row for each ring. What is unknown is NaN.

    DriftTable(ring_mass=..., trials=..., mean_par=..., sd_par=...) takes such rows, and
    DriftTable(ring_mass=..., v_par=...) groups single trials, which may also have `v_perp` and
    `duration`. `mass_ratio` may stand for `ring_mass`, and one number for a whole column.

    ring_mass: kg. mass_ratio: robot mass / ring mass.
    trials: their number. duration: of one trial, s; the harmonic mean if they differ.
    mean_par, sd_par: mean and standard deviation of the velocity toward the inactive robot, m/s.
    mean_perp, sd_perp: the same across that direction.
    toward_fraction: the share of trials with v_par > 0.
    rule: "start" or "midpoint", by which the drift was measured; or None.
    drift_rate: the frames a second from which it was measured.
    left_out: the number of single trials with neither a v_par nor a duration, so with no drift.
    """

    ring_mass: Floats
    mass_ratio: Floats
    trials: Floats
    duration: Floats
    mean_par: Floats
    sd_par: Floats
    mean_perp: Floats
    sd_perp: Floats
    toward_fraction: Floats
    rule: str | None
    left_out: int
    drift_rate: float = np.nan

    def __init__(self, *, rule: ArrayLike | None = None, **columns: ArrayLike | None) -> None:
        given = {name: values for name, values in columns.items() if values is not None}
        self._copy(_build(given, rule))

    def _copy(self, handle: Handle) -> "DriftTable":
        rows, rule = lib.drift_table_row_count(handle), lib.drift_table_rule(handle)
        columns = {
            name: np.array(lib.drift_table_column(handle, name.encode())[:rows])
            for name in _SUMMARY
        }
        method = {"rule": rule and decode(rule), "drift_rate": lib.drift_table_rate(handle)}
        vars(self).update(columns | method, left_out=lib.drift_table_left_out(handle))
        return self

    def __len__(self) -> int:
        return len(self.trials)

    def __repr__(self) -> str:
        rule = f"{self.rule} rule" if self.rule else "rule not stated"
        left_out = f" ({self.left_out} more left out)" if self.left_out else ""
        return f"<DriftTable of {len(self)} rows, {self.trials.sum():.0f} trials{left_out}, {rule}>"

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each ring, which `fit` takes too."""
        columns = {name: getattr(self, name) for name in (*_SUMMARY, "rule", "drift_rate")}
        return data_frame(columns, version=__version__)


def _rule_texts(rule: Any, rows: int) -> Any:
    """One rule, or one for each row, as C strings. None, NaN and pandas' NA state no rule."""
    cells = np.ravel(np.asarray(rule, dtype=object)).tolist()
    if len(cells) not in (1, rows):
        raise InputError(f"rule has {len(cells)} values; expected one, or {rows}")

    coded = {cell: encode("rule", str(cell).strip()) for cell in set(cells)}
    coded |= {cell: b"" for cell, text in coded.items() if text in (b"None", b"nan", b"<NA>")}
    return [coded[cell] for cell in cells] * (1 if len(cells) == rows else rows)


def _build(columns: Mapping[str, ArrayLike], rule: Any) -> Any:
    arrays = {name: floats(name, values) for name, values in columns.items()}
    rows = next((len(array) for array in arrays.values() if array.ndim), 1)
    for name, array in arrays.items():
        arrays[name] = floats(name, array, (rows,)) if array.ndim else np.full(rows, array)

    names = [encode("a column's name", name) for name in arrays]
    addresses = [array.ctypes.data_as(POINTER(c_double)) for array in arrays.values()]
    rules = None if rule is None else _rule_texts(rule, rows)
    return lib.drift_table_new_named(names, addresses, len(arrays), rules, rows)


def read_drift_table(path: FilePath) -> DriftTable:
    """Read a CSV file with the columns of a DriftTable: a row for each ring, or for each trial."""
    return object.__new__(DriftTable)._copy(lib.drift_table_read(file_path(path)))


def paper_measurements() -> DriftTable:
    """The drift of the seven rings that Savoie et al. measured for Fig. 6C, heaviest first.

    They used the start rule at 10 Hz, and the robots of `Model()`. `fit` uses those robots even if
    its `model` has others; the fitted model and its plans are then for yours, with no errors.
    """
    return object.__new__(DriftTable)._copy(lib.drift_table_new_paper())


def _known_columns(data: Any, labels: Iterable[Any]) -> dict[str, Any]:
    """The columns that a file's reader would find, whatever their letter case and spacing."""
    names = {name.replace("_", ""): name for name in _KNOWN}
    columns = {}
    for label in labels:
        bare, *unit = re.split(r"[(\[]", re.sub(r"[ _)\]-]", "", str(label).lower()))
        if (name := names.get(bare)) is None:
            continue
        if name in columns:
            raise InputError(f"two columns stand for {name}; remove one")
        if unit and unit != [_UNITS.get(name, "m/s")]:
            raise InputError(
                f"the column {label!r} has a unit; convert it to kg, s or m/s and name it "
                f"{name}, or give the path of a file"
            )
        columns[name] = data[label]
    return columns


def as_table(data: Any) -> DriftTable:
    """A table from itself, a path, or named columns: a dict, a DataFrame or a result of ours."""
    if isinstance(data, DriftTable):
        return data
    if hasattr(data, "keys"):
        return DriftTable(**_known_columns(data, data.keys()))
    if isinstance(data, np.ndarray):
        return DriftTable(**_known_columns(data, data.dtype.names or ()))
    return read_drift_table(data)


def to_handle(table: DriftTable) -> Any:
    """A copy of `table` in C."""
    return _build({name: getattr(table, name) for name in (*_SUMMARY, "drift_rate")}, table.rule)
