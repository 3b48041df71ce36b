"""Run one job with each of its parameters at extreme values, in capped memory.

Usage: extremes.py JOB. test_hardening.py runs it in a process of its own.
"""

import resource
import sys
import tempfile
import warnings
from importlib import import_module
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import numpy as np

import sskin
from sskin._calibrate import _Calibrator
from sskin._design import _Designer
from sskin._reader import _Reader
from sskin._trial import _Analyzer

EXTREMES = (0, -1, 5e-324, 1e300, np.inf, -np.inf, np.nan)
TURNS = np.cumsum(np.repeat([0.3, 0.9], 300))
SERIES = np.column_stack([np.cos(TURNS), np.sin(TURNS)])
SERIES += np.random.default_rng(0).normal(0, 0.01, SERIES.shape)
ROBOTS = np.stack([SERIES, SERIES[::-1] + 3, 2 * SERIES[:, ::-1] - 4], axis=1)
TIME = np.arange(len(SERIES)) / 10


def model(mass_ratio=2.0, trials=2, boundary_mass=0.1, **parameters):
    made = sskin.Model(**parameters)
    steps = made.predict(mass_ratio), made.replace(solver="ode").predict(mass_ratio)
    steps += (
        sskin.Model().predict([mass_ratio] * 9, **parameters),
        *made.gradient(mass_ratio).values(),
    )
    yield from ([p.r_a, p.r_b, p.mean_par, p.var_par, p.var_perp] for p in steps)
    yield made.toward_probability(mass_ratio)
    yield made.sample(mass_ratio, trials)
    yield made.piston(boundary_mass).force
    yield made.critical_mass_ratio()


def plan(ring_mass=0.02, confidence=0.9, drift=1e-4, **parameters):
    made = sskin.Model(**parameters)
    yield list(sskin.sensitivity(made, ring_mass=ring_mass).values())
    yield sskin.trials_needed(made, ring_mass=ring_mass, confidence=confidence)
    yield sskin.fastest_backward(made)
    yield sskin.ring_masses(made, drift)
    yield sskin.plan(made, drift=drift, confidence=confidence)["sensitivity:friction"]


def fit(ring_mass=0.2, trials=40, mean_par=-1.4e-4, sd_par=1.2e-4, **parameters):
    table = {
        "ring_mass": [ring_mass, 0.091, 0.016],
        "trials": [trials, 100, 80],
        "mean_par": [mean_par, -1.5e-4, 7e-4],
        "sd_par": [sd_par, 4e-4, 1e-3],
    }
    result = sskin.fit(table, model=sskin.Model(**parameters))
    yield [result.chi2, *result.values.values(), *result.errors.values(), *result.band(1.0)]
    yield sskin.fit(table | {"trials": [trials, 2, 3]}, model=result.start, spreads=True).p_value
    yield sskin.plan(result, drift=5e-4)["ring_mass_error"]
    yield result.transfer(sskin.Model()).predict(1.0).mean_par


def gait(angle=1.0, duration=0.4, jitter=0.1, time=1.0, light=0.0, servo_speed=9.0):
    made = sskin.Gait([[angle, 0], [2, 2]], duration, jitter)
    yield made.timing(servo_speed)["needed"]
    yield made.period, made.nudge_rate(4)
    yield made.play([0, time], light).angles


def measures(step=0.1, max_lag=20, min_lag=1, body_area=1e-3, turn_length=0.05, window=1, stride=1):
    yield sskin.area_fraction(ROBOTS[:1], body_area)
    settings = {"stride": stride, "turn_length": turn_length, "max_speed": np.inf}
    yield sskin.temperature(ROBOTS, ROBOTS[..., 0], TIME, **settings)
    yield sskin.moving_mean(TURNS, TIME, window=window)
    yield np.nan_to_num(
        sskin.rattling(SERIES, step, 10 * window, stride=stride), posinf=np.inf, neginf=np.inf
    )
    yield sskin.drift(SERIES, ROBOTS[:, 1], stride=stride).v_par
    yield sskin.msd(SERIES, TIME, step=step, max_lag=max_lag).exponent(min_lag).value
    yield sskin.ensemble_msd([SERIES, 2 * SERIES], TIME, max_lag=max_lag).about_mean[:1]


