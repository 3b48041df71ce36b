"""Each measure and each operation on a take, small and large, against the best peer at hand.

The NumPy peers are plain vectorised code. They check nothing and assume that no sample is lost.
"""

import ctypes
import functools
import subprocess
import sys
import tempfile

import numpy as np
import pandas as pd
import scipy.fft
import scipy.ndimage
import scipy.spatial
import tidynamics
import trackpy
from timing import Result, best_times

import sskin

# The rise in peak resident memory (kB) that one call causes, in a fresh process.
MEMORY = """
import re, sys, numpy as np, sskin
def read(key):
    return int(re.search(key + r":\\s*(\\d+)", open("/proc/self/status").read())[1])
xy = np.empty((int(sys.argv[1]), 2))
np.random.default_rng(0).standard_normal(out=xy).cumsum(axis=0, out=xy)
xy[::5] = np.nan
before = read("VmRSS")
sskin.msd(xy)
print(read("VmHWM") - before)
"""

DIRECT_LOOP = """
void direct(const double *xy, int count, int lags, double *value) {
    for (int lag = 1; lag <= lags; lag++) {
        double total = 0;
        for (long i = 0; i < 2L * (count - lag); i += 2) {
            double dx = xy[i + 2 * lag] - xy[i], dy = xy[i + 2 * lag + 1] - xy[i + 1];
            total += dx * dx + dy * dy;
        }
        value[lag - 1] = total / (count - lag);
    }
}
"""


def walk(*shape):
    return np.random.default_rng(0).normal(0, 1e-3, shape).cumsum(axis=0)


def race(work, ours, peer, at_least=None, rounds=7, same=True):
    """Both calls must give the same array. Quick ones are repeated, for the clock's sake."""
    if same:
        np.testing.assert_allclose(ours(), peer(), rtol=1e-4, atol=1e-9)

    repeats = range(int(2e-3 / max(best_times(ours, peer, rounds=1))) + 1)
    times = best_times(
        lambda: [ours() is None for _ in repeats],
        lambda: [peer() is None for _ in repeats],
        rounds=rounds,
    )
    mine, theirs = (1e3 * seconds / len(repeats) for seconds in times)
    return Result(work, theirs / mine, at_least, detail=f"{mine:.3g} ms against {theirs:.3g} ms")


@functools.cache
def compiled_loop():
    with tempfile.TemporaryDirectory() as folder:
        command = ["cc", "-O3", "-shared", "-fPIC", "-xc", "-", "-o", f"{folder}/direct.so"]
        subprocess.run(command, input=DIRECT_LOOP, text=True, check=True)
        return ctypes.CDLL(f"{folder}/direct.so").direct


def direct_msd(xy, lags):
    value = np.empty(lags)
    compiled_loop()(xy.ctypes, len(xy), lags, value.ctypes)
    return value


def batched_msd(tracks):
    count, length, _ = tracks.shape
    size = scipy.fft.next_fast_len(2 * length, real=True)
    spectra = scipy.fft.rfft(tracks, size, axis=1)
    power = (spectra.real**2 + spectra.imag**2).sum(axis=(0, 2))
    products = scipy.fft.irfft(power, size)[1:length]

    squares = (tracks**2).sum(axis=(0, 2))
    ends = (squares.cumsum() + squares[::-1].cumsum())[-2::-1]
    return (ends - 2 * products) / (count * np.arange(length - 1, 0, -1))


def by_trackpy(xy):
    table = pd.DataFrame({"frame": np.arange(len(xy)), "x": xy[:, 0], "y": xy[:, 1]}).dropna()
    return lambda: trackpy.motion.msd(table, 1, 1, max_lagtime=len(xy))["msd"].to_numpy()[:100]


def all_lags(work, xy, peer, at_least=None, rounds=3):
    return race(f"MSD, {work}", lambda: sskin.msd(xy).value[:100], peer, at_least, rounds)


def few_lags(xy, lags, at_least):
    return race(
        f"MSD, {len(xy):,} samples, lags to {lags}: compiled loop",
        lambda: sskin.msd(xy, max_lag=lags).value,
        lambda: direct_msd(xy, lags),
        at_least,
    )


def many_tracks(count, length, at_least):
    tracks = walk(length, count, 2).swapaxes(0, 1).copy()
    for form, given in (("array", tracks), ("list", list(tracks))):
        yield race(
            f"MSD, {form} of {count:,} tracks of {length:,}: SciPy's FFT",
            lambda given=given: sskin.ensemble_msd(given).value,
            lambda given=given: batched_msd(np.asarray(given)),
            at_least,
        )


def uneven_times(samples):
    xy, time = walk(samples, 2), np.random.default_rng(0).uniform(0.5, 1.5, samples).cumsum()

    def all_pairs():
        first, second = np.triu_indices(samples, 1)
        lag = np.rint((time[second] - time[first]) / np.median(np.diff(time))).astype(int)
        squares = (xy[second, 0] - xy[first, 0]) ** 2 + (xy[second, 1] - xy[first, 1]) ** 2
        return np.bincount(lag, squares)[1:50] / np.bincount(lag)[1:50]

    work = f"MSD, {samples:,} uneven times"
    return race(work, lambda: sskin.msd(xy, time).value[:49], all_pairs, rounds=2)


