import csv
import io
import pickle
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import brentq, least_squares

import sskin

pytestmark = pytest.mark.filterwarnings("ignore::sskin.DataWarning")

TRIPLE = ("contact_fraction", "half_angle", "nudge_rate")


@pytest.fixture(scope="module")
def paper(data):
    return np.genfromtxt(data / "fig6c_measured.csv", delimiter=",", names=True)


@pytest.fixture(scope="module")
def trials():
    """Thirty trials for each of three rings, of slightly different lengths."""
    masses = (0.016, 0.068, 0.207)
    v = np.concatenate(
        [sskin.Model().sample(0.03478 / m, 30, seed=i) for i, m in enumerate(masses)]
    )
    duration = 120 - np.arange(90) % 7
    return {
        "ring_mass": np.repeat(masses, 30),
        "duration": duration,
        "v_par": v[:, 0],
        "v_perp": v[:, 1],
    }


def write_rows(path, columns):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    return path


def rows_of(result):
    return {row["name"]: row for row in csv.DictReader(io.StringIO(result.stdout))}


def values_of(result):
    return {name: float(row["value"]) for name, row in rows_of(result).items()}


@pytest.mark.needs("files")
def test_fit_of_a_path(data):
    fit = sskin.fit(data / "fig6c_measured.csv", free=("contact_fraction", "half_angle"))
    assert fit.values == pytest.approx(
        {"contact_fraction": 0.845981, "half_angle": 0.799555}, abs=5e-7
    )
    assert fit.errors == pytest.approx(
        {"contact_fraction": 0.01759, "half_angle": 0.03876}, abs=5e-6
    )
    assert fit.chi2 == pytest.approx(3.05169, abs=5e-6)
    assert fit.others[0].values["half_angle"] == pytest.approx(0.154635, abs=5e-7)
    assert fit.critical_mass_ratio == fit.model.critical_mass_ratio()
    assert list(fit.warnings) == ["ambiguous"]
    assert "contact_fraction = 0.845981 ± 0.01759" in repr(fit)


def test_spreads_agree_with_scipy(paper):
    def residuals(values):
        p = sskin.Model(**dict(zip(TRIPLE, values, strict=True))).predict(
            0.03478 / paper["ring_mass"]
        )
        n, widening = paper["trials"], np.sqrt(120 / paper["duration"])
        mean = (p.mean_par - paper["mean_par"]) / paper["sd_par"] * np.sqrt(n)
        ratios = widening * [p.sd_par / paper["sd_par"], p.sd_perp / paper["sd_perp"]]
        return np.column_stack([mean, *np.log(ratios) * np.sqrt(2 * n - 2)]).ravel()

    peer = least_squares(residuals, [0.9, 1, 15], jac="3-point", xtol=1e-14, ftol=1e-14)
    covariance = np.linalg.inv(peer.jac.T @ peer.jac)
    fit = sskin.fit(paper, TRIPLE, spreads=True)
    errors = np.array(list(fit.errors.values()))
    np.testing.assert_allclose(list(fit.values.values()), peer.x, rtol=1e-6)
    np.testing.assert_allclose(fit.correlations * np.outer(errors, errors), covariance, rtol=1e-5)
    np.testing.assert_allclose(fit.residuals.ravel(), peer.fun, atol=1e-5)
    assert "poor_fit" in fit.warnings


def test_the_fitted_model_keeps_its_convention_and_solver(paper):
    fit = sskin.fit(paper, "nudge_rate", sskin.Model.published(solver="ode"))
    assert fit.model.is_published
    assert fit.model.solver == "ode"
    assert 2 * fit.model.nudge_rate == pytest.approx(
        sskin.fit(paper, "nudge_rate").model.nudge_rate
    )


def test_a_pickled_fit_still_has_its_band(paper):
    fit = pickle.loads(pickle.dumps(sskin.fit(paper)))
    mean, error = fit.band([[0.2, 2.0]])
    np.testing.assert_array_equal(mean, fit.model.predict([[0.2, 2.0]]).mean_par)
    assert fit.band(2.0) == (mean[0, 1], error[0, 1])