def take(start=0.5, end=9, frame=3, x=0.0, time=-1.0):
    made = sskin.Take(np.r_[time, TIME[1:]], {"a": np.r_[[[x, 0]], SERIES[1:]], "b": SERIES})
    robots = made.between(start, end)[frame:].select("b", "a").robots()
    yield robots.xy
    yield sskin.ensemble_msd(made.robots().tracks, made.time).value[:9]
    yield sskin.gini(np.abs(made["a"][:, 0]))


def analysis(**parameters):
    bodies = {f"robot{i}": np.c_[ROBOTS[:, i] / 100, TURNS] for i in range(3)}
    take = sskin.Take(TIME, bodies | {"ring": np.cumsum(SERIES, axis=0) / 1e3})

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", sskin.DataWarning)
        row = sskin.analyze(take, inactive="robot0", **parameters)
        names = "temperature", "ensemble", "strobe"
        tables = [sskin.analyze(take, table=t, **{"period": 1} | parameters) for t in names]

    # A measure may be undefined only with a warning.
    yield [] if row.warnings else [row[name] for name in ("v_par", "exponent", "temperature")]
    yield [len(table) for table in tables]


def reader(frame_rate=120, **parameters):
    path = Path(__file__).parents[1] / "data/takes/long.csv"
    take = sskin.read_take(path, frame_rate=frame_rate, **parameters)
    yield take.time
    yield take.bodies["ring"][0, :2]
    if find_spec("pandas"):
        frame = import_module("pandas").read_csv(path)
        yield sskin.read_take(frame, frame_rate=frame_rate, **parameters).time


def arena(duration=0.1, **parameters):
    take = sskin.Arena(**parameters).run(duration)
    yield from (*take.bodies.values(), *take.joints.values())


def uncertain(value=0.4, error=0.1, low=0.1, high=1.0, correlation=0.5, index=1):
    text = f"calibration clearance 0.001 0.001 0 0.01\ncalibration friction {value} {error} {low} "
    made = sskin.Arena(friction=0.4, clearance=0.001, uncertainty=f"{text}{high} {correlation}")
    yield made.sample(index).friction


def programmed(pose=0.0, joint=0.1, phase=0.5, moment=0.05, angle=0.2, light=0.5, robot=0, frame=1):
    lists = {"poses": [[pose, 0, pose]], "joints": [[joint, 0]], "ring_pose": [pose, 0, pose]}
    made = sskin.Arena(**lists, phases=[phase], holds=[[moment, robot, 1]])
    simulation = sskin.Simulation(made)
    simulation.set_gait(robot, "z")
    simulation.set_joints(robot, [angle, angle])
    simulation.set_light([light, light])
    simulation.advance(moment)

    other = simulation.copy()
    other.advance(0.1)
    take = other.take()
    yield from made.start_from(take, frame).replay(take).run(0.1).bodies.values()


def driven(duration=2.0, moment=0.0, angle=1.0, shift=0.0, moves=1, **parameters):
    made = sskin.Arena.scene("rattling-a", **parameters)
    take, drive = made.run(2), made.drive_of(duration)
    drive[0, [0, 2]] = moment, angle
    take.bodies["robot1"][:] += shift
    yield from made.replay(take, drive).start_from(take, 1).run(0.1).bodies.values()
    yield made.forecast(take, drive, moves)["parted"]


def scenes(duration=0.2, trials=1, step=0.1, marker=0.0, **parameters):
    made = sskin.Arena(**{"inactive": 1} | parameters)
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore", sskin.DataWarning)
        made.save(Path(folder, "arena"))
        assert sskin.Arena.load(Path(folder, "arena")) == made
        yield made.measure_trials(duration, trials)["duration"]
        yield made.measure_trials(0.2, 2).mean("duration"), (len(made.unused()), 0)
        yield [len(take) for take in islice(made.takes(duration, trials), 1)]

        take = made.run(0.2)
        if find_spec("PIL"):
            made.animate(take, Path(folder, "film.gif"), step)
        yield made.markers(take)["robot"].size
        yield made.align(take, {"robot1": [marker] * 3}).bodies["robot1"][0]
        yield made.measure(take, {"robot1": marker}).nudge_rate


