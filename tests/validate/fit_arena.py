"""The fit that gave the arena its defaults, and two predictions by the same method.

Usage: fit_arena.py RUNS.pickle. It simulates for about 35 minutes of CPU, unless that file has the
runs already. Each of 1,792 settings gets a trial or two of the experiments. A regression over them
stands in for the arena, and least squares on that finds the parameters.
"""

import os
import pickle
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import evidence
import numpy as np
import scoreboard
from evidence import PAPER
from scipy import optimize, stats

# Ranges that a real robot could have. The sourced values lie in the middle of theirs.
RANGES = {
    "ring_friction": (0.27, 0.53),
    "contact_friction": (0.08, 0.32),
    "clearance": (0, 0.0045),
    "corner_support": (0.6, 1),
    "jitter_scale": (0.08, 0.48),
    "servo_inertia": (2e-5, 3e-4),
    "sensor_half_angle": (1, 1.35),
    "trial_ring_mass": (0.04, 0.085),
    "friction": (0.3, 0.44),
    "servo_speed": (7.92, 9.52),
    "servo_torque": (0.024, 0.041),
}
SOURCED = ("friction", "servo_speed", "servo_torque")
HELD_OUT = np.isin(PAPER.ring_mass, (0.12, 0.068, 0.016))

# Settings are points from -1 to 1 in each range. A wide round covers the ranges. A close one, for
# the noisiest experiments, covers the region that the wide one favoured.
WIDE, CLOSE = 1024, 768
CLOSE_CENTRE = np.array([0.27, 0.37, -0.29, 0, -0.55, -0.29, 0, 0, 0, 0, 0])
CLOSE_REACH = np.array([0.35, 0.42, 0.4, 1, 0.4, 0.64, 0.6, 0, 0, 0, 0])
POINTS = 2 * stats.qmc.Sobol(len(RANGES), seed=0).random(2048)[: WIDE + CLOSE] - 1
POINTS[WIDE:] = CLOSE_CENTRE + CLOSE_REACH * POINTS[WIDE:]


def physics_at(point):
    return {
        name: np.interp(x, (-1, 1), ends)
        for (name, ends), x in zip(RANGES.items(), point, strict=True)
    }


def simulate(index):
    os.environ["THREADS"] = "1"
    physics, seeds = physics_at(POINTS[index]), iter(range(100_000 + 100 * index, 10**6))
    runs = {
        "drifts": [evidence.ring_drifts(physics, row, 1, next(seeds))[0] for row in range(7)],
        "phototaxis": evidence.phototaxis(physics, 2, next(seeds)).mean(),
        "all active": evidence.all_active(physics, 1, next(seeds))[0],
    }
    if index < 512:
        runs["trial"] = evidence.public_trial(physics, 1, next(seeds))[0]
        runs["stopped"] = evidence.stopped_by_light(physics, 1, next(seeds))[0]
        runs["cloud"] = evidence.cloud(physics, 1, next(seeds))[0]
    if index < 192:
        runs["random"] = evidence.random_drive(physics, 1, next(seeds))[0]
        runs["forecast"] = evidence.forecasts(physics).mean(axis=0)
    return runs


def load_runs(path):
    if not path.exists():
        with ProcessPoolExecutor() as pool:
            path.write_bytes(pickle.dumps(list(pool.map(simulate, range(len(POINTS))))))
    return pickle.loads(path.read_bytes())


def terms(points, curved):
    """A whole quadratic if `curved`; otherwise a plane that bends in the strongest parameters."""
    x = np.atleast_2d(points)
    bends = [0, 1, 2, 4, 2, 2], [0, 1, 2, 4, 0, 1]
    first, second = np.triu_indices(x.shape[1]) if curved else bends
    return np.hstack([np.ones((len(x), 1)), x, x[:, first] * x[:, second]])


def surface(values, curved=False, positive=False):
    """The mean of `values` as a function of the point; if `positive`, through its logarithm."""
    basis, values = terms(POINTS[: len(values)], curved), np.reshape(values, (len(values), -1))
    inverse = np.linalg.pinv(basis)
    if not positive:
        return lambda point: terms(point, curved) @ inverse @ values

    # Fisher scoring for a spread in proportion to the mean (McCullagh and Nelder, 1989).
    weights = inverse @ np.broadcast_to(np.log(values.mean(axis=0)), values.shape)
    for _ in range(100):
        weights += 0.5 * inverse @ (values / np.exp(basis @ weights) - 1)
    return lambda point: np.exp(terms(point, curved) @ weights)


