"""Rattling, the order parameter and the strobe, against their formulas and the authors' runs."""

import csv

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import sskin

LENGTH = 0.0415


def by_formula(q, time, step):
    seen = ~np.isnan(q).any(axis=1)
    v = (q - q[0]) / np.sqrt(time - time[0] + step)[:, None]
    return np.linalg.slogdet(np.atleast_2d(np.cov(v[seen].T)))[1] / 2


def walk(frames, coordinates, seed=0):
    return np.random.default_rng(seed).normal(size=(frames, coordinates)).cumsum(axis=0)


def take_of(q, time):
    poses = q.reshape(len(q), -1, 3) * (LENGTH, LENGTH, 1)
    return sskin.Take(time, {f"robot{i + 1}": poses[:, i] for i in range(poses.shape[1])})


def table(take, name, **settings):
    return sskin.analyze(take, ring=None, table=name, **settings)


@pytest.mark.needs("files")
def test_the_authors_runs_have_their_reference_values(shared):
    with open(shared / "rattling" / "reference.csv") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 6

    for row in rows:
        take = sskin.read_take(shared / "rattling" / f"{row['take']}.csv.gz")
        q = np.hstack([pose / (LENGTH, LENGTH, 1) for pose in take.bodies.values()])
        found = sskin.rattling(q, float(row["step"]), int(row["samples"]))
        expected = [float(row[f"rattling_{name}"]) for name in ("row_1000", "row_3000", "median")]
        assert_allclose([found[1000], found[3000], np.median(found)], expected, rtol=0, atol=1e-8)

        # The take's own windows have the true times, and 8 s.
        assert np.nanmedian(table(take, "rattling")["rattling"]) == pytest.approx(
            expected[2], abs=0.3
        )


@pytest.mark.parametrize(("coordinates", "samples"), [(1, 2), (2, 16), (9, 33), (15, 80)])
def test_each_window_follows_the_formula(coordinates, samples):
    q, time = 1e4 + walk(120, coordinates), np.arange(samples) * 0.3
    expected = [by_formula(q[i : i + samples], time, 0.3) for i in range(121 - samples)]
    assert_allclose(sskin.rattling(q, 0.3, samples), expected, rtol=0, atol=1e-9)
    assert_allclose(sskin.rattling(q, 0.3, samples, stride=7), expected[::7], rtol=0, atol=1e-9)


def test_uneven_times_and_lost_samples():
    q = walk(200, 3)
    time = (np.arange(200) + np.random.default_rng(1).uniform(-0.2, 0.2, 200)) / 10
    q[[5, 17, 18], 1] = q[100:130] = q[-1] = np.nan
    found = sskin.rattling(q, 0.1, 40, time=time)

    for first in (0, 6, 70, 160):
        window = slice(first, first + 40)
        assert found[first] == pytest.approx(by_formula(q[window], time[window], 0.1), abs=1e-10)
    assert np.isnan(found[[5, 17, 90, 110]]).all()  # no start, or under half of the samples


def test_a_singular_covariance_has_no_rattling():
    q = walk(60, 3)
    q[:30, 2] = 0.1
    assert_array_equal(np.isnan(sskin.rattling(q, 1, 20)), np.arange(41) <= 10)
    assert np.isnan(sskin.rattling(np.c_[q, q[:, 0] - 3 * q[:, 1]], 1, 20)).all()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"samples": 3}, "samples"),
        ({"samples": 61}, "60 frames"),
        ({"step": 0}, "step"),
        ({"step": np.nan}, "step"),
        ({"q": np.full((60, 3), np.inf)}, "q"),
        ({"q": np.zeros((60, 0))}, "coordinates"),
        ({"time": np.zeros(60)}, "time"),
    ],
)
def test_bad_arguments_are_named(change, words):
    with pytest.raises(ValueError, match=words):
        sskin.rattling(**{"q": walk(60, 3), "step": 1, "samples": 20} | change)


def test_a_take_is_thinned_scaled_and_unwrapped():
    q = 0.02 * walk(900, 9) + (0, 0, 3.1, 2, 0, -3.1, 0, 2, 0)
    wrapped = q.copy()
    wrapped[:, 2::3] = np.angle(np.exp(1j * q[:, 2::3]))
    take = take_of(wrapped, np.arange(900) / 30)

    expected = sskin.rattling(q[::3], 0.1, 80, stride=10)
    found = table(take, "rattling")
    assert_allclose(found["rattling"], expected, rtol=1e-9)
    assert_allclose(found["time"], 3.95 + np.arange(len(expected)))
    assert table(take, "trials")["rattling"] == pytest.approx(np.median(expected), rel=1e-9)

    with pytest.raises(sskin.Error, match="rattling_window"):
        table(take, "rattling", rattling_window=40)


def test_no_window_spans_a_jump_that_stays():
    q = 0.02 * walk(300, 3)
    q[150:, 0] += 20
    found = table(take_of(q, np.arange(300) / 10), "rattling")["rattling"]
    assert_array_equal(np.flatnonzero(np.isnan(found)), np.arange(8, 16))


def carousel(time):
    """Three robots at 5 cm from their centroid, which each has on its left."""
    angles = 2 * np.pi * (time[:, None] / 1.4 + np.arange(3) / 3)
    x, y = 0.2 + 0.05 * np.cos(angles), 0.05 * np.sin(angles)
    poses = np.stack([x, y, np.angle(1j * np.exp(1j * angles))], axis=2)
    return sskin.Take(time, {f"robot{i + 1}": poses[:, i] for i in range(3)})


def test_the_order_parameter_ignores_a_common_turn():
    found = table(carousel(np.arange(100) / 30), "order")
    assert len(found["time"]) == 300
    for name, value in {"along": 0, "across": 0.05, "alignment": 0}.items():
        assert_allclose(found[name], value, atol=1e-12)

    parallel = take_of(np.tile([0, 1, 0.7, 1, 0, 0.7], (5, 1)), np.arange(5) / 30)
    assert_allclose(table(parallel, "order")["alignment"], 1)


def test_a_strobe_stills_a_periodic_dance():
    time = (np.arange(1000) + np.random.default_rng(2).uniform(0, 0.3, 1000)) / 100
    found = table(carousel(time), "strobe", period=1.4, strobe_time=0.35)
    first = found["body"] == "robot1"
    assert_allclose(found["time"][first], 0.35 + 1.4 * np.arange(7))
    assert_allclose(found["y"][first], 0.05, atol=3e-5)
    assert_allclose(np.cos(found["heading"][first]), -1, atol=1e-9)

    on_frames = table(carousel(np.arange(85) / 30), "strobe", period=1.4)
    assert_allclose(on_frames["time"], np.repeat([0, 1.4, 2.8], 3))
    with pytest.raises(sskin.Error, match="period"):
        table(carousel(time), "strobe")
