"""examples/sweep.py gives a single process's results, however the work is spread."""

import csv
import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import sskin

pytestmark = pytest.mark.needs("tqdm")
EXAMPLES = Path(__file__).parents[2] / "examples"
MASSES, TRIALS, DURATION, SEED = (0.1, 0.02), 5, 2.0, 9
every_kind = pytest.mark.parametrize("kind", ["sample", "arena"])


def in_one_process(kind):
    rows = []
    for place, mass in enumerate(MASSES):
        numbers = {"trials": TRIALS, "seed": SEED, "threads": 2, "first_trial": place * TRIALS}
        if kind == "sample":
            model = sskin.Model(duration=DURATION)
            rows += model.sample(model.robot_mass / mass, **numbers).tolist()
            continue
        for take in sskin.Arena(ring_mass=mass, inactive=1).run_trials(DURATION, **numbers):
            ring, robot = (take.bodies[name][:, :2] for name in ("ring", "robot1"))
            drift = sskin.drift(ring, robot, time=take.time, stride=12)
            rows.append([drift.v_par, drift.v_perp])
    return rows


def by_command(kind, folder, *more):
    options = f"--trials={TRIALS}", "--chunk=2", f"--duration={DURATION}", f"--seed={SEED}"
    command = [sys.executable, EXAMPLES / "sweep.py", kind, *map(str, MASSES), *options, *more]
    output = subprocess.check_output(command, cwd=folder, text=True, timeout=300)
    rows = list(csv.DictReader(output.splitlines()))
    assert {row["rule"] for row in rows} == {"midpoint"}
    return [[float(row["v_par"]), float(row["v_perp"])] for row in rows]


@pytest.fixture
def example(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    return __import__("sweep")


def chunks_of(example, kind):
    return [
        example.Chunk(kind, MASSES[trial // TRIALS], range(trial, trial + 1), DURATION, SEED)
        for trial in range(len(MASSES) * TRIALS)
    ]


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        local_directory=tmp_path_factory.mktemp("dask"),
    ) as cluster:
        yield cluster.scheduler_address


@every_kind
def test_workers_forked_after_threaded_work(example, tmp_path, kind):
    expected = in_one_process(kind)
    with ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as executor:
        results = example.sweep(executor, chunks_of(example, kind), tmp_path)
    assert np.concatenate(results).tolist() == expected
    assert by_command(kind, tmp_path) == expected


def test_an_interrupted_sweep_runs_only_what_is_left(example, tmp_path, monkeypatch):
    chunks, ran, run, save = chunks_of(example, "sample"), [], example.Chunk.run, np.save

    def save_four(path, rows):
        if len(list(tmp_path.iterdir())) == 4:
            path.write_text("cut off")
            raise KeyboardInterrupt
        save(path, rows)

    with ThreadPoolExecutor(1) as executor, monkeypatch.context() as patch:
        patch.setattr(np, "save", save_four)
        with pytest.raises(KeyboardInterrupt):
            example.sweep(executor, chunks, tmp_path)
    monkeypatch.setattr(example.Chunk, "run", lambda chunk: ran.append(chunk) or run(chunk))
    with ThreadPoolExecutor(1) as executor:
        results = example.sweep(executor, chunks, tmp_path)
    assert len(ran) == len(chunks) - 4
    assert np.concatenate(results).tolist() == in_one_process("sample")


def test_it_starts_a_worker_for_each_processor_that_it_was_granted(example):
    granted = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(granted)})
    try:
        assert example.granted_processors() == 1
    finally:
        os.sched_setaffinity(0, granted)


@pytest.mark.needs("distributed")
@every_kind
def test_a_dask_cluster(scheduler, tmp_path, kind):
    assert by_command(kind, tmp_path, "--dask", scheduler) == in_one_process(kind)