def msd_speeds():
    large, trial, gapped = walk(1_000_000, 2), walk(14_401, 2), walk(14_401, 2)
    gapped[7000] = np.nan

    yield all_lags("1e6 samples: tidynamics", large, lambda: tidynamics.msd(large)[1:101], 2)
    yield all_lags("1e6 samples: trackpy", large, by_trackpy(large), 2)
    yield all_lags("14,401 samples: SciPy's FFT", trial, lambda: batched_msd(trial[None])[:100])
    yield all_lags("14,401 samples, one lost: trackpy", gapped, by_trackpy(gapped), 50, 1)

    yield few_lags(large, 1, 0.5)
    yield few_lags(large, 10, 0.5)
    yield few_lags(large, 100, None)
    yield few_lags(trial, 10, None)
    yield uneven_times(100)
    yield uneven_times(3_000)
    yield from many_tracks(10_000, 20, 1)
    yield from many_tracks(40, 1_201, None)


def memory(samples):
    return int(subprocess.check_output([sys.executable, "-c", MEMORY, str(samples)])) / 1024


def msd_growth():
    clean, spiked = walk(144_000, 2), walk(144_000, 2)
    spiked[50_000] = 9999
    without, with_one = best_times(lambda: sskin.msd(clean), lambda: sskin.msd(spiked))
    detail = f"{1e3 * without:.1f} to {1e3 * with_one:.1f} ms"
    yield Result("MSD, 144,000 samples: cost of an outlier", with_one / without, None, 1.5, detail)

    large, small = walk(1_000_000, 2), walk(100_000, 2)
    large[::5] = small[::5] = np.nan
    times = (np.arange(len(large)) / 120).round(3)
    short, long = best_times(
        lambda: sskin.msd(small, times[: len(small)]), lambda: sskin.msd(large, times)
    )
    detail = f"{1e3 * short:.1f} to {1e3 * long:.0f} ms, with gaps and rounded times"
    yield Result("MSD, 1e5 to 1e6 samples: growth of time", long / short, None, 25, detail)

    less, more = memory(len(small)), memory(len(large))
    detail = f"{less:.0f} to {more:.0f} MiB"
    yield Result("MSD, 1e5 to 1e6 samples: growth of memory", more / less, None, 11, detail)


def plain_drift(ring, robot, time, stride):
    ring, time = ring[::stride], time[::stride]
    toward = robot[::stride] - ring
    x, y = (toward[1:] + toward[:-1]).T
    length = np.sqrt(x * x + y * y)
    dx, dy = np.diff(ring, axis=0).T
    s_par, s_perp = ((dx * x + dy * y) / length).cumsum(), ((dy * x - dx * y) / length).cumsum()
    return np.array([s_par[-1], s_perp[-1]]) / (time[-1] - time[0])


def drift_speed(samples, stride, at_least=None, decimals=None):
    ring, time = walk(samples, 2), np.arange(samples) / 120
    robot = ring[::-1] + 5
    if decimals:
        time = time.round(decimals)

    def ours():
        found = sskin.drift(ring, robot, stride=stride, time=time)
        return found.v_par, found.v_perp

    work = f"Drift, {samples:,} samples, stride {stride}{', rounded times' if decimals else ''}"
    return race(work, ours, lambda: plain_drift(ring, robot, time, stride), at_least)


def plain_temperature(xy, heading, time):
    dx, dy = np.moveaxis(np.diff(xy, axis=0), -1, 0)
    turn = np.diff(heading, axis=0)
    turn -= 2 * np.pi * np.rint(turn / (2 * np.pi))
    speed = (np.sqrt(dx * dx + dy * dy) + 0.053 * np.abs(turn)) / np.diff(time)[:, None]
    return speed.var(axis=1)


def plain_hull_area(xy):
    """By the shoelace sum over each edge that has all other points on its left."""
    z = xy[..., 0] + 1j * xy[..., 1]
    edge = z[:, None, :] - z[:, :, None]
    outer = ((edge.conj()[..., None] * edge[:, :, None, :]).imag >= -1e-12).all(axis=-1)
    return ((z.conj()[:, :, None] * z[:, None, :]).imag * outer).sum(axis=(1, 2)) / 2


def plain_patterns(flags):
    codes = flags @ 2.0 ** np.arange(flags.shape[1])
    _, labels, frames = np.unique(codes, return_inverse=True, return_counts=True)
    switch = np.flatnonzero(np.diff(labels))
    np.unique(labels[switch] * len(frames) + labels[switch + 1], return_counts=True)
    return np.sort(frames)[::-1]