def misfits(runs):
    """A function that gives each piece of evidence's misfit at a point, over its allowance.

    The means have their measured errors. Each other row has half of what the scoreboard allows it.
    The means and phototaxis lie nearest to their limits, so their misfits count twice.
    """

    def column(name):
        return np.array([run[name] for run in runs if name in run])

    drifts = column("drifts")[..., :2].reshape(len(runs), -1)
    means = surface(drifts)
    variances = surface((drifts - means(POINTS[: len(runs)])) ** 2, positive=True)
    measured = np.ravel([PAPER.sd_par, PAPER.sd_perp], order="F")
    errors = PAPER.sd_par / np.sqrt(PAPER.trials)

    speed, stopped = surface(column("phototaxis")), surface(column("stopped"))
    msds, trial, cloud = (
        surface(column(n), positive=True) for n in ("all active", "trial", "cloud")
    )
    random = surface(column("random") / evidence.real_random_drive().mean(axis=0), positive=True)
    forecast = surface(column("forecast"), curved=True)

    return lambda x: {
        "means": 2 * (means(x)[0, ::2] - PAPER.mean_par) / errors,
        "spreads": np.log(np.sqrt(variances(x)[0]) / measured) / 0.135,
        "phototaxis": 2 * (speed(x)[0] - 1e-3) / 2.5e-4,
        "exponent": np.array([evidence.exponent(msds(x)) - 1.45]) / 0.06,
        "trial": np.log(trial(x)[0]) / (np.log(1.6) / 2),
        "stopped": (stopped(x)[0] - 1.34) / 0.2,
        "cloud": (cloud(x)[0] - 0.2) / 0.0125,
        "random": (random(x)[0] - 1) / np.divide([*scoreboard.RANDOM_DRIVE.values()], 2),
        "forecast": forecast(x)[0] / [0.67 / 2, 0.8 / 2],
    }


def fit(misfit, keep=lambda name, values: values, freed=()):
    """The best point, its errors, and chi^2. Each range also acts as a prior of its own width."""
    free = np.array([name not in SOURCED or name in freed for name in RANGES])

    def point_of(x):
        point = np.zeros(len(RANGES))
        point[free] = x
        return point

    def residuals(x):
        kept = [keep(name, values) for name, values in misfit(point_of(x)).items()]
        return np.concatenate([*kept, np.sqrt(3) * x])

    best = optimize.least_squares(residuals, np.zeros(free.sum()), bounds=(-1, 1))
    errors = np.sqrt(np.diag(np.linalg.inv(best.jac.T @ best.jac)))
    return point_of(best.x), point_of(errors), 2 * best.cost


def show(title, point, errors, chi2):
    print(f"{title}: chi^2 {chi2:.1f}")
    for (name, value), error in zip(physics_at(point).items(), errors, strict=True):
        print(f"  {name} = {value:.3g} ± {error * np.ptp(RANGES[name]) / 2:.2g}")


def first_paper(name, values):
    return [] if name in ("random", "forecast") else values


def four_rings(name, values):
    rings = np.repeat(~HELD_OUT, len(values) // 7)
    return values[rings] if name in ("means", "spreads") else values


def main(runs):
    misfit = misfits(runs)
    point, errors, chi2 = fit(misfit)
    show("All the evidence", point, errors, chi2)

    for name in SOURCED:
        freed, _, lower = fit(misfit, freed=[name])
        value = physics_at(freed)[name]
        print(f"A free {name} is {value:.3g}, and gains {chi2 - lower:.1f}; 6.6 rejects a source")

    point, errors, chi2 = fit(misfit, first_paper)
    show("The first paper alone", point, errors, chi2)
    scoreboard.second_paper(physics_at(point), seed=2301)

    point, errors, chi2 = fit(misfit, four_rings)
    show("Without the 120, 68 and 16 g rings", point, errors, chi2)
    scoreboard.rings(physics_at(point), seed=2401, rows=np.flatnonzero(HELD_OUT))


if __name__ == "__main__":
    main(load_runs(Path(sys.argv[1])))
