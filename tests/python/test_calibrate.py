"""Calibration, on short takes. validate_calibration.py tries it at full size."""

import csv
import io
import pickle
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import sskin

TRUTH = {"ring_mass": 0.03, "servo_speed": 6.2}
START = sskin.Arena(robots=4)
HIDDEN = START.replace(inactive=1, **TRUTH)


def quietly(*data, **arguments):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", sskin.DataWarning)
        return sskin.calibrate(
            *data, **{"arena": START, "free": "ring_mass", "runs": 24} | arguments
        )


def measured(calibration):
    table = calibration.statistics
    keys = zip(table["statistic"], table["lag"].round(6), strict=True)
    return dict(zip(keys, table["measured"], strict=True))


def changed(take, change):
    bodies = {name: change(name, pose.copy()) for name, pose in take.bodies.items()}
    return sskin.Take(take.time, bodies, take.inactive)


@pytest.fixture(scope="module")
def takes():
    return HIDDEN.run_trials(5, 3, seed=1)


@pytest.fixture(scope="module")
def short():
    return HIDDEN.run(2.5, seed=2)


@pytest.fixture(scope="module")
def fitted(takes):
    return quietly(takes, free=tuple(TRUTH), runs=150)


def test_a_hidden_arena_comes_back(fitted):
    for name, value in TRUTH.items():
        assert abs(fitted.values[name] - value) < 3.5 * fitted.errors[name] < value
    assert fitted.arena == START.replace(**fitted.values)
    assert fitted.p_value > 0.001
    assert fitted.correlations == pytest.approx(fitted.correlations.T)
    assert abs(fitted.correlations[0, 1]) < 1 == fitted.correlations[0, 0]
    assert pickle.loads(pickle.dumps(fitted)).arena.uncertainty == fitted.arena.uncertainty


def test_the_arena_carries_the_errors_and_their_origin(fitted):
    drawn = np.log([[getattr(fitted.arena.sample(i), name) for name in TRUTH] for i in range(500)])
    relative = [fitted.errors[name] / fitted.values[name] for name in TRUTH]
    assert drawn.std(axis=0) == pytest.approx(relative, rel=0.15)
    assert np.corrcoef(drawn.T) == pytest.approx(fitted.correlations, abs=0.15)

    for note in "data take0, take1, take2", "seed 0", f"version {sskin.__version__}":
        assert f"calibration {note}\n" in fitted.arena.uncertainty


def test_by_default_all_that_cannot_be_measured_is_free(short):
    result = quietly(short, free=(), runs=40)
    assert {"friction", "clearance", "servo_speed", "corner_support"} < set(result.values)
    assert not {"ring_mass", "arm_reach", "sensor_half_angle"} & set(result.values)
    assert "held" not in result.arena.uncertainty
    assert not any("fewer" in text for text in result.warnings)

    more = quietly(short, free=("ring_mass", "unmeasured"), runs=40)
    assert list(more.values) == ["ring_mass", *result.values]


def test_the_statistics_are_direct_sums(fitted, takes):
    def msd(tracks):
        return np.mean(np.sum((tracks[30:] - tracks[:-30]) ** 2, axis=-1))

    robots = [np.stack([take.bodies[f"robot{i + 1}"] for i in range(4)], axis=1) for take in takes]
    direct = {
        "ring_msd": [msd(take.bodies["ring"][:, :2]) for take in takes],
        "robot_msd": [msd(poses[..., :2]) for poses in robots],
        "robot_turn_msd": [msd(np.unwrap(poses[..., 2:], axis=0)) for poses in robots],
        "centroid_msd": [msd(poses[..., :2].mean(axis=1)) for poses in robots],
    }
    for name, values in direct.items():
        assert measured(fitted)[name, 0.25] == pytest.approx(
            np.exp(np.log(values).mean()), rel=1e-3
        )

    shifts = [np.hypot(*(poses[9:, 0, :2] - poses[:-9, 0, :2]).T).mean() for poses in robots]
    assert measured(fitted)["inactive_shift", 0.075] == pytest.approx(
        np.exp(np.log(np.add(shifts, 3e-5)).mean())
    )

    gyration = np.log([poses[..., :2].var(axis=1).sum(axis=-1).mean() for poses in robots])
    table = fitted.statistics
    assert table["measured"][table["statistic"] == "gyration"] == pytest.approx(
        np.exp(gyration.mean())
    )
    assert table["ratio"] == pytest.approx(table["simulated"] / table["measured"])
    assert fitted.worst_ratio == pytest.approx(np.exp(abs(np.log(table["ratio"])).max()), abs=0.01)


