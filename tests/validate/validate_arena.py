"""The default arena against the paper's experiments. About 10 minutes of CPU; exit 1 on a miss.

Usage: validate_arena.py [drift] [ring] [cloud] [light] [convergence]. The defaults were fitted to
the drifts, and the sensors set by the number of inactive robots. The rest are predictions.
"""

import sys
from typing import NamedTuple

import numpy as np
from scoring import PAPER, check, finish, score, simulate

import sskin

# No calibration used it.
SEED = 1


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


def drift():
    print("Drift toward the inactive robot at 10 Hz, mm/s")
    means, spreads = score(sskin.Arena(), SEED)
    check(means <= 14, f"means score {means:.1f}; the target is 14, and the goal 7")
    check(spreads <= 0.25, f"spreads score {spreads:.2f}; the target is 0.25, and the goal 0.15")


def convergence():
    print("Half the step and a tenth of the solver's tolerance, by the start rule")
    usual = sskin.Arena()
    fine = usual.replace(step_rate=2 * usual.step_rate, tolerance=usual.tolerance / 10, sweeps=200)

    for row in (0, 3, 6):
        first, second = (
            mean(simulate(arena, row, 40, SEED).trials["v_par_start"]) for arena in (usual, fine)
        )
        distance = first.distance(second)
        name = f"{1e3 * PAPER.ring_mass[row]:g} g"
        check(distance < 3, f"{name}: {first} and {second}, {distance:.1f} s.e. apart")


def all_active(take):
    """The ring's velocity (x, y), its MSD's exponents, and both rules' drift toward robot1."""
    ring, robot = take.bodies["ring"][:, :2], take.bodies["robot1"][:, :2]
    msd = sskin.msd(ring, take.time)
    exponents = [float(msd.exponent(*lags)) for lags in ((0.1, 1.2), (1.2, 15), (15, 60))]
    false = [sskin.drift(ring, robot, rule=r, stride=12).s_par[-1] for r in ("start", "midpoint")]
    return [*ring[-1] / 120, *exponents, *np.divide(false, 120)]


def ring():
    print("All active, 68 g")
    rows = [all_active(take) for take in sskin.Arena().run_trials(120, 64, SEED)]
    v_x, v_y, *exponents, start, midpoint = np.transpose(rows)

    for name, velocity in (("x", mean(v_x)), ("y", mean(v_y))):
        check(abs(velocity.value) < 3 * velocity.error, f"v_{name} is {velocity} mm/s")
    chance = np.exp(-len(v_x) * abs(np.exp(1j * np.arctan2(v_y, v_x)).mean()) ** 2)
    check(chance > 0.0027, f"Rayleigh's test of the directions: p = {chance:.2f}")

    print("exponents over 0.1-1.2, 1.2-15 and 15-60 s:", *(f"{mean(e, 1):.2f};" for e in exponents))
    print(f"drift toward an active robot: start {mean(start)}, midpoint {mean(midpoint)} mm/s")


def cloud():
    print("The cloud of seven: at the start, and after 10 and 111 periods of 1.6 s")
    takes = sskin.Arena.scene("cloud", frame_rate=10).run_trials(177.6, 20, SEED)
    rows = [sskin.area_fraction(take.robots().xy[[0, 160, 1776]]) for take in takes]

    first, soon, last = (mean(column, 1) for column in np.transpose(rows))
    spreads = first.value > soon.value > last.value and soon.distance(last) > 3
    check(spreads, f"area fraction {first.value:.3f}, then {soon}, then {last}")


def light():
    print("Robots that the light stops, in a ring of 68 g; the real trial has 1.34")
    takes = sskin.Arena(light=1).run_trials(120, 32, SEED)
    stopped = mean([take.robots().inactive.sum(axis=1).mean() for take in takes], 1)
    check(abs(stopped.value - 1.34) < 0.15, f"{stopped:.2f} are inactive")

    print("Phototaxis, 9.78 g, in mm/s")
    rows = sskin.Arena.scene("phototaxis").measure_trials(120, 160, SEED)
    toward = mean(rows["v_x"])
    check(toward.value > 3 * toward.error, f"toward the light {toward}, across {mean(rows['v_y'])}")

    rows = sskin.Arena.scene("maze").measure_trials(3600, 10, SEED)
    minutes = np.sort(rows["duration"][rows["arrived"] == 1] / 60).round()
    check(len(minutes) > 5, f"{len(minutes)} of 10 get through the maze, after {minutes} minutes")


if __name__ == "__main__":
    for part in (drift, ring, cloud, light, convergence):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
    finish()
