"""The arena against all the real evidence, row by row, with an error on every figure."""

import evidence
import numpy as np
from evidence import PAPER
from scoring import Mean, check, mean

TRIALS = 200


def resampled(score, *samples):
    """A score of some sets of trials, with its error by the bootstrap (Efron, 1979)."""
    random = np.random.default_rng(0)
    again = [score(*(random.choice(trials, len(trials)) for trials in samples)) for _ in range(400)]
    return Mean(score(*samples), np.std(again, ddof=1))


def row(name, figure, real, low, high, digits=".2f"):
    words = f"{name}: {figure:{digits}} (real: {real}; must be {low:.3g} to {high:.3g})"
    check(low <= figure.value <= high, words)


def rings(physics, seed, rows=range(7)):
    """Each ring has a seed of its own, since one seed would give them all the same starts."""
    drifts = [1e3 * evidence.ring_drifts(physics, i, TRIALS, seed + int(i)) for i in rows]
    means = [
        Mean(1e3 * PAPER.mean_par[i], 1e3 * PAPER.sd_par[i] / np.sqrt(PAPER.trials[i]))
        for i in rows
    ]
    spreads = 1e3 * np.array([PAPER.sd_par, PAPER.sd_perp]).T[rows]

    for i, trials, measured, spread in zip(rows, drifts, means, spreads, strict=True):
        print(
            f"  {1e3 * PAPER.ring_mass[i]:5g} g, mm/s: midpoint {mean(trials[:, 2])}, "
            f"start {mean(trials[:, 0])} (real {measured}), "
            f"spreads {trials[:, :2].std(axis=0, ddof=1).round(2)} (real {spread.round(2)})"
        )

    def chi2(*drifts):
        pairs = zip((mean(trials[:, 0]) for trials in drifts), means, strict=True)
        return sum((a.value - b.value) ** 2 / (a.error**2 + b.error**2) for a, b in pairs)

    def log_spreads(*drifts):
        simulated = [trials[:, :2].std(axis=0, ddof=1) for trials in drifts]
        return np.sqrt(np.mean(np.log(simulated / spreads) ** 2))

    row(f"Means, chi^2 for {len(rows)}", resampled(chi2, *drifts), 0, 0, 2 * len(rows), ".1f")
    row("Spreads", resampled(log_spreads, *drifts), "0.12 by chance", 0, 0.27)


def worst_ratio(ratios):
    return np.exp(abs(np.log(ratios.mean(axis=0))).max())


def other_experiments(physics, seed):
    speeds = 1e3 * evidence.phototaxis(physics, TRIALS, seed)
    row("Phototaxis, mm/s", mean(speeds), "about 1", 0.5, np.inf)

    msds = evidence.all_active(physics, TRIALS, seed + 1)
    row("Exponent, all active", resampled(evidence.exponent, msds), 1.45, 1.33, 1.57)

    ratios = evidence.public_trial(physics, TRIALS // 4, seed + 2)
    row("The public trial's MSDs, worst ratio", resampled(worst_ratio, ratios), 1, 1, 1.6)
    stopped = evidence.stopped_by_light(physics, TRIALS // 4, seed + 3)
    print(f"  Robots that light stops: {mean(stopped):.2f} (real: 1.34)")

    fractions = evidence.cloud(physics, TRIALS // 4, seed + 4)
    row("The cloud's area fraction", mean(fractions), "about 0.2", 0.18, 0.23, ".3f")


RANDOM_DRIVE = {
    "shift in 0.5 s, mm": 0.12,
    "shift in 5 s, mm": 0.12,
    "turn in 0.5 s, degrees": 0.12,
    "turn in 5 s, degrees": 0.25,
    "mean radius, mm": 0.05,
}


def second_paper(physics, seed):
    runs = evidence.random_drive(physics, 12, seed).T, evidence.real_random_drive().T
    for (name, share), simulated, real in zip(RANDOM_DRIVE.items(), *runs, strict=True):
        limits = real.mean() * (1 - share), real.mean() * (1 + share)
        row(f"Random drive, {name}", mean(simulated), f"{mean(real):.1f}", *limits, ".1f")

    position, heading = evidence.forecasts(physics).T
    row("Forecast of position", mean(position), "0.60 by the best yardstick", 0, 0.67)
    row("Forecast of heading", mean(heading), "0.94 by the best yardstick", 0, 0.8)

    shifts, real = evidence.mixed_drive(physics, 48, seed + 1), evidence.real_mixed_drive()
    print(f"  Mixed drive, shift in a period, mm: {mean(shifts):.1f} (real: {mean(real):.1f})")