def test_markers_and_glitches_hardly_change_the_statistics(takes):
    def as_tracked(name, pose):
        pose[:, 2] += 1.3
        if name == "robot2":
            pose[300:, 2] += np.pi
            pose[200:204] = np.nan
        if name == "ring":
            pose[100, :2] = -1
            pose[500:, :2] += 0.012
        return pose

    clean, tracked = measured(quietly(takes[0])), measured(quietly(changed(takes[0], as_tracked)))
    for (name, lag), value in clean.items():
        if lag in (0.025, 0.075):
            assert tracked[name, lag] == pytest.approx(value, rel=0.1), (name, lag)


def test_the_trackers_noise_is_estimated_and_modelled(takes):
    random = np.random.default_rng(0)
    noisy = [
        changed(take, lambda _, pose: pose + random.normal(0, [5e-4, 5e-4, 0.02], pose.shape))
        for take in takes
    ]
    names = ["robot_noise", "ring_noise", "robot_turn_noise", "ring_turn_noise"]
    noise = sskin.analyze(noisy[0], measures=names)
    assert [noise[name] for name in names] == pytest.approx([5e-4, 5e-4, 0.02, 0.02], rel=0.2)

    result = quietly(noisy, free="servo_speed", arena=HIDDEN, runs=90)
    assert result.p_value > 0.001
    assert abs(result.values["servo_speed"] - 6.2) < 3.5 * result.errors["servo_speed"]
    assert measured(result)["ring_turn_msd", 0.025] == pytest.approx(2 * 0.02**2, rel=0.1)
    assert result.statistics["ratio"][result.statistics["lag"] == 0.025] == pytest.approx(
        1, abs=0.4
    )


def test_forecasts_of_a_drive_fix_the_geometry():
    guess = sskin.Arena.scene("rattling-random")
    hidden = guess.replace(arm_reach=0.046)
    take, drive = hidden.run(8, seed=1), hidden.drive_of(8, seed=1)

    alone, driven = (
        quietly(take, arena=guess, free="arm_reach", runs=60, drive=own) for own in (None, drive)
    )
    assert abs(driven.values["arm_reach"] - 0.046) < 3.5 * driven.errors["arm_reach"]
    assert driven.errors["arm_reach"] < 0.7 * alone.errors["arm_reach"]


def test_a_slow_camera_without_headings_serves(takes):
    slow = [
        sskin.Take(
            take.time[::5],
            {name: pose[::5, :2] for name, pose in take.bodies.items()},
            {name: flags[::5] for name, flags in take.inactive.items()},
        )
        for take in takes
    ]
    result = quietly(slow, arena=START.replace(servo_speed=6.2), runs=100)
    assert {"ring_msd", "inactive_shift"} < set(result.statistics["statistic"])
    assert not any("turn" in name for name in result.statistics["statistic"])
    assert abs(result.values["ring_mass"] - 0.03) < 3.5 * result.errors["ring_mass"] < 0.06


def test_the_result_depends_on_the_seed_alone(short):
    one, three, other = (quietly(short, seed=s, threads=n) for s, n in ((5, 1), (5, 3), (6, 1)))
    assert (one.values, one.errors, one.chi2) == (three.values, three.errors, three.chi2)
    assert one.chi2 != other.chi2
    assert one.runs <= 24
    with ThreadPoolExecutor(2) as executor:
        assert quietly(short, seed=5, executor=executor).values == one.values


def test_a_drift_table_fixes_what_moves_its_spreads():
    hidden = START.replace(ring_friction=0.15)
    table = sskin.design(hidden, ring_mass=[0.15, 0.25], trials=60, duration=2, seed=1)
    result = quietly(drift=table, free={"ring_friction": (0.08, 0.6)}, runs=240)
    assert abs(result.values["ring_friction"] - 0.15) < 3.5 * result.errors["ring_friction"] < 0.15
    assert result.degrees_of_freedom == 6


def test_takes_of_weighed_rings_keep_their_masses(short):
    with pytest.raises(sskin.NotIdentifiableError, match="give the mass of each ring"):
        quietly(short, ring_mass=0.03)
    assert quietly(short, ring_mass=0.03, free="friction").arena.ring_mass == 0.03


