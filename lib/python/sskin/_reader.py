"""Reading takes from files and DataFrames."""

import csv
import re
from collections.abc import Iterable, Mapping
from ctypes import POINTER, c_char_p, c_double, c_void_p
from typing import Any

import numpy as np

from ._convert import encode, file_path, several
from ._errors import InputError, warn
from ._handle import Parameterized, Value
from ._library import lib
from ._take import Take, from_handle

__all__ = ["read_take"]

ColumnNames = str | Iterable[str] | Mapping[str, str] | None


class _Reader(Parameterized, kind="reader"):
    """Read a take from a plain table, or from an export of Motive, Vicon or TrackMate.

    `path` is a file, which may be gzipped, or "-" for standard input, or a table of pandas, polars
    or pyarrow. An index counts as columns if it is named, or holds dates or durations.

    `columns` says what the columns mean. A dict names the file's own headers, and the rest are
    skipped: {"time (ns)": "stamp", "a_x": "pose.x", "a_y": "pose.y"}. A list names every column in
    order, in place of any header: "clock,time,a_x,a_y", where the unknown clock is skipped.

    What may have been missed is raised as a `DataWarning`, and kept in the take's `warnings`.
    """


def read_take(path: Any, *, columns: ColumnNames = None, **parameters: Value) -> Take:
    take = from_handle(read_handle(path, columns=columns, **parameters))
    warn(take.warnings)
    return take


read_take.__doc__ = _Reader.__doc__


def pop_reading(parameters: dict[str, Any]) -> dict[str, Any]:
    """Take those keywords out of `parameters` that say how files are read."""
    names = {"columns", *_Reader._table.rows} & set(parameters)
    return {name: parameters.pop(name) for name in names}


def is_frame(value: Any) -> bool:
    """Whether `value` is a table in memory: it lists its columns, and gives each by its name."""
    return hasattr(value, "shape") and hasattr(value, "columns")


def read_handle(path: Any, *, columns: ColumnNames = None, **parameters: Value) -> Any:
    """The take of `read_take`, left in C, and with no warning raised."""
    reader = _Reader(**parameters)
    names = None if columns is None else _listed(columns)
    items = _items(path, names) if is_frame(path) else None
    if names is not None:
        quoted = ('"' + name.replace('"', '""') + '"' for name in names)
        lib.reader_set_columns(reader._handle, encode("columns", ",".join(quoted)))

    if items is None:
        return lib.reader_read(reader._handle, file_path(path))
    return _read_items(reader, items)


def _listed(columns: Any) -> list[str]:
    """The items of `columns`, each NAME or NAME=HEADER."""
    if isinstance(columns, Mapping):
        return [f"{name}={_label(header)}" for name, header in columns.items()]
    if isinstance(columns, str):
        return next(csv.reader([" ".join(columns.splitlines())], skipinitialspace=True))

    names = several(columns)
    for name in names:
        encode("a name in columns", name)
    if commas := [name for name in names if "," in name]:
        raise InputError(f"a column is named {commas[0]!r}; a name must hold no comma")
    return names


def _label(name: Any) -> str:
    """("ring", "x") is ring_x, and pandas' own 0, 1, 2 must not pass for a row of data."""
    if isinstance(name, tuple):
        name = "_".join(str(part) for part in name if part != "")
    return name if isinstance(name, str) else f"column{name}"


def _has_holes(index: Any) -> bool:
    """Whether rows were dropped unevenly from an index that pandas numbered."""
    is_numbered = index.dtype.kind in "iu" and index.is_monotonic_increasing
    return bool(is_numbered and np.diff(index, 2).any())


def _pandas_items(frame: Any, has_header: bool) -> Iterable[tuple[Any, Any]]:
    """The labels and columns of a pandas DataFrame, after those of its index."""
    for level, name in enumerate(frame.index.names):
        values = frame.index.get_level_values(level)
        if has_header and values.dtype.kind in "mM" and name not in frame.columns:
            name = "elapsed time"  # which gives way to a column named time
        elif has_header and name is None and _has_holes(frame.index):
            name = "the index, with its holes"  # which is warned of if rows are frames
        if name is not None:
            yield name, values.values
    yield from ((name, column.values) for name, column in frame.items())


def _in_seconds(label: str) -> str:
    """A unit in brackets overrides one in the name."""
    return re.sub(r"\s*[(\[][^(\[]*[)\]]\s*$", "", label) + " (s)"


def _items(frame: Any, names: list[str] | None) -> list[tuple[str, Any]]:
    """Labels and arrays. Dates and durations become seconds, as their labels or `names` say."""
    if hasattr(frame, "index"):
        given = _pandas_items(frame, has_header=names is None)
    else:
        given = ((name, frame[name]) for name in getattr(frame, "column_names", frame.columns))

    items = [(_label(label).strip(), np.asarray(column)) for label, column in given]
    labels = [label for label, _ in items]
    for place, (label, values) in enumerate(items):
        if values.dtype.kind == "M" and len(values) > 0:
            values = values - np.fmin.reduce(values)
        if values.dtype.kind != "m":
            continue

        items[place] = label if names else _in_seconds(label), values / np.timedelta64(1, "s")
        for i, (name, named, header) in enumerate(item.partition("=") for item in names or ()):
            header = header.strip()  # letter case counts only if a label matches in it, as in C
            same = header == label if header in labels else header.lower() == label.lower()
            if names and (same if named else i == place):
                names[i] = _in_seconds(name) + named + header
    return items


def _text(cell: Any) -> str:
    return "" if not isinstance(cell, str) and str(cell) in {"None", "<NA>", "nan"} else str(cell)


def _read_items(reader: _Reader, items: list[tuple[str, Any]]) -> Any:
    count, rows = len(items), min((len(column) for _, column in items), default=0)
    names = [encode("a column's name", label) for label, _ in items]
    numbers, cells = (POINTER(c_double) * count)(), (c_void_p * count)()
    alive: list[Any] = []
    for i, (_, column) in enumerate(items):
        kind = column.dtype.kind if column.ndim == 1 else "O"
        if kind in "bf" or (kind in "iu" and (abs(column) < 2**53).all()):  # else ids would round
            values: Any = np.ascontiguousarray(column, np.float64)
            numbers[i] = values.ctypes.data_as(POINTER(c_double))
        else:
            distinct: dict[str, int] = {}  # each is encoded once
            codes = [distinct.setdefault(_text(cell), len(distinct)) for cell in column.tolist()]
            words = (c_char_p * len(distinct))(*(encode("a cell", word) for word in distinct))
            values = np.frombuffer(bytes(words), np.uintp)[codes]
            cells[i] = values.ctypes.data
            alive.append(words)
        alive.append(values)

    return lib.reader_read_arrays(reader._handle, count, rows, names, numbers, cells)
