"""Sweeps of the arena, from Python and from sskin-design."""

import csv
import io
import pickle

import numpy as np
import pytest
from scipy import stats

import sskin

MASSES = [0.02, 0.07, 0.15]
BRIEF = {"trials": 4, "duration": 3}
OPTIONS = ("--ring-mass=20g,70g,0.15", "--trials=4", "--duration=3")


@pytest.fixture(scope="module")
def swept():
    return sskin.design(sskin.Arena(), ring_mass=MASSES, seed=3, **BRIEF)


def test_each_trial_can_be_run_and_measured_by_hand(swept):
    trials = swept.trials
    for row in (0, 5, 11):
        arena = sskin.Arena(ring_mass=trials["ring_mass"][row], inactive=1)
        take = arena.run(3, seed=3, trial=int(trials["trial"][row]))
        ring, robot = take.bodies["ring"][:, :2], take.bodies["robot1"][:, :2]
        for rule, column in (("midpoint", "v_par"), ("start", "v_par_start")):
            by_hand = sskin.drift(ring, robot, rule=rule, stride=12).s_par[-1] / 3
            assert trials[column][row] == pytest.approx(by_hand, rel=1e-9)
    assert len(set(trials["trial"])) == 12


def test_points_sum_up_their_trials(swept):
    along, by_start = (swept.trials[name].reshape(3, 4) for name in ("v_par", "v_par_start"))
    mean, spread = along.mean(axis=1), along.std(axis=1, ddof=1)
    assert swept["ring_mass"].tolist() == MASSES
    assert swept["mean_par"] == pytest.approx(mean)
    assert swept["sd_par"] == pytest.approx(spread)
    assert swept["mean_par_error"] == pytest.approx(spread / 2)
    assert swept["mean_par_start"] == pytest.approx(by_start.mean(axis=1))
    assert swept["toward_fraction"] == pytest.approx((along > 0).mean(axis=1))

    needed = swept["trials_needed"]
    assert (swept["trials_to_show_high"] >= swept["trials_to_show"]).all()
    assert (swept["trials_to_show"] > needed).all()
    assert (stats.norm.cdf(abs(mean) * np.sqrt(needed) / spread) >= 0.95).all()
    assert (stats.norm.cdf(abs(mean) * np.sqrt(needed - 1) / spread) < 0.95).all()
    assert (swept["trials_needed_high"] >= needed).all()


def test_a_row_says_how_it_was_made(swept):
    made = [swept[name][0] for name in ("rule", "seed", "version", "settings")]
    assert made == ["midpoint", "3", sskin.__version__, "inactive=1 ring_mass=0.02 gait=square"]
    assert pickle.loads(pickle.dumps(swept))["mean_par"].tolist() == swept["mean_par"].tolist()


def test_a_sweep_splits_by_values_trials_and_threads(swept):
    last = sskin.design(ring_mass=[0.15], seed=3, threads=1, **BRIEF)
    assert last["mean_par"][0] == swept["mean_par"][2]

    later = sskin.design(ring_mass=MASSES, seed=3, trials=2, first_trial=2, duration=3, threads=3)
    assert (
        later.trials["v_par"].tolist()
        == swept.trials["v_par"].reshape(3, 4)[:, 2:].ravel().tolist()
    )
    assert sskin.design(ring_mass=[0.15], seed=4, **BRIEF)["mean_par"] != last["mean_par"]


def test_settings_are_swept_together():
    own = sskin.Gait([[0, 0], [2, 3]], 0.3)
    result = sskin.design(robots=[3, 4], gait=["diamond", own], ring_mass=MASSES[:2], **BRIEF)
    assert result["robots"].tolist() == [3] * 4 + [4] * 4
    assert result["gait"].tolist() == ["diamond", "diamond", "own2", "own2"] * 2
    assert result["series"][-1] == "robots=4 gait=own2"

    alone = sskin.design(sskin.Arena(robots=4, gait="diamond", ring_mass=0.07), **BRIEF)
    assert alone["mean_par"][0] == result["mean_par"][5]


