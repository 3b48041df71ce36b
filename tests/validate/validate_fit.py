"""How often the fit's 95% intervals cover the truth, on trials whose every nudge is drawn."""

import io
import os
import subprocess
import sys
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np
from scipy import stats

import sskin

SETS, SEED = 1000, 7000
PAPER = sskin.paper_measurements()
PAIR = ("contact_fraction", "half_angle")
COLUMNS = ("λ", "Ψ", "reversal", "interval", "ring", "p < 0.01", "refused")


def data_sets(truth, trials):
    """Each set has the paper's rings and durations, and each ring its own seed."""
    counts = PAPER.trials.astype(int) if trials is None else np.broadcast_to(trials, len(PAPER))
    velocities = [
        truth.replace(duration=duration)
        .sample(truth.robot_mass / mass, SETS * count, seed=SEED + ring, threads=1)
        .reshape(SETS, count, 2)
        for ring, (mass, duration, count) in enumerate(
            zip(PAPER.ring_mass, PAPER.duration, counts, strict=True)
        )
    ]
    for v in np.concatenate(velocities, axis=1):
        mass, duration = np.repeat(PAPER.ring_mass, counts), np.repeat(PAPER.duration, counts)
        yield sskin.DriftTable(ring_mass=mass, duration=duration, v_par=v[:, 0], v_perp=v[:, 1])


def fig6d_sets(trials=50):
    """A run can be split by trial, so one long run gives the sets of many short ones."""
    program = Path(os.environ["SSKIN_BUILD"]) / "examples/sskin-fig6d"
    text = subprocess.check_output(
        [program, f"--trials={SETS * trials}", f"--seed={SEED}"], text=True
    )
    rows = np.loadtxt(io.StringIO(text), delimiter=",", skiprows=1, usecols=(0, 2))
    for part in rows.reshape(3, SETS, trials, 2).swapaxes(0, 1):
        yield sskin.DriftTable(mass_ratio=part[..., 0].ravel(), v_par=part[..., 1].ravel())


def outcomes(table, truth, **options):
    """One for each of COLUMNS. A fit with no reversal misses it; what is refused is not counted."""
    try:
        fit = sskin.fit(table, **options)
    except sskin.NotIdentifiableError:
        return [np.nan] * 6 + [True]

    held = [abs(fit.values[n] - getattr(truth, n)) < 1.959964 * fit.errors[n] for n in PAIR]
    held += [False, False, np.nan]
    if fit.critical_mass_ratio is not None:
        reversal, (low, high) = truth.critical_mass_ratio(), fit.critical_interval()
        held[2] = abs(fit.critical_mass_ratio - reversal) < 1.959964 * fit.critical_mass_ratio_error
        held[3] = low < reversal < high

    with suppress(sskin.Error):
        plan, (mass,) = sskin.plan(fit, drift=3e-4), sskin.ring_masses(truth, 3e-4)
        held[4] = plan["ring_mass_low"][0] < mass < plan["ring_mass_high"][0]
    return [*held, fit.p_value < 0.01, False]


def check(case, truth, trials=None, sets=None, **options):
    """Every interval must cover, the test must keep its level, and few fits may be refused."""
    tables = sets or data_sets(truth, trials)
    shares = np.nanmean([outcomes(table, truth, **options) for table in tables], axis=0)
    met = np.all(shares[:5] >= 0.92) and shares[5] <= 0.025 and shares[6] <= 0.05

    figures = "".join(f"{value:10.1%}" for value in shares)
    print(f"{case:34}{figures}{'' if met else '  MISSED'}", flush=True)
    return met


def check_power(model, mass):
    count = int(sskin.plan(model, ring_mass=mass)["trials_to_show"][0])
    v = model.sample(model.robot_mass / mass, 4 * SETS * count, seed=SEED, threads=1)[:, 0]
    power = np.mean(stats.ttest_1samp(v.reshape(-1, count), 0, axis=1).pvalue < 0.05)
    print(f"{count} trials show the drift of {1e3 * mass:g} g in {power:.1%} of t tests")
    return power >= 0.94


def main():
    warnings.simplefilter("ignore", sskin.DataWarning)
    print(f"{f'share of {SETS} sets':34}" + "".join(f"{name:>10}" for name in COLUMNS))
    paper = sskin.Model()
    meeting = sskin.Model(contact_fraction=0.66, half_angle=np.arcsin(0.34))
    near = sskin.Model(contact_fraction=0.72, half_angle=np.arcsin(0.42))
    results = [
        check("the paper's trial counts", paper),
        check("the same, with spreads", paper, spreads=True),
        *(check(f"{trials} trials a ring", paper, trials) for trials in (10, 5, 3)),
        check("2 and 3 trials in turn", paper, [3, 2, 3, 2, 3, 2, 3]),
        *(check(f"{n} trials, with spreads", paper, n, spreads=True) for n in (10, 5, 3)),
        check("twins meet", meeting),
        check("twins meet, with spreads", meeting, spreads=True),
        check("twins meet, 3 trials", meeting, 3),
        check("twins meet, 3 trials, with spreads", meeting, 3, spreads=True),
        check("twins near", near),
        check("twins near, with spreads", near, spreads=True),
        check("sskin-fig6d, 50 trials", paper, sets=fig6d_sets()),
        *(check_power(paper, mass) for mass in (0.01, 0.03, 0.12)),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
