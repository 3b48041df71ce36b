import copy
import io
import pickle

import numpy as np
import pytest

import sskin


def test_predict_keeps_the_shape_of_its_input(data):
    table = np.genfromtxt(data / "reference.csv", delimiter=",", names=True)[:12]
    found = sskin.Model().predict(table["mass_ratio"].reshape(3, 4).T)
    for name in ("r_a", "r_b", "mean_par", "var_par", "var_perp"):
        np.testing.assert_allclose(getattr(found, name), table[name].reshape(3, 4).T, rtol=1e-11)
    assert isinstance(sskin.Model().predict(2).mean_par, float)
    assert isinstance(sskin.Model().toward_probability(2), float)
    assert sskin.Model().predict([]).r_a.shape == (0,)


def test_sweep_and_moments_agree_with_predict():
    model = sskin.Model()
    swept = model.sweep(2.0, "friction", [0.1, 0.5])
    direct = model.replace(friction=0.5).predict(2.0)
    assert swept.mean_par[1] == direct.mean_par
    assert model.moments(direct.r_a, direct.r_b).sd_perp == direct.sd_perp


OUTPUTS = ("r_a", "r_b", "mean_par", "var_par", "var_perp")


@pytest.mark.parametrize(
    "shapes",
    [
        [(), (), ()],
        [(7,), (5, 1), (3, 1, 1)],
        [(3, 1, 7), (5, 1), ()],
        [(5, 1), (5, 1), (40,)],
        [(1,), (1, 1), (200,)],
        [(0, 3), (3,), ()],
    ],
)
def test_inputs_broadcast_as_in_numpy(shapes):
    random, names = np.random.default_rng(0), ("mass_ratio", "friction", "half_angle")
    given = {
        name: random.uniform(0.1, 1.5, shape) for name, shape in zip(names, shapes, strict=True)
    }
    model = sskin.Model(arm_mass=0.002)
    found, chance = model.predict(**given), model.toward_probability(**given)
    slope = model.gradient(**given)["gravity"].var_par

    ratio, friction, angle = np.broadcast_arrays(*given.values())
    assert found.r_a.shape == chance.shape == slope.shape == ratio.shape
    for at in np.ndindex(ratio.shape):
        own = model.replace(friction=friction[at], half_angle=angle[at])
        single = own.predict(ratio[at])
        assert all(getattr(found, name)[at] == getattr(single, name) for name in OUTPUTS)
        assert chance[at] == own.toward_probability(ratio[at])
        assert slope[at] == own.gradient(ratio[at])["gravity"].var_par


@pytest.mark.parametrize("name", ["contact_fraction", "nudge_rate", "duration", "half_angle"])
@pytest.mark.parametrize("model", [sskin.Model(), sskin.Model.published()])
def test_a_sweep_equals_single_predictions(model, name):
    values = np.linspace(0.01, 1, 300)
    swept = model.sweep(0.5, name, values)
    for index in (0, 130, 299):
        single = model.replace(**{name: values[index]}).predict(0.5)
        assert all(getattr(swept, output)[index] == getattr(single, output) for output in OUTPUTS)


def test_keywords_leave_the_model_as_it_was():
    model = sskin.Model()
    assert model.predict(2, solver="ode").r_b == model.replace(solver="ode").predict(2).r_b
    assert model.predict(2, arm_mass=1, robot_mass=9).r_b > 0
    assert model == sskin.Model()


def exact_outputs(mass_ratio, robot_mass, arm_mass, friction, gravity, **rest):
    """The formulas of doc/model.md, in mpmath."""
    from mpmath import cos, findroot, pi, sin

    amplitude, rate, phase, nudges, contact, angle, duration = rest.values()
    body = robot_mass - 2 * arm_mass

    def step(boundary):
        force, end = (robot_mass - boundary) * gravity * friction, (pi / 2 - phase) / rate
        if force < 0:
            end = findroot(
                lambda t: force * t + body * amplitude * rate * cos(rate * t + phase),
                (0, end),
                solver="anderson",
            )
        travel = force * end**2 / 2 + body * amplitude * (sin(rate * end + phase) - sin(phase))
        return travel / (arm_mass + body + boundary)

    a, b = step(robot_mass / mass_ratio), step(robot_mass / mass_ratio + robot_mass)
    d = (contact * (a - b) * (1 - sin(angle)) - (1 - contact) * a * sin(angle)) / pi
    q = (a**2 * ((2 - contact) * pi - 2 * angle) + contact * b**2 * (pi + 2 * angle)) / (4 * pi)
    lobe = (a**2 - contact * b**2) * sin(2 * angle) / (4 * pi)
    scale = nudges / duration
    return np.array([a, b, nudges * d, scale * (q - lobe - d**2), scale * (q + lobe)])


