"""Results with named columns."""

import warnings
from collections.abc import Iterator, Mapping
from ctypes import POINTER, c_char_p, c_double, c_size_t, c_void_p
from typing import Any

import numpy as np

from ._convert import Doubles, floats
from ._errors import DataWarning, UnknownNameError
from ._handle import Handle
from ._library import __version__, checked, decode, listed, plain
from ._optional import optional
from ._typing import ArrayLike, NDArray

__all__ = ["Columns"]

_free = plain("columns_free", None, c_void_p)
_rows = plain("columns_rows", c_size_t, c_void_p)
_name = plain("columns_name", c_char_p, c_void_p, c_size_t)
_unit = plain("columns_unit", c_char_p, c_void_p, c_char_p)
_numbers = plain("columns_numbers", POINTER(c_double), c_void_p, c_char_p)
_texts = plain("columns_texts", POINTER(c_char_p), c_void_p, c_char_p)
_warning = plain("columns_warning", c_char_p, c_void_p, c_size_t)
_mean_add = checked("mean_add", Doubles, Doubles, c_size_t)


def columns_handle() -> Handle:
    """Room for a result: pass its `.out` to C, and then the handle to `Columns`."""
    return Handle(_free)


def mean_and_error(name: str, values: ArrayLike) -> tuple[float, float]:
    """The mean of the values that are not NaN, and its standard error."""
    numbers, sums = floats(name, values), np.zeros(4)  # an sskin_mean
    _mean_add(sums, numbers, numbers.size)
    return float(sums[1]), float(sums[2])


def _copy(handle: Any, name: bytes) -> NDArray[Any]:
    rows = _rows(handle)
    if numbers := _numbers(handle, name):
        return np.ctypeslib.as_array(numbers, (rows,)).copy()
    return np.array([decode(text) for text in _texts(handle, name)[:rows]], dtype=str)


class Columns(Mapping[str, Any]):
    """A result: a mapping from the name of each column to its array.

    units: the unit of each column
    warnings: what to know before trusting it; each is also raised as a `DataWarning`
    version: the version of libsskin that made it
    """

    def __init__(self, handle: Any, quiet: bool = False) -> None:
        names = listed(lambda index: _name(handle, index))
        self._columns = {decode(name): _copy(handle, name) for name in names}
        self.units = {decode(name): decode(_unit(handle, name)) for name in names}
        self.version = __version__

        self.warnings = [decode(text) for text in listed(lambda index: _warning(handle, index))]
        for text in [] if quiet else self.warnings:
            warnings.warn(text, DataWarning, stacklevel=3)

    def __getitem__(self, name: str) -> Any:
        if name not in self._columns:
            raise UnknownNameError(f"there is no column {name!r}; there are: {', '.join(self)}")
        return self._columns[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(self)})"

    def mean(self, name: str) -> tuple[float, float]:
        """The mean of a column and its standard error, without the rows that are NaN."""
        return mean_and_error(name, self[name])

    def to_frame(self) -> Any:
        """A pandas DataFrame, with the units and the version in its `attrs`."""
        frame = optional("pandas").DataFrame(self._columns)
        frame.attrs.update(units=self.units, version=self.version)
        return frame
