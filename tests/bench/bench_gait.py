"""Gaits, arena files, markers and animation, against NumPy and release 1.0."""

import json
import subprocess
import tempfile
import warnings
from pathlib import Path

import numpy as np
from baseline import on_release, on_this_build, program
from timing import Result, best_times

import sskin


def compare(work, peer, ours, **goal):
    theirs, own = best_times(peer, ours, rounds=3)
    return Result(work, theirs / own, detail=f"{1e3 * own:.3g} ms", **goal)


def playing(count):
    gait, time = sskin.Gait.named("circle"), np.arange(count) / 120
    ends = np.cumsum(gait.duration)

    def lookup():  # with no jitter and no light, which NumPy could not follow
        return gait.angles[np.searchsorted(ends, time % ends[-1], side="right")]

    return compare(
        f"play {count:,} times, against a NumPy look-up", lookup, lambda: gait.play(time)
    )


def gait_file(steps, path):
    gait = sskin.Gait(np.random.default_rng(1).uniform(0, 3, (steps, 2)), 0.5)
    table = np.column_stack([1e6 * gait.pulse_widths, 1e3 * gait.duration, gait.jitter])

    def with_numpy():
        np.savetxt(path, table, "%.0f", ",", header="a,b,c,d")
        return np.abs(np.diff(np.loadtxt(path, delimiter=","), axis=0)).max(axis=1)

    def with_ours():
        gait.save(path)
        return sskin.Gait.load(path).timing()

    return compare(f"save, load and time {steps} steps, against NumPy", with_numpy, with_ours)


def arena_file(rows, path):
    arena = sskin.Arena(walls=np.random.default_rng(2).normal(size=(rows, 4)))

    def with_json():
        path.write_text(json.dumps(arena.parameters | {"walls": arena.walls.tolist()}))
        return sskin.Arena(**json.loads(path.read_text()))

    def with_ours():
        arena.save(path)
        return sskin.Arena.load(path)

    return compare(f"save and load an arena of {rows} walls, against JSON", with_json, with_ours)


def measuring(seconds):
    code = f"""
import sskin, timeit
arena = sskin.Arena(inactive=1)
take = arena.run({seconds})
print(min(timeit.repeat(lambda: arena.measure(take), number=1, repeat=5)))
"""
    peer, own = on_release(code), on_this_build(code)
    work = f"Arena.measure of {seconds} s, against 1.0, which had no checks or markers"
    return Result(work, peer / own, detail=f"{1e3 * own:.3g} ms")


def aligning(seconds):
    arena = sskin.Arena(inactive=1)
    take = arena.run(seconds)
    bodies = {name: pose + np.array([0, 0, 1]) for name, pose in take.bodies.items()}
    turned = sskin.Take(take.time, bodies, take.inactive)
    return compare(
        f"find markers and align {seconds} s, against simulating it",
        lambda: arena.run(seconds),
        lambda: (arena.markers(turned), arena.align(turned)),
    )


def command(name, *arguments, release=False):
    words = [program(name, release), *map(str, arguments)]
    return lambda: subprocess.run(words, check=True, capture_output=True)


def against_release(work, *words):
    return compare(f"{work}, against 1.0", command(*words, release=True), command(*words))


def results():
    warnings.simplefilter("ignore", sskin.DataWarning)
    yield from map(playing, (1000, 2_000_000))
    yield from map(measuring, (10, 300))
    yield from map(aligning, (10, 120))

    arena = sskin.Arena(inactive=1)
    yield compare(
        "measure_trials, against only running 8 trials of 30 s",
        lambda: arena.run_trials(30, 8, threads=1),
        lambda: arena.measure_trials(30, 8, threads=1),
    )

    yield against_release("sskin-gait", "sskin-gait", "square")
    yield against_release("sskin-gait, 1000 steps", "sskin-gait", *["--step=0,9,400"] * 1000)
    for trials, seconds in ((1, 2), (8, 30)):
        options = "cloud", "--trials", trials, "--duration", seconds, "--threads", 1
        yield against_release(
            f"sskin-arena, {trials} clouds of {seconds} s", "sskin-arena", *options
        )

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "file")
        yield from (gait_file(steps, path) for steps in (4, 1024))
        yield from (arena_file(rows, path) for rows in (8, 10_000))

        film = "sskin-arena", "--trials=1", "--duration=8", "--gif", path
        yield against_release("sskin-arena --gif", *film)
        yield compare(
            "Arena.animate, against 1.0's program",
            command(*film, release=True),
            lambda: arena.animate(arena.run(8), path),
        )
