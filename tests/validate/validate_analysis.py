"""The MSD against the direct sum, and how often one trial's errors cover the truth."""

import warnings

import numpy as np
from scoring import check, run_parts

import sskin

SAMPLES = 200_000
warnings.simplefilter("ignore", sskin.DataWarning)


def msd_is_exact():
    """At every lag of a long, drifting, distant track with gaps."""
    random = np.random.default_rng(0)
    frames = np.arange(SAMPLES)
    xy = 1e8 + random.normal(size=(SAMPLES, 2)).cumsum(axis=0) + np.outer(frames, [0.5, -3])
    seen = random.random(SAMPLES) > 0.2
    found = sskin.msd(np.where(seen[:, None], xy, np.nan), (frames / 120).round(6))

    x, y = xy.T.copy()
    pairs, squares = np.zeros(SAMPLES - 1, int), np.zeros(SAMPLES - 1)
    for lag in range(1, SAMPLES):
        both = seen[lag:] & seen[:-lag]
        dx, dy = (x[lag:] - x[:-lag]) * both, (y[lag:] - y[:-lag]) * both
        pairs[lag - 1], squares[lag - 1] = np.count_nonzero(both), dx @ dx + dy @ dy

    some = pairs > 0
    error = np.abs(found.value[some] * pairs[some] / squares[some] - 1).max()
    same_pairs = np.array_equal(found.pairs, pairs) and np.isnan(found.value[~some]).all()
    check(error < 1e-8 and same_pairs, f"MSD at {len(pairs)} lags: largest error {error:.1e}")


def covers(label, found, truth):
    """An interval of 1.96 errors must hold the truth in 92% of trials."""
    for name, value in truth.items():
        errors = found[f"{name}_error"]
        share = np.mean(abs(found[name] - value) < 1.96 * errors)
        size = np.median(errors) / np.std(found[name], ddof=1)
        check(share >= 0.92, f"{label}, {name}: {share:.1%}; median error / scatter {size:.2f}")


def sampled_errors_cover(mass_ratio, duration):
    model = sskin.Model(duration=duration)
    paths, moments = model.sample_paths(mass_ratio, 2000, seed=7), model.predict(mass_ratio)
    time = np.linspace(0, duration, paths.shape[1])
    takes = [sskin.Take(time, {"ring": path, "robot": np.add(path, (0.07, 0))}) for path in paths]
    found = sskin.analyze(takes, inactive="robot")

    lag = time[(time > 1.201) & (time < 14.999)]
    msd = (moments.var_par + moments.var_perp) * duration * lag + (moments.mean_par * lag) ** 2
    exponent = np.polyfit(np.log(lag), np.log(msd), 1)[0]
    truth = {"v_par": moments.mean_par, "v_perp": 0, "exponent": exponent}
    covers(f"model, ratio {mass_ratio:g}, {duration} s", found, truth)


def model():
    for case in (0.3, 120), (3.56, 120), (1, 60), (1, 600):
        sampled_errors_cover(*case)


def arena():
    """The truth is the mean of all the trials."""
    drift = sskin.Arena.scene("drift")
    cases = {
        "default arena": (sskin.Arena(inactive=1), 120),
        "scene ring": (sskin.Arena.scene("ring"), 120),
        "scene drift": (drift, 120),
        "scene drift, 9.78 g": (drift.replace(ring_mass=0.00978), 120),
        "scene drift, 150 g": (drift.replace(ring_mass=0.15), 120),
        "scene drift, 60 s": (drift, 60),
    }
    for seed, (label, (setup, duration)) in enumerate(cases.items(), 200):
        takes = setup.replace(frame_rate=30).run_trials(duration, 200, seed=seed, threads=1)
        found = sskin.analyze(takes)
        names = ("v_par", "v_perp", "exponent") if setup.inactive else ("exponent",)
        covers(label, found, {name: found[name].mean() for name in names})


if __name__ == "__main__":
    run_parts(msd_is_exact, model, arena)
