"""Segmentation and steering, against fast_hdbscan and BLAS through NumPy."""

import tempfile
from functools import partial
from pathlib import Path

import fast_hdbscan
import numpy as np
from timing import Result, best_times, program, race

import sskin

SMALLEST = 25  # points in a cluster, and neighbours that set a density


def clumps(count, own_dimensions, dimensions):
    """Ten Gaussian clumps, turned at random into more dimensions, with a little noise."""
    random = np.random.default_rng(1)
    points = random.uniform(-30, 30, (10, own_dimensions))[random.integers(10, size=count)]
    points += random.normal(size=points.shape)
    axes = np.linalg.qr(random.normal(size=(dimensions, own_dimensions)))[0]
    return points @ axes.T + random.normal(0, 1e-3, (count, dimensions))


def clusters(count, own_dimensions, dimensions):
    points = clumps(count, own_dimensions, dimensions)
    ours = partial(sskin.hdbscan, points, SMALLEST)
    peer = partial(
        fast_hdbscan.fast_hdbscan, points, min_samples=SMALLEST, min_cluster_size=SMALLEST
    )
    assert sskin.adjusted_rand_index(ours().labels, peer()[0]) > 0.99

    work = f"HDBSCAN, {count:,} points that fill {own_dimensions} of {dimensions} dimensions"
    return race(f"{work}: fast_hdbscan", ours, peer, 1, rounds=1, rtol=None)


def normal_equations(psi):
    """The operator of a series, or of each in a stack."""
    x, y = psi[..., :-1, :], psi[..., 1:, :]
    return np.linalg.solve(x.mT @ x, x.mT @ y).mT


def fit(samples, width):
    psi = np.random.default_rng(1).normal(size=(samples, width))
    return race(
        f"Dynamics.fit, {samples:,} x {width}: normal equations",
        lambda: sskin.Dynamics.fit(psi).operators[0],
        lambda: normal_equations(psi),
        0.8,
    )


def windows(count, window, width):
    psi = np.random.default_rng(1).normal(size=(window + 10 * (count - 1), width))
    stack = np.lib.stride_tricks.sliding_window_view(psi, window, axis=0)[::10].mT
    return race(
        f"Koopman windows, {count:,} of {window} x {width}: normal equations",
        lambda: sskin.koopman_windows(psi, window, 10),
        lambda: normal_equations(stack),
        0.6,
        rtol=1e-5,
    )


def write_take(path, seconds):
    """Five robots that wander, and take turns to stand still for 4 s."""
    frames, random = 120 * seconds, np.random.default_rng(1)
    still = random.integers(6, size=seconds // 4 + 1).repeat(480)[:frames, None] == np.arange(5)
    steps = random.normal(size=(frames, 5, 3)) * [1e-4, 1e-4, 1e-2] * ~still[..., None]
    poses = (steps.cumsum(axis=0) + np.arange(5)[:, None] / 20).round(6)
    names = [f"robot{i + 1}" for i in range(5)]
    bodies, flags = (dict(zip(names, a.swapaxes(0, 1), strict=True)) for a in (poses, still))
    sskin.Take(np.arange(frames) / 120, bodies, inactive=flags).write(path)
    return path


def seconds_of(work, name, *arguments):
    return Result(work, *best_times(program(name, *arguments), rounds=1), at_most=60, unit="s")


def results():
    for shape in ((20_000, 2, 20), (20_000, 2, 64), (2000, 2, 2), (50_000, 3, 3), (5000, 16, 16)):
        yield clusters(*shape)
    for shape in ((200_000, 8), (7500, 4), (14_401, 70)):
        yield fit(*shape)
    for shape in ((1500, 20, 3), (500, 50, 20), (200, 100, 70)):
        yield windows(*shape)

    with tempfile.TemporaryDirectory() as folder:
        for seconds in (120, 3600):
            take = write_take(Path(folder) / "take.csv", seconds)
            yield seconds_of(f"sskin-segment, {seconds} s at 120 Hz", "sskin-segment", take)
    yield seconds_of("sskin-steer", "sskin-steer")
