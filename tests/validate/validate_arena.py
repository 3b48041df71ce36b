"""The arena against the paper's experiments. About 20 minutes of CPU; exit status 1 on a miss.

Trial counts come from the spreads in a pilot run with another seed: 100 trials put the standard
error of a drift near a tenth of the measured standard deviation, and 160 would show a phototaxis of
0.3 mm/s at 3 standard errors nine times in ten.
"""

import io
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

import sskin

BUILD = Path(os.environ["SSKIN_BUILD"])
MEASURED = np.genfromtxt(
    Path(__file__).parents[1] / "data" / "fig6c_measured.csv", delimiter=",", names=True
)
HALF_STEP = ("--first-trial", 1000, "--set", "step_rate=1920")
TIGHT = ("--first-trial", 2000, "--set", "tolerance=1e-4", "--set", "sweeps=200")
misses = []


class Mean(NamedTuple):
    value: float
    error: float

    def __format__(self, digits):
        return f"{self.value:{digits or '.3f'}} ± {self.error:{digits or '.3f'}}"

    def distance(self, other):
        """From another mean, in standard errors of the difference."""
        return abs(self.value - other.value) / np.hypot(self.error, other.error)


def mean(values, scale=1e3):
    values = scale * np.asarray(values)
    return Mean(values.mean(), values.std(ddof=1) / np.sqrt(len(values)))


def check(passed, claim):
    print(f"{'ok    ' if passed else 'MISSED'} {claim}", flush=True)
    if not passed:
        misses.append(claim)


def check_same(name, first, second):
    distance = first.distance(second)
    check(distance < 3, f"{name}: {first} and {second}, {distance:.1f} s.e. apart")


def scene(name, trials, *options):
    """The rows that sskin-arena writes."""
    command = [BUILD / "examples" / "sskin-arena", name, "--trials", trials, *options]
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return np.genfromtxt(io.StringIO(done.stdout), delimiter=",", names=True)


def drift_rows(mass, trials, *options):
    return scene("drift", trials, "--set", f"ring_mass={mass}", *options)


def crossing(drifts):
    """The ring mass (g) at which drift first turns negative, linear in log mass."""
    logs, drifts = np.log(1e3 * MEASURED["ring_mass"][::-1]), drifts[::-1]
    for i in range(len(logs) - 1):
        if drifts[i] > 0 >= drifts[i + 1]:
            return np.exp(np.interp(0, -drifts[i : i + 2], logs[i : i + 2]))
    return np.nan


def reversal(means):
    values, errors = np.transpose(means)
    draws = np.random.default_rng(0).normal(values, errors, (2000, len(values)))
    return Mean(crossing(values), np.nanstd([crossing(draw) for draw in draws]))


def drift():
    print("Drift toward the inactive robot at 10 Hz, mm/s")
    starts, midpoints = [], []
    for ring in MEASURED:
        grams, rows = 1e3 * ring["ring_mass"], drift_rows(ring["ring_mass"], 100)
        start, midpoint = mean(rows["v_par_start"]), mean(rows["v_par"])
        measured, spread = 1e3 * ring["mean_par"], 1e3 * ring["sd_par"]
        model = 1e3 * sskin.Model().predict(ring["mass_ratio"]).mean_par
        print(
            f"{grams:g} g: start {start}, midpoint {midpoint}, "
            f"measured {measured:.3f} ± {spread / np.sqrt(ring['trials']):.3f}, model {model:.3f}; "
            f"s.d. {1e3 * rows['v_par_start'].std(ddof=1):.2f} (measured {spread:.2f}); "
            f"across {mean(rows['v_perp_start'])}\n"
            f"       touching {mean(rows['contact_fraction'], 1)}, "
            f"half-angle {mean(rows['half_angle'], 1)} rad, "
            f"{mean(rows['nudge_rate'], 1):.2f} nudges/s of {mean(rows['nudge_size'])} mm"
        )
        if grams >= 120 or grams <= 16:
            sign = -1 if grams >= 120 else 1
            check(sign * start.value > 3 * start.error, f"{grams:g} g: sign {sign:+} by 3 s.e.")
        off = abs(start.value - measured) / spread
        check(off <= 0.5, f"{grams:g} g: {off:.2f} measured s.d. from the measured mean")
        starts.append(start)
        midpoints.append(midpoint)
    turn = reversal(starts)
    check(35 <= turn.value <= 90, f"reversal at {turn:.0f} g (midpoint: {reversal(midpoints):.0f})")
    return starts, midpoints


