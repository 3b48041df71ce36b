"""How often the fit's 95% intervals cover the truth, on trials whose every nudge is drawn."""

import sys
import warnings

import numpy as np

import sskin

SETS = 1000
PAPER = sskin.paper_measurements()


def data_sets(truth, counts):
    """Each set has the paper's rings and durations, and each ring its own seed."""
    velocities = [
        truth.replace(duration=duration)
        .sample(truth.robot_mass / mass, SETS * count, seed=seed)
        .reshape(SETS, count, 2)
        for seed, (mass, duration, count) in enumerate(
            zip(PAPER.ring_mass, PAPER.duration, counts, strict=True)
        )
    ]
    for v in np.concatenate(velocities, axis=1):
        mass, duration = np.repeat(PAPER.ring_mass, counts), np.repeat(PAPER.duration, counts)
        yield sskin.DriftTable(ring_mass=mass, duration=duration, v_par=v[:, 0], v_perp=v[:, 1])


COLUMNS = ("λ", "Ψ", "reversal", "interval", "ring", "p < 0.01", "p < 0.05")


def outcomes(fit, truth):
    """One for each of COLUMNS. A fit with no reversal misses it; a refused plan is not counted."""
    held = [abs(x - getattr(truth, n)) < 1.959964 * fit.errors[n] for n, x in fit.values.items()]

    reversal = truth.critical_mass_ratio()
    if fit.critical_mass_ratio is None:
        held += [False, False]
    else:
        low, high = fit.critical_interval()
        held.append(
            abs(fit.critical_mass_ratio - reversal) < 1.959964 * fit.critical_mass_ratio_error
        )
        held.append(low < reversal < high)

    try:
        plan, (mass,) = sskin.plan(fit, drift=3e-4), sskin.ring_masses(truth, 3e-4)
        held.append(plan["ring_mass_low"][0] < mass < plan["ring_mass_high"][0])
    except sskin.Error:
        held.append(np.nan)
    return [*held, fit.p_value < 0.01, fit.p_value < 0.05]


def check(case, truth, trials=None, spreads=False, warning=None):
    """The reversal must be covered and the level kept. So must λ and Ψ, with enough trials, unless
    nearly every fit carries the `warning`."""
    counts = PAPER.trials.astype(int) if trials is None else np.broadcast_to(trials, len(PAPER))
    fits = [sskin.fit(table, model=truth, spreads=spreads) for table in data_sets(truth, counts)]
    shares = np.nanmean([outcomes(fit, truth) for fit in fits], axis=0)

    judged = shares[2:4] if trials or warning else shares[:5]
    met = np.all((judged >= 0.92) & (judged <= 0.98)) and shares[5] <= 0.025
    if warning:
        met &= np.mean([warning in fit.warnings for fit in fits]) > 0.98

    figures = "".join(f"{value:10.1%}" for value in shares)
    print(f"{case:26}{figures}{'' if met else '  MISSED'}", flush=True)
    return met


def main():
    warnings.simplefilter("ignore", sskin.DataWarning)
    print(f"{f'share of {SETS} sets':26}" + "".join(f"{name:>10}" for name in COLUMNS))
    paper = sskin.Model()
    meeting = sskin.Model(contact_fraction=0.66, half_angle=np.arcsin(0.34))
    results = [
        check("the paper's trial counts", paper),
        check("the same, with spreads", paper, spreads=True),
        *(check(f"{trials} trials a ring", paper, trials) for trials in (10, 5, 3)),
        check("2 and 3 trials in turn", paper, [3, 2, 3, 2, 3, 2, 3]),
        check("3 trials, with spreads", paper, 3, spreads=True),
        check("λ = 0.66, sin Ψ = 0.34", meeting, warning="twins_near"),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