def test_the_model_is_that_of_the_arenas_robots(swept):
    model = sskin.Model(friction=sskin.Arena().friction)
    expected = model.predict(model.robot_mass / np.array(MASSES)).mean_par
    assert swept["mean_par_model"] == pytest.approx(expected, rel=1e-12)

    other = sskin.design(sskin.Arena(robots=3, robot_mass=0.06, friction=0.25), **BRIEF)
    model = sskin.Model(robot_mass=0.06, friction=0.25, nudge_rate=5)
    assert other["mean_par_model"] == pytest.approx(model.predict(0.06 / 0.068).mean_par)


def test_the_model_takes_the_default_friction_like_any_other():
    friction = sskin.Arena().friction + np.array([-1e-6, 0, 1e-6])
    result = sskin.design(friction=friction, trials=2, duration=1)
    assert np.ptp(result["mean_par_model"]) < 1e-8


def test_trials_depend_on_what_moves_the_robots_alone():
    own, other = sskin.Gait([[0, 0], [2, 3]], 0.3), sskin.Gait([[0, 0], [2, 2]], 0.3)
    first = sskin.design(gait=[own, other], **BRIEF).trials
    second = sskin.design(sskin.Arena(touch_gap=0.01), gait={"b": other, "a": own}, **BRIEF).trials
    assert first["v_par"].tolist() == np.roll(second["v_par"], 4).tolist()
    assert len(set(first["trial"])) == 8


@pytest.mark.parametrize("frame_rate", [1, 24, 25])
def test_drift_is_taken_at_10_hz_whatever_the_frame_rate(frame_rate):
    arena = sskin.Arena(inactive=1, step_rate=1200)
    expected = sskin.design(arena, **BRIEF).trials
    arena = arena.replace(frame_rate=frame_rate)
    rows = arena.measure_trials(3, 4, first_trial=int(expected["trial"][0]))
    for found in (rows, sskin.design(arena, **BRIEF).trials):
        assert found["v_par_start"] == pytest.approx(expected["v_par_start"], rel=1e-9)


def test_a_faster_servo_gets_a_shorter_step():
    assert np.isfinite(sskin.design(servo_speed=[8, 30], trials=2, duration=1)["mean_par"]).all()


def test_one_trial_repeated_has_no_error_bar():
    gait = sskin.Gait([[0, 0], [3, 3]], 0.3)
    poses = [[0, 0.02, 0], [0, -0.03, 0]]
    arena = sskin.Arena(robots=2, gait=gait, poses=poses, phases=[0, 0], ring_mass=0.01)
    with pytest.warns(sskin.DataWarning, match="3 of 4 .* nothing in this arena is random"):
        result = sskin.design(arena, **BRIEF)
    assert result["trials"] == 1
    assert np.isnan(result["mean_par_error"])


def calibrated(*lines, error=0.3):
    text = "".join(
        f"calibration {line}\n" for line in (f"ring_friction 0.5 {error} 0.05 5", *lines)
    )
    return sskin.Arena(ring_friction=0.5, uncertainty=text)


