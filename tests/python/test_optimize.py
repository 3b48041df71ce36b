"""The search for a gait, from Python and from sskin-design. tests/study has its statistics."""

import csv
import io
import os
import pickle
import signal
import subprocess
import time

import numpy as np
import pytest
from scipy import stats

import sskin

ARENA = sskin.Arena(robots=3, ring_mass=0.02)
BRIEF = {"budget": 20, "trials": 8, "duration": 2}
CALM = {"measure": "temperature", "direction": "least"} | BRIEF | {"budget": 80}
OPTIONS = ("--optimize", "--set=robots=3", "--set=ring_mass=0.02")


@pytest.fixture(scope="module")
def calm():
    return sskin.optimize(ARENA, seed=5, **CALM)


def test_the_check_is_of_fresh_trials_at_half_the_step(calm):
    start, winner = (
        arena.replace(step_rate=2 * arena.step_rate).measure_trials(2, 8, 5, first_trial=2**40)
        for arena in (calm.start, calm.winner)
    )
    values = start["temperature"], winner["temperature"]
    assert calm.check["mean"] == pytest.approx(np.mean(values, axis=1))
    assert calm.check["mean_error"] == pytest.approx(stats.sem(values, axis=1))
    assert calm["p_value"] == pytest.approx(stats.ttest_rel(*values, alternative="greater").pvalue)

    assert (calm["better"], calm["arena"], calm["mean"]) == (1, "winner", calm.check["mean"][1])
    assert (calm.start, calm.arena) == (ARENA, ARENA.replace(gait=calm.gait))
    assert (calm["seed"], calm["version"]) == ("5", sskin.__version__)
    assert pickle.loads(pickle.dumps(calm)).gait == calm.gait


def test_it_keeps_to_the_ranges_and_the_jitter():
    limits = {"min_angle": 1, "max_angle": 2, "min_step": 0.2, "max_step": 0.3, "steps": 3}
    still = ARENA.replace(gait=sskin.Gait([[0, 0], [3, 3]], 0.4))
    with pytest.warns(sskin.DataWarning, match="ring_mass 0.02, outside its range"):
        winner = sskin.optimize(
            still, robots=(2, 4), ring_mass=(0.03, 0.04), **limits, **BRIEF
        ).winner

    assert winner.gait.angles == pytest.approx(np.full((3, 2), 1.5), abs=0.501)
    assert winner.gait.duration == pytest.approx([0.25] * 3, abs=0.0501)
    assert winner.gait.jitter.sum() == sskin.Gait.named("square").jitter.sum()
    assert winner.robots in (2, 3, 4)
    assert 0.03 <= winner.ring_mass <= 0.04
    assert winner.inactive == 1


def test_with_no_steps_it_searches_the_parameters_alone():
    result = sskin.optimize(ARENA, steps=0, servo_speed=(1, 9), **CALM)
    assert result.gait == ARENA.gait
    assert result["servo_speed"] == result.arena.servo_speed < 3


def test_too_many_robots_are_left_out_of_their_range():
    small = sskin.Arena(robots=1, ring_radius=0.12, start="grid")
    result = sskin.optimize(small, steps=0, robots=(1, 1000), measure="robots", **BRIEF)
    assert 2 <= result.winner.robots < 20


def test_a_fixed_ring_keeps_the_start():
    fixed = ARENA.replace(ring_fixed=1, inactive=1)
    result = sskin.optimize(fixed, direction="away", **BRIEF)
    assert (result["better"], result["mean_par"], result.arena) == (0, 0, fixed)
    assert "the start is kept" in repr(result)


def test_phototaxis_gets_a_light():
    result = sskin.optimize(ARENA, measure="v_light", direction="toward", **BRIEF)
    assert (result.arena.light, result.arena.inactive) == (1, 0)
    assert np.isfinite(result["mean"])


def test_a_calibration_is_drawn_from_or_refused():
    text = "calibration friction 0.4 0.1 0.1 1.6\n"
    arena = ARENA.replace(friction=0.4, uncertainty=text)
    assert sskin.optimize(arena, **BRIEF)["calibration_error"] > 0

    text += "calibration verdict rejected\ncalibration worst_ratio 2\ncalibration held clearance\n"
    with pytest.raises(sskin.Error, match="clearance"):
        sskin.optimize(arena.replace(uncertainty=text), **BRIEF)


