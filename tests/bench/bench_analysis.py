"""The measures of tracks, against numba loops and SciPy's FFT.

The peers check nothing, and assume that no sample is lost. Those of the MSD give only its value.
"""

import numba
import numpy as np
import scipy.fft
from timing import Result, best_times, race

import sskin

compiled = numba.njit(fastmath=True, error_model="numpy")

TRIAL, HOUR = 14_401, 432_001  # frames at 120 Hz


def walk(*shape):
    return np.random.default_rng(0).normal(0, 1e-3, shape).cumsum(axis=0)


@compiled
def squared_distance(a, b):
    total = 0.0
    for i in range(len(b)):
        total += (b[i] - a[i]) * (b[i] - a[i])
    return total


@compiled
def direct_msd(tracks, lags):
    count, length, _ = tracks.shape
    flat, value = tracks.reshape(count, 2 * length), np.zeros(lags)
    for k in range(count):
        for lag in range(1, lags + 1):
            value[lag - 1] += squared_distance(flat[k], flat[k, 2 * lag :])
    return value / (count * (length - np.arange(1, lags + 1)))


def fourier_msd(tracks):
    count, length, _ = tracks.shape
    size = scipy.fft.next_fast_len(2 * length, real=True)
    lines = np.ascontiguousarray(tracks.swapaxes(1, 2)).reshape(-1, length)
    spectra = scipy.fft.rfft(lines, size).view(float)
    power = np.einsum("ij,ij->j", spectra, spectra).reshape(-1, 2).sum(axis=1)
    products = scipy.fft.irfft(power, size)[1:length]

    squares = np.einsum("ij,ij->j", lines, lines)
    ends = (squares.cumsum() + squares[::-1].cumsum())[-2::-1]
    return (ends - 2 * products) / (count * np.arange(length - 1, 0, -1))


def few_lags(frames, lags):
    xy = walk(frames, 2)
    return race(
        f"MSD, {frames:,} frames at {lags} lags: numba",
        lambda: sskin.msd(xy, max_lag=lags).value,
        lambda: direct_msd(xy[None], lags),
        1,
    )


def all_lags(count, frames, name, peer):
    tracks = walk(frames, count, 2).swapaxes(0, 1).copy()
    return race(
        f"MSD, {count:,} x {frames:,} frames at all lags: {name}",
        lambda: sskin.ensemble_msd(tracks).value,
        lambda: peer(tracks),
        1,
        rtol=1e-4,  # a bare transform keeps no more digits
    )


def cost_of_an_outlier():
    clean, spiked = walk(HOUR, 2), walk(HOUR, 2)
    spiked[50_000] = 9999
    without, with_one = best_times(lambda: sskin.msd(clean), lambda: sskin.msd(spiked), rounds=3)
    return Result("MSD, an hour: time with an outlier over without", with_one / without, None, 1.5)


@compiled
def loop_drift(ring, robot, time, stride):
    path = np.zeros(((len(time) - 1) // stride + 1, 2))
    par = perp = 0.0
    for k in range(1, len(path)):
        i, j = (k - 1) * stride, k * stride
        x = robot[i, 0] - ring[i, 0] + robot[j, 0] - ring[j, 0]
        y = robot[i, 1] - ring[i, 1] + robot[j, 1] - ring[j, 1]
        dx, dy, length = ring[j, 0] - ring[i, 0], ring[j, 1] - ring[i, 1], np.sqrt(x * x + y * y)
        par += (dx * x + dy * y) / length
        perp += (dy * x - dx * y) / length
        path[k, 0], path[k, 1] = par, perp
    return path, par / (time[(len(path) - 1) * stride] - time[0])


def drift(frames, stride):
    ring, time = walk(frames, 2), np.arange(frames) / 120
    robot = ring[::-1] + 5
    return race(
        f"Drift, {frames:,} frames at stride {stride}: numba",
        lambda: sskin.drift(ring, robot, stride=stride, time=time).v_par,
        lambda: loop_drift(ring, robot, time, stride)[1],
    )


@compiled
def loop_temperature(xy, heading, time):
    frames, robots = heading.shape
    temperature = np.empty(frames - 1)
    for k in range(frames - 1):
        total = squares = 0.0
        for i in range(robots):
            dx, dy = xy[k + 1, i, 0] - xy[k, i, 0], xy[k + 1, i, 1] - xy[k, i, 1]
            turn = heading[k + 1, i] - heading[k, i]
            turn -= 2 * np.pi * np.rint(turn / (2 * np.pi))
            way = np.sqrt(dx * dx + dy * dy) + 0.053 * abs(turn)
            total += way
            squares += way * way
        temperature[k] = (squares / robots - (total / robots) ** 2) / (time[k + 1] - time[k]) ** 2
    return temperature


@compiled
def loop_hull_area(xy):
    """Andrew's monotone chain, after an insertion sort."""
    frames, robots, _ = xy.shape
    area, x, y = np.zeros(frames), np.empty(robots), np.empty(robots)
    chain = np.empty(robots, np.intp)

    def cross(a, b, c):
        return (x[b] - x[a]) * (y[c] - y[a]) - (y[b] - y[a]) * (x[c] - x[a])

    for k in range(frames):
        for i in range(robots):
            j = i
            while j > 0 and x[j - 1] > xy[k, i, 0]:
                x[j], y[j] = x[j - 1], y[j - 1]
                j -= 1
            x[j], y[j] = xy[k, i, 0], xy[k, i, 1]

        for side in (1.0, -1.0):
            n = 0
            for i in range(robots):
                while n >= 2 and side * cross(chain[n - 2], chain[n - 1], i) <= 0:
                    n -= 1
                chain[n] = i
                n += 1
            for i in range(2, n):
                area[k] += side * cross(0, chain[i - 1], chain[i]) / 2
    return area


def robots(frames, count):
    size, time = f"{frames:,} frames of {count} robots", np.arange(frames) / 120
    xy, heading = walk(frames, count, 2), 30 * walk(frames, count) % (2 * np.pi)
    yield race(
        f"Temperature, {size}: numba",
        lambda: sskin.temperature(xy, heading, time),
        lambda: loop_temperature(xy, heading, time),
        0.6,
    )
    yield race(
        f"Hull area, {size}: numba", lambda: sskin.hull_area(xy), lambda: loop_hull_area(xy), 0.8
    )


def results():
    for frames in (TRIAL, HOUR):
        yield from (few_lags(frames, lags) for lags in (5, 20, 60))
        yield all_lags(1, frames, "SciPy", fourier_msd)
        yield from (drift(frames, stride) for stride in (1, 12))
        yield from robots(frames, 5)

    yield all_lags(5000, 100, "numba", lambda tracks: direct_msd(tracks, 99))
    yield all_lags(300, 1201, "SciPy", fourier_msd)
    yield cost_of_an_outlier()
    yield from robots(TRIAL, 40)
