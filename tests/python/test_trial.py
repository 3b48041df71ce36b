"""sskin.analyze, and one answer for a recording from Python, C and the program."""

import csv
import gzip
import io
import os
import pickle
import re
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import sskin

TOP = Path(__file__).resolve().parents[2]
pytestmark = pytest.mark.filterwarnings("ignore::sskin.DataWarning")
files = pytest.mark.needs("files")


def sampled(mass_ratio=2.0, seed=0, trial=0, model=sskin.Model()):  # noqa: B008
    ring = model.sample_paths(mass_ratio, 1, seed=seed, first_trial=trial)[0]
    time = np.linspace(0, model.duration, len(ring))
    return sskin.Take(
        time, {"ring": ring, "robot": np.add(ring, (0.07, 0))}, {"robot": np.ones(len(ring))}
    )


# A slip changes the columns of a wide file, or returns the text of another.


def put_ring(rows, value):
    def slip(take):
        take["ring_x"][rows] = take["ring_y"][rows] = value

    return slip


def swap(first, robot):
    def slip(take):
        rows = slice(first, first + 60)
        for field in ("x", "y", "heading"):
            ring, other = take[f"ring_{field}"], take[f"{robot}_{field}"]
            ring[rows], other[rows] = other[rows].copy(), ring[rows].copy()

    return slip


def scale(pattern, factor):
    return lambda take: take.update(
        {k: v * factor for k, v in take.items() if re.search(pattern, k)}
    )


def frame_numbers(take):
    take["time"] = np.arange(len(take["time"]))


def invert(take):
    take.update({name: 1 - flags for name, flags in take.items() if "inactive" in name})


def misspell(take):
    take["robot3_haeding"] = take.pop("robot3_heading")


def long_form_with_a_typo(take):
    lines = ["time,particle,x,y"]
    for row in range(600):
        for body in ("ring", "robot1", "robot2", "robot3"):
            name = "robot 3" if (row, body) == (77, "robot3") else body
            cells = take["time"][row], name, take[f"{body}_x"][row], take[f"{body}_y"][row]
            lines.append(",".join(map(str, cells)))
    return "\n".join(lines)


def add_errors(take):
    take.update({f"ring_err_{f}": np.gradient(take[f"ring_{f}"], take["time"]) / 99 for f in "xy"})


def rename_late(take):
    for field in ("x", "y", "heading", "inactive"):
        take[f"new_{field}"] = take[f"robot3_{field}"].copy()
        take[f"new_{field}"][:1600] = take[f"robot3_{field}"][1600:] = np.nan


def add_ghost(take):
    for field in ("x", "y", "heading", "inactive"):
        take[f"ghost_{field}"] = np.full(len(take["time"]), np.nan)
        take[f"ghost_{field}"][50:53] = 0.3 * (field != "inactive")


GLITCHES = {
    "clean": (lambda take: None, 0),
    "origin first": (put_ring(slice(86), 0), 86),
    "origin last": (put_ring(-1, 0), 1),
    "far for a frame": (put_ring(2000, -1), 1),
    "swapped": (swap(1500, "robot2"), 120),
}
REFUSALS = {
    "pixels": (scale("_[xy]$", 2400), "scale="),
    "mm": (scale("_[xy]$", 1000), "scale="),
    "cm": (scale("_[xy]$", 100), "scale="),
    "degrees": (scale("heading", 180 / np.pi), r"\(deg\)"),
    "ms": (scale("time", 1e3), r"time \(ms\)"),
    "ns": (scale("time", 1e9), r"time \(ms\)"),
    "frames": (frame_numbers, "frame_rate"),
    "haeding": (misspell, "'robot3'"),
    "robot 3": (long_form_with_a_typo, "'robot 3'.*'robot3'"),
    "inverted": (invert, "inverted"),
    "large robots": (scale("_[xy]$", 5), "max_speed"),
    "never tracked": (scale("robot2_[xy]", 0), "'robot2' never leaves"),
    "errors": (add_errors, "'ring_err'"),
    "renamed": (rename_late, "'new'.*'robot3'"),
    "ghost": (add_ghost, "'ghost'"),
    "few headings": (scale("robot[123]_heading", np.nan), "'robot1'"),
}
OF_COLUMNS = {"haeding", "robot 3", "errors", "renamed", "ghost"}


