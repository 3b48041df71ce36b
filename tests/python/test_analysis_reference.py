"""The measures against values computed independently from real recordings."""

import csv
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import sskin

BODIES = ["ring", *(f"robot{i}" for i in range(1, 6))]
KEEP = {"max_speed": np.inf, "max_turn_rate": np.inf}


@pytest.fixture(scope="module")
def trial(shared):
    columns = np.loadtxt(shared / "trial/take.csv", delimiter=",", skiprows=1)
    robots = columns[:, 4:].reshape(-1, 5, 4)

    def table(name):
        rows = list(csv.DictReader((shared / f"trial/{name}.csv").read_text().splitlines()))
        assert rows
        return rows

    return SimpleNamespace(
        time=columns[:, 0],
        ring=columns[:, 1:3],
        xy=robots[..., :2],
        heading=robots[..., 2],
        inactive=robots[..., 3],
        poses=dict(zip(BODIES, [columns[:, 1:4], *robots[..., :3].swapaxes(0, 1)], strict=True)),
        table=table,
    )


def close(text):
    return pytest.approx(float(text), rel=1e-8, abs=0)


@pytest.mark.parametrize("decimals", [6, 3])
def test_msd(trial, decimals):
    found = sskin.msd(trial.ring, trial.time.round(decimals))
    assert not found.binned
    assert_allclose(found.lag, np.arange(1, 14401) / 120, rtol=1e-15)
    for row in trial.table("ring_msd"):
        at = int(row["lag_frames"]) - 1
        assert found.pairs[at] == int(row["pairs"])
        assert found.value[at] == close(row["msd"])
        assert found.about_mean[at] == close(row["msd_about_mean"])


def test_exponent(trial):
    for row in trial.table("ring_exponent"):
        stride, first, last = (int(row[key]) for key in ("stride", "first_lag", "last_lag"))
        found = sskin.msd(trial.ring[::stride], trial.time[::stride])
        step = stride / 120
        exponent = found.exponent((first - 1) * step, (last + 1) * step)
        assert exponent.value == close(row["exponent"])
        assert (exponent.first_lag, exponent.last_lag) == pytest.approx((first * step, last * step))
        if first in (145, 13):
            assert found.exponent() == exponent


def test_drift(trial):
    for row in trial.table("drift"):
        xy, flags = trial.xy, trial.inactive
        if row["reference"] != "centroid":
            robot = int(row["reference"][5]) - 1
            xy, flags = xy[:, robot], flags[:, robot] if "while" in row["reference"] else None
        for rule in ("start", "midpoint") if row["s_par_midpoint"] else ("start",):
            found = sskin.drift(
                trial.ring, xy, rule, int(row["stride"]), time=trial.time, inactive=flags
            )
            assert found.time_used == close(row["time_used"])
            assert found.s_par[-1] == close(row[f"s_par_{rule}"])
            assert found.s_perp[-1] == close(row[f"s_perp_{rule}"])
            assert found.v_par * found.time_used == close(row[f"s_par_{rule}"])


def test_hull(trial):
    area, fraction = sskin.hull_area(trial.xy), sskin.area_fraction(trial.xy)
    for row in trial.table("hull"):
        assert area[int(row["frame"])] == close(row["area"])
        assert fraction[int(row["frame"])] == close(row["area_fraction"])


def test_temperature(trial):
    for row in trial.table("temperature"):
        for heading, column in ((trial.heading, "with"), (None, "without")):
            found = sskin.temperature(
                trial.xy, heading, trial.time, stride=int(row["stride"]), **KEEP
            )
            assert found.mean() == close(row[f"mean_{column}_rotation"])


def test_twelve_glitches_make_most_of_the_temperature(trial):
    given = trial.xy, trial.heading, trial.time
    clean = sskin.temperature(*given)
    assert np.isnan(clean).sum() == 12
    assert np.nanmean(clean) == pytest.approx(0.0142, abs=5e-5)
    assert 1 - np.nansum(clean) / sskin.temperature(*given, **KEEP).sum() == pytest.approx(
        0.6, abs=0.01
    )


def test_jumps(trial):
    for name, pose in trial.poses.items():
        rows = [row for row in trial.table("jumps") if row["body"] == name]
        report = sskin.track_report(pose, trial.time)
        assert report.lost == 0
        assert list(report.jump_frame) == [int(row["from_frame"]) for row in rows]
        assert list(report.jump_distance) == [close(row["step_m"]) for row in rows]
        assert list(report.jump_turn) == [close(row["turn_rad"]) for row in rows]


def test_inactivity(trial):
    seconds = sskin.inactive_time(trial.inactive, trial.time)
    assert_allclose(seconds * 120, [2306, 827, 7269, 3609, 5301], rtol=1e-14)
    assert sskin.gini(seconds) == close("0.328893952")
    found = sskin.patterns(trial.inactive)
    names = ["".join("0" if flag else "1" for flag in row) for row in found.inactive]
    assert list(zip(names, map(str, found.frames), strict=True)) == [
        tuple(row.values()) for row in trial.table("patterns")
    ]
    assert sorted((names[a], names[b], str(count)) for a, b, count in found.edges) == [
        tuple(row.values()) for row in trial.table("transitions")
    ]
    assert_array_equal(found.inactive[found.labels], trial.inactive)


def test_uneven_camera_times_are_binned_at_the_median_step(shared):
    columns = np.loadtxt(shared / "camera/three_robots.csv", delimiter=",")
    time, xy = columns[:, 1], columns[:, 2:4]
    step = np.median(np.diff(time))
    first, second = np.triu_indices(len(time), 1)
    lag = np.rint((time[second] - time[first]) / step).astype(int)
    found = sskin.msd(xy, time)
    assert found.binned
    assert found.lag[0] == step
    assert_array_equal(found.pairs, np.bincount(lag)[1:])
    squares = np.bincount(lag, ((xy[second] - xy[first]) ** 2).sum(axis=1))[1:]
    assert_allclose(np.nan_to_num(found.value) * found.pairs, squares, rtol=1e-12)
    assert sskin.time_step(time.round(3)) == (pytest.approx(step, abs=1e-3), False)
