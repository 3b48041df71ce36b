"""Forecasts of the arena's own takes, their errors, and starts from the authors' trial."""

import os
import warnings
from pathlib import Path

import numpy as np
from scoring import check, run_parts

import sskin

warnings.simplefilter("ignore", sskin.DataWarning)


def runs(scene, count):
    arena = sskin.Arena.scene(scene, frame_rate=60)
    for seed in range(count):
        yield arena, arena.run(300, seed), arena.drive_of(300, seed)


def own_takes():
    for scene in ("rattling-a", "rattling-mixed", "rattling-random"):
        own, filmed, other = [], [], []
        for arena, take, drive in runs(scene, 8):
            made = arena.forecast(take, drive)
            own.append(max(made["position"], made["heading"]))
            made = arena.forecast(sskin.Take(take.time, dict(take.bodies)), drive)
            filmed.append(max(made["position"], made["heading"]))
            drive[:, 1] = (drive[:, 1] + 1) % 3
            other.append(arena.forecast(take, drive)["heading"])
        check(max(own) < 0.15, f"{scene}, its own drive: {min(own):.2f} to {max(own):.2f}")
        print(f"       {scene}, without its joints: {min(filmed):.2f} to {max(filmed):.2f}")
        exchanged = f"{scene}, drives exchanged: {min(other):.2f} to {max(other):.2f}"
        if scene == "rattling-a":  # its robots share most of their commands
            print(f"       {exchanged}")
        else:
            check(min(other) > 1, exchanged)


def errors():
    """With the wrong friction, the scores of separate takes scatter as their errors say."""
    made = [
        arena.replace(friction=0.15).forecast(take, drive)
        for arena, take, drive in runs("rattling-random", 30)
    ]
    for name in ("position", "heading"):
        error = np.sqrt(np.mean([each[f"{name}_error"] ** 2 for each in made]))
        ratio = np.std([each[name] for each in made], ddof=1) / error
        check(0.6 < ratio < 1.4, f"{name}: scatter over stated error {ratio:.2f} (± 0.13)")


def real_starts():
    arena = sskin.Arena()
    take = arena.align(sskin.read_take(Path(os.environ["SSKIN_REFERENCE_DATA"], "trial/take.csv")))
    names, shifts = [f"robot{i + 1}" for i in range(5)], []
    for frame in range(50, len(take), 100):
        try:
            poses = arena.start_from(take, frame).poses
        except sskin.InputError:
            poses = np.full((5, 3), np.nan)
        shifts.append(np.hypot(*(poses - [take.bodies[name][frame] for name in names]).T[:2]).max())

    found = np.isfinite(shifts)
    check(
        found.mean() > 0.95,
        f"{found.sum()} of {len(found)} frames start; the largest shift is "
        f"{1e3 * np.nanmedian(shifts):.1f} mm in the median, {1e3 * np.nanmax(shifts):.1f} at most",
    )


run_parts(own_takes, errors, real_starts)