def columns_of(take):
    columns = {"time": take.time.copy()}
    for name, pose in take.bodies.items():
        columns |= {f"{name}_{f}": pose[:, i].copy() for i, f in enumerate(("x", "y", "heading"))}
    return columns | {f"{name}_inactive": flags.copy() for name, flags in take.inactive.items()}


def slipped(take, slip, path):
    columns = columns_of(take)
    if text := slip(columns):
        path.write_text(text)
    else:
        cells = np.column_stack(list(columns.values()))
        np.savetxt(path, cells, "%.12g", ",", header=",".join(columns), comments="")
    return path


@pytest.fixture(scope="module")
def simulated():
    take = sskin.Arena(inactive=1).run(20, seed=1)
    bodies = {name: np.add(pose, (0.3, 0.2, 0)) for name, pose in take.bodies.items()}
    return sskin.Take(take.time, bodies, take.inactive)


@pytest.fixture(scope="module")
def real(shared):
    return sskin.read_take(shared / "trial/take.csv")


@pytest.fixture(scope="module")
def from_c(tmp_path_factory):
    program = tmp_path_factory.mktemp("c") / "analyze_file"
    library = Path(os.environ["SSKIN_LIBRARY"]).parent  # the programs' own may be sanitized
    link = [f"-L{library}", f"-Wl,-rpath,{library}", "-lsskin"]
    source = TOP / "tests/trial/analyze_file.c"
    subprocess.run(["cc", f"-I{TOP}/include", source, *link, "-o", program], check=True)

    def analyze(path):
        lines = subprocess.check_output([program, path], text=True).splitlines()
        return dict(line.split(" ", 1) for line in lines)

    return analyze


@files
@pytest.mark.parametrize("name", GLITCHES)
def test_all_interfaces_give_the_same_numbers(name, simulated, from_c, run, tmp_path):
    slip, lost = GLITCHES[name]
    path = slipped(simulated, slip, tmp_path / "t.csv")
    python, c, program = sskin.analyze(path), from_c(path), run("sskin-analyze", path)
    (row,) = csv.DictReader(io.StringIO(program.stdout))

    assert list(row) == list(python)
    assert set(row) - set(c) == {"file", "rule"}
    for other in (c, row):
        assert_array_equal([float(other[key]) for key in c], [python[key] for key in c])
    assert all(text in program.stderr for text in python.warnings)
    assert python["lost_samples"] == python["glitch_samples"] == lost


@files
@pytest.mark.parametrize("name", REFUSALS)
def test_all_interfaces_give_the_same_refusal(name, simulated, from_c, run, tmp_path):
    slip, words = REFUSALS[name]
    path = slipped(simulated, slip, tmp_path / "t.csv")
    sskin.read_take(path)

    with pytest.raises(sskin.InputError, match=words) as refusal:
        sskin.analyze(path)
    assert str(refusal.value) == f"{path}: {from_c(path)['refusal']}"
    assert f"sskin-analyze: {refusal.value}\n" in run("sskin-analyze", path, status=1).stderr


def with_slip(take, slip):
    columns = columns_of(take)
    slip(columns)
    fields = ("x", "y", "heading")
    bodies = {b: np.column_stack([columns[f"{b}_{f}"] for f in fields]) for b in take.bodies}
    return sskin.Take(columns["time"], bodies, {b: columns[f"{b}_inactive"] for b in take.inactive})


