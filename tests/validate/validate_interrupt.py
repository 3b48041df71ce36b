"""The longest that Ctrl-C would wait in each long call, on large input. The limit is 1 s.

A timer's signal is always pending, so the gaps between runs of its handler are those waits.
"""

import signal
import sys
import tempfile
import time
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas

import sskin

RANDOM = np.random.default_rng(0)
FRAMES = 1_296_000  # an hour at 360 Hz
TIME = np.arange(FRAMES) / 360
POSES = np.cumsum(RANDOM.normal(0, 1e-4, (FRAMES, 20, 3)), axis=0)
XY, HEADING = POSES[..., :2].copy(), POSES[..., 2].copy()
FLAGS = (RANDOM.random((FRAMES, 20)) < 0.2).astype(float)
TAKE = sskin.Take(TIME, {f"robot{i}": POSES[:, i].round(6) for i in range(20)})
LONG = np.cumsum(RANDOM.normal(size=(8_000_000, 2)), axis=0)
UNEVEN = np.cumsum(RANDOM.uniform(0.5, 1.5, 200_000))
WIDE = RANDOM.normal(size=(20_000, 512))
MASSES = np.geomspace(0.01, 0.2, 10_000)
MEANS = sskin.Model().predict(0.03478 / MASSES).mean_par
TABLE = {"ring_mass": MASSES, "trials": 40, "mean_par": MEANS, "sd_par": 1e-3}


