"""Calibration at full size. About 40 minutes of CPU; exit status 1 on a miss.

Usage: validate_calibration.py [hidden] [defaults] [held_out]. The last two need the real trial, in
SSKIN_REFERENCE_DATA. "defaults" is the fit that gave the arena its default values.
"""

import os
import sys
import time
import warnings
from pathlib import Path

import numpy as np
from scipy import stats
from scoring import PAPER, check, finish, score

import sskin

# The first guess: sourced values where there are any. Each range is one that a real robot could
# have. ring_mass is that of the real trial, which its authors do not give.
SOURCED = sskin.Arena(
    servo_speed=8.72,
    servo_torque=0.0325,
    servo_inertia=2e-4,
    friction=0.37,
    contact_friction=0.4,
    ring_friction=0.37,
    ring_thickness=0.0025,
    clearance=0.002,
)
RANGES = {
    "ring_mass": (0.03, 0.15),
    "servo_speed": (5.5, 9.5),
    "servo_torque": (0.025, 0.08),
    "servo_inertia": (5e-5, 1e-3),
    "friction": (0.3, 0.9),
    "contact_friction": (0.08, 0.6),
    "ring_friction": (0.2, 0.8),
    "clearance": (0, 0.006),
}
HELD_OUT = np.isin(PAPER.ring_mass, (0.12, 0.068, 0.016))
CASES = 20


def hidden_case(case):
    """The error of each parameter, in standard errors and as a share; the p-value; the CPU time."""
    random = np.random.default_rng(case)
    truth = {
        "ring_mass": np.exp(random.uniform(np.log(0.012), np.log(0.18))),
        "servo_speed": random.uniform(5.5, 9.5),
    }
    takes = sskin.Arena(inactive=case % 2, **truth).run_trials(120, 3, seed=1000 + case)

    started = time.process_time()
    result = sskin.calibrate(takes, free=tuple(truth), seed=case)
    seconds = time.process_time() - started

    found = [f"{truth[k]:.4g} as {result.values[k]:.4g} ± {result.errors[k]:.2g}" for k in truth]
    print(f"  {case:2}: {'; '.join(found)}; p = {result.p_value:.2f}", *result.warnings, flush=True)
    z = [(result.values[name] - value) / result.errors[name] for name, value in truth.items()]
    shares = [result.values[name] / value - 1 for name, value in truth.items()]
    return *z, *shares, result.p_value, seconds


def judge_hidden(cases):
    z, shares, p_values, seconds = cases[:, :2], cases[:, 2:4], cases[:, 4], cases[:, 5]
    check(abs(shares).max() < 0.15, f"the worst is off by {abs(shares).max():.1%}")
    check(seconds.max() < 2 * 180, f"the longest takes {seconds.max():.0f} s of CPU")

    # Of 40 normal deviates, one is past 3 a tenth of the time, and two hardly ever.
    beyond = np.count_nonzero(abs(z) > 3)
    check(beyond <= 1, f"{beyond} of {z.size} are off by over 3 s.e.; at most {abs(z).max():.1f}")
    low, high = np.sqrt(np.divide(stats.chi2.interval(0.99, z.size), z.size))
    spread = np.sqrt(np.mean(z**2))
    check(low < spread < high, f"r.m.s. error {spread:.2f} s.e. (honest: {low:.2f} to {high:.2f})")
    print(f"{np.count_nonzero(abs(z) < 1.96)} of {z.size} intervals of 95% hold the truth")
    rejected = np.count_nonzero(p_values < 0.01)
    check(rejected <= 1, f"the true arena gets p < 0.01 in {rejected} of {len(cases)}")


def hidden():
    print("Ring mass and servo speed, from three takes of 120 s")
    judge_hidden(np.array([hidden_case(case) for case in range(CASES)]))


def rings(chosen):
    names = "ring_mass", "trials", "duration", "mean_par", "sd_par", "sd_perp"
    return sskin.DriftTable(rule="start", **{name: getattr(PAPER, name)[chosen] for name in names})


def calibrated(table):
    take = Path(os.environ["SSKIN_REFERENCE_DATA"]) / "trial" / "take.csv"
    result = sskin.calibrate(take, table, free=RANGES, arena=SOURCED)
    print(result, flush=True)
    return result


def defaults():
    print("The real trial and all seven rings")
    result, arena = calibrated(PAPER), sskin.Arena()

    # The runs are chaotic, so another build repeats the fit only within its errors.
    for name, value in result.values.items():
        default = getattr(arena, name)
        check(abs(value - default) < 3 * result.errors[name], f"{name} has the default {default}")


def held_out():
    print("Without the 120, 68 and 16 g rings; and then those three, predicted")
    result = calibrated(rings(~HELD_OUT))
    means, spreads = score(result.arena, seed=2, chosen=HELD_OUT)
    print(f"arena: means {means:.1f}, spreads {spreads:.2f}")

    for free, with_spreads in (
        (("contact_fraction", "half_angle"), False),
        (("contact_fraction", "half_angle", "nudge_rate"), True),
    ):
        model = sskin.fit(rings(~HELD_OUT), free=free, spreads=with_spreads).model
        table = rings(HELD_OUT)
        predicted = model.predict(model.robot_mass / table.ring_mass, duration=table.duration)
        means = np.sum((predicted.mean_par - table.mean_par) ** 2 / table.sd_par**2 * table.trials)
        ratios = np.sqrt([predicted.var_par, predicted.var_perp]) / [table.sd_par, table.sd_perp]
        print(
            f"kinetic model fitted to means{' and spreads' * with_spreads}: "
            f"{np.round(1e3 * predicted.mean_par, 3)} mm/s; means {means:.1f}, "
            f"spreads {np.sqrt(np.mean(np.log(ratios) ** 2)):.2f}"
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore", sskin.DataWarning)  # each result prints its own
    for part in (hidden, defaults, held_out):
        if part.__name__ not in (sys.argv[1:] or [part.__name__]):
            continue
        if part is hidden or os.environ.get("SSKIN_REFERENCE_DATA"):
            part()
        else:
            print(f"SKIP: {part.__name__}, which needs SSKIN_REFERENCE_DATA")
    finish()