@files
@pytest.mark.parametrize("name", sorted(REFUSALS.keys() - OF_COLUMNS))
def test_the_real_trial_is_refused_with_a_slip(name, real):
    slip, words = REFUSALS[name]
    with pytest.raises(sskin.InputError, match=words):
        sskin.analyze(with_slip(real, slip))


@files
@pytest.mark.parametrize("settings", [{}, {"inactive": "robot4", "rule": "start", "stride": 12}])
def test_glitches_hardly_move_the_real_trials_measures(real, settings):
    slips = [put_ring(-1, 0), put_ring(7200, -1)]
    slips += [swap(1200 * k, f"robot{k % 5 + 1}") for k in range(1, 11)]
    clean = sskin.analyze(real, **settings)

    for slip in slips:
        found = sskin.analyze(with_slip(real, slip), **settings)
        assert found["glitch_samples"] > clean["glitch_samples"]
        for name in ("v_par", "exponent", "temperature"):
            assert found[name] == pytest.approx(clean[name], rel=0.1)


@files
def test_a_false_start_costs_the_real_trial_only_those_frames(real):
    """The ring truly moves 5 mm in them, a sixth of its drift, and no reading can restore that."""
    found = sskin.analyze(with_slip(real, put_ring(slice(86), 0)))
    blank = sskin.analyze(with_slip(real, put_ring(slice(86), np.nan)))
    clean = sskin.analyze(real)

    assert (found["v_par"], found["exponent"]) == (blank["v_par"], blank["exponent"])
    assert abs(found["v_par"] - clean["v_par"]) < clean["v_par_error"] / 5
    assert found["exponent"] == pytest.approx(clean["exponent"], rel=0.1)


@pytest.mark.parametrize("every", [1, 12, 60])
@pytest.mark.parametrize(
    ("start", "places"),
    [(0, [0, np.nan]), (8, [np.nan, 0, np.nan]), (18, [np.nan, 0]), (8, [0, -1]), (8, [-1, 0])],
)
def test_a_parked_ring_is_lost_beside_gaps_and_in_slow_frames(simulated, every, start, places):
    """Each place is held for a second."""
    parked, blank = simulated[:2400:every], simulated[:2400:every]
    for second, place in enumerate(places, start):
        rows = slice(second * 120 // every, (second + 1) * 120 // every)
        parked["ring"][rows], blank["ring"][rows] = place, np.nan

    found, expected = (sskin.analyze(take, table="msd") for take in (parked, blank))
    assert_array_equal(found["msd"], expected["msd"])


def test_a_body_may_start_at_the_origin_or_rest_there():
    assert sskin.analyze([sampled(trial=i) for i in range(50)])["jumps"].sum() == 0
    assert sskin.analyze(sskin.Arena(ring_fixed=1).run(11))["lost_samples"] == 0


@files
def test_large_robots_are_measured_once_the_limit_is_raised(real):
    found = sskin.analyze(with_slip(real, scale("_[xy]$", 5)), max_speed=6)
    assert found["v_par"] == pytest.approx(5 * sskin.analyze(real)["v_par"], rel=1e-9)


@files
def test_the_real_trial_untouched(real):
    found = sskin.analyze(real)
    expected = {"v_par": 0.258e-3, "exponent": 1.07, "temperature": 0.0142, "gini": 0.329}
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=5e-3)
    found = sskin.analyze(real, inactive="robot4", rule="start", stride=12)
    assert found["s_par"] == pytest.approx(0.0865464822392, rel=1e-9)


@pytest.mark.parametrize("every", [1, 4, 12, 60])
def test_clean_takes_lose_nothing_at_any_frame_rate(every):
    take = sskin.Arena(ring_mass=0.00978).run(30, seed=2)
    bodies = {name: pose[::every] for name, pose in take.bodies.items()}
    found = sskin.analyze(sskin.Take(take.time[::every], bodies), inactive="robot1")

    assert (found["lost_samples"], found["jumps"]) == (0, 0)
    direct = sskin.drift(bodies["ring"][:, :2], bodies["robot1"][:, :2], time=take.time[::every])
    assert found["v_par"] == pytest.approx(direct.v_par, rel=1e-12)