def robot_speeds(frames, robots):
    size, time = f"{frames:,} frames of {robots}", np.arange(frames) / 120
    xy, heading = walk(frames, robots, 2), 30 * walk(frames, robots) % (2 * np.pi)
    flags = (heading < 2).astype(float)
    few = xy[:15_000]

    yield race(
        f"Temperature, {size}",
        lambda: sskin.temperature(xy, heading, time),
        lambda: plain_temperature(xy, heading, time),
        2,
    )
    yield race(
        f"Hull area, {len(few):,} frames of {robots}",
        lambda: sskin.hull_area(few),
        lambda: plain_hull_area(few),
        rounds=2,
    )
    yield race(
        f"Inactive time, {size}",
        lambda: sskin.inactive_time(flags, time),
        lambda: np.diff(time, append=2 * time[-1] - time[-2]) @ flags,
    )
    yield race(
        f"Patterns, {size}",
        lambda: sskin.patterns(flags, time).frames,
        lambda: plain_patterns(flags),
    )


def plain_gini(values):
    ordered, count = np.sort(values), len(values)
    return (2 * np.arange(1, count + 1) - count - 1.0) @ ordered / (count * ordered.sum())


def plain_lorenz(values):
    running = np.sort(values).cumsum()
    return running / running[-1]


def plain_report(pose, time):
    dx, dy, turn = np.diff(pose, axis=0).T
    turn, seconds = turn - 2 * np.pi * np.rint(turn / (2 * np.pi)), np.diff(time)
    np.flatnonzero(np.diff(np.isnan(pose[:, 0])))
    return np.flatnonzero((np.sqrt(dx * dx + dy * dy) > 1.2 * seconds) | (abs(turn) > 60 * seconds))


def plain_local_slope(lag, value):
    x, y = np.log(lag), np.log(value)
    start, end = np.searchsorted(lag, lag / 2), np.searchsorted(lag, lag * 2, "right")
    running = (np.concatenate([[0], terms.cumsum()]) for terms in (x, y, x * x, x * y))
    sx, sy, sxx, sxy = (sums[end] - sums[start] for sums in running)
    return ((end - start) * sxy - sx * sy) / ((end - start) * sxx - sx * sx)


def series_speeds(count, at_least):
    values, time = np.random.default_rng(0).exponential(size=count), np.arange(count) / 120
    pose, points = walk(count, 3), np.random.default_rng(0).normal(size=(count, 2))
    angles, curve = 300 * pose[:, 2] % (2 * np.pi), sskin.msd(pose[:, :2])

    calls = {
        "Moving mean: SciPy": (
            lambda: sskin.moving_mean(values, window=193)[96:-96],
            lambda: scipy.ndimage.uniform_filter1d(values, 193)[96:-96],
            at_least,
        ),
        "Gini": (lambda: sskin.gini(values), lambda: plain_gini(values), at_least),
        "Lorenz curve": (lambda: sskin.lorenz(values)[1:], lambda: plain_lorenz(values)),
        "Unwrap": (lambda: sskin.unwrap(angles), lambda: np.unwrap(angles)),
        "Time step": (lambda: sskin.time_step(time)[0], lambda: np.median(np.diff(time))),
        "Kept rows": (
            lambda: sskin.kept_rows(time, 12),
            lambda: np.flatnonzero(np.rint(time * 120).astype(int) % 12 == 0),
        ),
        "Track report": (
            lambda: sskin.track_report(pose, time).jump_frame,
            lambda: plain_report(pose, time),
        ),
        "One hull: Qhull": (
            lambda: sskin.hull_area(points),
            lambda: scipy.spatial.ConvexHull(points).volume,
        ),
        "Exponent": (
            lambda: curve.exponent(0, np.inf).value,
            lambda: np.polyfit(np.log(curve.lag), np.log(curve.value), 1)[0],
        ),
        "Local slope": (curve.local_slope, lambda: plain_local_slope(curve.lag, curve.value)),
    }
    for work, arguments in calls.items():
        yield race(f"{work}, {count:,} values", *arguments, rounds=5)


def take_speeds(frames):
    time, names = np.arange(frames) / 120, [f"robot{i}" for i in range(6)]
    poses = {name: walk(frames, 3) for name in names}
    take = sskin.Take(time, poses)

    def plain_frame():
        labels = [f"{name}_{field}" for name in names for field in ("x", "y", "heading")]
        return pd.DataFrame(np.column_stack([time, *poses.values()]), columns=["time", *labels])

    def plain_part():
        return time[100:-100].copy(), [pose[100:-100].copy() for pose in poses.values()]

    size = f"{frames:,} frames of 6"
    yield race(f"Take to a DataFrame, {size}", take.to_frame, plain_frame)
    yield race(f"Slice of a take, {size}", lambda: take[100:-100], plain_part, same=False)
    yield race(
        f"Robots by frame, {size}",
        lambda: take.robots().xy,
        lambda: np.stack([pose[:, :2] for pose in poses.values()], axis=1),
    )


def results():
    yield from msd_speeds()
    yield from msd_growth()

    yield drift_speed(1_000_000, 1, 1.5)
    yield drift_speed(1_000_000, 12, 0.7)
    yield drift_speed(1_000_000, 1, decimals=6)
    yield drift_speed(1_201, 1)

    yield from robot_speeds(14_401, 7)
    yield from robot_speeds(432_000, 5)
    yield from series_speeds(1_000_000, 0.7)
    yield from series_speeds(1_000, None)
    yield from take_speeds(14_401)
    yield from take_speeds(432_000)