def test_nothing_free_and_no_reversal(paper):
    assert sskin.fit(paper, ()).chi2 == pytest.approx(4.29, abs=5e-3)
    assert (
        sskin.fit(paper, "half_angle", sskin.Model(contact_fraction=1)).critical_mass_ratio is None
    )


def test_trials_are_summed_up(trials):
    table = sskin.DriftTable(**trials)
    v, duration = (trials[name].reshape(3, 30)[::-1] for name in ("v_par", "duration"))
    np.testing.assert_allclose(table.mean_par, v.mean(axis=1))
    np.testing.assert_allclose(table.sd_par, v.std(axis=1, ddof=1))
    np.testing.assert_allclose(table.duration, 1 / np.mean(1 / duration, axis=1))
    fit = sskin.fit(trials | {"rule": ["start"] * 90, "file": ["a"] * 90})
    assert fit.values == sskin.fit(table).values
    assert fit.table.rule == "start"
    assert len(sskin.DriftTable(ring_mass=0.1, v_par=[1, 2, 3])) == 1


@pytest.mark.parametrize(
    ("change", "arguments", "error", "words"),
    [
        ({}, {"free": TRIPLE}, sskin.NotIdentifiableError, "spreads"),
        ({}, {"free": ["psi"]}, sskin.UnknownNameError, "half_angle"),
        ({}, {"free": 3}, sskin.InputError, "free"),
        ({}, {"model": {}}, sskin.InputError, "Model"),
        ({"v_perp": [1, 2]}, {}, sskin.InputError, "v_perp has shape"),
        ({"v_par": None}, {}, sskin.InputError, "needs mean_par"),
        ({"mean_par": 0}, {}, sskin.InputError, "both"),
        ({"Rule": ["Start"] * 90, "stride": [1, 12] * 45}, {}, sskin.InputError, "one step"),
        ({"V Par": 0}, {}, sskin.InputError, "two columns stand for v_par"),
        ({"sd_par (mm/s)": 1}, {}, sskin.InputError, "has a unit"),
        ({"rule": ["start", "midpoint"] * 45}, {}, sskin.InputError, "mixed rules"),
    ],
)
def test_bad_input(trials, change, arguments, error, words):
    with pytest.raises(error, match=words):
        sskin.fit(trials | change, **arguments)


def test_named_columns_are_found_as_in_a_file(paper):
    labels = {"duration": "Duration (s)", "sd_perp": "SD_perp", "ring_mass": "Ring Mass"}
    columns = {labels.get(name, name): paper[name] for name in paper.dtype.names}
    assert sskin.fit(columns, spreads=True).values == sskin.fit(paper, spreads=True).values


def test_unlabelled_millimetres_are_suspected(paper):
    columns = {name: paper[name] for name in ("ring_mass", "trials")}
    with pytest.raises(sskin.NotIdentifiableError, match=r"^the best fit is poor.*units"):
        sskin.fit(columns | {name: 1e3 * paper[name] for name in ("mean_par", "sd_par")})


def test_the_papers_measurements_are_the_published_ones(paper):
    table = sskin.paper_measurements()
    for name in paper.dtype.names:
        np.testing.assert_array_equal(getattr(table, name), paper[name])
    assert sskin.fit(table).rule == "start"
    assert "rule not stated" in repr(sskin.fit(paper))


def test_doubts_are_real_warnings(paper):
    with pytest.warns(sskin.DataWarning, match="the fit is poor") as caught:
        sskin.fit(paper, spreads=True)
    assert caught[0].filename == __file__


