"""Store one of each thing that a user can keep, and what it holds, in the folder given.

Run it with a release, and keep the folder in tests/data: later releases must open all of it.
"""

import json
import pickle
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

import numpy as np

import sskin


def contents(item):
    """All that `item` shows to a user, as plain data."""
    if isinstance(item, np.ndarray | np.generic):
        return item.tolist()
    if isinstance(item, Mapping):
        return {str(key): contents(value) for key, value in item.items()}
    if isinstance(item, list | tuple):
        return [contents(value) for value in item]
    if not type(item).__module__.startswith("sskin"):
        return item

    shown = {name: getattr(item, name) for name in dir(item) if not name.startswith("_")}
    return {name: contents(value) for name, value in shown.items() if not callable(value)}


def settings_and_results(measured):
    gait = sskin.Gait([[0.5, 2.0], [2.5, 1.0]], [0.3, 0.5], [0, 0.05])
    arena = sskin.Arena(ring_mass=0.03, robots=3, inactive=1, frame_rate=10, gait=gait)
    take = arena.run(1.0, seed=1)
    ring, robot = take.bodies["ring"], take.bodies["robot1"]
    model = sskin.Model(friction=0.3, contact_fraction=0.9)
    plant = sskin.Plant()
    dynamics = plant.train(12_000)
    return {
        "model": model,
        "published model": sskin.Model.published(),
        "gait": gait,
        "arena": arena,
        "arena with walls": sskin.Arena(walls=[[1, 1, 2, 1]], route=[[0.5, 0]], gait="diamond"),
        "take": take,
        "prediction": model.predict([0.3, 2.0]),
        "nudge": model.piston(0.1, samples=3),
        "drift table": sskin.read_drift_table(measured),
        "fit": sskin.fit(measured),
        "playback": gait.play([0, 0.4]),
        "msd": sskin.msd(ring[:, :2], take.time),
        "drift": sskin.drift(ring[:, :2], robot[:, :2], time=take.time),
        "patterns": sskin.patterns([[0, 1], [1, 1]]),
        "clusters": sskin.hdbscan(np.arange(12.0).reshape(6, 2) ** 2, 2),
        "segmenter": sskin.Segmenter(stride=2),
        "dynamics": dynamics,
        "plant": plant,
        "arena plant": sskin.Plant(arena.replace(inactive=0)),
        "controller": sskin.Controller([[2, 0]]),
        "runs": plant.run(dynamics, (2, 0), duration=3.2),
    }


def since_1_1(take):
    """The kinds that release 1.1 added."""
    arena = sskin.Arena(
        gait=["square", "diamond"],
        poses=[[0, 0.04, 0], [0, -0.04, 0]],
        joints=[[0.1, 0.2], [0, -0.3]],
        phases=[0, 0.5],
        ring_pose=[0.001, 0, 1],
        holds=[[0.2, 0, 1], [0.6, 0, 0]],
        friction=0.5,
        frame_rate=10,
    )
    simulation = sskin.Simulation(arena, seed=3)
    simulation.set_gait(1, "square")
    simulation.advance(0.45)

    small = sskin.Arena(robots=3, inactive=1, frame_rate=30)
    long = sskin.Arena().run(20, seed=2)[::4]
    angle = np.cumsum(np.repeat([0.2, 0.7], 200))
    series = np.column_stack([np.cos(angle), np.sin(angle)])
    series += np.random.default_rng(0).normal(0, 0.01, series.shape)
    ring = take.bodies["ring"]
    return {
        "arena with lists": arena,
        "default arena": sskin.Arena(),
        "simulation": simulation,
        "simulation state": simulation.state(),
        "simulation take": simulation.take(),
        "trial rows": small.measure_trials(2, 2),
        "model inputs": small.measure(small.run(2)),
        "analysis": sskin.analyze(small.run(20)),
        "design": sskin.design(small, ring_mass=[0.03, 0.1, 0.2], trials=6, duration=5),
        "calibration": sskin.calibrate([small.run(8)], free="servo_speed", arena=small, runs=60),
        "plan": sskin.plan(sskin.Model(), ring_mass=0.1),
        "derivative": sskin.Model().gradient(0.5)["friction"],
        "exponent": sskin.msd(ring[:, :2], take.time).exponent(0.05, 1),
        "track report": sskin.track_report(ring, take.time),
        "segmentation": sskin.Segmenter(
            window=20, stride=5, min_cluster_size=10, min_samples=5
        ).run(series),
        "behaviours": sskin.segment(long),
        "parameter": sskin.Arena.describe()[0],
    }


def main(folder, programs):
    items = settings_and_results(folder.parent / "fig6c_measured.csv")
    items |= since_1_1(items["take"])
    for name, item in items.items():
        (folder / f"{name.replace(' ', '_')}.pickle").write_bytes(pickle.dumps(item))
    held = {name.replace(" ", "_"): contents(item) for name, item in items.items()}
    (folder / "contents.json").write_text(json.dumps(held) + "\n")

    for name in ("arena", "arena with walls", "arena with lists", "default arena"):
        items[name].save(folder / f"{name.replace(' ', '_')}.arena")
    items["gait"].save(folder / "gait.csv")
    items["take"].write(folder / "take.csv")
    items["dynamics"].save(folder / "dynamics.model")
    header = ["--header", folder / "gait.h", folder / "gait.csv"]
    subprocess.run([programs / "sskin-gait", *header], stdout=subprocess.DEVNULL, check=True)

    design = ["sskin-design", "--ring-mass=30g,100g", "--set=trials=4", "--set=duration=5"]
    for name, command in {
        "analyzed_trials.csv": ["sskin-analyze"],
        "arena_trials.csv": ["sskin-arena", "drift", "--trials", "3", "--duration", "5"],
        "design.csv": design,
        "design_trials.csv": [*design, "--table=trials"],
    }.items():
        subprocess.run([programs / command[0], *command[1:], "-o", folder / name], check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
