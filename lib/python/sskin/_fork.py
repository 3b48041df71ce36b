"""Handles that C changes without the interpreter's lock, kept whole across threads and forks."""

import os
import threading
from collections.abc import Callable
from typing import Any

from ._library import Handle, _report


class _Changes:
    """The threads that are changing a handle now. A fork waits until there is none."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._turn = threading.Condition()
        self._threads: set[int] = set()
        self._forks = 0

    def begin(self) -> None:
        with self._turn:
            while self._forks:
                self._turn.wait()
            self._threads.add(threading.get_ident())

    def end(self) -> None:
        with self._turn:
            self._threads.discard(threading.get_ident())
            if self._forks:
                self._turn.notify_all()

    def pause_all(self) -> None:
        with self._turn:
            self._forks += 1
            self._turn.wait_for(lambda: self._threads <= {threading.get_ident()})

    def resume_all(self) -> None:
        with self._turn:
            self._forks -= 1
            self._turn.notify_all()


_changes = _Changes()
os.register_at_fork(
    before=_changes.pause_all, after_in_parent=_changes.resume_all, after_in_child=_changes.reset
)


class Guard:
    """Lets one thread at a time use a handle, which C must leave whole at each progress report.

    A fork waits for the next report, so the child gets a whole handle, and a lock of its own.
    """

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        self._locks: dict[int, threading.RLock] = {}

    def read(self, call: Callable[..., Any], *arguments: Any) -> Any:
        with self._locks.setdefault(os.getpid(), threading.RLock()):
            return call(self._handle, *arguments)

    def change(self, call: Callable[..., None], *arguments: Any) -> None:
        self.read(_change, call, arguments)


def _change(handle: Handle, call: Callable[..., None], arguments: tuple[Any, ...]) -> None:
    outer = _report.get()

    def pause(done: float) -> None:
        _changes.end()
        try:
            if outer:
                outer(done)
        finally:
            _changes.begin()

    token = _report.set(pause)
    try:
        _changes.begin()
        call(handle, *arguments)
    finally:
        _changes.end()
        _report.reset(token)
