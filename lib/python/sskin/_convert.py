"""Python values as C arguments. ctypes alone would wrap integers and cut text silently."""

import operator
import os
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._errors import InputError, OutOfMemoryError
from ._typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
FilePath = str | os.PathLike[str]

# 8 GiB of doubles. A larger result is refused before NumPy tries to make room for it.
MAX_ELEMENTS = 2**30
DOUBLE = np.dtype(np.float64)


def _holds_masks(items: Sequence[Any]) -> bool:
    """Whether nested lists hold a masked array, down to the axes (frame, robot, x and y)."""
    for _ in range(3):
        kinds = set(map(type, items))
        if any(issubclass(kind, np.ma.MaskedArray) for kind in kinds):
            return True
        if kinds.isdisjoint((list, tuple)):
            break
        items = [inner for item in items if isinstance(item, list | tuple) for inner in item]
    return False


def _as_doubles(values: Any) -> Floats:
    if isinstance(values, list | tuple) and _holds_masks(values):
        values = [_as_doubles(item) for item in values]

    array = np.asarray(values)
    if array.dtype.kind not in "biufO" or values is None:
        raise TypeError(f"it holds {'None' if values is None else array.dtype.name}")

    if isinstance(values, np.ma.MaskedArray):
        array = np.where(values.mask, np.nan, array)
    if array.dtype.kind == "O" and (pandas := sys.modules.get("pandas")):
        array = np.where(pandas.isna(array), np.nan, array)
    return np.asarray(array, dtype=np.float64, order="C")


def _fits(shape: tuple[int, ...], wanted: tuple[int | None, ...]) -> bool:
    if len(shape) != len(wanted):
        return False
    for axis, length in enumerate(wanted):
        if length is not None and length != shape[axis]:
            return False
    return True


def floats(name: str, values: ArrayLike, shape: tuple[int | None, ...] | None = None) -> Floats:
    """`values` as contiguous doubles, with masked ones and pandas.NA as NaN.

    None in `shape` is any length.
    """
    if type(values) is np.ndarray and values.dtype is DOUBLE and values.flags.c_contiguous:
        array = values
    elif type(values) is float or (type(values) is int and values.bit_length() < 64):
        array = np.array(values, DOUBLE)
    else:
        try:
            array = _as_doubles(values)
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(f"{name} must be real numbers: {error}") from None

    if shape is not None and not _fits(array.shape, shape):
        wanted = ", ".join("n" if length is None else str(length) for length in shape)
        wanted = f"shape ({wanted})" if shape else "one number"
        raise InputError(f"{name} has shape {array.shape}; expected {wanted}")
    return array


def real(name: str, value: Any) -> float:
    """`value` as one double."""
    if isinstance(value, float) or (type(value) is int and value.bit_length() < 64):
        return float(value)
    return float(floats(name, value, ()))


def whole(name: str, value: Any, low: int = 0, high: int = 2**64 - 1) -> int:
    """`value` as an integer from `low` to `high`."""
    try:
        number = operator.index(value)
    except TypeError:
        number = low - 1
    if not low <= number <= high:
        raise InputError(f"{name} is {value!r}; allowed: integers from {low} to {high}")
    return number


def thread_count(threads: int | None) -> int:
    """The C argument for `threads`, where None or 0 means every processor."""
    return 0 if threads is None else whole("threads", threads, 0, 1024)


def encode(name: str, text: Any) -> bytes:
    """`text` as a C string."""
    if not isinstance(text, str) or "\0" in text:
        raise InputError(f"{name} is {text!r}; it must be text with no NUL character")
    return text.encode(errors="surrogateescape")


def several(values: Any) -> list[Any]:
    """The items of an argument that is one value or several. A text is one value."""
    if isinstance(values, str | bytes) or not np.iterable(values):
        return [values]
    return list(values)


def file_path(path: FilePath) -> bytes:
    """`path` as a C string."""
    if not isinstance(path, str | bytes | os.PathLike) or b"\0" in os.fsencode(path):
        raise InputError(f"{path!r} is not the path of a file")
    return os.fsencode(path)


def output(name: str, *shape: int) -> Floats:
    """Room for a result whose size the argument `name` decides."""
    size = 1
    for length in shape:
        size *= max(length, 1)
    if size > MAX_ELEMENTS:
        raise InputError(f"{name} asks for {size} numbers; the limit is {MAX_ELEMENTS} in a call")
    try:
        return np.empty(shape)
    except MemoryError as error:
        raise OutOfMemoryError(f"{name}: {error}") from None