def segmenter(**parameters):
    found = sskin.Segmenter(**{"stride": 2} | parameters).run(SERIES)
    yield found.dynamics.operators
    yield len(found.dot())


def behaviours(scale=0.01, **parameters):
    poses = np.dstack([0.01 * ROBOTS[:200], ROBOTS[:200, :, 0]])
    poses[100:, 0] *= scale / 0.01
    bodies = {f"robot{i}": poses[:, i] for i in range(3)}
    take = sskin.Take(TIME[:200], bodies, inactive={"robot0": np.arange(200) // 50 % 2})
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", sskin.DataWarning)
        found = sskin.segment(take, checks=0, **{"min_cluster_size": 20} | parameters)
    yield found["with_signal"], found["without_signal"]


def plant(training=12000, duration=16, **parameters):
    made = sskin.Plant(**parameters)
    yield made.run(made.train(training), (2, 0), duration=duration).xy


def learning(size=1.0, push=0.01):
    steps = np.roll(SERIES, 1, axis=0) * 0.1 + np.random.default_rng(1).normal(0, 0.01, (600, 2))
    psi = np.column_stack([steps, SERIES])
    psi[300] = size, push, size, push
    yield sskin.learn_control(psi).operators


def controller(goal=2, **parameters):
    made = sskin.Plant()
    yield made.run(made.train(), sskin.Controller((goal, 0), **parameters), duration=16).xy


def design(ring_mass=0.02, drift=0.0, **parameters):
    settings = {"trials": 2, "duration": 1, "rounds": 1} | parameters
    made = sskin.design(sskin.Arena(robots=2), ring_mass=[ring_mass, 0.1], drift=drift, **settings)
    yield from (made[name] for name in ("mean_par", "mean_par_error", "mean_par_model"))


def optimize(low=0.02, high=0.1, **parameters):
    settings = {"trials": 2, "duration": 1, "budget": 10, "steps": 2} | parameters
    made = sskin.optimize(sskin.Arena(robots=2), ring_mass=(low, high), **settings)
    yield [made[name] for name in ("mean_par", "mean_par_error", "gain", "stalled")]


def calibrate(low=0.1, high=0.5, mean_par=1e-4, sd_par=1e-3, trials=9, duration=0.5, **parameters):
    table = {"mean_par": mean_par, "sd_par": sd_par, "trials": trials, "duration": duration}
    table |= {"ring_mass": 0.02, "rule": "start"}
    settings = {"free": {"friction": (low, high)}, "arena": sskin.Arena(robots=3), "runs": 12}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", sskin.DataWarning)
        made = sskin.calibrate(drift=table, **settings | parameters)
    yield [made.chi2, *made.values.values(), *made.errors.values()]


TABLES = {
    design: _Designer,
    optimize: _Designer,
    calibrate: _Calibrator,
    model: sskin.Model,
    plan: sskin.Model,
    fit: sskin.Model,
    gait: None,
    measures: None,
    take: None,
    analysis: _Analyzer,
    reader: _Reader,
    arena: sskin.Arena,
    programmed: None,
    uncertain: None,
    driven: sskin.Arena,
    scenes: sskin.Arena,
    segmenter: sskin.Segmenter,
    behaviours: sskin.Segmenter,
    plant: sskin.Plant,
    learning: None,
    controller: sskin.Controller,
}


def check(job, **arguments):
    for result in job(**arguments):
        assert np.isfinite(result).all(), f"{job.__name__} with {arguments} gave {result}"


def main(job):
    warnings.simplefilter("ignore", sskin.DataWarning)
    resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
    check(job)
    names = list(job.__code__.co_varnames[: job.__code__.co_argcount])
    names += [row.name for row in TABLES[job].describe()] if TABLES[job] else []
    for name in names:
        for value in EXTREMES:
            print(name, value, flush=True)
            try:
                check(job, **{name: value})
            except sskin.OutOfMemoryError:
                raise
            except sskin.Error as error:
                print("  refused:", error)


if __name__ == "__main__":
    main(globals()[sys.argv[1]])
