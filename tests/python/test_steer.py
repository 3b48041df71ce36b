import copy
import csv
import functools
import io
import pickle
import re
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import sskin

GOALS = {"left": (-2, 0), "right": (2, 0), "up": (0, 2), "down": (0, -2)}
CROSS = np.array([(0.07, 0), (0, 0.07), (-0.07, 0), (0, -0.07)])


def progress(plant, policy, trials):
    """The mean toward each goal, on the trials that sskin-steer uses."""
    return np.array(
        [
            plant.run(policy, goal, trials, first_trial=index << 32).progress.mean()
            for index, goal in enumerate(GOALS.values())
        ]
    )


@functools.cache
def learned():
    return sskin.Plant().train()


@functools.cache
def oracle():
    return progress(sskin.Plant(), "oracle", 2000)


@functools.cache
def single_share():
    return progress(sskin.Plant(), learned(), 2000) / oracle()


def table(result):
    header, *rows = csv.reader(io.StringIO(result.stdout))
    assert header == ["policy", "goal", "progress", "standard_error", "seed", "version"]
    assert {row[-1] for row in rows} == {sskin.__version__}
    return {(policy, goal): (float(mean), float(error)) for policy, goal, mean, error, *_ in rows}


def test_learned_policy_makes_most_of_the_oracles_progress():
    assert oracle() == pytest.approx(0.110, abs=4 * 0.004)
    assert single_share().min() >= 0.7


def test_learned_policy_follows_a_reversed_drift():
    plant = sskin.Plant(r_b=0.011)
    assert progress(plant, plant.train(), 200).min() > 0.2
    assert progress(plant, "oracle", 200).max() < -0.2
    assert progress(plant, learned(), 200).max() < -0.2


@pytest.mark.needs("classifier")
@pytest.mark.parametrize("operators", ["pooled", "refitted"])
def test_segmented_model_steers_less_well_than_a_single_operator(operators):
    segmenter = sskin.Segmenter(window=2, stride=1, operators=operators)
    dynamics = sskin.Plant().train(segmenter=segmenter)
    share = progress(sskin.Plant(), dynamics, 2000) / oracle()
    print(f"{dynamics}, {operators}: {share.round(2)}; one operator: {single_share().round(2)}")
    assert dynamics.behaviours >= 6
    assert share.min() > 4 * 0.004 / 0.110
    assert share.mean() < single_share().mean()


def test_learned_operator_holds_the_drift_of_the_kinetic_model():
    dynamics = sskin.Plant().train(240_000)
    step = 1.6 * sskin.Model().predict(0.03478 / 0.00978).mean_par
    assert dynamics.operators[0, :2, 2:] == pytest.approx(step * np.eye(2), abs=0.2 * step)


def outcome(learn, *arguments):
    try:
        return learn(*arguments)
    except sskin.NotIdentifiableError as error:
        return str(error)


def test_short_training_is_refused_with_advice_that_helps():
    plant = sskin.Plant()
    results = [outcome(plant.train, 120, seed) for seed in range(200)]
    refusals = [result for result in results if isinstance(result, str)]
    assert len(refusals) >= 196

    advice = np.array(
        [re.search(r"about (\d+) times as much data, (\d+) s", text).groups() for text in refusals],
        float,
    )
    assert advice[:, 1] == pytest.approx(120 * advice[:, 0], rel=0.1)
    again = [outcome(plant.train, np.median(advice[:, 1]), seed) for seed in range(40)]
    effects = [np.trace(m.operators[0, :2, 2:]) for m in again if not isinstance(m, str)]
    assert len(effects) > 20
    assert min(effects) > 0


def test_a_control_that_does_nothing_passes_once_in_a_hundred():
    """Even with a tilted floor, a lopsided S, and steps that remember several before them."""
    rng, passed = np.random.default_rng(0), 0
    for _ in range(1000):
        noise = rng.normal(size=(1203, 2))
        steps = 0.5 + noise[3:] + noise[2:-1] + noise[1:-2] + noise[:-3]
        psi = np.c_[steps, np.repeat(rng.normal(0.5, 1, (120, 2)), 10, axis=0)]
        passed += isinstance(outcome(sskin.learn_control, psi), sskin.Dynamics)
    assert 1 <= passed <= 10 + 4 * np.sqrt(10)


def test_the_effect_is_that_of_complex_least_squares():
    runs = sskin.Plant().run("random", (0, 0), 2)
    trials = zip(runs.ring_xy, runs.xy, runs.inactive, strict=True)
    psi = np.concatenate([sskin.observe_control(*trial) for trial in trials])
    step, s = (psi[:, ::2] + 1j * psi[:, 1::2]).T
    table = np.c_[s[:-1], step[:-1], np.ones(len(s) - 1), step[1:]]
    table = table[np.isfinite(table).all(axis=1)]
    effect = np.linalg.lstsq(table[:, :3], table[:, 3], rcond=None)[0][0]

    found = re.search(r"periods, .* by (\S+) \+-", outcome(sskin.learn_control, psi))
    assert float(found[1]) == pytest.approx(1e3 * abs(effect), abs=0.005)