def calls(file):
    model, plant = sskin.Model(), sskin.Plant()
    yield "predict, ODE", lambda: model.replace(solver="ode").predict(np.linspace(0.1, 4, 10**6))
    yield "sweep", lambda: model.sweep(0.5, "friction", np.full(10**7, 0.3))
    yield "predict, a grid", lambda: model.predict(MASSES[:, None], half_angle=MASSES[::5])
    yield "gradient", lambda: model.gradient(np.full(2 * 10**6, 0.5))
    yield "band, few trials", lambda: sskin.fit(TABLE | {"trials": 3}).band(np.full(20_000, 0.5))
    yield "plan, few trials", lambda: sskin.plan(sskin.fit(TABLE | {"trials": 3}), drift=-1e-4)
    yield "sample, one long trial", lambda: model.replace(duration=1e8).sample(2.0, 1)
    yield "sample_paths", lambda: model.sample_paths(2.0, 40_000)
    yield "piston history", lambda: model.piston(0.1, samples=4 * 10**6)
    yield "fit", lambda: sskin.fit(TABLE, spreads=True)
    yield "play", lambda: sskin.Gait.named("circle").play(np.linspace(0, 1e7, 10))
    ringed = sskin.Take(
        TIME, {"ring": POSES[:, 0], "a": POSES[:, 0] + [0.064, 0, 0] - [0, 0, 1] * POSES[:, 0]}
    )
    yield "align", lambda: sskin.Arena().align(ringed, inactive="a")
    yield "measure_trials", lambda: sskin.Arena().measure_trials(120, 4)
    holds = np.column_stack([TIME[: 10**6], np.zeros(10**6), np.ones(10**6)])
    yield "save an arena", lambda: sskin.Arena(holds=holds).save(file)
    yield "load an arena", lambda: sskin.Arena.load(file)
    rattling = sskin.Arena.scene("rattling-random", frame_rate=10)
    driven, drive = rattling.run(3000), rattling.drive_of(3000)
    yield "forecast", lambda: rattling.forecast(driven, drive, moves=10)
    crowd = [[0.06 * (i % 30), 0.09 * (i // 30), 0] for i in range(900)]
    rows = {f"robot{i + 1}": [pose] for i, pose in enumerate(crowd)}
    yield "start_from", lambda: sskin.Arena(ring=0).start_from(sskin.Take([0], rows))
    Path(file).write_text("time,robot1_joint1,robot1_joint2\n" + "1,0.5,0.5\n" * 9_000_000)
    yield "read a drive", lambda: sskin.Arena().replace(drive=file)
    yield "write a take", lambda: TAKE.write(file)
    yield "read a take", lambda: sskin.read_take(file)
    frame = pandas.DataFrame({"frame": RANDOM.permutation(len(LONG)), "x": LONG[:, 0], "y": 0.0})
    yield "read a DataFrame", lambda: sskin.read_take(frame, frame_rate=120)
    yield "msd", lambda: sskin.msd(LONG)
    yield "msd, shuffled times", lambda: sskin.msd(LONG, RANDOM.permutation(len(LONG)))
    yield "msd, uneven times", lambda: sskin.msd(LONG[: len(UNEVEN)], UNEVEN)
    yield "drift", lambda: sskin.drift(XY[:, 0], XY[:, 1:], time=TIME, inactive=FLAGS[:, 1:])
    yield "hull_area", lambda: sskin.hull_area(XY)
    yield "temperature", lambda: sskin.temperature(XY, HEADING, TIME)
    yield "msd, few lags", lambda: sskin.msd(LONG, max_lag=90)
    yield "moving_mean", lambda: sskin.moving_mean(HEADING.ravel(), window=193)
    yield "rattling", lambda: sskin.rattling(HEADING, 0.1, 2000)
    yield "gini", lambda: sskin.gini(np.abs(HEADING).ravel())
    yield "inactive_time", lambda: sskin.inactive_time(FLAGS, TIME)
    yield "patterns", lambda: sskin.patterns(FLAGS)
    yield "analyze", lambda: sskin.analyze(TAKE, ring="robot0", inactive="robot1")
    yield "analyze, no ring", lambda: sskin.analyze(TAKE, ring=None, table="ensemble")
    yield "analyze, order", lambda: sskin.analyze(TAKE, ring=None, table="order", stride=12)
    yield "analyze, paths", lambda: sskin.analyze(TAKE, ring=None, table="paths", stride=12)
    yield "hdbscan", lambda: sskin.hdbscan(WIDE[:, :64], 25)
    yield "koopman_windows", lambda: sskin.koopman_windows(WIDE[:, :100], 200, 10)
    yield "one operator", lambda: sskin.Dynamics.fit(WIDE)
    five = {name: TAKE.bodies[name] for name in list(TAKE.bodies)[:5]}
    spells = FLAGS[:1296, :5].repeat(1000, axis=0).T
    flagged = sskin.Take(TIME, five, inactive=dict(zip(five, spells, strict=True)))
    yield "segment", lambda: sskin.segment(flagged, checks=0)
    yield "cross_validate", lambda: sskin.cross_validate(WIDE[:, :100], 20)
    yield "arena", lambda: sskin.Arena().run_trials(120, 4)
    yield "replay", lambda: sskin.Arena().replay(flagged)
    yield "advance", lambda: sskin.Simulation(sskin.Arena()).advance(600)
    yield "arms that fit", lambda: sskin.Arena(poses=crowd, ring=0).run(0.1)
    yield "design", lambda: sskin.design(robots=[2, 3], fastest=True, trials=2, duration=20)
    yield "optimize", lambda: sskin.optimize(budget=40, trials=4)
    takes = sskin.Arena(ring_mass=0.03).run_trials(10, 2)
    yield "calibrate", lambda: sskin.calibrate(takes, free=("ring_mass", "servo_speed"))
    yield "train", lambda: plant.train(4e6)
    yield "learn_control", lambda: sskin.learn_control(np.hstack([LONG, np.roll(LONG, 9, axis=0)]))
    yield "steer", lambda: plant.run("oracle", (2, 0), 30_000)


def longest_wait(call):
    moments = [time.monotonic()]
    signal.signal(signal.SIGALRM, lambda *_: moments.append(time.monotonic()))
    signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
    with suppress(sskin.NotIdentifiableError):  # noise teaches no control, but takes as long
        call()
    signal.setitimer(signal.ITIMER_REAL, 0)
    moments.append(time.monotonic())
    return np.diff(moments).max(), moments[-1] - moments[0]


warnings.simplefilter("ignore", sskin.DataWarning)
with tempfile.TemporaryDirectory() as folder:
    waits = []
    for name, call in calls(Path(folder, "take.csv")):
        if sys.argv[1:] and name not in sys.argv[1:]:
            continue

        wait, total = longest_wait(call)
        print(f"{name:26} waits at most {wait:5.2f} s of {total:5.1f} s", flush=True)
        waits.append(wait)
sys.exit(int(max(waits) > 1))
