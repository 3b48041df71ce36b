"""The MSD against the direct sum, and how often one trial's errors cover the truth."""

import sys

import numpy as np

import sskin

SAMPLES = 200_000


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
    print(
        f"MSD at {len(pairs)} lags: largest relative error {error:.1e}; pairs agree: {same_pairs}"
    )
    return error < 1e-8 and same_pairs


def covers(label, found, truth):
    """Prints the shares of trials within one and two errors, which should be 68% and 95%."""
    good = True
    for name, value in truth.items():
        errors = found[f"{name}_error"]
        misses = abs(found[name] - value) / errors
        one, two = np.mean(misses < 1), np.mean(misses < 2)
        size = np.sqrt(np.mean(errors**2)) / np.std(found[name], ddof=1)
        print(f"{label:26} {name:9} {one:4.0%} {two:4.0%}; rms error / scatter {size:.2f}")
        good = good and two > 0.88 and 0.75 < size < 1.75
    return good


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
    return covers(f"model, ratio {mass_ratio:g}, {duration} s", found, truth)


def report_arena():
    """No check: the arena's memory can outlast a trial, and the errors are then too small."""
    found = sskin.analyze(sskin.Arena(inactive=1).run_trials(120, 100, seed=7))
    covers("arena, 120 s", found, {k: found[k].mean() for k in ("v_par", "exponent")})


cases = (0.3, 120), (3.56, 120), (1, 60), (1, 600)
results = [sampled_errors_cover(*case) for case in cases] + [msd_is_exact()]
report_arena()
sys.exit(not all(results))
