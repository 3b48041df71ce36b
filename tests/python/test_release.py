"""What release 1.0 stored still opens, and what was written for it still runs."""

import csv
import io
import json
import os
import pickle
import runpy
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import skip
from manual import run_page

import sskin

TOP = Path(__file__).resolve().parents[2]
STORED = TOP / "tests/data/release-1.0"
HELD = json.loads((STORED / "contents.json").read_text())
COMMIT = "41e5c7b"
contents = runpy.run_path(TOP / "tests/release/store.py")["contents"]


def assert_holds(now, then, where):
    """All of `then` is in `now`, which may have gained attributes."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert key in now, f"{where} has lost {key}"
            assert_holds(now[key], value, f"{where}.{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), where
        for index, value in enumerate(then):
            assert_holds(now[index], value, f"{where}[{index}]")
    else:
        np.testing.assert_equal(now, then, err_msg=where)


def unpickled(name):
    return pickle.loads((STORED / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("name", HELD)
def test_a_pickle_opens_whole(name):
    item = unpickled(name)
    assert_holds(contents(item), HELD[name], name)
    assert_holds(contents(pickle.loads(pickle.dumps(item))), HELD[name], name)
    assert repr(item)


def test_unpickled_objects_work():
    made = sskin.Model(friction=0.3, contact_fraction=0.9)
    assert unpickled("model").predict(2.0).mean_par == made.predict(2.0).mean_par
    assert unpickled("gait").period == pytest.approx(0.825, abs=1e-3)
    assert list(unpickled("arena").run(0.2).bodies) == ["ring", "robot1", "robot2", "robot3"]
    assert unpickled("msd").exponent(0.05, 1).value > 0
    assert np.isfinite(unpickled("fit").band(1.0)).all()
    assert np.isfinite(unpickled("plant").run(unpickled("dynamics"), (2, 0), duration=8).xy).all()


@pytest.mark.needs("files")
def test_a_take_opens_whole():
    assert_holds(contents(sskin.read_take(STORED / "take.csv")), HELD["take"], "take")


def test_a_saved_model_opens_whole():
    loaded = sskin.Dynamics.load(STORED / "dynamics.model")
    assert_holds(contents(loaded), HELD["dynamics"], "dynamics")


@pytest.mark.needs("files")
@pytest.mark.parametrize("name", ["analyzed_trials.csv", "arena_trials.csv"])
def test_a_table_of_trials_opens_whole(name):
    rows = list(csv.DictReader(io.StringIO((STORED / name).read_text())))
    table = sskin.read_drift_table(STORED / name)
    assert table.trials.sum() == len(rows)
    for mass, mean in zip(table.ring_mass, table.mean_par, strict=True):
        own = [float(row["v_par"]) for row in rows if float(row["ring_mass"]) == mass]
        assert mean == pytest.approx(np.mean(own), rel=1e-12)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The source tree of 1.0."""
    folder = tmp_path_factory.mktemp("release")
    command = f"git -C '{TOP}' archive {COMMIT} | tar -x"
    if subprocess.run(command, shell=True, cwd=folder, capture_output=True).returncode:
        skip("needs the history of the git repository")
    return folder


@pytest.fixture(scope="module")
def compile_old(source, build):
    """Build a program from 1.0's source and headers, on the library under test."""
    library = build / "lib/.libs"
    flags = ["-std=c11", "-D_GNU_SOURCE", "-Iinclude", "-Iexamples", "-Ilib"]
    common = [*source.glob("examples/common/*.c")]
    common += [source / f"lib/core/{name}.c" for name in ("csv_text", "number", "outfile")]
    subprocess.run(["cc", *flags, "-r", *common, "-o", "common.o"], cwd=source, check=True)

    def compile_program(name):
        own = [f"examples/sskin-{name}.c", *source.glob(f"examples/{name}/*.c"), "common.o"]
        link = [f"-L{library}", f"-Wl,-rpath,{library}", "-lsskin", "-lm"]
        subprocess.run(["cc", *flags, *own, *link, "-o", name], cwd=source, check=True)
        return source / name

    return compile_program


@pytest.mark.needs("files", "classifier", "git", "gnuplot")
@pytest.mark.parametrize(
    "command",
    [
        "fig6c",
        "fig6d",
        "gait",
        "fit",
        f"fit {STORED}/analyzed_trials.csv --drift 0.5e-3",
        "analyze",
        f"analyze {STORED}/take.csv",
        "arena drift --trials 2 --duration 20",
        "arena phototaxis --trials 2 --duration 20",
        "segment",
        "steer",
    ],
    ids=lambda command: command.replace(f"{STORED}/", ""),
)
def test_the_programs_of_1_0_run_on_this_library(command, compile_old, tmp_path):
    name, *arguments = command.split()
    result = subprocess.run(
        [compile_old(name), *arguments, "--plot", "plot.png"],
        cwd=tmp_path,
        env={"PATH": os.environ["PATH"]},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert result.returncode == 0, result.stderr

    header, *rows = csv.reader(io.StringIO(result.stdout))
    assert {len(row) for row in rows} == {len(header)}
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


TOPICS = "analysis arena c-api files fitting gait model python segmentation steering tutorial"
PAGES_WITH_CODE = ["README.md", *(f"doc/{name}.md" for name in TOPICS.split())]


@pytest.mark.needs("files", "classifier", "git", "gnuplot")
@pytest.mark.parametrize("page", PAGES_WITH_CODE)
def test_the_manual_of_1_0_runs(page, source, build, tmp_path):
    run_page(source / page, source, build, tmp_path)