def test_one_ring_of_few_trials_gets_students_interval_and_test():
    v = sskin.Model().sample(3.0, 4)[:, 0] + 1e-3
    ring = {"mass_ratio": 3.0, "v_par": v}
    mean, error = sskin.fit(ring, "nudge_rate").band(3.0)
    interval = stats.t.interval(0.95, 3, v.mean(), stats.sem(v))
    np.testing.assert_allclose(stats.norm.interval(0.95, mean, error), interval, rtol=1e-4)

    expected = stats.ttest_1samp(v, sskin.Model().predict(3.0).mean_par).pvalue
    assert sskin.fit(ring, ()).p_value == pytest.approx(expected, rel=1e-9)


def test_few_trials_give_a_result_that_no_first_guess_changes(trials):
    few = {name: values[::10] for name, values in trials.items()}
    free = ("contact_fraction", "nudge_rate")
    first = sskin.fit(few, free)
    second = sskin.fit(few, free, sskin.Model(contact_fraction=0.6, nudge_rate=3))
    assert second.values == pytest.approx(first.values, rel=1e-6)


def test_a_fit_of_nothing_has_no_error(paper):
    fit = sskin.fit(paper, ())
    assert np.isnan([fit.band(1.0)[1], fit.critical_mass_ratio_error]).all()
    for source in (fit, sskin.Model()):
        with pytest.warns(sskin.DataWarning, match="no error"):
            plan = sskin.plan(source, drift=5e-4)
        assert np.isnan([plan["ring_mass_low"], plan["mean_par_error"]]).all()


PLANS = [
    lambda model: sskin.ring_masses(model, 5e-4),
    lambda model: sskin.fastest_backward(model),
    lambda model: sskin.trials_needed(model, ring_mass=0.02),
    lambda model: sskin.sensitivity(model, ring_mass=0.02),
    lambda model: sskin.plan(model, ring_mass=0.02),
]


@pytest.mark.parametrize("plan", PLANS)
def test_a_rejected_fit_plans_nothing_even_as_a_copy(paper, plan):
    model = sskin.fit(paper, spreads=True).model
    for copy in (model, model.replace(duration=60), pickle.loads(pickle.dumps(model))):
        with pytest.raises(sskin.InputError, match=r"data reject this fit.*sskin-design"):
            plan(copy)

    bare = sskin.Model(**model.parameters)
    assert bare == model
    plan(bare)


def test_plans_stay_near_the_measured_masses(paper):
    fit = sskin.fit(paper)
    assert sskin.trials_needed(fit.model, ring_mass=0.005) > 0
    for goal in ({"ring_mass": 0.0048}, {"ring_mass": 0.42}, {"drift": 1.8e-3}):
        with pytest.raises(sskin.InputError, match=r"far outside.*0.00978 to 0.207.*sskin-design"):
            sskin.plan(fit, **goal)
    with pytest.raises(sskin.InputError, match="far outside"):
        sskin.fastest_backward(sskin.fit(paper[4:], "nudge_rate").model)

    with pytest.warns(sskin.DataWarning, match="left out"):
        assert len(sskin.plan(fit, drift=-5e-5)["ring_mass"]) == 1
    assert len(sskin.ring_masses(sskin.Model(**fit.values), -5e-5)) == 2
    with pytest.raises(sskin.InputError, match="exactly one"):
        sskin.plan(fit, drift=0, fastest_backward=True)


def test_a_planned_mass_ends_where_the_band_leaves_the_drift(paper):
    fit = sskin.fit(paper)
    plan = sskin.plan(fit, drift=5e-4)

    def outside(mass):
        mean, error = fit.band(0.03478 / mass)
        return abs(mean - 5e-4) - stats.norm.ppf(0.975) * error

    (mass,), (low,), (high,) = (plan[f"ring_mass{end}"] for end in ("", "_low", "_high"))
    assert [low, high] == pytest.approx([brentq(outside, mass, end) for end in (0.01, 0.04)])
    assert plan["ring_mass_error"] == pytest.approx((high - low) / 3.92, rel=0.05)

    still = sskin.plan(fit, drift=0)
    ends = np.concatenate([still["ring_mass_high"], still["ring_mass_low"]])
    np.testing.assert_allclose(fit.critical_interval(), 0.03478 / ends)


