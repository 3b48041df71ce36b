"""Every piece of real evidence about the arena, and the simulated trials that stand beside it.

Each function takes `physics`, a dict of parameters to set in the scene, and gives a row for each
trial. The measures are plain NumPy, so that they also check the library's own.
"""

import os
from functools import cache
from pathlib import Path

import numpy as np

import sskin

DATA = Path(os.environ["SSKIN_REFERENCE_DATA"])
PAPER = sskin.paper_measurements()

# The public trial does not say which ring it had, so this is fitted too, as "trial_ring_mass".
TRIAL_RING_MASS = 0.0587

# What one paper's apparatus has, and the other's has not.
FIRST_PAPER_ONLY = {"clearance"}


def scene(name, physics, **settings):
    """Only the scenes "ring" and "drift" have a jitter of their own."""
    left_out = {"trial_ring_mass"}
    if name not in ("ring", "drift"):
        left_out.add("jitter_scale")
    if name.startswith("rattling"):
        left_out |= FIRST_PAPER_ONLY

    own = {key: value for key, value in physics.items() if key not in left_out}
    return sskin.Arena.scene(name, **own | settings)


def takes(arena, duration, trials, seed):
    return arena.takes(duration, trials, seed=seed, threads=int(os.environ.get("THREADS", 0)))


def squared_shift(track, frames):
    """The mean over time of a track's squared change in so many frames."""
    change = (track[frames:] - track[:-frames]).reshape(len(track) - frames, -1)
    return np.nanmean(np.sum(change**2, axis=1))


# Savoie et al. 2019


def ring_drifts(physics, row, trials, seed):
    """Toward the inactive robot and across by the rule "start", then toward it by "midpoint"."""
    arena = scene("drift", physics, ring_mass=PAPER.ring_mass[row], frame_rate=10)
    rows = []
    for take in takes(arena, PAPER.duration[row], trials, seed):
        ring, robot = (take.bodies[name][:, :2] @ [1, 1j] for name in ("ring", "robot1"))
        step, toward = np.diff(ring), robot - ring
        start = np.sum(step * np.exp(-1j * np.angle(toward[:-1])))
        midpoint = np.sum(step * np.exp(-1j * np.angle(toward[:-1] + toward[1:])))
        rows.append([start.real, start.imag, midpoint.real])
    return np.array(rows) / PAPER.duration[row]


def phototaxis(physics, trials, seed):
    """The lightest ring's velocity toward the light."""
    arena = scene("phototaxis", physics, frame_rate=10)
    return np.array([take.bodies["ring"][-1, 0] / 120 for take in takes(arena, 120, trials, seed)])


EXPONENT_LAGS = np.arange(13, 150)  # frames at 10 Hz: between 1.2 and 15 s


def all_active(physics, trials, seed):
    """The MSD of the 68 g ring at each of those lags."""
    arena = scene("ring", physics, frame_rate=10)
    rings = (take.bodies["ring"][:, :2] for take in takes(arena, 120, trials, seed))
    return np.array([sskin.msd(ring).value[EXPONENT_LAGS - 1] for ring in rings])


def exponent(msds):
    return np.polyfit(np.log(EXPONENT_LAGS), np.log(msds.mean(axis=0)), 1)[0]


TRIAL_LAGS = (0.1, 0.4, 1.6, 8)  # s


def steady_heading(heading, rate):
    """Unwrapped, and without the tracker's jumps of over 60 rad/s."""
    turns = np.diff(np.unwrap(heading), prepend=heading[0])
    return np.cumsum(turns * (abs(turns) * rate < 60))


def trial_msds(take, rate):
    """The MSDs of the ring, the robots and their turns, at each of those lags."""
    robots = [take.bodies[f"robot{i}"] for i in range(1, 6)]
    kinds = (
        [take.bodies["ring"][:, :2]],
        [robot[:, :2] for robot in robots],
        [steady_heading(robot[:, 2], rate) for robot in robots],
    )
    frames = [round(lag * rate) for lag in TRIAL_LAGS]
    return [np.mean([squared_shift(t, n) for t in tracks]) for tracks in kinds for n in frames]


@cache
def public_take():
    return sskin.read_take(DATA / "trial/take.csv")


