"""What releases 1.0 and 1.1 stored still opens, and what was written for them still runs."""

import csv
import gzip
import io
import json
import pickle
import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import skip
from manual import run_page

import sskin

TOP = Path(__file__).resolve().parents[2]
old = SimpleNamespace(**runpy.run_path(TOP / "tests/release/old.py"))
contents = runpy.run_path(TOP / "tests/release/store.py")["contents"]
STORED = {release: TOP / f"tests/data/release-{release}" for release in old.COMMITS}
HELD = {name: json.loads((STORED[name] / "contents.json").read_text()) for name in STORED}
PRINTED = json.loads(gzip.decompress(old.PRINTED.read_bytes()))
each_release = pytest.mark.parametrize("release", STORED)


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


def made_now(take):
    return take | {"version": sskin.__version__}


def unpickled(name, release="1.1"):
    return pickle.loads((STORED[release] / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize(("release", "name"), [(key, name) for key in HELD for name in HELD[key]])
def test_a_pickle_opens_whole(release, name):
    item = unpickled(name, release)
    assert_holds(contents(item), HELD[release][name], name)
    assert_holds(contents(pickle.loads(pickle.dumps(item))), HELD[release][name], name)
    assert repr(item)


@each_release
def test_unpickled_objects_work(release):
    item = {name: unpickled(name, release) for name in HELD["1.0"]}
    made = sskin.Model(friction=0.3, contact_fraction=0.9)
    assert item["model"].predict(2.0).mean_par == made.predict(2.0).mean_par
    assert item["gait"].period == pytest.approx(0.825, abs=1e-3)
    assert list(item["arena"].run(0.2).bodies) == ["ring", "robot1", "robot2", "robot3"]
    assert item["arena"].corner_support == 0
    assert item["msd"].exponent(0.05, 1).value > 0
    assert np.isfinite(item["fit"].band(1.0)).all()
    assert np.isfinite(item["plant"].run(item["dynamics"], (2, 0), duration=8).xy).all()


@pytest.mark.needs("matplotlib", "pandas")
@pytest.mark.parametrize("name", ["design", "calibration"])
def test_an_unpickled_result_still_plots(name):
    import matplotlib.pyplot as plt

    result = unpickled(name)
    result.plot()
    assert any(ax.has_data() for ax in plt.gcf().axes)
    assert len(result.to_frame()) > 0
    plt.close("all")


def test_a_simulation_opens_with_its_past_and_goes_on():
    simulation, held = unpickled("simulation"), HELD["1.1"]
    assert_holds(contents(simulation.state()), held["simulation_state"], "state")
    assert_holds(contents(simulation.take()), made_now(held["simulation_take"]), "take")

    simulation.advance(0.55)
    assert simulation.take().inactive["robot1"].tolist() == [0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 0]


@pytest.mark.parametrize("name", ["arena", "arena_with_walls", "arena_with_lists", "default_arena"])
def test_an_arena_file_opens_as_its_pickle_does(name, tmp_path):
    arena = sskin.Arena.load(STORED["1.1"] / f"{name}.arena")
    assert_holds(contents(arena), HELD["1.1"][name], name)
    assert arena == unpickled(name)
    assert (arena.corner_support, arena.jitter_scale) == (0, 1)

    arena.save(tmp_path / "again")
    assert (tmp_path / "again").read_text().startswith("sskin-arena 2\n")
    assert sskin.Arena.load(tmp_path / "again") == arena


def test_a_typed_file_of_version_1_has_the_defaults_of_1_1(tmp_path):
    def typed(text):
        (tmp_path / "typed").write_text(text)
        return sskin.Arena.load(tmp_path / "typed")

    assert typed("sskin-arena 1\nend\n") == unpickled("default_arena")
    assert typed("sskin-arena 2\nend\n") == sskin.Arena()

    then = HELD["1.1"]["arena_with_lists"]["ring_friction"]  # at a friction of 0.5
    assert typed("sskin-arena 1\nfriction = 0.5\nend\n").ring_friction == then
    assert unpickled("default_arena").replace(friction=0.5).ring_friction == then
    assert unpickled("arena", "1.0").replace(friction=0.5).ring_friction == 0.5


@pytest.mark.needs("files")
@pytest.mark.parametrize("name", ["gait.csv", "gait.h"])
def test_a_gait_opens_whole(name):
    assert sskin.Gait.load(STORED["1.1"] / name) == unpickled("gait")


@pytest.mark.needs("files")
@each_release
def test_a_take_opens_whole(release):
    take = sskin.read_take(STORED[release] / "take.csv")
    assert_holds(contents(take), made_now(HELD[release]["take"]), "take")


@each_release
def test_a_saved_model_opens_whole(release):
    loaded = sskin.Dynamics.load(STORED[release] / "dynamics.model")
    assert_holds(contents(loaded), HELD[release]["dynamics"], "dynamics")


def read_rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.needs("files")
@pytest.mark.parametrize(
    "path",
    [path for folder in STORED.values() for path in sorted(folder.glob("*_trials.csv"))],
    ids=lambda path: f"{path.parent.name}/{path.name}",
)
def test_a_table_of_trials_opens_whole(path):
    rows, table = read_rows(path.read_text()), sskin.read_drift_table(path)
    assert table.trials.sum() == len(rows)
    for mass, mean in zip(table.ring_mass, table.mean_par, strict=True):
        own = [float(row["v_par"]) for row in rows if float(row["ring_mass"]) == mass]
        assert mean == pytest.approx(np.mean(own), rel=1e-12)


@pytest.mark.needs("files")
def test_a_design_table_opens_whole():
    path = STORED["1.1"] / "design.csv"
    rows, table = read_rows(path.read_text()), sskin.read_drift_table(path)
    for name in ("ring_mass", "trials", "mean_par", "sd_par"):
        assert sorted(getattr(table, name)) == sorted(float(row[name]) for row in rows)


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folders = {release: tmp_path_factory.mktemp("release") for release in STORED}
    if not all(old.unpack(release, folder) for release, folder in folders.items()):
        skip("needs the history of the git repository")
    return folders


def numbers_in(text):
    return [float(word) for word in re.findall(r"-?\d+\.?\d*(?:e[-+]?\d+)?", text)]


# A fit ends within its tolerance of the minimum, so only so many of its digits are defined.
RTOL = 1e-5
ONLY_RUN = [
    "arena drift --trials 2 --duration 20",
    "arena phototaxis --trials 2 --duration 20",
    "segment",
    "fit STORED/analyzed_trials.csv --drift 0.5e-3",  # its errors now take in the twin minimum
]
CHANGED_COLUMNS = {"version", "v_par_error", "v_perp_error", "exponent_error"}  # as NEWS tells
NEW_IN_1_1 = [
    "design --ring-mass 30g,100g --set trials=4 --set duration=10",
    "calibrate --free servo_speed --set runs=60",
]


@pytest.mark.needs("files", "classifier", "git", "gnuplot")
@pytest.mark.parametrize(
    ("release", "command"),
    [(release, command) for release in STORED for command in old.COMPARED_COMMANDS + ONLY_RUN]
    + [("1.1", command) for command in NEW_IN_1_1],
)
def test_an_old_program_runs_on_this_library(release, command, sources, build, tmp_path):
    plot = not command.startswith("design")  # 1.1 does not quote an apostrophe in its own title
    rows = read_rows(old.run_program(sources[release], command, build, tmp_path, plot))
    assert rows
    assert all(None not in row and None not in row.values() for row in rows)
    assert not plot or (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    if command not in old.COMPARED_COMMANDS:
        return

    before = read_rows(PRINTED[f"{release} {command}"])
    if "name" in before[0]:  # a list of results, which may have grown
        rows = [row for row in rows if row["name"] in {kept["name"] for kept in before}]
    assert len(rows) == len(before)
    for name in before[0].keys() - CHANGED_COLUMNS:
        now, then = (numbers_in(" ".join(row[name] for row in table)) for table in (rows, before))
        rounding = RTOL * np.median(np.abs(then or [0])) * ("name" not in before[0])
        np.testing.assert_allclose(now, then, rtol=RTOL, atol=rounding, err_msg=name)


TOPICS = "analysis arena c-api files fitting gait model python segmentation steering tutorial"
PAGES = ["README.md", *(f"doc/{name}.md" for name in TOPICS.split())]


@pytest.mark.needs("files", "classifier", "git", "gnuplot", "matplotlib", "pandas")
@pytest.mark.parametrize(
    ("release", "page"),
    [(release, page) for release in STORED for page in PAGES] + [("1.1", "doc/design.md")],
)
def test_an_old_manual_runs(release, page, sources, build, tmp_path):
    printed = run_page(sources[release] / page, sources[release], build, tmp_path)
    if page not in old.COMPARED_PAGES:
        return

    # The old numbers come in their order, perhaps with new ones between them.
    rest, before = iter(numbers_in(printed)), numbers_in(PRINTED[f"{release} {page}"])
    assert before
    for then in before:
        assert any(now == pytest.approx(then, rel=RTOL) for now in rest), f"{then} is gone"
