"""sskin.analyze against the same measures in NumPy and SciPy, and sskin-analyze against 1.0."""

import subprocess
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from baseline import program
from scipy import fft
from timing import Result, best_times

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
    """It has no checks, lost samples or exponent's error, and takes the robots' polygon as hull."""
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


def compare(work, ours, peer, rounds=5):
    own, other = best_times(ours, peer, rounds=rounds)
    return Result(work, other / own, detail=f"{1e3 * own:.1f} ms against {1e3 * other:.1f} ms")


def run(release, *arguments):
    command = [program("sskin-analyze", release), *arguments]
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    subprocess.run(command, check=True, **quiet)


def results():
    warnings.simplefilter("ignore", sskin.DataWarning)
    for seconds in (60, 1800):
        take = recording(seconds)
        found = sskin.analyze(take)
        for name, value in numpy_row(take).items():
            np.testing.assert_allclose(found[name], value, rtol=1e-6)

        analyze = partial(sskin.analyze, take)
        yield compare(f"analyze, {seconds} s, over NumPy", analyze, partial(numpy_row, take))

        with tempfile.TemporaryDirectory() as folder:
            take.write(path := Path(folder, "take.csv"))
            for table in ("trials", "msd", "drift"):
                ours, old = (partial(run, flag, path, "--table", table) for flag in (False, True))
                yield compare(f"sskin-analyze, {table} of {seconds} s, over 1.0", ours, old, 2)

    takes = [recording(30, seed) for seed in range(50)]
    ours, peer = partial(sskin.analyze, takes), lambda: [numpy_row(take) for take in takes]
    yield compare("analyze, 50 takes of 30 s, over NumPy", ours, peer)
    yield compare(
        "sskin-analyze, sampled trials, over 1.0", partial(run, False), partial(run, True)
    )