def test_progress_rises_and_ctrl_c_gives_the_best_so_far():
    shares = []

    def report(done):
        shares.append(done)
        if done > 0.3:
            raise KeyboardInterrupt

    with sskin.progress(report), pytest.warns(sskin.DataWarning, match="unchecked"):
        result = sskin.optimize(ARENA, **CALM | {"budget": 400, "duration": 8}, threads=1)
    assert shares == sorted(shares)
    assert np.isnan(result["mean"])
    assert result.gait != ARENA.gait


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"ring_mass": (0.2, 0.1)}, "lowest value, then its highest"),
        ({"ring_mass": 0.1}, "needs a range"),
        ({"ring_mass": (0.1, 0.1)}, "must differ"),
        ({"ring_mass": (0, 0.1)}, "ring_mass is 0"),
        ({"ring_mass": (0.1, np.nan)}, "ring_mass"),
        ({"robots": (40, 50)}, "no arena within the ranges .* fit 40 robots"),
        ({"light_x": (1, 2)}, "no effect"),
        ({"min_step": 2}, "must not be over max_step"),
        ({"max_angle": 180}, "max_angle is 180"),
        ({"steps": 0}, "nothing can vary"),
        ({"gait": "diamond"}, "starts from the arena's"),
        ({"rounds": 1}, "only a sweep"),
        ({"trials": 10**6}, "needs 2 to 500000"),
        ({"direction": "up"}, "toward"),
        ({"measure": "speed"}, "v_par"),
        ({"measure": "arrived"}, "undefined"),
    ],
)
def test_bad_input_is_refused_before_the_search(arguments, words):
    with pytest.raises(sskin.InputError, match=words):
        sskin.optimize(ARENA, budget=10**6, **arguments)


def test_a_pattern_leaves_no_gait_to_search_for():
    with pytest.raises(sskin.InputError, match="pattern=none"):
        sskin.optimize(ARENA.replace(pattern="a"), budget=10**6)


def test_a_sweep_refuses_the_searchs_settings():
    with pytest.raises(sskin.InputError, match="only to optimize"):
        sskin.design(budget=100)


def test_the_program_gives_the_same_and_saves_it(run, tmp_path, calm):
    options = [f"--{name}={value}" for name, value in CALM.items()]
    result = run("sskin-design", *OPTIONS, *options, "--seed=5", "--header=g.h", "--save=a.arena")
    (row,) = csv.DictReader(io.StringIO(result.stdout))
    assert (list(row), float(row["mean"])) == (list(calm), calm["mean"])
    assert calm["text"] in result.stderr

    assert sskin.Gait.load(tmp_path / "g.h") == calm.gait
    assert sskin.Arena.load(tmp_path / "a.arena") == calm.arena
    assert "need --optimize" in run("sskin-design", "--header=g.h", status=2).stderr
    assert "only without" in run("sskin-design", *OPTIONS, "--table=points", status=2).stderr


@pytest.mark.programs
def test_the_program_writes_its_best_so_far_on_ctrl_c(build, tmp_path):
    command = [build / "examples/sskin-design", *OPTIONS, "--duration=1", "--budget=1000000"]
    with subprocess.Popen([*command, "--header=g.h"], cwd=tmp_path, stdout=subprocess.PIPE) as job:
        while not os.listdir(tmp_path) and job.poll() is None:
            time.sleep(0.01)
        time.sleep(1)
        job.send_signal(signal.SIGINT)
        said = job.communicate(timeout=60)[0]

    assert job.returncode == 130
    gait = sskin.Gait.load(tmp_path / "g.h")
    assert len(gait) == 4
    assert (b"no gait had a score yet" if gait == ARENA.gait else b"is unchecked") in said


@pytest.mark.needs("gnuplot")
def test_the_programs_plot(run, tmp_path):
    run("sskin-design", *OPTIONS, "--budget=10", "--trials=2", "--duration=1", "--plot=p.svg")
    assert "Winner, fresh trials" in (tmp_path / "p.svg").read_text()


@pytest.mark.needs("pandas", "matplotlib")
def test_frame_and_plot(calm):
    assert calm.to_frame()["mean"].tolist() == [calm["mean"]]
    progress, _, winner = calm.plot().figure.axes
    assert progress.lines[0].get_ydata().tolist() == calm.progress["mean"].tolist()
    assert winner.lines[1 + len(calm.gait.angles)].get_ydata() == pytest.approx(
        np.degrees(calm.gait.angles[:, 1])
    )
