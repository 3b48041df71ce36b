"""Loading libsskin and calling it."""

import ctypes
import itertools
import os
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar, copy_context
from ctypes import c_char_p, c_double, c_int, c_size_t, py_object
from pathlib import Path
from types import GeneratorType
from typing import Any

from ._errors import BY_STATUS, Error
from ._optional import optional

__all__ = ["parts", "progress", "vector_path"]

_PATH = os.environ.get("SSKIN_LIBRARY") or str(Path(__file__).with_name("libsskin.so"))
_library = ctypes.CDLL(_PATH)


def plain(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    """Bind sskin_<name>, which returns no status."""
    function = _library[f"sskin_{name}"]
    function.restype = result
    function.argtypes = arguments
    return function


def decode(text: bytes) -> str:
    """Text from C. Bytes that are not UTF-8 survive the way back through `encode`."""
    return text.decode(errors="surrogateescape")


_last_error = plain("last_error", c_char_p)


def _failure(status: int) -> Error:
    return BY_STATUS.get(status, Error)(_last_error().decode(errors="replace"))


def checked(name: str, *arguments: Any) -> Callable[..., None]:
    """Bind sskin_<name>, a quick call that returns a status, so that failure raises."""
    function = plain(name, c_int, *arguments)

    def call(*values: Any) -> None:
        if status := function(*values):
            raise _failure(status)

    return call


_Report = Callable[[float], object]
_report: ContextVar[_Report | None] = ContextVar("report", default=None)


def _watch(raised: list[BaseException]) -> Generator[int, float, None]:
    # ctypes drops what a callback raises, and Ctrl-C can strike before a function reaches its
    # `try`. A generator resumes inside the `try`, so nothing escapes.
    try:
        while True:
            done = yield 0
            if report := _report.get():
                quiet = copy_context()  # calls that the report makes do not report in turn
                quiet.run(_report.set, None)
                quiet.run(report, done)
    except GeneratorExit:
        raise
    except BaseException as error:
        raised.append(error)
    while True:
        yield 1


_Progress = ctypes.CFUNCTYPE(c_int, py_object, c_double)
_resume = _Progress(GeneratorType.send)
_no_progress = _Progress(0)

# Through PyDLL, since releasing the interpreter's lock would cost more than the call.
_set_progress = ctypes.PyDLL(_PATH).sskin_set_progress
_set_progress.restype = None

# Watchers that no call is using, each with the list for what it catches.
_idle: list[tuple[Any, list[BaseException]]] = []


def _watcher() -> tuple[Any, list[BaseException]]:
    try:
        return _idle.pop()
    except IndexError:
        raised: list[BaseException] = []
        generator = _watch(raised)
        next(generator)
        return py_object(generator), raised


def interruptible(name: str, *arguments: Any) -> Callable[..., None]:
    """Like `checked`, for a call that may take long: it reports progress and obeys Ctrl-C."""
    function = plain(name, c_int, *arguments)

    def call(*values: Any) -> None:
        watcher = generator, raised = _watcher()
        try:
            _set_progress(_resume, generator)
            status = 0 if raised else function(*values)
        finally:
            _set_progress(_no_progress, None)

        if raised:
            raise raised.pop()
        _idle.append(watcher)
        if status:
            raise _failure(status)

    return call


@contextmanager
def _bar() -> Iterator[_Report]:
    layout = "{percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    with optional("tqdm.auto").tqdm(total=1.0, bar_format=layout, leave=False) as bar:

        def show(done: float) -> None:
            if done < bar.n:  # a new stage
                bar.reset()
            bar.update(done - bar.n)

        yield show


@contextmanager
def progress(report: _Report | None = None) -> Iterator[None]:
    """Within the block, long calls show a progress bar in the terminal or notebook, through tqdm.

    Given `report`, they pass it the share of their current stage that is done instead. What it
    raises stops the call.
    """
    with _bar() if report is None else nullcontext(report) as chosen:
        token = _report.set(chosen)
        try:
            yield
        finally:
            _report.reset(token)


def listed(item: Callable[[int], Any]) -> list[Any]:
    """All the items of a C function that returns NULL past the last."""
    return list(itertools.takewhile(bool, map(item, itertools.count())))


_part_name = plain("part_name", c_char_p, c_size_t)
_has_part = plain("has_part", c_int, c_char_p)
_vector_path = plain("vector_path", c_char_p)
__version__: str = decode(plain("version", c_char_p)())


def parts() -> dict[str, bool]:
    """Which optional parts the library was built with."""
    return {decode(name): bool(_has_part(name)) for name in listed(_part_name)}


def vector_path() -> str:
    """The vector code in use: "avx512", "avx2" or "portable"."""
    return decode(_vector_path())
