"""The arena against release 1.0, and on two threads."""

import copy
import pickle

import numpy as np
from baseline import on_release, on_this_build
from timing import Result, best_times

import sskin

# Both sides simulate 1.0's robots and ring, whatever the defaults are now.
TIMER = """
import json, time
import sskin

settings = {settings!r}
if "clearance" in sskin.Arena().parameters:
    settings |= {{"clearance": 0, "ring_friction": settings["friction"]}}
arena = sskin.Arena(**settings)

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


def against_release(name, at_least, work, seconds, settings):
    code = TIMER.format(settings=settings, work=work)
    peer, ours = np.min([[on_release(code), on_this_build(code)] for _ in range(2)], axis=0)
    detail = f"{seconds / ours:.3g} times real time"
    return Result(f"arena, {name}, against 1.0", peer / ours, at_least=at_least, detail=detail)


def rows_against_release():
    old = on_release("import json, sskin; print(json.dumps(sskin.Arena().parameters))")
    trials = "arena.run_trials(30, 4, seed=3, threads=1)"
    for mass in (0.00978, 0.068, 0.207):
        settings = old | {"ring_mass": mass, "inactive": 1}
        yield against_release(f"trials in a {1e3 * mass:g} g ring", 2.5, trials, 120, settings)

    led = old | {"ring_mass": 0.00978, "walls": CORRIDOR, "route": [[1, 0]]}
    yield against_release("trials with light and walls", 2.5, trials, 120, led)
    yield against_release("one Simulation", 1.4, "sskin.Simulation(arena).advance(60)", 60, old)
    yield against_release("one Simulation, steered at 10 Hz", 1.4, "steer(600)", 60, old)

    crowd = old | {"robots": 500, "ring": 0, "start": "grid"}
    yield against_release("500 robots", 1.4, "arena.run(0.5)", 0.5, crowd)


def programmed_against_plain():
    plain = sskin.Arena()
    take = plain.replace(light=1).run(30)
    gaits = ["square", "square-reverse"] * 2 + ["square"]
    programmed = plain.replace(gait=gaits, phases=np.arange(5) / 5).start_from(take).replay(take)

    peer, ours = best_times(lambda: plain.run(30), lambda: programmed.run(30), rounds=3)
    return Result("arena, with own gaits, poses and holds, against none", peer / ours, at_least=0.7)


def copies_against_running_again():
    arena = sskin.Arena()
    simulation = sskin.Simulation(arena)
    simulation.advance(60)

    again, copied, pickled = best_times(
        lambda: sskin.Simulation(arena).advance(60),
        lambda: copy.copy(simulation),
        lambda: pickle.loads(pickle.dumps(simulation)),
        rounds=3,
    )
    for name, time in (("copy", copied), ("pickle", pickled)):
        yield Result(f"arena, a {name} at 60 s, against running again", again / time, at_least=5)


def results():
    yield from rows_against_release()
    yield programmed_against_plain()
    yield from copies_against_running_again()

    arena = sskin.Arena(inactive=1)
    one, two = best_times(
        lambda: arena.run_trials(30, 48, threads=1),
        lambda: arena.run_trials(30, 48, threads=2),
        rounds=3,
    )
    yield Result("arena, two threads against one", one / two, at_least=1.8)