@pytest.mark.parametrize("name", ["wall_thickness", "light_x", "sensor_half_angle"])
def test_a_parameter_with_no_effect_is_named(short, name):
    with pytest.raises(sskin.NotIdentifiableError, match=f"cannot fix {name}"):
        quietly(short, free=("ring_mass", name), runs=0)


def test_parameters_that_act_only_together_are_correlated(takes):
    result = quietly(takes, free=("friction", "gravity"), arena=HIDDEN, runs=120)
    assert result.correlations[0, 1] < -0.5


def test_a_rejected_fit_that_held_parameters_gives_no_design(takes):
    result = quietly(takes, free={"servo_speed": (2, 3)}, runs=90)
    assert result.p_value < 1e-6
    assert result.misfit["takes"] > 0.1
    assert result.worst_ratio > 1.5
    assert "more than chance" in repr(result)
    with pytest.raises(sskin.InputError, match="also free friction, ring_friction"):
        sskin.design(result.arena, trials=8, duration=1)


def test_a_fit_rejected_with_all_free_says_so_in_its_design(takes):
    free = {"unmeasured": None, "servo_speed": (3, 3.5)}
    result = quietly(takes, free=free, arena=START.replace(ring_mass=0.03), runs=150)
    assert "errors were grown" in repr(result)
    assert "rejected" in str(sskin.design(result.arena, ring_mass=[0.1], trials=8, duration=1))


def test_a_take_without_flags_is_said_to_be_all_active(short):
    bare = sskin.Take(short.time, short.bodies)
    assert "name it as inactive" in repr(quietly(bare))
    assert "name it as inactive" not in repr(quietly(bare, inactive="robot1"))


def test_a_hopeless_fit_gives_no_design(takes):
    diameter = START.replace(ring_radius=2 * START.ring_radius)
    result = quietly(takes, arena=diameter, free=(), runs=80)
    assert "no design can rest on it" in result.warnings[-2]
    with pytest.raises(ValueError, match="check its sizes"):
        sskin.design(result.arena, trials=5, duration=1)


def test_a_light_whose_flags_are_replayed_keeps_its_angle():
    lit = START.replace(light=1, sensor_half_angle=1.3)
    assert quietly(lit.run(3), arena=lit, free=()).arena.sensor_half_angle == 1.3


def test_losing_the_still_robot_does_not_speed_the_others():
    def lose(name, pose):
        pose[np.arange(len(pose)) % 120 >= (40 if name == "robot1" else 120)] = np.nan
        return pose

    take = HIDDEN.run(30)
    whole, holed = (measured(quietly(each)) for each in (take, changed(take, lose)))
    assert holed["robot_turn_msd", 0.075] == pytest.approx(whole["robot_turn_msd", 0.075], rel=0.03)


def test_a_fast_servo_gets_the_step_that_it_needs(short):
    arena = quietly(short, free={"servo_speed": (30, 35)}, arena=START.replace(step_rate=600)).arena
    assert arena.step_rate > 600
    assert len(arena.run(0.1).time) == 13


def test_a_table_gives_its_own_rate():
    table = {"ring_mass": [0.07], "trials": 30, "duration": 1, "mean_par": 0, "sd_par": 3e-3}
    table |= {"rule": "start"}
    settings = {"free": "ring_friction", "runs": 14}
    stated = quietly(drift=table | {"drift_rate": 2}, **settings).chi2
    assert stated == quietly(drift=table, drift_rate=2, **settings).chi2
    assert stated != quietly(drift=table, **settings).chi2


def test_a_table_without_a_rule_is_not_guessed_in_silence():
    table = {"ring_mass": [0.07], "trials": 30, "duration": 1, "mean_par": 0, "sd_par": 3e-3}
    settings = {"free": "ring_friction", "runs": 14}
    assert "no rule" in " ".join(quietly(drift=table, **settings).warnings)

    told = quietly(drift=table, drift_rule="start", **settings)
    assert "no rule" not in " ".join(told.warnings)
    assert told.chi2 == quietly(drift=table | {"rule": "start"}, **settings).chi2
    assert told.chi2 != quietly(drift=table | {"rule": "midpoint"}, **settings).chi2
    with pytest.raises(sskin.InputError, match="table says midpoint"):
        quietly(drift=table | {"rule": "midpoint"}, drift_rule="start", **settings)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"drive": [[0, 7, 0, 0, 1]]}, "robot"),
        ({"free": "ring_mas"}, "no parameter 'ring_mas'"),
        ({"free": "robots"}, "only whole values"),
        ({"free": ("ring_mass", "ring_mass")}, "free twice"),
        ({"free": {"ring_mass": (0.1, 0.05)}}, "must rise"),
        ({"free": {"ring_mass": (0, 0.05)}}, "ring_mass is 0"),
        ({"runs": 5}, "need at least 10"),
        ({"arena": sskin.Arena()}, "it has 4 robots, and the arena 5"),
        ({"rule": "start"}, "drift_rule"),
        ({"drift": sskin.paper_measurements(), "arena": START.replace(robot_mass=0.07)}, "0.03478"),
    ],
)
def test_bad_input_is_named(short, arguments, words):
    with pytest.raises(sskin.InputError, match=words):
        quietly(short, **arguments)