def test_the_fastest_rings_error_is_that_of_its_parameters(paper):
    fit = sskin.fit(paper)

    def fastest(name, step):
        return sskin.fastest_backward(fit.model.replace(**{name: fit.values[name] + step}))[0]

    shifts = [(fastest(n, 1e-5 * e) - fastest(n, -1e-5 * e)) / 2e-5 for n, e in fit.errors.items()]
    error = sskin.plan(fit, fastest_backward=True)["ring_mass_error"]
    assert error == pytest.approx(np.sqrt(shifts @ fit.correlations @ shifts), rel=1e-4)


@pytest.mark.parametrize("noise", [8, 12, 20])
def test_the_fastest_rings_open_interval_is_not_closed_by_rounding(paper, noise):
    columns = {name: paper[name] for name in ("ring_mass", "trials", "mean_par")}
    fit = sskin.fit(columns | {"sd_par": noise * paper["sd_par"]})
    plan = sskin.plan(fit, fastest_backward=True)
    assert (plan["ring_mass_low"][0], plan["ring_mass_high"][0]) == (0, np.inf)


def test_errors_of_both_masses_agree_with_differences(paper):
    masses = paper["ring_mass"]
    truth = sskin.Model().predict(0.03478 / masses).mean_par
    table = {"ring_mass": masses, "trials": 100, "mean_par": truth, "sd_par": 1e-5}

    def residuals(values):
        p = sskin.Model().predict(values[0] / masses, robot_mass=values[0], arm_mass=values[1])
        return (p.mean_par - truth) * 1e6

    slopes = least_squares(residuals, [0.03478, 0.00358], jac="3-point").jac
    errors = list(sskin.fit(table, ("robot_mass", "arm_mass")).errors.values())
    np.testing.assert_allclose(errors, np.diag(np.linalg.inv(slopes.T @ slopes)) ** 0.5, rtol=1e-5)


@pytest.mark.needs("pandas", "matplotlib")
def test_a_fit_has_the_programs_table_and_draws_its_band(run):
    from matplotlib.figure import Figure

    fit = pickle.loads(pickle.dumps(sskin.fit(sskin.paper_measurements())))
    frame = fit.to_frame()
    assert dict(zip(frame["name"], frame["value"], strict=True)) == values_of(run("sskin-fit"))
    assert frame.attrs == {"rule": "start", "version": sskin.__version__}

    ax = Figure().subplots()
    assert fit.plot(ax) is ax
    curve, points = ax.lines[:2]
    np.testing.assert_array_equal(curve.get_ydata(), 1e3 * fit.band(curve.get_xdata())[0])
    np.testing.assert_array_equal(points.get_ydata(), 1e3 * fit.table.mean_par)


def test_the_chain_of_the_example_finds_the_fits_minimum():
    path = Path(__file__).parents[2] / "examples" / "mcmc.py"
    lines = subprocess.check_output([sys.executable, path], text=True).splitlines()
    fit = sskin.fit(sskin.paper_measurements(), TRIPLE, spreads=True)
    for line, name in zip(lines, TRIPLE, strict=False):
        shown, _, mean, _, error = line.split()
        assert shown == name
        assert float(mean) == pytest.approx(fit.values[name], abs=0.3 * fit.errors[name])
        assert float(error) == pytest.approx(fit.errors[name], rel=0.2)
    assert len(lines) > len(TRIPLE)