@pytest.mark.needs("mpmath")
@pytest.mark.parametrize("ratio", [1e-6, 0.2, 1 - 1e-9, 1, 1 + 1e-9, 3.5, 1e4])
@pytest.mark.parametrize(
    "changes",
    [{}, {"stroke_phase": -1.2, "friction": 1.5}, {"contact_fraction": 1, "half_angle": 1.57079}],
)
def test_derivatives_agree_with_differences_at_50_digits(ratio, changes):
    import mpmath

    model = sskin.Model(**changes)
    gradient = model.gradient(ratio)
    with mpmath.workdps(50):
        values = {"mass_ratio": ratio} | model.parameters
        at, h = {name: mpmath.mpf(values[name]) for name in gradient}, mpmath.mpf("1e-20")
        for name, found in gradient.items():
            above, below = (exact_outputs(**at | {name: at[name] + side}) for side in (h, -h))
            expected = ((above - below) / (2 * h)).astype(float)
            found = [getattr(found, output) for output in OUTPUTS]
            np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-25, err_msg=name)


@pytest.mark.needs("pandas")
def test_a_prediction_becomes_a_frame_with_its_inputs():
    ratios = np.array([0.5, 2.0])
    found = sskin.Model().predict(ratios, friction=[[0.1], [0.2], [0.3]])
    ratios[:] = 9
    frame = pickle.loads(pickle.dumps(found)).to_frame()
    assert list(frame) == ["mass_ratio", "friction", *OUTPUTS]
    assert list(frame.iloc[3, :3]) == [2.0, 0.2, found.r_a[1, 1]]
    assert frame.attrs["version"] == found.version == sskin.__version__
    assert len(sskin.Model().predict(2).to_frame()) == 1


@pytest.mark.needs("matplotlib")
def test_a_model_draws_its_own_curve():
    from matplotlib.figure import Figure

    model, ax = sskin.Model(friction=0.2), Figure().subplots()
    assert model.plot(ax) is ax
    curve, reversal, _ = ax.lines
    np.testing.assert_array_equal(
        curve.get_ydata(), 1e3 * model.predict(curve.get_xdata()).mean_par
    )
    assert reversal.get_xdata() == [model.critical_mass_ratio()]
    assert len(sskin.Model(contact_fraction=0).plot(Figure().subplots()).lines) == 2


def test_the_share_of_trials_toward_the_robot_is_near_the_measured_one(data):
    rings = np.genfromtxt(data / "fig6c_measured.csv", delimiter=",", names=True)[1:]
    for ring in rings:
        chance = sskin.Model(duration=ring["duration"]).toward_probability(ring["mass_ratio"])
        assert chance == pytest.approx(ring["toward_fraction"], abs=0.04)


@pytest.mark.parametrize(
    "model", [sskin.Model(), sskin.Model(solver="ode"), sskin.Model.published(nudge_rate=10)]
)
def test_models_survive_repr_copy_and_pickle(model):
    others = eval(repr(model), vars(sskin)), copy.copy(model), pickle.loads(pickle.dumps(model))
    for other in (*others, model.replace()):
        assert other == model
        assert other.predict(0.5).var_perp == model.predict(0.5).var_perp
    assert model != model.replace(duration=1)
    assert sskin.Model.published(nudge_rate=10) != sskin.Model()


def test_sampling_splits_by_first_trial():
    model = sskin.Model()
    whole = model.sample(2.0, 50, seed=2**64 - 1)
    np.testing.assert_array_equal(model.sample(2.0, 20, 2**64 - 1, 1, first_trial=30), whole[30:])
    ends = model.sample_paths(2.0, 50, seed=2**64 - 1)[:, -1]
    np.testing.assert_allclose(ends / model.duration, whole, atol=1e-8)