def test_threads_take_turns_with_a_controller():
    """A report comes from inside a step, so none may arrive while another is under way."""
    controller, xy = sskin.Controller((1, 0), max_inactive=3), np.tile(CROSS, (10, 1))
    dynamics, inside, most = learned(), [], []

    def report(_):
        inside.append(None)
        time.sleep(0.002)
        most.append(len(inside))
        inside.pop()

    def step(_):
        with sskin.progress(report):
            controller.step(dynamics, (0, 0), xy)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(step, range(16)))
    assert max(most) == 1


def test_waypoints_are_passed_in_order():
    plant, square = sskin.Plant(r_b=0.011), [(1, 0), (1, 1), (0, 1), (0, 0)]
    dynamics, controller = plant.train(), sskin.Controller(square, arrival_radius=0.15)
    runs = plant.run(dynamics, controller, duration=4000)
    assert controller.reached == 0
    centroid, start = runs.xy[0].mean(axis=1), 0
    for corner in square:
        start += np.flatnonzero(np.hypot(*(centroid[start:] - corner).T) <= 0.15)[0]
    for ring, xy, inactive in zip(
        runs.ring_xy[0, : start + 1], runs.xy[0], runs.inactive[0], strict=False
    ):
        assert controller.reached < 4
        assert (controller.step(dynamics, ring, xy) == inactive).all()
    assert controller.reached == 4


def lab_step(rng, xy, inactive):
    """A plant that the library does not have: it slides a quarter turn from the inactive robot."""
    x, y = (xy - xy.mean(axis=0))[inactive].sum(axis=0) / 0.07
    return xy + 0.004 * np.array([-y, x]) + rng.normal(0, 0.002, 2)


def test_a_lab_steers_its_own_robots_from_its_own_recordings(tmp_path):
    rng, recordings = np.random.default_rng(0), []
    for _ in range(3):
        inactive = rng.integers(5, size=(100, 1)) == np.arange(4)
        xy = [CROSS + rng.normal(0, 5, 2)]
        for flags in inactive[:-1]:
            xy.append(lab_step(rng, xy[-1], flags))
        xy[50] = np.full((4, 2), np.nan)
        recordings.append(sskin.observe_control(None, xy, inactive))
    sskin.learn_control(np.concatenate(recordings)).save(tmp_path / "model")

    dynamics = sskin.Dynamics.load(tmp_path / "model")
    controller, xy = sskin.Controller([(0.3, 0), (0.3, -0.3)]), CROSS
    for _ in range(250):
        xy = lab_step(rng, xy, controller.step(dynamics, None, xy))
    assert controller.reached == 2
    assert xy.mean(axis=0) == pytest.approx((0.3, -0.3), abs=0.02)


def test_runs_copies_and_reprs():
    plant = sskin.Plant(sskin.Model(duration=16), robots=3)
    runs = plant.run("random", (0, 1), 4, seed=2)
    assert runs.xy.shape == (4, 11, 3, 2)
    assert runs.time[-1] == 16
    assert runs.progress == pytest.approx(runs.ring_xy[:, -1, 1])
    again = pickle.loads(pickle.dumps(plant)).run("random", (0, 1), 2, 2, 1, first_trial=2)
    assert (pickle.loads(pickle.dumps(again)).xy == runs.xy[2:]).all()
    assert runs.standard_error == pytest.approx(runs.progress.std(ddof=1) / 2)
    assert np.isnan(plant.run("oracle", (0, 1)).standard_error)
    assert repr(plant) == "Plant(Model(duration=16.0), robots=3)"
    assert repr(runs).startswith("<Runs: 4 of 16 s")

    controller = sskin.Controller([(0, 0), (1, 0)], max_inactive=2)
    controller.step(learned(), (0, 0), CROSS)
    assert (controller.reached, copy.copy(controller).reached) == (1, 0)
    assert pickle.loads(pickle.dumps(controller)) == controller != sskin.Controller((1, 0))
    assert repr(controller) == "Controller([[0.0, 0.0], [1.0, 0.0]], max_inactive=2)"


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: sskin.Controller((1, 2, 3)), "shape"),
        (lambda: sskin.Controller((1, np.nan)), "NaN"),
        (lambda: sskin.Controller(np.empty((0, 2))), "0 waypoints"),
        (lambda: sskin.Controller((1, 0)).step("oracle", None, CROSS), "expected a Dynamics"),
        (lambda: sskin.Controller((1, 0)).step(learned(), None, CROSS[:0]), "0 robots"),
        (lambda: sskin.observe_control(None, [CROSS], [[0, 1]]), "shape"),
        (lambda: sskin.Plant("arena"), "expected a Model or an Arena"),
        (lambda: sskin.Plant().run("learned", (1, 0)), "allowed: a Dynamics"),
        (lambda: sskin.Plant().run("oracle", (1, 0), 10**9), "limit"),
        (lambda: sskin.Plant().train(-1), "duration is -1"),
        (lambda: sskin.Plant().train(8), "4 usable periods"),
        (lambda: sskin.Plant(switch_chance=0, bearing_diffusion=0).train(120), "never changes"),
        (lambda: sskin.learn_control(np.zeros((99, 3))), "3 columns"),
        (lambda: sskin.learn_control(np.full((99, 4), np.nan)), "0 usable periods"),
        (lambda: sskin.Plant(sskin.Arena(), periods=1), "periods"),
        (lambda: sskin.Plant().train(segmenter=True), "expected a Segmenter"),
        (lambda: sskin.Plant(sskin.Model(nudge_rate=1e12)).train(), "the limit is 1e6"),
    ],
)
def test_bad_input(call, words):
    with pytest.raises(sskin.InputError, match=words):
        call()


