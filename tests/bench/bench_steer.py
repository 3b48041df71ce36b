"""Steering against release 1.0, on small and large input."""

from functools import partial

import numpy as np
from bench_segment import against, against_release, run_program

import sskin


def cases():
    """For both releases: the work, the least ratio allowed, the rounds, and the call."""
    plant = sskin.Plant()
    model = plant.train()
    learn = getattr(sskin, "learn_control", sskin.Dynamics.fit)  # 1.0 learns without a test

    for duration in (12_000, 600_000):
        runs = plant.run("random", (0, 0), duration=duration)
        observe = partial(sskin.observe_control, runs.ring_xy[0], runs.xy[0], runs.inactive[0])
        yield f"observe_control, {duration} s", None, 5, observe
        yield f"learn_control, {duration} s", None, 5, partial(learn, observe())
        yield f"Plant.train, {duration} s", None, 3, partial(plant.train, duration, threads=1)

    for trials in (1, 1000):
        for name, policy in (("learned", model), ("oracle", "oracle"), ("random", "random")):
            call = partial(plant.run, policy, (2, 0), trials, threads=1)
            yield f"Plant.run, {name}, {trials} trials", None, 3, call

    for robots, most in ((5, 1), (40, 3)):
        xy = np.random.default_rng(1).normal(0, 0.05, (robots, 2))
        step = partial(sskin.Controller((2, 0), max_inactive=most).step, model, None, xy)
        yield f"Controller.step, {most} of {robots} robots", None, 20, step

    in_arena = sskin.Plant(sskin.Arena(ring_mass=0.00978))
    yield "Plant.run, arena", None, 2, partial(in_arena.run, "oracle", (2, 0), duration=60)


def results():
    yield from against_release(cases)
    for trials in (40, 1000):
        ours, old = (
            run_program("sskin-steer", "--trials", trials, "--threads", 1, release=release)
            for release in (False, True)
        )
        yield against(f"sskin-steer, {trials} trials", ours, old, rounds=2, name="release 1.0")