def test_a_calibrated_arena_is_drawn_from_and_its_error_is_split():
    arena = calibrated().replace(inactive=1)
    result = sskin.design(arena, trials=12, duration=1, seed=2)
    trial = int(result.trials["trial"][5])
    by_hand = arena.sample(trial // 4, seed=2).measure_trials(1, 1, seed=2, first_trial=trial)
    assert result.trials["v_par"][5] == by_hand["v_par"][0]

    draws = result.trials["v_par"].reshape(3, 4)
    assert result["sd_par"] == pytest.approx(np.sqrt(draws.var(axis=1, ddof=1).mean()))
    widening = stats.t.ppf(0.975, 2) / stats.norm.ppf(0.975)
    assert result["simulation_error"] == pytest.approx(widening * stats.sem(draws.mean(axis=1)))

    parts = result["calibration_error"][0], result["simulation_error"][0]
    assert result["mean_par_error"] == pytest.approx(np.hypot(*parts))
    assert ("calibrate again" if parts[0] > parts[1] else "raise trials") in repr(result)


def test_a_swept_parameter_is_exact_and_one_draw_gives_no_error():
    exact = sskin.design(calibrated(), ring_friction=[0.4], **BRIEF)
    assert (exact["calibration_error"], exact["text"]) == (0, "")

    result = sskin.design(calibrated(), **BRIEF)
    assert np.isnan(result["mean_par_error"])
    assert np.isnan([result["trials_to_show"], result["trials_needed"]]).all()
    assert "needs over 4 trials" in repr(result)


def test_the_points_that_a_search_adds_have_error_bars():
    result = sskin.design(calibrated(), ring_mass=MASSES, drift=0, rounds=1, trials=6, duration=1)
    assert len(result["trials"]) > len(MASSES)
    assert np.isfinite(result["mean_par_error"]).all()


def test_wide_errors_are_no_sign_that_nothing_drifts():
    arena = calibrated(error=1e-3)
    result = sskin.design(arena, ring_mass=MASSES, fastest="away", rounds=0, trials=8, duration=1)
    assert set(result.rings["verdict"]) == {"possible"}

    for mass, text in zip(result.rings["ring_mass"], result.rings["text"], strict=True):
        assert f"cannot tell: one of {1e3 * mass:g} g drifts at" in text
        assert text.endswith(("raise trials", "calibrate again"))


def test_a_rejected_fit_is_refused_or_its_sentences_say_so():
    rejected = "verdict rejected", "worst_ratio 1.4"
    with pytest.raises(sskin.Error, match="clearance"):
        sskin.design(calibrated(*rejected, "held clearance"), **BRIEF)

    result = sskin.design(
        calibrated(*rejected), ring_mass=MASSES, drift=0, rounds=0, trials=8, duration=1
    )
    for text in (*result["text"], *result.rings["text"]):
        assert "off by up to 40%, so its errors were grown" in text


def test_rings_too_heavy_to_move_disagree_with_the_model_and_have_no_fastest():
    arena = sskin.Arena(ring_friction=10)
    result = sskin.design(arena, ring_mass=[1, 2], fastest=True, rounds=1, **BRIEF)
    assert result.agreement["agrees"] == 0
    assert result.rings["verdict"].tolist() == ["none"]
    assert "no ring from 1000 to 2000 g drifts measurably" in repr(result)


def test_a_drift_out_of_reach_is_said_plainly_and_costs_no_more_trials():
    result = sskin.design(ring_mass=MASSES, drift=0.1, **BRIEF)
    assert result.rings["verdict"].tolist() == ["none"]
    assert np.isnan(result.rings["ring_mass"][0])
    assert result.rings["text"][0].startswith("no ring from 20 to 150 g drifts at 100 mm/s")
    assert result["trials"].sum() == 12


def test_a_search_adds_trials_within_the_range():
    result = sskin.design(ring_mass=MASSES[::-1], drift=0, rounds=2, **BRIEF)
    assert result["trials"].sum() >= 12 + 2 * 4
    assert (np.diff(result["ring_mass"]) > 0).all()
    assert result["ring_mass"][[0, -1]].tolist() == [0.02, 0.15]
    rings = result.rings
    assert ((rings["low"] <= rings["ring_mass"]) & (rings["ring_mass"] <= rings["high"])).all()


def test_a_point_with_no_room_does_not_cost_the_others():
    with pytest.warns(sskin.DataWarning, match="2 of 2 trials are left out .* robots=40"):
        result = sskin.design(robots=[3, 40], trials=2, duration=1)
    assert result["trials"].tolist() == [2, 0]
    assert np.isnan(result["mean_par"]).tolist() == [False, True]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"ring_mas": [0.1]}, "no parameter 'ring_mas'"),
        ({"ring_mass": []}, "no values"),
        ({"ring_mass": [0.1, 0.1]}, "0.1 twice"),
        ({"ring_mass": [0.1, -1]}, "ring_mass is -1"),
        ({"ring_mass": [0.1], "drift": 0}, "a search needs 2"),
        ({"drift": 0, "fastest": True}, "not both"),
        ({"fastest": "up"}, "toward"),
        ({"gait": ["square", "waltz"]}, "waltz"),
        ({"inactive": [0, 1]}, "inactive is swept from 0"),
        ({"inactive": [1, 9]}, "with inactive=9"),
        ({"ring_fixed": 1}, "a ring that can move"),
        ({"robots": 40, "trials": 2}, "no trial gave a drift"),
        ({"trials": 1}, "trials is 1"),
        ({"ring_mass": [0.1, 0.2], "trials": 10**6}, "split it"),
        ({"ring_mass": np.linspace(1, 2, 200), "robots": range(1, 99)}, "10000 points"),
    ],
)
def test_bad_input_is_named(arguments, words):
    with pytest.raises(sskin.InputError, match=words):
        sskin.design(**arguments)


