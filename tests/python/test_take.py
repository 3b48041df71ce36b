import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import sskin


def test_a_take_is_made_from_arrays_and_survives_pickling():
    pose = [[1, 2, 3], [np.nan, 5, 6]]
    made = sskin.Take(
        [0, 1], {"ring": [[0, 0], [1, 1]], "a": pose}, {"a": [True, False]}, {"a": np.eye(2)}
    )
    take = pickle.loads(pickle.dumps(made))
    assert_array_equal(take.bodies["ring"], [[0, 0, np.nan], [1, 1, np.nan]])
    assert_array_equal(take.bodies["a"], [[1, 2, 3], [np.nan, np.nan, 6]])
    assert list(take.inactive) == list(take.joints) == ["a"]
    assert take.inactive["a"].tolist() == [1, 0]
    assert take.joints["a"].tolist() == [[1, 0], [0, 1]]
    assert repr(take) == "<Take of 2 frames, 0 to 1 s: ring, a>"
    assert take.bodies["Ring"] is take.bodies["ring"]
    with pytest.raises(KeyError, match="'ring', 'a'"):
        take.bodies["b"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (([0, 0], {}), "must rise"),
        (([0], {"a": [[1, 2], [3, 4]]}), "shape"),
        (([0], {"a": [[1, 2, 3, 4]]}), "4 columns"),
        (([0], [[1, 2]]), "must map"),
        (([0], {"a": [[1, 2]]}, {"b": [1]}), "inactive names"),
    ],
)
def test_bad_arrays_are_refused(arguments, words):
    with pytest.raises(sskin.InputError, match=words):
        sskin.Take(*arguments)


@pytest.fixture
def take():
    random = np.random.default_rng(0)
    bodies = {name: random.normal(0, 1e-3, (50, 3)).cumsum(axis=0) for name in ("a", "Ring", "$b$")}
    bodies["a"][[7, 49], :2] = np.nan
    flags, joints = {"a": random.random(50) < 0.5}, {"$b$": random.normal(size=(50, 2))}
    return sskin.Take(np.arange(50) / 10, bodies, flags, joints)


def assert_same(found, take, rows=slice(None)):
    assert_array_equal(found.time, take.time[rows])
    for field in ("bodies", "inactive", "joints"):
        assert set(getattr(found, field)) == set(getattr(take, field))
        for name, values in getattr(take, field).items():
            assert_array_equal(getattr(found, field)[name], values[rows])


@pytest.mark.parametrize(
    "rows", [slice(10, 20), slice(None, None, 12), slice(-5, None), [3, 9], np.arange(50) % 3 == 0]
)
def test_a_slice_is_a_take_of_those_rows(take, rows):
    part = take[rows]
    assert_same(part, take, rows)
    assert len(part) == len(take.time[rows])
    assert not np.shares_memory(part["ring"], take["ring"])


def test_frames_and_bodies_are_picked_by_time_and_by_name(take):
    assert_same(take.between(1.0, 2.0), take, slice(10, 20))
    assert_same(take.between(end=0.3), take, slice(3))
    assert_same(take[-1], take, [49])

    chosen = take[["$b$", "ring"]]
    assert list(chosen.bodies) == ["$b$", "Ring"]
    assert (list(chosen.inactive), list(chosen.joints)) == ([], ["$b$"])
    assert_array_equal(take.select("a").inactive["a"], take.inactive["a"])


@pytest.mark.parametrize(
    ("pick", "words"),
    [
        (lambda take: take[60:70], "one or more of the 50 frames"),
        (lambda take: take[::-1], "in order"),
        (lambda take: take[[2, 2]], "in order"),
        (lambda take: take[50], "out of bounds"),
        (lambda take: take[1.0:2.0], "use between"),
        (lambda take: take[None], "one or more"),
        (lambda take: take.between(9, 10), "no frame from 9 to 10 s"),
        (lambda take: take.between(np.nan), "no frame"),
        (lambda take: take.select("c"), "no body named 'c'"),
        (lambda take: take.select(["a"]), "no body named"),
        (lambda take: take.robots("hoop"), "no body named 'hoop'"),
        (lambda take: take.select("ring").robots(), "no robot"),
        (lambda take: take.to_frame("tall"), "wide, long"),
    ],
)
def test_a_bad_pick_is_refused(take, pick, words):
    with pytest.raises(sskin.InputError, match=words):
        pick(take)


def test_robots_are_the_arrays_that_the_measures_take(take):
    robots = take.robots()
    assert robots.names == ["a", "$b$"]
    assert take.robots(None).names == list(take.bodies)

    for place, name in enumerate(robots.names):
        assert_array_equal(robots.xy[:, place], take[name][:, :2])
        assert_array_equal(robots.tracks[place], take[name][:, :2])
        assert_array_equal(robots.heading[:, place], take[name][:, 2])
    assert_array_equal(robots.inactive.T, [take.inactive["a"], np.zeros(50)])
    assert_array_equal(robots.joints[:, 1], take.joints["$b$"])
    assert np.isnan(robots.joints[:, 0]).all()

    assert sskin.ensemble_msd(robots.tracks, robots.time).pairs[0] == 49 + 46
    with pytest.raises(sskin.InputError, match="not frame by frame"):
        sskin.ensemble_msd(robots.xy, robots.time)

    unturned = sskin.Take([0, 1], {"a": [[0, 0], [0.5, 0]], "b": [[0, 0], [0, 0]]}).robots()
    assert sskin.temperature(unturned.xy, unturned.heading, unturned.time) == [0.25**2]


@pytest.mark.needs("files")
def test_a_frame_is_the_table_that_a_file_holds(take, tmp_path):
    pandas = pytest.importorskip("pandas")
    take.write(tmp_path / "take.csv")
    written = pandas.read_csv(tmp_path / "take.csv", float_precision="round_trip")

    frame = take.to_frame()
    pandas.testing.assert_frame_equal(frame, written, check_dtype=False, check_exact=True)
    assert list(frame.attrs["units"]) == list(frame)
    assert not np.shares_memory(frame["time"], take.time)

    long = take.to_frame("long")
    assert list(long) == ["time", "body", "x", "y", "heading", "inactive", "joint1", "joint2"]
    assert_array_equal(long[long.body == "a"][["x", "y", "heading"]], take["a"])
    assert_array_equal(long[long.body == "$b$"][["joint1", "joint2"]], take.joints["$b$"])


def test_a_plot_draws_each_path_as_it_is(take):
    pyplot = pytest.importorskip("matplotlib.pyplot")
    ax = take.plot()
    assert take.select().plot(ax) is ax

    for line, pose in zip(ax.lines[:3], take.bodies.values(), strict=True):
        assert_array_equal(line.get_xydata(), 1e3 * pose[:, :2])
    assert_array_equal(ax.lines[3].get_xydata(), 1e3 * take.bodies["a"][48:49, :2])
    assert [text.get_text() for text in ax.get_legend().texts] == ["a", "Ring", r"\$b\$"]
    pyplot.close(ax.figure)


def test_warnings_stay_with_a_take(take):
    vars(take)["warnings"] = ("cut short",)
    assert take[1:].select("a").warnings == ("cut short",)
    assert sskin._take.from_handle(sskin._take.to_handle(take)).warnings == ("cut short",)


def test_a_take_knows_its_bodies_and_its_version(take):
    assert "ring" in take
    assert "rink" not in take
    assert list(take[np.array(["ring"])].bodies) == ["Ring"]
    assert take[:2].version == sskin.msd(take["ring"][:, :2]).version == sskin.__version__
