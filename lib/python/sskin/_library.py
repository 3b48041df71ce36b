"""Loading libsskin and calling it."""

import ctypes
import itertools
import os
import re
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar, copy_context
from ctypes import c_double, c_int, py_object
from functools import cache, partial
from pathlib import Path
from types import GeneratorType
from typing import Any

from ._convert import real, thread_count, whole
from ._errors import BY_STATUS, Error
from ._headers import CONSTANTS, FUNCTIONS, argument_type, ctype, type_of
from ._optional import optional

__all__ = ["parts", "progress", "vector_path"]

_PATH = os.environ.get("SSKIN_LIBRARY") or str(Path(__file__).with_name("libsskin.so"))
_library = ctypes.CDLL(_PATH)


class Handle(ctypes.c_void_p):
    """Owns one C handle, and is false until C has made it. Each kind has a subclass."""

    _free: Any

    def __del__(self) -> None:
        self._free(self)


@cache
def handle_type(kind: str) -> type[Handle]:
    """The class of the handles that sskin_<kind>_free ends."""
    return type(kind, (Handle,), {"_free": getattr(lib, f"{kind}_free")})


def decode(text: bytes) -> str:
    """Text from C. Bytes that are not UTF-8 survive the way back through `encode`."""
    return text.decode(errors="surrogateescape")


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


def _conversions(parameters: list[str]) -> Iterator[tuple[int, Callable[[Any], Any]]]:
    """The place of each number that a user may give, and what checks it under its name in C."""
    for place, declaration in enumerate(parameters):
        match declaration.split():
            case ["double", name] if name.isidentifier():
                yield place, partial(real, name)
            case ["uint64_t", name] if name.isidentifier():
                yield place, partial(whole, name)
            case ["unsigned", "threads"]:
                yield place, thread_count


def _checked(function: Any, parameters: list[str], watched: bool) -> Callable[..., Any]:
    types, count = list(map(type_of, parameters)), len(parameters)
    conversions = list(_conversions(parameters))

    @cache
    def outputs(given: int) -> list[Any]:
        return [ctype(base) if depth == 1 else handle_type(base) for base, depth in types[given:]]

    def call(*arguments: Any) -> Any:
        values, given = [*arguments], len(arguments)
        for place, convert in conversions:
            values[place] = convert(values[place])
        if given < count:
            for kind in outputs(given):
                values.append(kind())

        if not watched:
            status = function(*values)
        else:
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
            raise BY_STATUS.get(status, Error)(lib.last_error().decode(errors="replace"))
        if given >= count:
            return None
        if given == count - 1:
            return values[-1].value if types[-1][1] == 1 else values[-1]
        return tuple([made if isinstance(made, Handle) else made.value for made in values[given:]])

    return call


# Watching for progress would take longer than these calls do.
_QUICK = re.compile(r"_(set|get|check|count|width|values)(_|$)")


class _Library:
    """sskin_gini is `lib.gini` and SSKIN_ANSWER_SIZE is `lib.ANSWER_SIZE`, as the headers declare.

    A call that gives a status raises on failure, and a long one reports progress and obeys Ctrl-C.
    It checks each double, uint64_t and number of threads. Sizes are the caller's to check.
    Pointers to single numbers or new handles may be left off its end, and it then returns what they
    get: `lib.gini(values, len(values))` is a float, and `lib.model_new()` a Handle.
    """

    def __getattr__(self, name: str) -> Any:
        if name in CONSTANTS:
            return vars(self).setdefault(name, CONSTANTS[name])

        function = getattr(_library, f"sskin_{name}")
        result, parameters = FUNCTIONS[name]
        function.restype = ctype(*type_of(result))
        function.argtypes = [argument_type(*type_of(each)) for each in parameters]
        if type_of(result) == ("status", 0):
            function = _checked(function, parameters, watched=not _QUICK.search(name))
        return vars(self).setdefault(name, function)


lib = _Library()


@contextmanager
def callback(kind: Any, function: Callable[..., None] | None) -> Iterator[Any]:
    """`function` as a C callback of this kind, or NULL. What it raises is raised from the block."""
    raised: list[BaseException] = []

    def guarded(_: None, *arguments: Any) -> int:
        try:
            assert function is not None
            function(*arguments)
        except BaseException as error:  # ctypes would drop it
            raised.append(error)
        return len(raised)

    try:
        yield kind(0) if function is None else kind(guarded)
    except Error:
        if not raised:
            raise
    if raised:
        raise raised.pop()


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


def listed(item: Callable[..., Any], *handle: Any) -> list[Any]:
    """All the items of a C function that takes an index last, and returns NULL past the end."""
    return list(itertools.takewhile(bool, (item(*handle, index) for index in itertools.count())))


def texts(item: Callable[..., Any], *handle: Any) -> list[str]:
    """Likewise, for texts."""
    return [decode(text) for text in listed(item, *handle)]


__version__: str = decode(lib.version())


def parts() -> dict[str, bool]:
    """Which optional parts the library was built with."""
    return {decode(name): bool(lib.has_part(name)) for name in listed(lib.part_name)}


def vector_path() -> str:
    """The vector code in use: "avx512", "avx2" or "portable"."""
    return decode(lib.vector_path())
