"""How well an arena gives the drifts that Savoie et al. measured, and a tally of checks."""

import os
import sys

import numpy as np

import sskin

PAPER = sskin.paper_measurements()
_misses = []


def check(passed, claim):
    print(f"{'ok    ' if passed else 'MISSED'} {claim}", flush=True)
    if not passed:
        _misses.append(claim)


def finish():
    print(f"{len(_misses)} missed; {sum(os.times()[:4]) / 60:.0f} minutes of CPU")
    sys.exit(len(_misses) > 0)


def simulate(arena, row, trials, seed):
    """Trials of one of the paper's rings, for as long as it measured them."""
    settings = {"ring_mass": PAPER.ring_mass[row], "duration": PAPER.duration[row]}
    return sskin.design(arena, trials=trials, seed=seed, **settings)


def score(arena, seed, chosen=slice(None), trials=60):
    """chi^2 of the means, with both errors; and the r.m.s. of ln(simulated / measured) spreads.

    Both are by the start rule, as measured. It prints each ring, in mm/s.
    """
    chi2, logs = 0, []

    for row in np.arange(len(PAPER))[chosen]:
        result = simulate(arena, row, trials, seed)
        mean, error = result["mean_par_start"][0], result["mean_par_start_error"][0]
        spreads = np.std([result.trials["v_par_start"], result.trials["v_perp_start"]], 1, ddof=1)

        measured = np.array([PAPER.sd_par[row], PAPER.sd_perp[row]])
        measured_error = measured[0] / np.sqrt(PAPER.trials[row])
        chi2 += (mean - PAPER.mean_par[row]) ** 2 / (error**2 + measured_error**2)
        logs += list(np.log(spreads / measured))

        print(
            f"  {1e3 * PAPER.ring_mass[row]:5g} g: start {1e3 * mean:6.3f} ± {1e3 * error:.3f} "
            f"(measured {1e3 * PAPER.mean_par[row]:6.3f} ± {1e3 * measured_error:.3f}), midpoint "
            f"{1e3 * result['mean_par'][0]:6.3f} ± {1e3 * result['mean_par_error'][0]:.3f}, "
            f"spreads {np.round(1e3 * spreads, 2)} (measured {np.round(1e3 * measured, 2)})",
            flush=True,
        )
    return chi2, np.sqrt(np.mean(np.square(logs)))
