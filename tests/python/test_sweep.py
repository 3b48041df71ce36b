"""Studies and examples/sweep.py give a single process's results, however the work is spread."""

import csv
import multiprocessing
import os
import subprocess
import sys
import warnings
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
def test_an_interrupted_command_runs_only_what_is_left(tmp_path, kind):
    expected = in_one_process(kind)
    assert by_command(kind, tmp_path) == expected

    lost, *kept = sorted((tmp_path / "sweep").iterdir())
    lost.unlink()
    written = [file.stat().st_mtime_ns for file in kept]
    assert by_command(kind, tmp_path) == expected
    assert lost.exists()
    assert [file.stat().st_mtime_ns for file in kept] == written


def studies(**how):
    """Every number of a design, a search and a calibration, from a calibrated arena."""
    text = "calibration friction 0.4 0.04 0.1 1.6\n"
    arena = sskin.Arena(robots=3, ring_mass=0.02, friction=0.4, uncertainty=text)
    swept = sskin.design(arena, robots=[3, 4], trials=8, duration=1, **how)
    found = sskin.optimize(arena, budget=10, trials=8, duration=1, **how)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", sskin.DataWarning)
        fitted = sskin.calibrate(arena.run(2.5), free="ring_mass", arena=arena, runs=24, **how)

    tables = [dict(table) for table in (swept.trials, swept, found.check, found.progress)]
    return tables, found.winner, fitted.values, fitted.errors


def test_workers_forked_after_threaded_work():
    expected = studies(threads=2)
    with ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as executor:
        np.testing.assert_equal(studies(executor=executor), expected)


@pytest.mark.needs("distributed")
def test_studies_on_a_dask_cluster(scheduler):
    from distributed import Client

    with Client(scheduler) as client:
        np.testing.assert_equal(studies(executor=client.get_executor()), studies())


def test_an_executors_failure_is_raised_and_it_is_not_used_again():
    with ThreadPoolExecutor(1) as closed:
        pass
    with pytest.raises(RuntimeError, match="after shutdown"):
        sskin.design(trials=2, duration=1, executor=closed)
    assert sskin.design(trials=2, duration=1)["trials"] == 2

    with pytest.raises(sskin.InputError, match="must be a concurrent"):
        sskin.design(executor=4)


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