@pytest.mark.parametrize("setting", ["robot_mass=0.07", "friction=0.2", "nudge_rate=14"])
def test_program_keeps_the_papers_robots_for_the_papers_data(run, setting):
    result = run("sskin-fit", "--set", setting, "--drift=3e-4")
    rows, fit = rows_of(result), sskin.fit(sskin.paper_measurements())
    assert float(rows["half_angle"]["value"]) == fit.values["half_angle"]

    name, value = setting.split("=")
    own = sskin.Model(**fit.values, **{name: float(value)})
    assert float(rows["drift1:ring_mass"]["value"]) == sskin.ring_masses(own, 3e-4)[0]
    assert rows["drift1:mean_par"]["error"] == ""
    assert "no error" in result.stderr

    fit = sskin.fit(sskin.paper_measurements(), model=sskin.Model(**{name: float(value)}))
    plan = sskin.plan(fit, drift=3e-4)
    assert fit.model == own
    assert "other_robots" in fit.warnings
    assert plan["ring_mass"][0] == float(rows["drift1:ring_mass"]["value"])
    assert np.isnan(plan["ring_mass_error"][0])


def test_a_free_parameters_setting_is_the_first_guess_for_the_papers_data(run):
    free, start = ("contact_fraction", "nudge_rate"), sskin.Model(nudge_rate=300)
    rows = values_of(run("sskin-fit", "--free", ",".join(free), "--set=nudge_rate=300"))
    assert rows["nudge_rate"] == sskin.fit(sskin.paper_measurements(), free, start).values[free[1]]


def test_program_plans_from_a_bare_model_but_not_from_a_rejected_fit(run):
    bare = run("sskin-fit", "--free=none", "--set=contact_fraction=0.95", "--ring-mass=2g")
    assert rows_of(bare)["ring:mean_par"]["error"] == ""

    for reason, robots in product(["--spreads", "--ring-mass=2g"], [[], ["--set=friction=0.36"]]):
        refused = run("sskin-fit", "--drift=3e-4", reason, *robots, status=1)
        assert "sskin-design" in refused.stderr
        assert not refused.stdout


@pytest.mark.needs("files")
def test_program_refuses_to_plan_from_the_midpoint_table(run, shared):
    path = shared / "slips/rule_midpoint.csv"
    assert values_of(run("sskin-fit", path))["rule:midpoint"] == 1
    assert "reject" in run("sskin-fit", path, "--drift=5e-4", status=1).stderr


@pytest.mark.needs("files")
@pytest.mark.parametrize(
    "command",
    [
        "sskin-analyze",
        "sskin-analyze --table summary",
        "sskin-fig6d --trials 30",
        "sskin-arena drift --trials 3 --duration 8",
        "sskin-design --ring-mass 20g,90g --trials 3 --duration 8",
        "sskin-design --ring-mass 20g,90g --trials 3 --duration 8 --table trials",
    ],
)
def test_our_tables_go_through_a_pipe_with_their_rule(run, command, tmp_path):
    path = tmp_path / "table.csv"
    path.write_text(run(*command.split()).stdout)
    assert sskin.read_drift_table(path).rule is not None

    expected = run("sskin-fit", "--free=none", path).stdout
    assert run("sskin-fit", "--free=none", input=path.read_text()).stdout == expected
    assert run("sskin-fit", "--free=none", "-", input=path.read_text()).stdout == expected
    assert run("sskin-fit", "--free=none", input="", status=1).stdout == ""


def test_program_plans_every_ring_that_is_asked_for(run):
    plans = "--ring-mass=68g", "--ring-mass=0.02", "--drift=-1e-4", "--drift=2e-4"
    values = values_of(run("sskin-fit", *plans))
    assert (values["ring1:ring_mass"], values["ring2:ring_mass"]) == (0.068, 0.02)
    drifts = [values[f"drift{i}:mean_par"] for i in (1, 2, 3)]
    assert drifts == pytest.approx([-1e-4, -1e-4, 2e-4])


def test_planning():
    model = sskin.Model()
    masses = sskin.ring_masses(model, -1e-4)
    np.testing.assert_allclose(model.predict(0.03478 / masses).mean_par, [-1e-4, -1e-4])
    mass, drift = sskin.fastest_backward(model)
    assert masses[0] < mass < masses[1]
    assert sskin.sensitivity(model, ring_mass=mass)["nudge_rate"] == pytest.approx(drift / 10)
    with pytest.raises(sskin.NoSolutionError, match="reaches from"):
        sskin.ring_masses(model, 2 * drift)