def convergence(starts, midpoints):
    print("Half the step, and a tenth of the solver's tolerance")
    halved = []
    for i, mass in enumerate(MEASURED["ring_mass"]):
        rows = drift_rows(mass, 50, *HALF_STEP)
        halved.append(mean(rows["v_par_start"]))
        check_same(f"{1e3 * mass:g} g, half step, start", starts[i], halved[i])
        check_same(f"{1e3 * mass:g} g, midpoint", midpoints[i], mean(rows["v_par"]))
        if i in (0, 3, 6):
            tight = mean(drift_rows(mass, 30, *TIGHT)["v_par_start"])
            check_same(f"{1e3 * mass:g} g, tight solver, start", starts[i], tight)
    check_same("reversal, half step", reversal(starts), reversal(halved))


def all_active(trials, first_trial=0, **settings):
    """Each trial's velocity (x, y), exponents of the MSD, and start-rule drift toward robot1."""
    rows = []
    for take in sskin.Arena(**settings).run_trials(120, trials, first_trial=first_trial):
        ring, robot = take.bodies["ring"][:, :2], take.bodies["robot1"][:, :2]
        msd = sskin.msd(ring, take.time)
        exponents = [float(msd.exponent(*lags)) for lags in ((0.1, 1.2), (1.2, 15), (15, 60))]
        false = [
            sskin.drift(ring, robot, rule=r, stride=12).s_par[-1] for r in ("start", "midpoint")
        ]
        rows.append([*ring[-1] / 120, *exponents, *np.divide(false, 120)])
    return np.transpose(rows)


def ring():
    print("All active, 68 g")
    v_x, v_y, *exponents, start, midpoint = all_active(64)
    for name, velocity in (("x", mean(v_x)), ("y", mean(v_y))):
        check(abs(velocity.value) < 3 * velocity.error, f"v_{name} is {velocity} mm/s")
    chance = np.exp(-len(v_x) * abs(np.exp(1j * np.arctan2(v_y, v_x)).mean()) ** 2)
    check(chance > 0.0027, f"Rayleigh's test of the directions: p = {chance:.2f}")
    print("exponents over 0.1-1.2, 1.2-15 and 15-60 s:", *(f"{mean(e, 1):.2f};" for e in exponents))
    print(f"drift toward an active robot: start {mean(start)}, midpoint {mean(midpoint)} mm/s")
    halved = all_active(32, 1000, step_rate=1920)[3]
    check_same("exponent, half step", mean(exponents[1], 1), mean(halved, 1))


def area_fractions(first_trial=0, **settings):
    """At the start, and after 10 and 111 nominal periods of 1.6 s."""
    arena = sskin.Arena(robots=7, ring=0, start="grid", frame_rate=10, **settings)
    rows = []
    for take in arena.run_trials(177.6, 20, first_trial=first_trial):
        xy = np.stack([pose[[0, 160, 1776], :2] for pose in take.bodies.values()], axis=1)
        rows.append(sskin.area_fraction(xy))
    return [mean(column, 1) for column in np.transpose(rows)]


def cloud():
    print("The cloud of seven")
    first, soon, last = area_fractions()
    spreads = first.value > soon.value > last.value and soon.distance(last) > 3
    check(spreads, f"area fraction {first.value:.3f}, then {soon}, then {last}")
    check_same("last area fraction, half step", last, area_fractions(1000, step_rate=1920)[2])


def light():
    print("Phototaxis, 9.78 g, in mm/s")
    rows = scene("phototaxis", 160)
    toward = mean(rows["v_x"])
    check(toward.value > 3 * toward.error, f"toward the light {toward}, across {mean(rows['v_y'])}")
    check_same("half step", toward, mean(scene("phototaxis", 50, *HALF_STEP)["v_x"]))
    rows = scene("maze", 10)
    times = np.sort(rows["duration"][rows["arrived"] == 1]).round()
    check(len(times) > 5, f"{len(times)} of 10 rings get through the maze, after {times} s")


drifts = drift()
light()
ring()
cloud()
convergence(*drifts)
print(f"{len(misses)} missed; {sum(os.times()[:4]) / 60:.0f} minutes of CPU")
sys.exit(len(misses) > 0)