def test_program_reports_the_runs_of_the_library(run):
    rows, plant = table(run("sskin-steer", "--seed", 5)), sskin.Plant()
    policies = {"learned": plant.train(seed=5), "oracle": "oracle", "random": "random"}
    assert list(rows) == [(policy, goal) for policy in policies for goal in GOALS]
    for name, policy in policies.items():
        for index, (goal, xy) in enumerate(GOALS.items()):
            runs = plant.run(policy, xy, 40, seed=5, first_trial=index << 32)
            assert rows[name, goal] == pytest.approx((runs.progress.mean(), runs.standard_error))


@pytest.mark.needs("classifier")
def test_program_segments_a_reversed_plant(run):
    result = run(
        "sskin-steer",
        "--segmented",
        "--set",
        "r_b=0.011",
        "--set=min_cluster_size=400",
        "--set=min_samples=25",
    )
    rows = table(result)
    assert "6 behaviours" in result.stderr
    assert all(rows["learned", goal][0] > 0.1 > -0.1 > rows["oracle", goal][0] for goal in GOALS)


def test_program_steers_an_arena_file(run, tmp_path):
    """So few robots in so light a ring should soon show their effect. A refusal gives its size."""
    arena = sskin.Arena(robots=2, ring_radius=0.07, ring_mass=0.005)
    arena.replace(robots=3).save(tmp_path / "own.arena")
    plant = sskin.Plant(arena, period=0.8)
    trained = outcome(plant.train, 600)

    settings = "--set=duration=1.6", "--set=robots=2", "--set=period=0.8", "--training=600"
    refused = isinstance(trained, str)
    result = run("sskin-steer", "--arena", "own.arena", "--trials=1", *settings, status=refused)
    if refused:
        assert trained in result.stderr
    else:
        expected = plant.run(trained, GOALS["left"], duration=1.6).progress[0]
        assert table(result)["learned", "left"][0] == expected != 0


@pytest.mark.parametrize("arguments", ["--training 120", "--training 8 --arena"])
def test_program_refuses_short_training(run, arguments):
    assert "not identifiable" in run("sskin-steer", *arguments.split(), status=1).stderr


@pytest.mark.needs("gnuplot")
def test_program_plots(run, tmp_path):
    run("sskin-steer", "--trials", 2, "--plot", "paths.svg")
    assert "Oracle, mean of 2" in (tmp_path / "paths.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--trials 0", "trials"),
        ("--training 0", "--training"),
        ("--set duration=0.1", "duration is 0.1"),
        ("--set window=3", "needs --segmented"),
        ("--set servo_speed=3", "needs --arena"),
        ("--arena --set r_b=0.011", "belongs to the nudge process"),
    ],
)
def test_program_refuses_bad_usage(run, arguments, words):
    assert words in run("sskin-steer", *arguments.split(), status=2).stderr


def test_a_plant_takes_only_the_parameters_of_its_process():
    plant = sskin.Plant(period=2).replace(process=sskin.Model(friction=0.2), robots=3)
    assert plant == sskin.Plant(sskin.Model(friction=0.2), period=2, robots=3)
    assert sskin.Controller((1, 0), max_inactive=2).replace(route=(0, 1)).route.tolist() == [[0, 1]]
    with pytest.raises(sskin.InputError, match="nudge process"):
        sskin.Plant(sskin.Arena(), ring_mass=sskin.Plant().ring_mass)
    in_arena = sskin.Plant(period=2).replace(process=sskin.Arena())
    assert pickle.loads(pickle.dumps(in_arena)).parameters == {"period": 2, "switch_chance": 0.2}
    assert [row.name for row in in_arena.describe()] == ["period", "switch_chance"]
    assert [row.name for row in sskin.Plant.describe()] == list(plant.parameters)
    assert not hasattr(in_arena, "r_b")
    assert "r_b" in set(dir(plant)) - set(dir(in_arena))
