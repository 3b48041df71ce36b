"""A whole fit against SciPy's least_squares on a NumPy model, from the same starts."""

import subprocess
import tempfile
import warnings
from pathlib import Path

import numpy as np
from baseline import on_release, on_this_build, program
from scipy.optimize import least_squares
from timing import Result, best_times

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
    def ours():
        return sskin.fit(DATA, free, spreads=spreads)

    fit = ours()
    np.testing.assert_allclose(peer(free, spreads, fit.starts), fit.chi2, rtol=1e-6)
    own, other = best_times(ours, lambda: peer(free, spreads, fit.starts))
    detail = f"{1e3 * own:.2f} ms against {1e3 * other:.0f} ms, {len(fit.starts)} starts"
    return Result(f"{work}, against SciPy least_squares", other / own, at_least=10, detail=detail)


CALLS = {
    "fit of 7 rings": ("sskin.fit(small)", 30),
    "fit of 2,000 rings": ("sskin.fit(large)", 3),
    "fit of 7 rings of 3 trials": ("sskin.fit(small | {'trials': 3})", 30),
    "grouping 100,000 trials": ("sskin.DriftTable(ring_mass=rings, v_par=rings)", 5),
    "grouping them shuffled": ("sskin.DriftTable(ring_mass=mixed, v_par=mixed)", 5),
    "band at 1 ratio": ("fit.band(1.0)", 30),
    "band at 100,000 ratios": ("fit.band(rings)", 5),
    "rings for a drift": ("sskin.ring_masses(fit.model, -1e-4)", 100),
    "fastest ring": ("sskin.fastest_backward(fit.model)", 100),
    "trials needed": ("sskin.trials_needed(fit.model, ring_mass=0.02)", 100),
    "sensitivities": ("sskin.sensitivity(fit.model, ring_mass=0.02)", 100),
}
SETTING = f"""
import numpy as np, sskin, timeit, warnings
warnings.simplefilter("ignore")
def table(count):
    mass = np.geomspace(0.01, 0.2, count)
    p = sskin.Model().predict(0.03478 / mass)
    mean = np.random.default_rng(0).normal(p.mean_par, p.sd_par / 7)
    return dict(ring_mass=mass, trials=49, mean_par=mean, sd_par=p.sd_par)
small, large = table(7), table(2000)
fit, rings = sskin.fit(small), np.tile(large["ring_mass"], 50)
mixed = np.random.default_rng(0).permutation(rings)
print([min(timeit.repeat(call, globals=globals(), number=1, repeat=n))
       for call, n in {list(CALLS.values())}])
"""


def against_release(work, old, new):
    detail = f"{1e3 * new:.3g} ms against {1e3 * old:.3g} ms"
    return Result(f"{work}, against 1.0", old / new, detail=detail)


def whole_plan():
    """The peer bootstraps an interval from 200 draws of the parameters."""
    fit = sskin.fit(DATA)
    errors = np.array(list(fit.errors.values()))
    covariance = fit.correlations * np.outer(errors, errors)
    draws = np.random.default_rng(0).multivariate_normal(list(fit.values.values()), covariance, 200)
    models = [sskin.Model(contact_fraction=x, half_angle=y) for x, y in draws]

    own, other = best_times(
        lambda: sskin.plan(fit, drift=5e-4), lambda: [sskin.ring_masses(m, 5e-4) for m in models]
    )
    return Result(
        "plan with its interval, against a bootstrap", other / own, detail=f"{1e3 * own:.2f} ms"
    )


def command(work, *arguments):
    def run(release):
        line = [program("sskin-fit", release), *arguments]
        subprocess.run(line, check=True, capture_output=True, stdin=subprocess.DEVNULL)

    return against_release(work, *best_times(lambda: run(True), lambda: run(False), rounds=5))


def results():
    warnings.simplefilter("ignore", sskin.DataWarning)
    pair = ("contact_fraction", "half_angle")
    yield compare("fit of λ and Ψ to means", pair, False)
    yield compare("fit of λ, Ψ and friction to means", (*pair, "friction"), False)
    yield compare("fit of λ, Ψ and f to means and spreads", (*pair, "nudge_rate"), True)
    yield whole_plan()

    old, new = np.min([[on_release(SETTING), on_this_build(SETTING)] for _ in range(2)], axis=0)
    yield from map(against_release, CALLS, old, new)

    yield command("sskin-fit with a plan", "--drift=-1e-4")
    with tempfile.NamedTemporaryFile("w", suffix=".csv") as file:
        model, masses = sskin.Model(), np.geomspace(0.01, 0.2, 200)
        v = [model.sample(0.03478 / mass, 1000, seed)[:, 0] for seed, mass in enumerate(masses)]
        rows = np.column_stack([np.repeat(masses, 1000), np.concatenate(v)])
        np.savetxt(file.name, rows, "%.9g", ",", header="ring_mass,v_par", comments="")
        yield command("sskin-fit on 200,000 trials", file.name)