@pytest.mark.parametrize(("steps", "lost"), [(1.57, 0), (1.75, 0), (2.03, 2), (2.3, 0), (3.1, 4)])
def test_a_late_frame_on_an_uneven_clock_is_not_lost(steps, lost):
    gaps = np.random.default_rng(0).uniform(0.066, 0.068, 40)
    gaps[15] = steps * 0.067
    time = np.cumsum(gaps).round(3)
    ring = np.outer(time, (0.01, 0))
    take = sskin.Take(time, {"ring": ring, "robot": np.add(ring, (0.07, 0))})

    found = sskin.analyze(take, inactive="robot")
    assert found["lost_samples"] == lost
    assert (found["s_par"] == pytest.approx(0.01 * np.ptp(time))) == (lost == 0)


def test_a_trade_of_places_is_seen_at_10_hz(simulated):
    take = with_slip(simulated, swap(1200, "robot1"))
    bodies = {name: pose[::12] for name, pose in take.bodies.items()}
    assert sskin.analyze(sskin.Take(take.time[::12], bodies))["glitch_samples"] == 10


def test_the_errors_cover_the_truth():
    """With 300 trials, a share near 0.95 is known to 0.013. validate_analysis.py takes more."""
    model = sskin.Model()
    found = sskin.analyze([sampled(1.0, 5, trial) for trial in range(300)])
    truth = {"v_par": model.predict(1.0).mean_par, "v_perp": 0, "exponent": 1}

    for name, value in truth.items():
        misses = abs(found[name] - value) / found[f"{name}_error"]
        assert np.mean(misses < 1.96) > 0.92
        assert np.median(found[f"{name}_error"]) < (2 if name == "exponent" else 1.3) * np.std(
            found[name]
        )


@pytest.mark.parametrize("bend", [0, 0.5])
def test_the_drifts_error_is_that_of_its_blocks(bend):
    """A bend makes the steps depend on each other, and the blocks then count for less."""
    take = sampled()
    path = take.bodies["ring"][:, :2] + bend * np.sin(take.time / 20)[:, None]
    bodies = {"ring": path, "robot": np.add(path, (0.07, 0))}
    found = sskin.analyze(sskin.Take(take.time, bodies), inactive="robot")

    means = np.diff(path, axis=0).reshape(16, -1, 2).mean(axis=1) * 10
    student = 2.131449545559776 / 1.959963984540054  # at 95%, with 15 degrees of freedom
    expected = means.std(axis=0, ddof=1) * student / np.sqrt(1 if bend else 16)
    assert_allclose([found["v_par_error"], found["v_perp_error"]], expected)


def test_a_short_trial_has_no_error_for_its_exponent():
    found = sskin.analyze(sampled(model=sskin.Model(duration=20)))
    assert np.isnan(found["exponent_error"])
    assert any("exponent has no error" in text for text in found.warnings)
    assert np.isfinite([found["exponent"], found["v_par_error"]]).all()


@pytest.mark.needs("pandas")
def test_many_recordings_give_a_row_each():
    takes = [sampled(trial=trial) for trial in range(3)]
    found = sskin.analyze(takes, ring_mass=[0.02, 0.02, 0.1], rule="start")
    frame = found.to_frame()

    assert list(frame["file"]) == ["take0", "take1", "take2"]
    assert list(frame["v_par"]) == [sskin.analyze(take, rule="start")["v_par"] for take in takes]
    assert (set(frame["rule"]), frame.attrs["units"]["v_par"]) == ({"start"}, "m/s")
    assert pickle.loads(pickle.dumps(found)).to_frame().equals(frame)
    assert len(sskin.analyze(takes[0]).to_frame()) == 1

    summary = sskin.analyze(takes, ring_mass=[0.02, 0.02, 0.1], table="summary")
    assert_allclose(summary["mean_par"], [frame["v_par"][2], frame["v_par"][:2].mean()])
    pooled = sskin.analyze(takes, table="ensemble")
    tracks = [take.bodies["ring"][:, :2] for take in takes]
    assert_allclose(pooled["msd"], sskin.ensemble_msd(tracks).value, rtol=1e-9)


