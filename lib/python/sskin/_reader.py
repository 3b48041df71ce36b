"""Reading takes from files and DataFrames."""

import re
import sys
import warnings
from collections.abc import Iterable
from ctypes import c_char_p, c_size_t, c_void_p
from typing import Any

import numpy as np

from ._convert import encode, file_path
from ._errors import DataWarning, InputError
from ._handle import Handle, Parameterized, Value
from ._library import checked, interruptible
from ._take import Take, empty_handle, from_handle

__all__ = ["read_take"]

_set_columns = checked("reader_set_columns", c_void_p, c_char_p)
_read = interruptible("reader_read", c_void_p, c_char_p, c_void_p)
_read_arrays = interruptible("reader_read_arrays", c_void_p, c_size_t, c_size_t, *[c_void_p] * 4)


class _Reader(Parameterized, kind="reader"):
    """Read a take from a plain table, or from an export of Motive, Vicon or TrackMate.

    `path` is a file, which may be gzipped, or "-" for standard input, or a pandas DataFrame in the
    wide or long form. Its index counts as columns if it is named, or holds dates or durations.

    `columns` names every column, in place of any header, as a list or with commas:
    "clock,time,a_x,a_y,a_heading". A column with an unknown name, here clock, is skipped.

    What may have been missed is raised as a `DataWarning`, and kept in the take's `warnings`.
    """


def read_take(
    path: Any, *, columns: str | Iterable[str] | None = None, **parameters: Value
) -> Take:
    take = from_handle(read_handle(path, columns=columns, **parameters))
    for text in take.warnings:
        warnings.warn(text, DataWarning, stacklevel=2)
    return take


read_take.__doc__ = _Reader.__doc__


def is_frame(value: Any) -> bool:
    """Whether `value` is a pandas DataFrame, without importing pandas."""
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)


def read_handle(
    path: Any, *, columns: str | Iterable[str] | None = None, **parameters: Value
) -> Handle:
    """The take of `read_take`, left in C, and with no warning raised."""
    reader, take = _Reader(**parameters), empty_handle()
    if columns is not None:
        _set_columns(reader._handle, _joined(columns))

    if is_frame(path):
        _read_items(reader, _items(path, has_header=columns is None), len(path), take)
    else:
        _read(reader._handle, file_path(path), take.out)
    return take


def _joined(columns: str | Iterable[str]) -> bytes:
    if isinstance(columns, str) or not isinstance(columns, Iterable):
        return encode("columns", columns)

    names = [encode("a column's name", name) for name in columns]
    if commas := [name.decode(errors="replace") for name in names if b"," in name]:
        raise InputError(f"a column is named {commas[0]!r}; a name must hold no comma")
    return b",".join(names)


def _label(name: Any) -> bytes:
    """("ring", "x") is ring_x, and pandas' own 0, 1, 2 must not pass for a row of data."""
    if isinstance(name, tuple):
        name = "_".join(str(part) for part in name if part != "")
    return encode("a column's name", name if isinstance(name, str) else f"column{name}")


def _numbers(column: Any) -> Any:
    """A column as doubles, with dates and durations in seconds; or None if it needs text."""
    if column.dtype.kind == "M":
        column = column - column.min()
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    if column.dtype.kind not in "biuf":
        return None

    numbers = np.ascontiguousarray(column.to_numpy(np.float64, na_value=np.nan))
    rounds_ids = column.dtype.kind in "iu" and (abs(numbers) >= 2**53).any()
    return None if rounds_ids else numbers


def _has_holes(index: Any) -> bool:
    """Whether rows were dropped unevenly from an index that pandas numbered."""
    is_numbered = index.dtype.kind in "iu" and index.is_monotonic_increasing
    return bool(is_numbered and np.diff(index, 2).any())


def _items(frame: Any, has_header: bool) -> list[tuple[Any, Any]]:
    """The labels and columns of a DataFrame, after those of its index."""
    items = []
    for level, name in enumerate(frame.index.names):
        values = frame.index.get_level_values(level).to_series()
        if has_header and values.dtype.kind in "mM" and name not in frame.columns:
            name = "elapsed time"  # which gives way to a column named time
        elif has_header and name is None and _has_holes(frame.index):
            name = "the index, with its holes"  # which is warned of if rows are frames
        if name is not None:
            items.append((name, values))

    for name, values in frame.items():
        if values.dtype.kind in "mM" and isinstance(name, str):  # these become seconds
            name = re.sub(r"[ _(\[]+(ms|us|µs|ns|min)[)\]]?$", "", name)
        items.append((name, values))
    return items


def _read_items(reader: _Reader, items: list[tuple[Any, Any]], rows: int, take: Handle) -> None:
    count = len(items)
    names = (c_char_p * count)(*(_label(name) for name, _ in items))
    numbers, texts = (c_void_p * count)(), (c_void_p * count)()
    alive: list[Any] = []
    for i, (_, column) in enumerate(items):
        if (values := _numbers(column)) is not None:
            numbers[i] = values.ctypes.data
        else:
            # Each distinct text is encoded once. A missing one has the code -1.
            codes, distinct = sys.modules["pandas"].factorize(column.to_numpy(object))
            words = (c_char_p * (len(distinct) + 1))(
                *(encode("a cell", str(word)) for word in distinct), b""
            )
            values = np.frombuffer(bytes(words), np.uintp)[codes]
            texts[i] = values.ctypes.data
            alive.append(words)
        alive.append(values)

    _read_arrays(reader._handle, count, rows, names, numbers, texts, take.out)
