"""Whether a calibrated arena's error bars hold the truth. Exit status 1 on a miss.

Usage: validate_calibration.py [hidden] [wrong] [public]. The last needs the real trial, in
SSKIN_REFERENCE_DATA. Every call has its default settings. About 20 minutes of CPU.
"""

import os
import tempfile
import time
import warnings
from itertools import combinations
from pathlib import Path

import numpy as np
from scoring import check, run_parts

import sskin

MASSES = [0.14, 0.3]
TRUE_TRIALS = 60
NOISE = 1e-4, 1e-4, 0.005  # of the tracker: m, m, rad
GUESS = sskin.Arena()

# How far a hidden arena may be from the guess: by a factor, or anywhere in a range.
FACTORS = dict.fromkeys(("friction", "ring_friction", "contact_friction", "servo_torque"), 1.6)
FACTORS |= dict.fromkeys(("servo_inertia", "servo_gain", "servo_ramp", "servo_smoothing"), 2)
FACTORS |= {"servo_speed": 1.3}
RANGES = {"clearance": (0, 0.006), "corner_support": (0.3, 1), "jitter_scale": (0.1, 1)}

# Physics that no free parameter expresses, and that the guess does not know of.
SQUARE = sskin.Gait.named("square")
WRONG = {
    "arms 10% longer": {"arm_reach": 1.1 * GUESS.arm_reach},
    "arms 10% shorter": {"arm_reach": 0.9 * GUESS.arm_reach},
    "bodies 20% wider": {"body_width": 1.2 * GUESS.body_width},
    "robots 30% heavier": {"robot_mass": 1.3 * GUESS.robot_mass},
    "strokes of 80%": {"gait": sskin.Gait(0.8 * SQUARE.angles, SQUARE.duration, SQUARE.jitter)},
}


def hide(random):
    scaled = {
        name: getattr(GUESS, name) * f ** random.uniform(-1, 1) for name, f in FACTORS.items()
    }
    ranged = {name: random.uniform(*limits) for name, limits in RANGES.items()}
    return GUESS.replace(inactive=1, **scaled, **ranged)


def tracked(take, random):
    bodies = {
        name: pose + random.normal(0, NOISE, pose.shape) for name, pose in take.bodies.items()
    }
    return sskin.Take(take.time, bodies, take.inactive)


def design_through_a_file(arena, seed):
    with tempfile.TemporaryDirectory() as folder:
        arena.save(Path(folder) / "fitted.arena")
        loaded = sskin.Arena.load(Path(folder) / "fitted.arena")
    sweep = sskin.design(loaded, ring_mass=MASSES, seed=seed)
    return 1e3 * sweep["mean_par"], 1e3 * sweep["mean_par_error"]


def one_case(label, seed, **physics):
    """Each mass's miss and error in mm/s, whether the data rejected the fit, and its CPU time."""
    random = np.random.default_rng(seed)
    arena = hide(random).replace(**physics)
    takes = [tracked(take, random) for take in arena.run_trials(120, 3, seed=seed)]

    started = time.process_time()
    result = sskin.calibrate(takes, arena=GUESS, seed=seed + 1)
    seconds = time.process_time() - started

    drift, error = design_through_a_file(result.arena, seed + 2)
    truth = (
        1e3 * sskin.design(arena, ring_mass=MASSES, trials=TRUE_TRIALS, seed=seed + 3)["mean_par"]
    )
    found = [f"{t:+.3f} as {d:+.3f} ± {e:.3f}" for t, d, e in zip(truth, drift, error, strict=True)]
    print(
        f"  {label}: {'; '.join(found)}; p = {result.p_value:.2g}, "
        f"worst ratio {result.worst_ratio}, {seconds:.0f} s",
        flush=True,
    )
    return drift - truth, error, result.p_value < 0.01, seconds


def summarise(cases):
    """The noise of the true drift is not allowed for, so it can only lower the count."""
    misses, errors, rejected, seconds = map(np.array, zip(*cases, strict=True))
    held = np.count_nonzero(abs(misses) < 1.96 * errors)
    print(
        f"{held} of {misses.size} intervals of 95% hold the truth; r.m.s. miss "
        f"{np.sqrt(np.mean((misses / errors) ** 2)):.2f} errors; median errors "
        f"{np.median(errors, axis=0).round(3)} mm/s; {rejected.sum()} fits rejected"
    )
    return held, np.median(errors[:, -1]), seconds


def hidden():
    print(f"Drifts (mm/s) of rings of {MASSES} kg, from three takes of 120 s in a ring of 68 g")
    held, error, seconds = summarise([one_case(case, 7000 + 10 * case) for case in range(20)])
    check(held >= 35, f"{held} of 40 intervals hold the truth")
    check(error < 0.04, f"the median error at 300 g is {error:.3f} mm/s")
    check(
        seconds.max() < 120, f"a fit takes {np.median(seconds):.0f} s, at most {seconds.max():.0f}"
    )


def wrong():
    print("The same, with physics that the fit cannot express")
    cases = enumerate(WRONG.items())
    summarise([one_case(label, 8000 + 10 * i, **physics) for i, (label, physics) in cases])


def public():
    if not os.environ.get("SSKIN_REFERENCE_DATA"):
        print("SKIP: public, which needs SSKIN_REFERENCE_DATA")
        return

    print("The public trial, whose ring's mass is not known, from three first guesses")
    take = Path(os.environ["SSKIN_REFERENCE_DATA"]) / "trial" / "take.csv"
    guesses = [
        GUESS.replace(ring_mass=0.05),
        GUESS.replace(ring_mass=0.03, friction=0.6, contact_friction=0.4, servo_speed=7),
        GUESS.replace(ring_mass=0.08, friction=0.25, clearance=0, servo_torque=0.05),
    ]

    designs = []
    for seed, guess in enumerate(guesses):
        result = sskin.calibrate(take, free=("unmeasured", "ring_mass"), arena=guess, seed=seed)
        designs.append(design_through_a_file(result.arena, seed))
        print(result, "drifts {} ± {} mm/s".format(*np.round(designs[-1], 3)), sep="\n", flush=True)

    apart = max(max(abs(a - b) / np.hypot(e, f)) for (a, e), (b, f) in combinations(designs, 2))
    check(apart < 1.96, f"the designs differ by at most {apart:.2f} errors")


if __name__ == "__main__":
    warnings.simplefilter("ignore", sskin.DataWarning)
    run_parts(hidden, wrong, public)