def public_trial(physics, trials, seed):
    """Those MSDs over the public trial's own, with its inactive flags replayed."""
    mass = physics.get("trial_ring_mass", TRIAL_RING_MASS)
    arena = scene("phototaxis", physics, light=0, ring_mass=mass, frame_rate=10)
    simulated = takes(arena.replay(public_take()), 120, trials, seed)
    return np.array([trial_msds(take, 10) for take in simulated]) / trial_msds(public_take(), 120)


def stopped_by_light(physics, trials, seed):
    """The mean number of inactive robots in that trial's ring."""
    mass = physics.get("trial_ring_mass", TRIAL_RING_MASS)
    arena = scene("phototaxis", physics, ring_mass=mass, frame_rate=10)
    return np.array([5 * take.robots().inactive.mean() for take in takes(arena, 120, trials, seed)])


def cloud(physics, trials, seed):
    """The area fraction of seven free robots after 120 s, counting 51 by 21 mm for each."""
    ends = (
        take.robots().xy[-1]
        for take in takes(scene("cloud", physics, frame_rate=1), 120, trials, seed)
    )
    return np.array([7 * 0.051 * 0.021 / sskin.hull_area(xy) for xy in ends])


# Chvykov et al. 2021


def poses_at(take, times):
    """(times, robots, 3), interpolated, with headings unwrapped."""
    robots = []
    for i in (1, 2, 3):
        pose = take.bodies[f"robot{i}"]
        seen = ~np.isnan(pose).any(axis=1)
        columns = pose[seen, 0], pose[seen, 1], np.unwrap(pose[seen, 2])
        robots.append([np.interp(times, take.time[seen], column) for column in columns])
    return np.transpose(robots, (2, 0, 1))


def random_statistics(take):
    """R.m.s. shift (mm) and turn (degrees) in 0.5 and 5 s, and the mean radius (mm)."""
    starts = np.arange(take.time[0], take.time[-1] - 5, 0.7)
    before = poses_at(take, starts)
    squares = [
        np.mean((poses_at(take, starts + lag) - before) ** 2, axis=(0, 1)) for lag in (0.5, 5)
    ]

    shifts = [1e3 * np.sqrt(x + y) for x, y, _ in squares]
    turns = [np.degrees(np.sqrt(turn)) for _, _, turn in squares]
    return [*shifts, *turns, 1e3 * np.hypot(before[..., 0], before[..., 1]).mean()]


@cache
def real_take(name):
    return sskin.read_take(DATA / f"rattling/{name}.csv.gz")


def real_random_drive():
    return np.array([random_statistics(real_take(f"random{i}")) for i in (1, 2, 3)])


def random_drive(physics, trials, seed):
    arena = scene("rattling-random", physics, frame_rate=30)
    return np.array([random_statistics(take) for take in takes(arena, 600, trials, seed)])


def mixed_drive_path(run):
    return DATA / f"rattling/mixed{run}_drive.csv"


def forecasts(physics):
    """The scores in position and heading of one move, for each real run of the mixed drive."""
    arena = scene("rattling-mixed", physics)
    results = (
        arena.forecast(real_take(f"mixed{i}"), mixed_drive_path(i), threads=1) for i in (1, 2, 3)
    )
    return np.array([[result["position"], result["heading"]] for result in results])


def shift_in_a_period(take, drive):
    """The median r.m.s. shift (mm) from a U to the next, three moves on, after two minutes."""
    moves = drive.reshape(-1, 3, drive.shape[1])
    time = moves[:, 0, 0]
    is_u = np.all((moves[:, :, 2] < 0) & (moves[:, :, 3] > 0), axis=1)
    whole = is_u[:-3] & ~is_u[1:-2] & ~is_u[2:-1] & is_u[3:]
    starts = np.flatnonzero(whole & (time[:-3] > take.time[0] + 120) & (time[3:] < take.time[-1]))

    shifts = (poses_at(take, time[starts + 3]) - poses_at(take, time[starts]))[..., :2]
    return 1e3 * np.median(np.sqrt(np.sum(shifts**2, axis=2).mean(axis=1)))


def real_mixed_drive():
    drives = (scene("rattling-mixed", {}, drive=mixed_drive_path(i)).drive for i in (1, 2, 3))
    return np.array([shift_in_a_period(real_take(f"mixed{i}"), d) for i, d in enumerate(drives, 1)])


def mixed_drive(physics, trials, seed):
    arena = scene("rattling-mixed", physics, frame_rate=30)
    runs = enumerate(takes(arena, 600, trials, seed))
    return np.array([shift_in_a_period(take, arena.drive_of(600, seed, i)) for i, take in runs])