def test_the_planned_trials_tell_the_sign_as_often_as_stated():
    model, experiments = sskin.Model(), 2000
    count = sskin.trials_needed(model, ring_mass=0.06, confidence=0.9)
    means = model.sample(0.03478 / 0.06, count * experiments)[:, 0].reshape(-1, count).mean(axis=1)
    assert np.mean(means < 0) == pytest.approx(0.9, abs=4 * np.sqrt(0.09 / experiments))


def test_program_fits_the_paper_and_plans(run, paper):
    result = run(
        "sskin-fit", "--drift=-1e-4", "--fastest-backward", "--ring-mass=0.04", "--confidence=0.99"
    )
    fit, values = sskin.fit(paper), values_of(result)
    assert values["half_angle"] == fit.values["half_angle"]
    assert float(rows_of(result)["critical_mass_ratio"]["error"]) == fit.critical_mass_ratio_error
    assert values["other1:half_angle"] == fit.others[0].values["half_angle"]
    assert values["row7:residual:mean_par"] == fit.residuals[6, 0]
    assert values["drift2:ring_mass"] == sskin.ring_masses(fit.model, -1e-4)[1]
    assert values["fastest_backward:ring_mass"] == sskin.fastest_backward(fit.model)[0]
    assert values["ring:trials_needed"] == sskin.trials_needed(
        fit.model, ring_mass=0.04, confidence=0.99
    )
    assert (
        values["ring:sensitivity:friction"]
        == sskin.sensitivity(fit.model, ring_mass=0.04)["friction"]
    )
    assert values["drift1:ring_mass_low"] == sskin.plan(fit, drift=-1e-4)["ring_mass_low"][0]
    assert "twin" in result.stderr
    assert "start rule" in result.stderr


@pytest.mark.needs("files")
def test_program_reads_trials_and_names_their_rule(run, trials, tmp_path):
    rows = {"file": ["a,b.csv"] * 90, **trials, "rule": ["midpoint"] * 90, "stride": [12] * 90}
    path = write_rows(tmp_path / "trials.csv", rows)
    result = run("sskin-fit", path, "--spreads", "--set", "friction=0.4")
    assert "midpoint rule" in result.stderr
    fit = sskin.fit(trials, model=sskin.Model(friction=0.4), spreads=True)
    assert values_of(result)["chi2"] == fit.chi2
    assert sskin.read_drift_table(path).rule == "midpoint"
    run("sskin-fit", path, "--output", path, status=2)

    rows["rule"][40] = "start"
    assert "line 42, column 6" in run("sskin-fit", write_rows(path, rows), status=1).stderr


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["--free=psi"], 2),
        (["--free=solver"], 2),
        (["--free=gravity,gravity"], 2),
        (["--free="], 2),
        (["--ring-mass=68"], 2),
        (["--drift=fast"], 2),
        (["a.csv", "b.csv"], 2),
        (["missing.csv"], 1),
        (["--free=friction,gravity"], 1),
        (["--drift=1"], 1),
    ],
)
def test_program_failure_keeps_the_old_output(run, tmp_path, arguments, status):
    (tmp_path / "out.csv").write_text("old")
    run("sskin-fit", *arguments, "--output=out.csv", status=status)
    assert (tmp_path / "out.csv").read_text() == "old"


@pytest.mark.needs("gnuplot")
def test_program_plots(run, tmp_path):
    result = run("sskin-fit", "--spreads", "--plot=fit.svg")
    picture = (tmp_path / "fit.svg").read_text()
    assert all(label in picture for label in ("95% confidence band", "Reversal at", "s.d. across"))
    assert all(line.startswith("sskin-fit:") for line in result.stderr.splitlines())


