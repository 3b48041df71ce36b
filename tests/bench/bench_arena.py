"""The arena against release 1.1, each at its own defaults, and on two threads."""

import time

import numpy as np
from baseline import on_release, on_this_build
from timing import Result, best_times

import sskin

TIMER = """
import json, time
import sskin

arena = sskin.Arena(**{settings!r})

def steer(slices):
    simulation = sskin.Simulation(arena, seed=3)
    for _ in range(slices):
        x = simulation.state().poses[:, 0]
        simulation.set_inactive(x == x.max())
        simulation.advance(0.1)

times = []
for _ in range(2):
    start = time.process_time()
    {work}
    times.append(time.process_time() - start)
print(json.dumps(min(times)))
"""
CORRIDOR = [[-1, 0.12, 1, 0.12], [-1, -0.12, 1, -0.12]]


def against_release(name, at_least, work, seconds, **settings):
    code = TIMER.format(settings=settings, work=work)
    peer, ours = np.min([[on_release(code), on_this_build(code)] for _ in range(2)], axis=0)
    detail = f"{seconds / ours:.0f} times real time"
    return Result(f"Arena, {name}: release 1.1", peer / ours, at_least=at_least, detail=detail)


def results():
    trials = "arena.run_trials(30, 8, seed=3, threads=1)"
    for mass in (0.00978, 0.068, 0.207):
        name = f"trials in a {1e3 * mass:g} g ring"
        yield against_release(name, 1.5, trials, 240, ring_mass=mass, inactive=1)

    led = {"ring_mass": 0.00978, "walls": CORRIDOR, "route": [[1, 0]]}
    yield against_release("trials with light and walls", 1.5, trials, 240, **led)
    yield against_release("one Simulation, steered at 10 Hz", 1, "steer(600)", 60)
    yield against_release("500 robots", 1, "arena.run(2)", 2, robots=500, ring=0, start="grid")

    arena = sskin.Arena(inactive=1)
    one, two = best_times(
        lambda: arena.run_trials(30, 48, threads=1),
        lambda: arena.run_trials(30, 48, threads=2),
        rounds=3,
        clock=time.perf_counter,
    )
    yield Result("Arena, two threads: one", one / two, at_least=1.8)
