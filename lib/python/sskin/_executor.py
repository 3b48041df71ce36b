"""Running the library's trials on a `concurrent.futures.Executor`."""

import ctypes
from collections.abc import Iterator
from concurrent.futures import Executor, as_completed
from contextlib import contextmanager
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_void_p
from functools import partial
from typing import Any

from ._errors import InputError
from ._library import _report, callback, lib

_Carrier = ctypes.CFUNCTYPE(c_int, c_void_p, c_size_t, POINTER(c_char_p), POINTER(c_void_p))


def run_task(task: bytes) -> bytes:
    """What a worker does: run a trial, and give its measures."""
    answer = ctypes.create_string_buffer(lib.ANSWER_SIZE)
    lib.run_task(task, answer)
    return answer.value


def _carry(executor: Executor, count: int, tasks: Any, answers: Any) -> None:
    running = {}
    try:
        for task, answer in zip(tasks[:count], answers[:count], strict=True):
            running[executor.submit(run_task, task)] = answer

        for done, future in enumerate(as_completed(running), 1):
            (ctypes.c_char * lib.ANSWER_SIZE).from_address(running[future]).value = future.result()
            if report := _report.get():
                report(done / count)
    finally:
        for future in running:
            future.cancel()


@contextmanager
def using(executor: Executor | None) -> Iterator[None]:
    """Within the block, this thread's trials run on the executor; with None, on threads."""
    if executor is not None and not isinstance(executor, Executor):
        raise InputError(
            f"executor is a {type(executor).__name__}; it must be a concurrent.futures.Executor, "
            "such as the get_executor() of a Dask client"
        )

    with callback(_Carrier, None if executor is None else partial(_carry, executor)) as carrier:
        try:
            lib.set_executor(carrier, None)
            yield
        finally:
            lib.set_executor(None, None)