def test_a_fit_goes_over_to_other_robots_with_its_verdict():
    fit, own = sskin.fit(sskin.paper_measurements()), sskin.Model(friction=0.5)
    moved = fit.transfer(own)
    assert moved == own.replace(**fit.values)
    assert own == sskin.Model(friction=0.5)
    assert sskin.trials_needed(moved, ring_mass=0.02) >= 1
    with pytest.raises(sskin.InputError, match="far outside"):
        sskin.trials_needed(moved, ring_mass=5)

    rejected = sskin.fit(sskin.paper_measurements(), spreads=True)
    assert rejected.p_value < 0.01
    with pytest.raises(sskin.InputError, match="reject"):
        sskin.plan(rejected.transfer(own), ring_mass=0.02)


@pytest.mark.parametrize("rings", [1, 2, 3, 37])
@pytest.mark.parametrize("order", [np.asarray, np.sort, np.random.default_rng(0).permutation])
def test_trials_are_grouped_in_any_order(rings, order):
    masses = np.geomspace(0.3, 0.01, rings)
    mass = order(np.tile(masses, 6))
    v_par = np.random.default_rng(1).normal(0, 1e-3, len(mass))
    rounded = np.where(np.arange(len(mass)) % 5, mass, mass * (1 + 1e-12))

    table = sskin.DriftTable(ring_mass=rounded, v_par=v_par)
    np.testing.assert_allclose(table.ring_mass, masses, rtol=1e-11)
    np.testing.assert_allclose(table.mean_par, [v_par[mass == own].mean() for own in masses])


def test_a_table_knows_the_rate_of_its_drift(trials):
    def rate(**columns):
        return sskin.DriftTable(**trials, **columns).drift_rate

    assert sskin.paper_measurements().drift_rate == 10
    assert rate(rule="start", stride=12, recorded=60, frames=7201) == pytest.approx(10)
    assert np.isnan([rate(stride=12), rate(rule="midpoint", drift_rate=[5, 10] * 45)]).all()
    for bad, words in (([5, 10] * 45, "one step"), (0, "drift_rate is 0")):
        with pytest.raises(sskin.InputError, match=words):
            rate(rule="start", drift_rate=bad)


def test_errors_reach_the_twin_only_where_the_two_nearly_meet(paper):
    def fit_of(truth):
        p = truth.predict(paper["mass_ratio"])
        return sskin.fit(
            {name: paper[name] for name in ("mass_ratio", "trials")}
            | {"mean_par": p.mean_par, "sd_par": p.sd_par}
        )

    near = sskin.Model(contact_fraction=0.75, half_angle=np.arcsin(0.45))
    for fit, reached in ((fit_of(near), True), (fit_of(sskin.Model()), False)):
        assert ("twins_near" in fit.warnings) == reached
        for name, twin in fit.others[0].values.items():
            assert (abs(twin - fit.values[name]) < 1.96 * fit.errors[name]) == reached


def test_errors_where_the_twins_meet_follow_from_the_data_and_not_their_order(paper):
    meeting = sskin.Model(contact_fraction=0.66, half_angle=np.arcsin(0.34))
    p = meeting.predict(paper["mass_ratio"])
    noise = p.sd_par / np.sqrt(paper["trials"])
    rings = {name: paper[name] for name in ("mass_ratio", "trials")} | {"sd_par": p.sd_par}

    for means in np.random.default_rng(0).normal(p.mean_par, noise, (40, len(noise))):
        table = rings | {"mean_par": means}
        backward = {name: column[::-1] for name, column in table.items()}
        other = sskin.fit(backward, free=("half_angle", "contact_fraction"))
        assert other.errors == pytest.approx(sskin.fit(table).errors, rel=1e-3)


def test_the_planned_trials_show_the_drift_as_often_as_stated():
    model = sskin.Model()
    count, p = sskin.plan(model, ring_mass=0.02)["trials_to_show"][0], model.predict(0.03478 / 0.02)
    n = np.array([count - 1, count])
    power = stats.nct.sf(stats.t.ppf(0.975, n - 1), n - 1, np.sqrt(n) * p.mean_par / p.sd_par)
    assert power[0] < 0.95 <= power[1]