def test_bad_data_are_named(short):
    for data, words in [
        (None, "no data"),
        ([short, short], "recording 2 is a copy of recording 1"),
        ([short, sskin.Take(short.time + 7, dict(reversed(short.bodies.items())))], "is a copy"),
        (HIDDEN.run(0.1), "too short"),
        (changed(short, lambda _, pose: pose * [1e3, 1e3, 1]), "scale"),
    ]:
        with pytest.raises(sskin.InputError, match=words):
            quietly(data)


@pytest.mark.needs("files", "gnuplot")
def test_the_program_gives_the_same_and_saves_the_arena(run, tmp_path, short):
    short.write(tmp_path / "take.csv")
    (tmp_path / "drift.csv").write_text(
        "ring_mass,trials,duration,mean_par,sd_par,rule\n0.07,30,1,0,0.003,start\n"
    )
    free = {"ring_mass": None, "ring_friction": (0.1, 0.5)}
    expected = quietly(tmp_path / "take.csv", tmp_path / "drift.csv", free=free, runs=50, seed=7)

    options = "--free=ring_mass, ring_friction=0.1:0.5", "--set=robots=4", "--runs=50", "--seed=7"
    files = "take.csv", "--drift=drift.csv", "--save=out.arena", "--plot=plot.svg"
    result = run("sskin-calibrate", *options, *files)
    rows = list(csv.DictReader(io.StringIO(result.stdout)))
    assert {row["parameter"]: float(row["value"]) for row in rows} == expected.values
    saved = sskin.Arena.load(tmp_path / "out.arena")
    assert saved.sample(1) == expected.arena.sample(1)
    assert "calibration data drift.csv, take.csv\n" in saved.uncertainty
    assert all(name in (tmp_path / "plot.svg").read_text() for name in ("ring_msd", "sd_par"))


@pytest.mark.needs("files")
@pytest.mark.parametrize("name", [None, "Ring"])
def test_a_fixed_ring_may_be_tracked_or_not(run, tmp_path, name):
    arena = START.replace(ring_fixed=1, inactive=1)
    take = arena.run(2.5, seed=2)
    bodies = dict(take.bodies)
    ring = bodies.pop("ring")
    sskin.Take(take.time, bodies | ({name: ring} if name else {}), take.inactive).write(
        tmp_path / "take.csv"
    )
    expected = quietly(tmp_path / "take.csv", arena=arena, free="servo_speed", max_step=2)
    assert expected.values == quietly(take, arena=arena, free="servo_speed").values

    settings = [
        f"--set={text}" for text in ("robots=4", "ring_fixed=1", "inactive=1", "max_step=2")
    ]
    result = run("sskin-calibrate", "--free=servo_speed", "--runs=24", *settings, "take.csv")
    row = next(csv.DictReader(io.StringIO(result.stdout)))
    assert float(row["value"]) == expected.values["servo_speed"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--free=ring_mass=1"], "LOW:HIGH"),
        (["--free=ring_mass=1:"], "LOW:HIGH"),
        (["--free=bogus"], "'bogus'"),
        (["take.csv", "--drive=drive.csv"], "before the file"),
    ],
)
def test_bad_usage(run, options, words):
    assert words in run("sskin-calibrate", *options, status=2).stderr


@pytest.mark.needs("pandas", "matplotlib")
def test_frame_and_plot_hold_the_librarys_numbers(fitted):
    frame = fitted.to_frame().set_index("parameter")
    assert frame["error"].to_dict() == fitted.errors

    drawn = np.concatenate([line.get_xdata() for line in fitted.plot().lines])
    assert sorted(set(drawn) - {1}) == pytest.approx(sorted(fitted.statistics["ratio"]))
