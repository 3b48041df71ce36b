"""The arena's engine against release 1.0, and against finer settings of itself.

It takes about 12 minutes of CPU. 1.0's figures are stored in tests/data. To make them again, run
this script on that release with the argument "store".
"""

import json
import sys
from pathlib import Path

import numpy as np

import sskin

STORED = Path(__file__).parents[1] / "data/release-1.0/arena_drifts.json"
MASSES = (0.207, 0.12, 0.091, 0.068, 0.0295, 0.016, 0.00978)
SECONDS, TRIALS, BATCH = 120, 200, 10
FINER = {"half the step": ("step_rate", 2), "half the tolerance": ("tolerance", 0.5)}
misses = []


def check(passed, words):
    print(f"{'ok  ' if passed else 'MISS'} {words}", flush=True)
    if not passed:
        misses.append(words)


def velocities(arena, trials, seed):
    """Each trial's drift toward robot1 and across, in mm/s, by the start rule at 10 Hz."""
    rows = []
    for first in range(0, trials, BATCH):
        for take in arena.run_trials(SECONDS, BATCH, seed=seed, first_trial=first):
            ring, robot = take.bodies["ring"][:, :2], take.bodies["robot1"][:, :2]
            drift = sskin.drift(ring, robot, rule="start")
            rows.append([drift.s_par[-1], drift.s_perp[-1]])
    return 1e3 * np.array(rows) / SECONDS


def statistics(settings, mass, trials, seed):
    """The mean drift and the two spreads, each with its standard error."""
    arena = sskin.Arena(**settings | {"ring_mass": mass, "inactive": 1, "frame_rate": 10})
    rows = velocities(arena, trials, seed)
    spread = rows.std(axis=0, ddof=1)

    # By the delta method, which assumes no normal distribution.
    error = ((rows - rows.mean(axis=0)) ** 2).std(axis=0, ddof=1) / (2 * spread * np.sqrt(trials))
    return {
        "drift": [rows[:, 0].mean(), spread[0] / np.sqrt(trials)],
        "spread along": [spread[0], error[0]],
        "spread across": [spread[1], error[1]],
    }


def compare(title, ours, theirs):
    print(title)
    scores = []
    for mass, first, second in zip(MASSES, ours, theirs, strict=True):
        for name, (value, error) in first.items():
            other, other_error = second[name]
            scores.append((value - other) / np.hypot(error, other_error))
            figures = f"{value:.3f} +- {error:.3f} and {other:.3f} +- {other_error:.3f} mm/s"
            check(abs(scores[-1]) < 3, f"{1e3 * mass:g} g, {name}: {figures} ({scores[-1]:+.1f})")

    # 46.8 is the 99.9th percentile of chi^2 with 21 degrees of freedom.
    chi2 = np.sum(np.square(scores))
    check(chi2 < 46.8, f"chi^2 is {chi2:.1f} over {len(scores)} figures")


def check_overlap(name, settings):
    depths = []
    for mass in MASSES:
        for trial in range(10):
            arena = sskin.Arena(**settings | {"ring_mass": mass, "inactive": trial % 2})
            simulation = sskin.Simulation(arena, seed=4, trial=trial)
            simulation.advance(SECONDS)
            depths.append(1e3 * simulation.overlap)

    figures = f"{max(depths):.3f} mm at most, and {np.median(depths):.3f} in the median trial"
    check(max(depths) < 0.2, f"overlap with {name}, over {len(depths)} trials: {figures}")


def store():
    settings = sskin.Arena().parameters
    rings = [statistics(settings, mass, TRIALS, seed=0) for mass in MASSES]
    STORED.write_text(json.dumps({"settings": settings, "rings": rings}) + "\n")


def validate():
    release = json.loads(STORED.read_text())
    old = release["settings"] | {"clearance": 0, "ring_friction": release["settings"]["friction"]}
    check_overlap("1.0's settings", old)
    check_overlap("the defaults", {})

    ours = [statistics(old, mass, TRIALS, seed=1) for mass in MASSES]
    compare("With 1.0's settings: this engine, and 1.0", ours, release["rings"])

    for seed, (title, (name, factor)) in enumerate(FINER.items(), 2):
        finer = old | {name: old[name] * factor}
        halved = [statistics(finer, mass, TRIALS // 2, seed) for mass in MASSES]
        compare(f"With {title}, and without", halved, ours)

    print(f"{len(misses)} missed")
    sys.exit(len(misses) > 0)


if sys.argv[1:] == ["store"]:
    store()
else:
    validate()