def test_each_recording_may_have_its_own_inactive_robots(simulated):
    both = {"first": simulated, "second": simulated}
    groups = ["robot2", ["robot2", "robot3"]]
    found = sskin.analyze(both, inactive=groups, ignore=["robot4", "robot5"])

    assert list(found["file"]) == ["first", "second"]
    assert list(found["robots"]) == [3, 3]
    assert list(found["v_par"]) == [sskin.analyze(simulated, inactive=g)["v_par"] for g in groups]
    assert (
        sskin.analyze(both, inactive={"robot2", "robot3"}, checks=0)["v_par"][0]
        == found["v_par"][1]
    )


@files
@pytest.mark.parametrize("table", ["trials", "summary", "ensemble"])
def test_a_copy_is_not_a_second_trial(simulated, table, run, tmp_path):
    paths = [tmp_path / name for name in ("a.csv", "b.csv", "a.csv.gz")]
    simulated[:300].write(paths[0])
    simulated[1:301].write(paths[1])
    paths[2].write_bytes(gzip.compress(paths[0].read_bytes()))

    sskin.analyze(paths[:2], table=table, ring_mass=0.1)
    with pytest.raises(sskin.InputError, match=r"a.csv.gz is a copy of .*a.csv"):
        sskin.analyze(paths, table=table, ring_mass=[0.1, 0.1, 0.2])
    result = run("sskin-analyze", "--ring-mass=0.1", *paths, "--table", table, status=1)
    assert "a.csv.gz is a copy of" in result.stderr


def test_a_copy_is_known_under_other_names_and_times(simulated):
    renamed = {
        name.replace("robot", "r"): pose for name, pose in reversed(simulated.bodies.items())
    }
    with pytest.raises(sskin.InputError, match="take1 is a copy of take0"):
        sskin.analyze([simulated, sskin.Take(simulated.time + 7, renamed)])


def test_a_number_in_place_of_measures_is_bad_input(simulated):
    with pytest.raises(sskin.InputError, match="measures is 3"):
        sskin.analyze(simulated, measures=3)


@pytest.mark.parametrize("number", [2, np.array(2)])
def test_a_number_in_place_of_a_recording_is_bad_input(number):
    with pytest.raises(sskin.InputError):
        sskin.analyze(number)


@files
def test_measures_may_be_asked_for_by_name(simulated, run, tmp_path):
    simulated.write(path := tmp_path / "t.csv")
    names = ["ring_msd(0.5)", "v_x", "gini"]
    found = sskin.analyze(path, measures=names)
    assert list(found) == ["file", *names]
    assert found[names[0]] == pytest.approx(sskin.analyze(path, table="msd")["msd"][59], rel=1e-9)

    output = run("sskin-analyze", path, *(f"--measure={name}" for name in names)).stdout
    (row,) = csv.DictReader(io.StringIO(output))
    assert [float(row[name]) for name in names] == [found[name] for name in names]
    assert "v_par" in run("sskin-analyze", path, "--measure=v_pra", status=2).stderr
    assert set(sskin.analyze(path)) - set(sskin.measures()["name"]) == {"file"}


@pytest.mark.needs("pandas")
def test_labelled_settings_go_by_the_names_of_the_recordings():
    import pandas as pd

    takes, masses = {"a": sampled(), "b": sampled(trial=1)}, {"b": 0.1, "a": 0.2}
    for given in (masses, pd.Series(masses), pd.Series([0.2, 0.1], index=[7, 3])):
        assert list(sskin.analyze(takes, ring_mass=given)["ring_mass"]) == [0.2, 0.1]
    with pytest.raises(sskin.InputError, match="no value for 'b'"):
        sskin.analyze(takes, ring_mass={"a": 0.1, "c": 0.2})