def test_a_python_stroke_replaces_the_sine():
    model, rate = sskin.Model(stroke_phase=0), 6 * np.pi

    def stroke(time):
        return 0.05 * rate ** np.arange(3) * np.sin(rate * time + np.arange(3) * np.pi / 2)

    nudge = model.piston(0.1, stroke, stroke_duration=1, samples=5)
    assert nudge.step == pytest.approx(model.predict(model.robot_mass / 0.1).r_a, rel=1e-10)
    np.testing.assert_allclose(nudge.force, model.piston(0.1, samples=5).force, rtol=1e-9)
    with pytest.raises(ZeroDivisionError):
        model.piston(0.1, lambda time: 1 / time, 1)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: sskin.Model(fricton=1), "'fricton'"),
        (lambda: sskin.Model(friction="0.3"), "friction"),
        (lambda: sskin.Model(friction=None), "friction"),
        (lambda: sskin.Model(solver="euler"), "closed, ode"),
        (lambda: sskin.Model(arm_mass=1), "twice arm_mass"),
        (lambda: sskin.Model().predict([1, np.nan]), "mass_ratio is nan"),
        (
            lambda: sskin.Model().predict([1, 2], friction=[[0], [1], [-1]]),
            "index 2: friction is -1",
        ),
        (lambda: sskin.Model().predict(1.0, friction=-1.0), "^friction is -1"),
        (lambda: sskin.Model().predict(1, fricton=1), "'fricton'"),
        (lambda: sskin.Model().predict(10**400), "mass_ratio"),
        (lambda: sskin.Model().predict([1, 2], gravity=[1, 2, 3]), r"gravity has shape \(3,\)"),
        (lambda: sskin.Model().gradient(1, arm_mass=[0, 1]), "index 1: robot_mass"),
        (lambda: sskin.Model().predict(np.ones((10**5, 1)), gravity=np.ones(10**5)), "limit"),
        (lambda: sskin.Model().predict(1j), "mass_ratio"),
        (lambda: sskin.Model().predict(np.ma.array([1.0], mask=True)), "mass_ratio is nan"),
        (lambda: sskin.Model().sample(1, -1), "trials"),
        (lambda: sskin.Model().sample(1, 10**12), "limit"),
        (lambda: sskin.Model().sample(1, 1, seed=2**64), "seed"),
        (lambda: sskin.Model().sample(1, 1, threads=-1), "threads"),
        (lambda: sskin.Model.published().piston(0.1), "published"),
        (lambda: sskin.Model().piston(1, lambda time: (0, 1), 1), "shape"),
        (lambda: sskin.Model().piston(1, [0, 1, 0], 1), "function of time"),
        (lambda: sskin.Model(contact_fraction=0.1).critical_mass_ratio(), "no reversal"),
    ],
)
def test_bad_input_is_a_value_error_that_names_it(call, words):
    with pytest.raises(sskin.Error, match=words) as caught:
        call()
    assert isinstance(caught.value, ValueError)


def read_table(result):
    return np.genfromtxt(io.StringIO(result.stdout), delimiter=",", names=True)


def test_fig6c_writes_the_curve(run):
    table = read_table(run("sskin-fig6c", "--set", "friction=0.2"))
    assert table.dtype.names == ("mass_ratio", "r_a", "r_b", "mean_par", "sd_par", "sd_perp")
    assert (np.diff(table["mass_ratio"]) > 0).all()
    expected = sskin.Model(friction=0.2, solver="ode").predict(table["mass_ratio"])
    for name in table.dtype.names[1:]:
        np.testing.assert_allclose(table[name], getattr(expected, name), rtol=1e-12)


def test_fig6c_reproduces_the_printed_figure(run, data):
    row = np.genfromtxt(data / "fig6c_published.csv", delimiter=",", names=True)[3]
    ratio = float(row["mass_ratio"])
    arguments = "--published", "--solver=closed", "--from", ratio, "--to", ratio, "--points=1"
    found = read_table(run("sskin-fig6c", *arguments))
    for name in ("mean_par", "sd_par", "sd_perp"):
        assert found[name] == pytest.approx(row[name], rel=1e-9, abs=0)


def test_fig6d_writes_the_librarys_trials(run):
    table = read_table(run("sskin-fig6d", "--trials=5", "--first-trial=7", "--seed=3"))
    assert list(table["trial"][:5]) == [7, 8, 9, 10, 11]
    ratio = sskin.Model().critical_mass_ratio()
    assert list(table["seed"][::5]) == [3, 3 + 10**12, 3 + 2 * 10**12]
    expected = sskin.Model().sample(ratio, 12, seed=3 + 10**12)[7:, 1]
    np.testing.assert_allclose(table["v_perp"][5:10], expected, rtol=1e-5)
    assert "no reversal" in run("sskin-fig6d", "--set", "contact_fraction=0", status=1).stderr


@pytest.mark.needs("gnuplot")
@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["sskin-fig6c"], "Reversal at 0.772"),
        (["sskin-fig6c", "--perpendicular"], "across the direction"),
        (["sskin-fig6d"], "Critical ring"),
    ],
)
def test_the_figures_are_drawn(run, tmp_path, arguments, words):
    run(*arguments, "--plot", "figure.svg")
    assert words in (tmp_path / "figure.svg").read_text()
