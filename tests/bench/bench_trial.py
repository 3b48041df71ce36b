"""sskin.analyze against the same measures in NumPy and SciPy, and rattling against numba."""

import warnings
from functools import partial

import numba
import numpy as np
from scipy import fft
from timing import race

import sskin

RATE, ROBOTS = 120, 5


def recording(seconds, seed=0):
    random = np.random.default_rng(seed)
    frames = seconds * RATE + 1
    ring = random.normal(0, 1e-4, (frames, 3)).cumsum(axis=0)
    bodies, inactive = {"ring": ring}, {}
    for i in range(ROBOTS):
        place = 0.05 * np.cos(1.3 * i), 0.05 * np.sin(1.3 * i), i
        bodies[f"robot{i}"] = (ring + place + random.normal(0, 3e-4, (frames, 3))).round(6)
        inactive[f"robot{i}"] = np.full(frames, float(i == 0))
    return sskin.Take(np.arange(frames) / RATE, bodies, inactive)


def numpy_msd(xy):
    count = len(xy)
    size = fft.next_fast_len(2 * count, real=True)
    products = fft.irfft((abs(fft.rfft(xy, size, axis=0)) ** 2).sum(axis=1), size)[1:count]
    squares = (xy**2).sum(axis=1).cumsum()
    return (squares[-2::-1] + squares[-1] - squares[:-1] - 2 * products) / np.arange(
        count - 1, 0, -1
    )


def numpy_steps(take):
    ring = take.bodies["ring"][:, :2]
    toward = take.bodies["robot0"][:, :2] - ring
    u = toward[1:] + toward[:-1]
    return (np.diff(ring, axis=0) * u).sum(axis=1) / np.hypot(*u.T)


def numpy_row(take):
    """It has no checks or lost samples, and takes the robots' polygon as hull."""
    poses = np.stack([take.bodies[name] for name in take.inactive], axis=1)
    x, y, heading = poses.transpose(2, 0, 1)
    speed = np.hypot(np.diff(x, axis=0), np.diff(y, axis=0))
    speed += 0.053 * abs(np.diff(np.unwrap(heading, axis=0), axis=0))
    area = abs((x * np.roll(y, 1, axis=1) - y * np.roll(x, 1, axis=1)).sum(axis=1)) / 2

    lags = np.arange(145, 1800)
    msd = numpy_msd(take.bodies["ring"][:, :2])[lags - 1]
    return {
        "v_par": numpy_steps(take).mean() * RATE,
        "exponent": np.polyfit(np.log(lags), np.log(msd), 1)[0],
        "temperature": (speed * RATE).var(axis=1).mean(),
        "area_fraction": np.median(ROBOTS * 0.053 * 0.021 / area),
    }


@numba.njit(fastmath=True)
def numba_rattling(q, step, samples):
    """The quickest of the loops tried: a coordinate to a row, and BLAS for the covariance."""
    columns, weight = q.T.copy(), 1 / np.sqrt(np.arange(1, samples + 1) * step)
    v, found = np.empty((len(columns), samples)), np.empty(len(q) - samples + 1)
    for first in range(len(found)):
        for i in range(len(columns)):
            own, total = columns[i, first : first + samples], 0.0
            for k in range(samples):
                v[i, k] = (own[k] - own[0]) * weight[k]
                total += v[i, k]
            for k in range(samples):
                v[i, k] -= total / samples
        found[first] = np.linalg.slogdet(v @ v.T / (samples - 1))[1] / 2
    return found


def results():
    warnings.simplefilter("ignore", sskin.DataWarning)
    names = ("v_par", "exponent", "temperature", "area_fraction")
    for seconds in (60, 1800):
        take = recording(seconds)
        yield race(
            f"analyze, {seconds} s of five robots: NumPy",
            lambda take=take: list(sskin.analyze(take, measures=names).values())[1:],
            lambda take=take: list(numpy_row(take).values()),
        )

    q = np.random.default_rng(0).normal(0, 0.01, (3600 * 30, 9)).cumsum(axis=0)
    ours, peer = (partial(call, q, 1 / 30, 240) for call in (sskin.rattling, numba_rattling))
    yield race("Rattling, an hour of three robots at 30 Hz: numba", ours, peer, 2, rounds=3)
