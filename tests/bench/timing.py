"""What the benchmarks share. Each bench_*.py has a function `results` that yields Result rows."""

import os
import resource
import subprocess
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

SHORTEST_ROUND = 5e-3  # s; quicker calls are repeated, so that the clock resolves them


@dataclass
class Result:
    work: str
    value: float  # a ratio, peer's time over ours, unless `unit` says otherwise
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""
    unit: str = "x"

    @property
    def met(self):
        above = self.at_least is None or self.value >= self.at_least
        return above and (self.at_most is None or self.value <= self.at_most)


def cpu_time():
    """The seconds of processor time used by this process and the programs that it has run."""
    programs = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + programs.ru_utime + programs.ru_stime


def best_times(*calls, rounds=7, clock=cpu_time):
    """The shortest time of each call, in seconds. They take turns, so noise meets all alike.

    To time threads, give `clock=time.perf_counter`.
    """
    best = [float("inf")] * len(calls)
    for _ in range(rounds):
        for index, call in enumerate(calls):
            start = clock()
            call()
            best[index] = min(best[index], clock() - start)
    return best


def race(work, ours, peer, at_least=None, *, rounds=5, rtol=1e-6):
    """The peer's time over ours. Both must return the same numbers, unless `rtol` is None."""
    found, expected = ours(), peer()  # this also lets numba compile
    if rtol is not None:
        np.testing.assert_allclose(found, expected, rtol=rtol, atol=0, err_msg=work)

    repeats = int(SHORTEST_ROUND / max(*best_times(ours, peer, rounds=1), 1e-6)) + 1

    def repeat(call):
        for _ in range(repeats):
            call()

    times = best_times(partial(repeat, ours), partial(repeat, peer), rounds=rounds)
    own, theirs = (1e3 * seconds / repeats for seconds in times)
    return Result(work, theirs / own, at_least, detail=f"{own:.3g} ms against {theirs:.3g} ms")


def program(name, *arguments):
    """A call that runs one of this build's programs."""
    command = [Path(os.environ["SSKIN_BUILD"]) / "examples" / name, *map(str, arguments)]
    return partial(
        subprocess.run, command, check=True, capture_output=True, stdin=subprocess.DEVNULL
    )
