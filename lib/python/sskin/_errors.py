"""The exceptions, one for each kind of status."""

import warnings
from collections.abc import Iterable

__all__ = [
    "DataWarning",
    "Error",
    "FileError",
    "InputError",
    "NoSolutionError",
    "NotBuiltError",
    "NotIdentifiableError",
    "NumericError",
    "OutOfMemoryError",
    "UnknownNameError",
]


class Error(Exception):
    """The base of everything that sskin raises."""


class InputError(Error, ValueError):
    """A value or a file's content is not allowed, or is past a limit."""


class UnknownNameError(InputError, KeyError):
    """No parameter, body or gait has that name."""

    def __str__(self) -> str:
        return Exception.__str__(self)  # KeyError would put it in quotes


class NotIdentifiableError(InputError):
    """The data cannot fix the parameters."""


class NoSolutionError(Error, ValueError):
    """What was asked for does not exist, such as a reversal of the drift."""


class NumericError(Error, ArithmeticError):
    """No trustworthy number could be computed."""


class FileError(Error, OSError):
    """A file could not be opened, read or written."""


class NotBuiltError(Error):
    """The library was built without a package that this needs."""


class OutOfMemoryError(Error, MemoryError):
    """An allocation failed."""


class DataWarning(UserWarning):
    """A result was computed, but something about its data limits how far it can be trusted."""


def warn(texts: Iterable[str], depth: int = 1) -> None:
    """Raise each as a DataWarning, at the user's line, which is `depth` calls up."""
    for text in texts:
        warnings.warn(text, DataWarning, stacklevel=depth + 2)


BY_STATUS: dict[int, type[Error]] = {
    1: InputError,
    2: UnknownNameError,
    3: InputError,
    4: OutOfMemoryError,
    5: NumericError,
    6: NoSolutionError,
    7: NotIdentifiableError,
    8: FileError,
    9: InputError,
    10: NotBuiltError,
}
