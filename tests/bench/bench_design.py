"""Sweeps and searches, against the bare trials that they run. A ratio of 1 means no overhead."""

import ctypes
import os
from concurrent.futures import ThreadPoolExecutor

from timing import Result, best_times, program, race

import sskin

ARENA = sskin.Arena(ring_mass=0.14, inactive=1)
SEARCH = {"budget": 200, "trials": 8, "duration": 10}


def search_in_c():
    """The library's calls alone, with nothing of the package around them."""
    library = ctypes.CDLL(os.environ["SSKIN_LIBRARY"])
    designer, design = ctypes.c_void_p(), ctypes.c_void_p()
    library.sskin_designer_new(ctypes.byref(designer))
    for name, value in SEARCH.items():
        library.sskin_designer_set(designer, name.encode(), ctypes.c_double(value))

    seed = ctypes.c_uint64(0)
    status = library.sskin_optimize(
        designer, ARENA._handle, b"v_par", seed, 1, ctypes.byref(design)
    )
    assert status == 0
    library.sskin_design_free(design)
    library.sskin_designer_free(designer)


def results():
    def sweep(**how):
        return sskin.design(ARENA, trials=16, duration=30, **how)["mean_par"]

    def bare():
        return ARENA.run_trials(30, 16, threads=1)

    yield race("design: its bare trials", lambda: sweep(threads=1), bare, 0.8, rounds=3, rtol=None)
    with ThreadPoolExecutor(1) as executor:
        calls = lambda: sweep(executor=executor), lambda: sweep(threads=1)
        yield race("design on an executor: on a thread", *calls, 0.8, rounds=3, rtol=0)

    options = [f"--{name}={value}" for name, value in SEARCH.items()]
    in_c, *others = best_times(
        search_in_c,
        lambda: sskin.optimize(ARENA, threads=1, **SEARCH),
        program("sskin-design", "--optimize", "--set=ring_mass=0.14", "--threads=1", *options),
        rounds=2,
    )
    yield Result("optimize in C, a budget of 200 trials of 10 s", in_c, unit="s")
    for way, seconds in zip(("Python", "sskin-design"), others, strict=True):
        yield Result(f"optimize by {way}: in C", in_c / seconds, at_least=0.8)
