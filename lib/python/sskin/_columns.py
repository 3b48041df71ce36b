"""Results with named columns."""

from collections.abc import Iterator, Mapping
from ctypes import byref
from typing import Any

import numpy as np

from ._convert import floats
from ._errors import UnknownNameError, warn
from ._headers import ctype
from ._library import __version__, decode, lib, listed, texts
from ._optional import data_frame
from ._typing import ArrayLike, NDArray

__all__ = ["Columns"]


def mean_and_error(name: str, values: ArrayLike) -> tuple[float, float]:
    """The mean of the values that are not NaN, and its standard error."""
    numbers, sums = floats(name, values), ctype("mean")()
    lib.mean_add(byref(sums), numbers, numbers.size)
    return sums.mean, sums.error


def _copy(handle: Any, name: bytes) -> NDArray[Any]:
    rows = lib.columns_rows(handle)
    if numbers := lib.columns_numbers(handle, name):
        return np.ctypeslib.as_array(numbers, (rows,)).copy()
    return np.array([decode(text) for text in lib.columns_texts(handle, name)[:rows]], dtype=str)


class Columns(Mapping[str, Any]):
    """A result: a mapping from the name of each column to its array.

    units: the unit of each column
    warnings: what to know before trusting it; each is also raised as a `DataWarning`
    version: the version of libsskin that made it
    """

    _single_row = False  # if so, a column is given as its plain value

    def __init__(self, handle: Any, quiet: bool = False) -> None:
        names = listed(lib.columns_name, handle)
        self._columns = {decode(name): _copy(handle, name) for name in names}
        self.units = {decode(name): decode(lib.columns_unit(handle, name)) for name in names}
        self.version = __version__

        self.warnings = texts(lib.columns_warning, handle)
        warn([] if quiet else self.warnings, depth=2)

    def __getitem__(self, name: str) -> Any:
        if (column := self._columns.get(name)) is None:
            raise UnknownNameError(f"there is no column {name!r}; there are: {', '.join(self)}")
        return column[0].item() if self._single_row else column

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
        return data_frame(self._columns, units=self.units, version=self.version)
