"""A whole fit against SciPy's least_squares on a NumPy model, from the same starts."""

import tempfile
import warnings
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares
from timing import Result, best_times, program, race

import sskin

DATA = np.genfromtxt(
    Path(__file__).parents[1] / "data/fig6c_measured.csv", delimiter=",", names=True
)
DEFAULTS = sskin.Model().parameters
BOUNDS = {
    "contact_fraction": (0, 1),
    "half_angle": (0, np.pi / 2),
    "nudge_rate": (1e-12, np.inf),
    "friction": (0, np.inf),
}


def steps(friction):
    """R_A and R_B for every ring, by Newton's method on the phase at which the ring stops."""
    robot, arm, phase = DEFAULTS["robot_mass"], DEFAULTS["arm_mass"], DEFAULTS["stroke_phase"]
    boundary = DATA["ring_mass"] + np.array([[0], [robot]])
    push = (robot - 2 * arm) * DEFAULTS["stroke_amplitude"]
    drag = (boundary - robot) * DEFAULTS["gravity"] * friction / push / DEFAULTS["stroke_rate"] ** 2
    slowing, end = np.maximum(drag, 0), np.full(drag.shape, np.pi / 2 - phase)
    for _ in range(4):
        end += (np.cos(end + phase) - slowing * end) / (np.sin(end + phase) + slowing)
    travel = np.sin(end + phase) - np.sin(phase) - drag * end**2 / 2
    return push * travel / (robot - arm + boundary)


def peer(free, spreads, starts):
    """The lowest χ². The steps are found once, unless a fitted parameter changes them."""
    fixed_steps = steps(DEFAULTS["friction"])
    weight, spread_weight = (
        np.sqrt(DATA["trials"]) / DATA["sd_par"],
        np.sqrt(2 * DATA["trials"] - 2),
    )

    def residuals(values):
        p = DEFAULTS | dict(zip(free, values, strict=True))
        a, b = steps(p["friction"]) if "friction" in free else fixed_steps
        contact, angle, rate = p["contact_fraction"], p["half_angle"], p["nudge_rate"]
        d = (contact * (a - b) * (1 - np.sin(angle)) - (1 - contact) * a * np.sin(angle)) / np.pi
        means = (rate * d - DATA["mean_par"]) * weight
        if not spreads:
            return means
        q = a**2 * ((2 - contact) * np.pi - 2 * angle) + contact * b**2 * (np.pi + 2 * angle)
        lobe = (a**2 - contact * b**2) * np.sin(2 * angle)
        par = rate / DATA["duration"] * ((q - lobe) / (4 * np.pi) - d**2)
        perp = rate / DATA["duration"] * (q + lobe) / (4 * np.pi)
        ratios = np.sqrt([par, perp]) / [DATA["sd_par"], DATA["sd_perp"]]
        return np.concatenate([means, *np.log(ratios) * spread_weight])

    bounds = np.transpose([BOUNDS[name] for name in free])
    return 2 * min(least_squares(residuals, start, bounds=bounds).cost for start in starts)


def compare(work, free, spreads):
    starts = sskin.fit(DATA, free, spreads=spreads).starts
    return race(
        f"{work}: SciPy's least_squares",
        lambda: sskin.fit(DATA, free, spreads=spreads).chi2,
        lambda: peer(free, spreads, starts),
        10,
    )


def results():
    warnings.simplefilter("ignore", sskin.DataWarning)
    pair = ("contact_fraction", "half_angle")
    yield compare("Fit of λ and Ψ to means", pair, False)
    yield compare("Fit of λ, Ψ and friction to means", (*pair, "friction"), False)
    yield compare("Fit of λ, Ψ and f to means and spreads", (*pair, "nudge_rate"), True)

    with tempfile.NamedTemporaryFile("w", suffix=".csv") as file:
        model, masses = sskin.Model(), np.geomspace(0.01, 0.2, 20)
        v = [model.sample(0.03478 / mass, 10_000, seed)[:, 0] for seed, mass in enumerate(masses)]
        rows = np.column_stack([np.repeat(masses, 10_000), np.arange(200_000), np.concatenate(v)])
        np.savetxt(file.name, rows, "%.9g", ",", header="ring_mass,trial,v_par", comments="")
        seconds = best_times(program("sskin-fit", file.name, "--drift=-1e-4"), rounds=3)
        yield Result("sskin-fit of 200,000 trials, with a plan", *seconds, unit="s")