@pytest.mark.needs("files")
@pytest.mark.parametrize("table", ["points", "trials"])
def test_the_program_gives_the_same_table_and_a_fit_reads_it(run, tmp_path, swept, table):
    result = run("sskin-design", *OPTIONS, "--seed=3", f"--table={table}")
    assert "kinetic model" in result.stderr
    expected = swept if table == "points" else swept.trials
    rows = list(csv.DictReader(io.StringIO(result.stdout)))
    assert list(rows[0]) == list(expected)

    (tmp_path / "table.csv").write_text(result.stdout)
    for read in (
        sskin.read_drift_table(tmp_path / "table.csv"),
        sskin._drift_table.as_table(expected),
    ):
        assert read.rule == "midpoint"
        assert np.sort(read.mean_par) == pytest.approx(np.sort(swept["mean_par"]), rel=1e-12)


def test_the_program_reads_an_arena_and_answers(run, tmp_path):
    sskin.Arena(robots=3).save(tmp_path / "mine.arena")
    result = run("sskin-design", *OPTIONS, "--arena=mine.arena", "--drift=0.1")
    assert "robots=3" in result.stdout
    assert "no ring from 20 to 150 g" in result.stderr


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--sweep=robots"], "NAME=VALUE"),
        (["--sweep=robot=3"], "no parameter 'robot'"),
        (["--sweep=robots=3,,4"], "robots is ''"),
        (["--ring-mass=68"], "write g or kg"),
        (["--sweep=robots=3,4", "--set=robots=5"], "both set and swept"),
        (["--fastest", "--set=ring_mass=0.1"], "--ring-mass"),
        (["--fastest", "--drift=0"], "not both"),
    ],
)
def test_bad_usage(run, options, words):
    assert words in run("sskin-design", *options, status=2).stderr


@pytest.mark.needs("gnuplot")
@pytest.mark.parametrize("masses", ["1kg,2kg", "1kg"])
def test_the_programs_plot_names_series_and_says_when_the_model_disagrees(run, tmp_path, masses):
    options = "--sweep=robots=3,4", "--set=ring_friction=10", "--trials=2", "--duration=1"
    run("sskin-design", f"--ring-mass={masses}", *options, "--plot=plot.svg")
    picture = (tmp_path / "plot.svg").read_text()
    assert "robots=4" in picture
    assert "disagrees with the arena in 2 of 2" in picture


@pytest.mark.needs("pandas", "matplotlib")
def test_frame_and_plot_hold_the_librarys_numbers(swept):
    assert swept.to_frame()["mean_par"].tolist() == swept["mean_par"].tolist()
    drawn = [line.get_ydata() for line in swept.plot().lines]
    for values in (swept["mean_par"], swept["mean_par_start"], swept.model["mean_par"]):
        assert any(np.array_equal(line, 1e3 * values) for line in drawn)

    ax = sskin.design(robots=[3, 4], trials=2, duration=1).plot()
    assert [label.get_text() for label in ax.get_yticklabels()] == ["robots=3", "robots=4"]
