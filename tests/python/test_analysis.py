"""The Python layer of the measures."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import ConvexHull

import sskin

nan = np.nan


def on_a_line(x):
    return np.column_stack([x, np.zeros(len(x))])


@pytest.mark.parametrize(
    ("x", "time", "value", "pairs"),
    [
        ([0, 1, 4], [0, 1, 4], [1, nan, 9, 16], [1, 0, 1, 1]),
        ([4, 0, 1], [4, 0, 1], [1, nan, 9, 16], [1, 0, 1, 1]),
        ([0, 1, nan, 3, 4], None, [1, 4, 9, 16], [2, 1, 2, 1]),
        (1e8 + np.arange(4), None, [1, 4, 9], [3, 2, 1]),
    ],
)
def test_msd_cases(x, time, value, pairs):
    for xy in (x, on_a_line(x), np.asfortranarray(on_a_line(x)[:, ::-1])):
        found = pickle.loads(pickle.dumps(sskin.msd(xy, time)))
        assert_array_equal(found.lag, np.arange(1, len(value) + 1))
        assert_array_equal(found.value, value)
        assert_array_equal(found.pairs, pairs)


def test_ensemble():
    found = sskin.ensemble_msd([[0, 1, 2], [0, 3]], [[0, 0.5, 1], [7, 7.5]])
    assert_allclose(found.value, [11 / 3, 4])
    assert repr(found) == "<MSD at 2 lags, 0.5 to 1>"


@pytest.mark.parametrize("decimals", [6, 3])
@pytest.mark.parametrize("rate", [30, 120, 360])
def test_rounded_shuffled_times_with_holes_equal_clean_frames(rate, decimals):
    random = np.random.default_rng(rate)
    xy = random.normal(size=(3000, 2)).cumsum(axis=0)
    xy[1:-1][random.random(2998) < 0.3] = nan
    rows = random.permutation(np.flatnonzero(~np.isnan(xy[:, 0])))
    found, clean = sskin.msd(xy[rows], (rows / rate).round(decimals)), sskin.msd(xy, step=1 / rate)
    assert not found.binned
    for field in ("lag", "value", "pairs"):
        assert_array_equal(getattr(found, field), getattr(clean, field))


@pytest.mark.parametrize("step", [None, 2.0])
def test_a_long_uneven_track_matches_all_pairs(step):
    random = np.random.default_rng(1)
    time = random.permutation(np.arange(3000) + random.uniform(-0.4, 0.4, 3000) * (step is None))
    xy = 1e6 + random.normal(size=(3000, 2)) + time[:, None]
    first, second = np.nonzero(time[:, None] < time)
    lag = ((time[second] - time[first]) / (step or np.median(np.diff(np.sort(time)))) + 0.5) // 1
    squares = np.bincount(lag.astype(int), ((xy[second] - xy[first]) ** 2).sum(axis=1))
    found = sskin.msd(xy, time, step=step)
    assert found.binned
    assert_array_equal(found.pairs, np.bincount(lag.astype(int))[1:])
    assert_allclose(np.nan_to_num(found.value) * found.pairs, squares[1:], rtol=1e-9)


def test_drift_in_a_straight_line_leaves_diffusion_about_the_mean():
    walk = np.random.default_rng(2).normal(size=(50_000, 2)).cumsum(axis=0)
    found = sskin.msd(walk + 100.0 * np.arange(len(walk))[:, None], step=0.1, max_lag=20)
    assert float(found.exponent()) == pytest.approx(2, abs=1e-3)
    assert float(found.exponent(about_mean=True)) == pytest.approx(1, abs=0.05)
    assert_allclose(found.local_slope(), 2, atol=1e-3)


def test_jitter_gives_no_drift_by_default():
    ring = 0.003 * np.tile([[0, 1], [0, -1], [1, 0]], (400, 1))[:-2]
    robot = np.broadcast_to([0.07, 0], ring.shape)
    biased = sskin.drift(ring, robot, rule="start")
    assert biased.s_par[-1] > 0.1
    assert abs(sskin.drift(ring, robot).s_par[-1]) < 1e-12
    assert len(sskin.drift(ring, robot, stride=7).s_perp) == len(ring[::7])
    assert "rule start, stride 1" in repr(biased)


def test_absent_rows_are_lost_and_do_not_shift_the_stride():
    frames = np.setdiff1d(np.arange(41), [1, 2, 3, 20])
    ring, time = on_a_line(frames**2), frames / 10
    robots = ring[:, None] + np.array([[1, 0], [2, 0]])
    found = sskin.drift(ring, robots, stride=4, time=time)
    assert found.time_used == pytest.approx(3.2)
    assert found.s_par.tolist() == [0, 16, 64, 144, 256, 256, 464, 704, 976, 1280]
    heat = sskin.temperature(robots, time=time, stride=4, max_speed=np.inf)
    assert np.isnan(heat).nonzero()[0].tolist() == [4]
    report = sskin.track_report(ring, time)
    assert (report.lost, report.gaps, report.longest_gap) == (4, 2, 3)
    assert len(sskin.patterns([[0], [0], [1], [1]], [0, 1, 99, 100]).edges) == 0
    assert frames[sskin._analysis.kept_rows(time, 10)].tolist() == [0, 10, 30, 40]


def test_hull_matches_qhull():
    points = np.random.default_rng(3).integers(0, 6, size=(200, 9, 2))
    assert_allclose(sskin.hull_area(points), [ConvexHull(frame).volume for frame in points])
    assert sskin.hull_area([(0, 0), (2, 0), (2, 1), (0, 1), (1, 0.5)]) == 2
    assert sskin.hull_area([(0, 0), (1, 1), (2, 2)]) == 0
    assert np.isnan(sskin.area_fraction([(0, 0), (1, 1), (2, 2)]))


@pytest.mark.parametrize("count", [16, 300])
def test_the_hull_of_a_crowd_matches_qhull(count):
    random = np.random.default_rng(count)
    for points in (random.normal(size=(50, count, 2)), random.integers(0, 5, (50, count, 2))):
        assert_allclose(sskin.hull_area(points), [ConvexHull(frame).volume for frame in points])
    assert sskin.hull_area(np.outer(np.arange(count), [0.1, 0.3])) == 0


def test_temperature_leaves_out_jumps_where_speeds_have_units():
    xy, time = np.zeros((9, 2, 2)), np.arange(9) / 120
    xy[4, 0] = 2
    assert np.isnan(sskin.temperature(xy, time=time)).nonzero()[0].tolist() == [3, 4]
    assert sskin.temperature(xy, time=time, max_speed=np.inf)[3] == pytest.approx(2 * 120**2)
    assert sskin.temperature(xy)[3] == pytest.approx(2)

    xy[:, 1, 0] = np.arange(9)  # pixels
    with pytest.warns(sskin.DataWarning, match="8 of 8 steps are faster than 1.2 m/s"):
        sskin.temperature(xy, time=time)


def test_an_exponent_needs_times_for_its_default_range():
    x = np.arange(200.0)
    for call in (lambda: sskin.msd(x).exponent(), lambda: sskin.ensemble_msd([x, x]).exponent(3)):
        with pytest.raises(sskin.InputError, match="had no times"):
            call()
    assert sskin.msd(x).exponent(1, 50).value == pytest.approx(2)
    assert sskin.msd(x, step=0.1).exponent() == sskin.msd(x, x / 10).exponent(1.2, 15)


def test_masks_and_missing_values_are_lost_samples():
    pandas = pytest.importorskip("pandas")
    xy = np.random.default_rng(4).normal(size=(3, 30, 2))
    xy[:, 5] = nan
    expected = sskin.ensemble_msd(list(xy)).value

    masked = np.ma.array(np.nan_to_num(xy, nan=9999), mask=np.isnan(xy))
    tables = [pandas.DataFrame(track).convert_dtypes() for track in xy]
    boxed = np.where(np.isnan(xy), pandas.NA, xy)
    for tracks in (masked, list(masked), iter(masked), tables, boxed, list(boxed), boxed.tolist()):
        assert_array_equal(sskin.ensemble_msd(tracks).value, expected)

    for frames in (list(masked), [list(frame) for frame in masked], boxed):
        assert np.isnan(sskin.hull_area(frames)).all()
    for track in (list(masked[0]), tables[0]):
        assert_array_equal(sskin.msd(track).value, sskin.msd(xy[0]).value)


def test_one_track_is_not_read_as_many():
    pandas = pytest.importorskip("pandas")
    pose = np.random.default_rng(5).normal(size=(30, 3))
    xy = pose[:, :2]
    for track in (xy, xy[:2], xy.tolist(), list(xy), pose, pose[:, 0], pandas.DataFrame(xy)):
        with pytest.raises(sskin.InputError, match="one track"):
            sskin.ensemble_msd(track)

    assert_array_equal(sskin.ensemble_msd([xy]).value, sskin.msd(xy).value)
    assert sskin.ensemble_msd(xy[..., None]).pairs.tolist() == [30]
    assert sskin.ensemble_msd(pose.T).pairs[0] == 3 * 29


def test_times_may_be_shared_or_come_as_an_array():
    xy, time = np.random.default_rng(6).normal(size=(4, 10, 2)), np.arange(10) ** 2 / 4
    expected = sskin.ensemble_msd(xy.tolist(), [time.tolist()] * 4)
    for times in (time, time.tolist(), [time] * 4, np.tile(time, (4, 1))):
        assert_array_equal(sskin.ensemble_msd(xy, times).value, expected.value)
    with pytest.raises(sskin.InputError, match=r"times\[0\] has shape"):
        sskin.ensemble_msd(xy, [time[1:], time, time, np.arange(11.0)])


def test_an_msd_gives_its_own_numbers_as_a_table_and_a_plot():
    pyplot = pytest.importorskip("matplotlib.pyplot")
    found = sskin.msd([0, 1, 4], [0, 1, 4])
    frame = found.to_frame()
    for name in ("lag", "value", "about_mean", "pairs"):
        assert_array_equal(frame[name], getattr(found, name))
    assert frame.attrs["units"]["lag"] == "s"

    ax = found.plot(label="ring", linewidth=3)
    assert (ax.lines[0].get_label(), ax.lines[0].get_linewidth()) == ("ring", 3)
    assert ax.lines[0].get_xydata().tolist() == [[1, 1e6], [3, 9e6], [4, 16e6]]
    assert (ax.get_xscale(), ax.get_yscale()) == ("log", "log")
    assert sskin.msd([0, 1, 4]).plot(ax).get_xlabel() == "Lag (frames)"
    assert ax.lines[0].get_color() != ax.lines[1].get_color()
    pyplot.close(ax.figure)


def test_small_measures():
    assert_allclose(sskin.unwrap([3, nan, -3, -2.9]), [3, nan, 3.2832, 3.3832], atol=1e-4)
    assert sskin.gini([1, 2, 3, 4, 5]) == pytest.approx(4 / 15)
    assert np.isnan(sskin.gini([0, 0]))
    assert_array_equal(sskin.lorenz([3, 1]), [0, 0.25, 1])
    assert_array_equal(sskin.moving_mean([1, 2, nan, 6], window=3), [1.5, 1.5, 4, 6])
    assert_array_equal(sskin.inactive_time([[True, False], [True, True]], [0, 0.5]), [1, 0.5])
    assert sskin.patterns([[nan]]).edges.shape == (0, 3)
    assert sskin.patterns([[0], [1], [1]]).edges.tolist() == [[1, 0, 1]]
    report = sskin.track_report([[0, 0], [5, 0], [nan, nan]], [0, 1, 2])
    assert (report.lost, report.jump_frame.tolist()) == (1, [0])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: sskin.msd([0, 1, 2], [0, 1, 1]), "row 1 and row 2"),
        (lambda: sskin.msd(np.zeros((4, 3))), r"shape \(4, 3\)"),
        (lambda: sskin.msd([0, 1], [0]), "time has shape"),
        (lambda: sskin.msd([]), "0 samples"),
        (lambda: sskin.msd([0, 1], step=0), "step is 0"),
        (lambda: sskin.msd([0, 1], step=1).exponent(), "needs 2 lags"),
        (lambda: sskin.ensemble_msd([[0, 1]], []), "times for 0"),
        (lambda: sskin.ensemble_msd(3), "one array for each track"),
        (lambda: sskin.drift([[0, 0]], [[1, 0]], "end"), "midpoint, start"),
        (lambda: sskin.drift([[0, 0]], [[1, 0]], stride=-1), "stride is -1"),
        (lambda: sskin.drift([[0, 0]], [[1, 0], [1, 0]]), "robot_xy has shape"),
        (lambda: sskin.drift(np.zeros((0, 2)), np.zeros((0, 2))), "0 samples"),
        (lambda: sskin.hull_area([1, 2]), "xy has shape"),
        (lambda: sskin.temperature(np.zeros((3, 2, 2)), np.zeros((2, 3))), "heading has shape"),
        (lambda: sskin.gini([1, -1]), "-1 in row 1"),
    ],
)
def test_bad_input(call, words):
    with pytest.raises(ValueError, match=words) as raised:
        call()
    assert isinstance(raised.value, sskin.Error)