def test_numbered_bodies_may_be_named_by_their_numbers():
    take = sampled()
    numbered = sskin.Take(take.time, {"0": take["ring"], "1": take["robot"]})
    assert sskin.analyze(numbered, ring=0, inactive=1)["v_par"] == sskin.analyze(take)["v_par"]


def test_warnings_are_raised_where_the_user_called(simulated):
    with warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always")
        sskin.analyze(simulated, max_lag=5)
        assert raised == []
        found = sskin.analyze({"run7": with_slip(simulated, put_ring(9, 0))})

    assert [str(warning.message) for warning in raised] == found.warnings
    assert {(w.category, w.filename) for w in raised} == {(sskin.DataWarning, __file__)}
    assert found.warnings[0].startswith("run7: 1 of 14406 samples are lost")


@files
def test_a_readers_warning_is_given_once(run, tmp_path):
    head = [
        "Format Version,1.23,Total Exported Frames,90,Length Units,Meters",
        ",Type" + ",Rigid Body" * 3,
        ",Name" + ",ring" * 3,
        "," + ",Position" * 3,
        "Frame,Time,X,Y,Z",
    ]
    path = tmp_path / "cut.csv"
    path.write_text("\n".join([*head, *(f"{i},{i / 120},{i / 1e4},0,0" for i in range(30))]))

    with pytest.warns(sskin.DataWarning) as raised:
        found = sskin.analyze(path)
    for text in (
        str(found.warnings),
        str([w.message for w in raised]),
        run("sskin-analyze", path).stderr,
    ):
        assert len(re.findall(r"90 frames\D+30", text)) == 1


@files
@pytest.mark.needs("pandas")
def test_a_data_frame_is_one_recording(simulated):
    frame = simulated.to_frame()
    frame[[name for name in frame if name[-2:] in ("_x", "_y")]] *= 1000
    found = sskin.analyze(frame, scale=0.001)
    assert found["v_par"] == pytest.approx(sskin.analyze(simulated)["v_par"], rel=1e-9)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"strid": 2}, "strid"),
        ({"table": "MSD"}, "ensemble"),
        ({"inactive": "robot9"}, "robot9"),
        ({"inactive": 4.5}, "inactive"),
        ({"ring": "hoop"}, "ring=None"),
        ({"scale": 0.001}, "a Take was given"),
        ({"ring_mass": [0.1, 0.2, 0.3]}, "3 values for 2 recordings"),
    ],
)
def test_bad_settings_are_named(settings, words):
    with pytest.raises(sskin.InputError, match=words):
        sskin.analyze([sampled(), sampled()], **settings)


@files
def test_the_manuals_recipe_reads_the_published_trial(shared, real):
    page = (TOP / "doc/analysis.md").read_text()
    (recipe,) = (b for b in re.findall(r"```python\n(.*?)```", page, re.S) if "def read_pub" in b)
    names = {"sskin": sskin}
    exec(recipe, names)

    take = names["read_published"](shared / "trial/published")
    assert sskin.analyze(take)["v_par"] == pytest.approx(sskin.analyze(real)["v_par"], rel=1e-9)


@pytest.mark.needs("matplotlib", "pandas")
def test_the_example_makes_a_table_and_a_figure(shared, tmp_path, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "Agg")
    command = [sys.executable, TOP / "examples/published_trial.py", shared / "trial/published"]
    subprocess.run(command, cwd=tmp_path, check=True)

    (row,) = csv.DictReader(io.StringIO((tmp_path / "trial.csv").read_text()))
    assert float(row["gini"]) == pytest.approx(0.328893952)
    assert (tmp_path / "trial.pdf").read_bytes().startswith(b"%PDF")
