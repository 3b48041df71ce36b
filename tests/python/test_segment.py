"""The Python layer of the segmentation, and sskin-segment."""

import csv
import io
import itertools
import os
import pickle
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import sskin

HOSTILE = 'a"]; x -> y \\N &lt; <b> `touch ran` @x_1 é \\'


@pytest.fixture(scope="module")
def psi():
    """Two noisy modes that take turns, each about its own centre."""
    random, x = np.random.default_rng(0), np.zeros(2400, complex)
    for k in range(1, len(x)):
        centre, factor = [(0, 0.9j), (20, 0.6 - 0.6j)][k // 300 % 2]
        x[k] = centre + factor * (x[k - 1] - centre) + complex(*random.normal(size=2))
    return sskin.observe_polynomial(np.column_stack([x.real, x.imag]))


@pytest.fixture(scope="module")
def found(psi):
    return sskin.Segmenter().run(psi)


def svg_text(svg):
    return [
        "".join(item.itertext()).strip()
        for item in ElementTree.fromstring(svg).findall(".//{*}text")
    ]


def rendered(dot):
    return svg_text(subprocess.check_output(["dot", "-Tsvg"], input=dot.encode()))


@pytest.mark.parametrize("samples", [4, 30, 900])
def test_an_operator_is_numpys_least_norm_solution(samples):
    random = np.random.default_rng(samples)
    psi = random.normal(size=(samples, 7)) @ random.normal(size=(7, 12)) * np.logspace(-2, 2, 12)
    expected = np.linalg.lstsq(psi[:-1], psi[1:], rcond=1e-12)[0].T
    assert_allclose(
        sskin.Dynamics.fit(psi).operators[0], expected, atol=1e-10 * abs(expected).max()
    )


def exact_operator(x, y):
    """(X^+ Y)' for X of full rank, in 60 digits."""
    mpmath = pytest.importorskip("mpmath")
    with mpmath.workdps(60):
        x, y = mpmath.matrix(x.tolist()), mpmath.matrix(y.tolist())
        inverse = (x.T * x) ** -1 * x.T if x.rows >= x.cols else x.T * (x * x.T) ** -1
        return np.array((inverse * y).T.tolist(), float)


@pytest.mark.parametrize("samples", [5, 9, 40, 300])
@pytest.mark.parametrize("digits", range(9))
def test_an_operator_loses_only_the_digits_that_its_condition_costs(samples, digits):
    """From the normal equations, through their corrections, to the orthogonal decomposition."""
    random = np.random.default_rng([samples, digits])
    u, _, v = np.linalg.svd(random.normal(size=(samples, 8)), full_matrices=False)
    psi = u * np.logspace(0, -digits, len(v)) @ v
    expected = exact_operator(psi[:-1], psi[1:])
    tolerance = 1e-14 * np.linalg.cond(psi[:-1]) * abs(expected).max()
    assert_allclose(sskin.Dynamics.fit(psi).operators[0], expected, rtol=0, atol=tolerance)


@pytest.mark.parametrize("seed", range(20))
def test_windows_agree_with_numpy(seed):
    random = np.random.default_rng(seed)
    width, window, stride = random.integers([1, 2, 20], [30, [12, 60, 400][seed % 3], 90])
    psi = random.normal(size=(600, width)).cumsum(axis=0)
    psi[:, random.random(width) < 0.2 * (seed % 2)] = 3
    psi[random.integers(600)] = np.nan

    for index, found in enumerate(sskin.koopman_windows(psi, window, stride)):
        own = psi[index * stride :][:window]
        expected = np.full_like(found, np.nan)
        if np.isfinite(own).all():
            expected = np.linalg.lstsq(own[:-1], own[1:], rcond=1e-12)[0].T
        assert_allclose(found, expected, atol=1e-8)


def test_the_thread_count_of_openblas_changes_only_the_last_bits():
    code = (
        "import numpy, sskin, sys; x = numpy.random.default_rng(0).normal(size=(1500, 150));"
        "sys.stdout.buffer.write(sskin.Dynamics.fit(numpy.hstack([x, x])).operators.tobytes())"
    )
    one, two = (
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"OPENBLAS_NUM_THREADS": n}
        )
        for n in "12"
    )
    assert_allclose(np.frombuffer(one), np.frombuffer(two), rtol=0, atol=1e-14)


def fnv1a(numbers):
    checksum = 0xCBF29CE484222325
    for byte in numbers.astype("<f8").tobytes():
        checksum = (checksum ^ byte) * 0x100000001B3 % 2**64
    return f"{checksum:016x}"


def direct_labels(planes, behaviours, states):
    sides = states @ planes[:, :-1].T + planes[:, -1]
    pairs = np.array([*itertools.combinations(range(behaviours), 2)], int).reshape(-1, 2)
    return np.array(
        [np.bincount(row, minlength=1).argmax() for row in np.where(sides > 0, *pairs.T)]
    )


@pytest.mark.parametrize("seed", range(12))
def test_votes_predictions_and_errors_agree_with_direct_sums(seed, tmp_path):
    """Random planes often leave no behaviour that wins all its votes."""
    random = np.random.default_rng(seed)
    behaviours, width, steps = 1 + seed % 6, random.integers(1, 40), random.integers(1, 5)
    operators = random.normal(size=(behaviours, width, width)) / np.sqrt(width)
    operators[..., 0] *= seed % 2  # a lost value counts even where its weight is 0
    planes = random.normal(size=(behaviours * (behaviours - 1) // 2, width + 1))
    words = ["sskin-dynamics 1 width", width, "behaviours", behaviours, "operators"]
    words += [*operators.flat, "planes", *planes.flat]
    words += ["checksum", fnv1a(np.append(operators, planes))]
    (tmp_path / "model").write_text(" ".join(map(str, words)))
    model = sskin.Dynamics.load(tmp_path / "model")

    psi = random.normal(size=(1300, width)).cumsum(axis=0)
    psi[random.integers(1300, size=3), 0] = np.nan
    seen = np.isfinite(psi[:, 0])
    assert_array_equal(
        model.classify(psi), np.where(seen, direct_labels(planes, behaviours, psi), -1)
    )

    path = [psi]
    for _ in range(steps):
        own = operators[direct_labels(planes, behaviours, path[-1])]
        path.append(np.einsum("nij,nj->ni", own, path[-1]))
    predicted = np.stack(path[1:], axis=1)
    assert_allclose(model.predict(psi, steps), predicted, atol=1e-10)

    columns, increments = random.integers(1, width + 1), seed % 4 > 1
    truth = np.stack([psi[k : len(psi) - steps + k] for k in range(steps + 1)], axis=1)
    whole = np.isfinite(truth).all(axis=(1, 2))
    missed, moved = predicted[:-steps] - truth[:, 1:], truth[:, 1:] - truth[:, :1]
    if increments:
        missed, moved = missed.cumsum(axis=1), truth[:, 1:].cumsum(axis=1)
    held = model.error(psi, steps, columns, increments)
    for ours, direct in ((held.error, missed), (held.still, moved)):
        assert_allclose(ours**2, (direct[whole, :, :columns] ** 2).sum(axis=2).mean(axis=0))


def test_observables_take_natural_shapes():
    assert_array_equal(sskin.observe_delay([1, 2, 3], 2), [[np.nan] * 2, [2, 1], [3, 2]])
    xy = [[[3, 4], [0, 2]]]
    assert_allclose(sskin.observe_steering([[0, 0]], xy, [[True, True]]), [[0.6, 1.8]])
    assert_array_equal(sskin.observe_paper(xy, [[0, 0]]), [[3, 4, 1, 0, 0, 2, 1, 0, 1]])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: sskin.hdbscan([[0, np.nan]] * 9, 2, 2), "nan in row 0"),
        (lambda: sskin.hdbscan(np.empty((0, 2)), 2, 2), "0 points"),
        (lambda: sskin.hdbscan(np.eye(9), -2, 2), "min_cluster_size"),
        (lambda: sskin.observe_paper(np.zeros((3, 2, 2)), np.zeros((2, 3))), "heading"),
        (lambda: sskin.observe_polynomial(np.eye(9), 10**6), "limit"),
        (lambda: sskin.koopman_windows(np.eye(3), 4), "window is 4"),
        (lambda: sskin.Dynamics.fit(np.eye(3)).predict([1, 2]), "states"),
        (lambda: sskin.Dynamics.fit(np.eye(3)).error(np.eye(4)), "psi"),
        (lambda: sskin.adjusted_rand_index([0, 0.5], [0, 1]), "0.5"),
        (lambda: sskin.count_transitions(np.array([0, 2**32])), "32 bits"),
        (lambda: sskin.count_transitions([0, -2]), "-2"),
        (lambda: sskin.cross_validate(np.eye(9), segmenter="yes"), "segmenter"),
        (lambda: sskin.Segmenter(min_cluster_size=1), "min_cluster_size is 1"),
        (lambda: sskin.Segmenter(windows=3), "windows"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(sskin.InputError, match=words):
        call()


def test_the_file_follows_its_documented_format(data, tmp_path):
    text = (data / "segment/version1.model").read_text()
    operators, planes = (
        np.array(text.split(start)[1].split(end)[0].split(), float)
        for start, end in (("operators", "planes"), ("planes", "checksum"))
    )
    assert text.endswith(f"checksum {fnv1a(np.r_[operators, planes])}\n")

    (tmp_path / "edited").write_text(text, encoding="utf-8-sig", newline="\r\n")
    model = sskin.Dynamics.load(tmp_path / "edited")
    assert_array_equal(model.operators.ravel(), operators)
    states = np.random.default_rng(0).normal(2, 2, (200, 3))
    assert_array_equal(model.classify(states), direct_labels(planes.reshape(3, 4), 3, states))


@pytest.mark.needs("classifier")
class TestSegmenter:
    def test_operators_are_pooled_by_membership(self, psi, found):
        windows = np.lib.stride_tricks.sliding_window_view(psi, 20, axis=0)[::10]
        for behaviour, operator in enumerate(found.dynamics.operators):
            weight = found.window_probabilities * (found.window_labels == behaviour)
            a = np.einsum("w,wik,wjk->ij", weight, windows[..., 1:], windows[..., :-1])
            g = np.einsum("w,wik,wjk->ij", weight, windows[..., :-1], windows[..., :-1])
            assert_allclose(operator, a @ np.linalg.pinv(g), atol=1e-9)

    def test_refitted_operators_use_every_sample(self, psi):
        model = sskin.Segmenter(operators="refitted").run(psi).dynamics
        for behaviour, operator in enumerate(model.operators):
            own = model.classify(psi[:-1]) == behaviour
            expected = np.linalg.lstsq(psi[:-1][own], psi[1:][own], rcond=None)[0].T
            assert_allclose(operator, expected, atol=1e-9)

    def test_saved_and_pickled_models_predict_the_same(self, psi, found, tmp_path):
        found.dynamics.save(tmp_path / "model")
        expected = found.dynamics.predict(psi, 5)
        assert expected.shape == (len(psi), 5, 3)
        for model in (
            sskin.Dynamics.load(tmp_path / "model"),
            pickle.loads(pickle.dumps(found)).dynamics,
        ):
            assert_array_equal(model.predict(psi, 5), expected)
        assert_allclose(found.dynamics.predict(psi[7], 5), expected[7], rtol=0, atol=1e-14)

    def test_the_error_is_that_of_the_predictions(self, psi, found):
        held = found.dynamics.error(psi, 3, columns=2)
        missed = found.dynamics.predict(psi[:-3], 3)[:, 2, :2] - psi[3:, :2]
        assert_allclose(held.error[2] ** 2, np.mean(missed**2) * 2)
        assert_allclose(held.still[2] ** 2, np.mean((psi[3:] - psi[:-3]) ** 2) * 3)

    def test_libsvm_prints_nothing(self, psi, capfd):
        assert "2 behaviours" in repr(sskin.Segmenter().run(psi))
        subprocess.run(
            [
                sys.executable,
                "-c",
                "import sskin, pickle, sys; sskin.Segmenter().run(pickle.load(sys.stdin.buffer))",
            ],
            input=pickle.dumps(psi),
            check=True,
        )  # a process of its own flushes C's buffers when it ends
        assert capfd.readouterr() == ("", "")

    def test_thinning_keeps_the_behaviours(self, psi):
        segmenter = sskin.Segmenter(stride=1, min_cluster_size=200)
        whole, thinned = segmenter.run(psi), segmenter.replace(max_windows=300).run(psi)
        assert sskin.adjusted_rand_index(whole.labels, thinned.labels) > 0.95
        assert_allclose(thinned.dynamics.operators, whole.dynamics.operators, rtol=0.03, atol=0.1)
        assert_array_equal(thinned.labels, thinned.dynamics.classify(psi))

        kept = np.flatnonzero(thinned.window_labels >= 0)
        assert 250 < len(kept) <= 300
        assert len(set(kept % 8)) == 8  # no fixed step
        assert_array_equal(segmenter.replace(max_windows=2381).run(psi).labels, whole.labels)
        with pytest.raises(sskin.InputError, match="keeps 20 of 2381"):
            segmenter.replace(max_windows=20).run(psi)

    def test_white_noise_has_no_behaviours(self):
        with pytest.raises(sskin.NoSolutionError, match="noise"):
            sskin.Segmenter().run(np.random.default_rng(0).normal(size=(3000, 3)))

    @pytest.mark.needs("dot")
    def test_names_in_dot_stay_text(self, found):
        counts = [str(count) for count in found.transitions.flat if count]
        assert sorted(rendered(found.dot([HOSTILE, "b"]))) == sorted([HOSTILE, "b", *counts])


def write_take(path, frames=range(600), name="b", flags=True):
    """Two robots, of which the second stops in every other 100 frames."""
    random = np.random.default_rng(0)
    places = [0, 0, 0.05, 0, 0, -0.05, 0, 0]
    rows = [[k / 50, *random.normal(places, 0.001), k // 100 % 2] for k in range(600)]
    header = ["time", "ring_x", "ring_y", "a_x", "a_y", "a_heading"]
    header += [f"{name}_{field}" for field in ("x", "y", "heading", "inactive")]
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(row[: 9 + flags] for row in [header, *(rows[k] for k in frames)])
    return path


def columns(result):
    header, *rows = csv.reader(io.StringIO(result.stdout))
    return dict(zip(header, zip(*rows, strict=True), strict=True))


@pytest.mark.needs("classifier")
class TestProgram:
    def test_it_simulates_an_arena_file(self, run, tmp_path):
        sskin.Arena(robots=3, frame_rate=20).save(tmp_path / "three.arena")
        table = columns(run("sskin-segment", "--arena", "three.arena", "--save", "model"))
        assert list(table) == ["time", "inactive", "pattern", "with_signal", "without_signal"]
        assert len(table["time"]) == 1201
        assert set(table["inactive"]) == {"none", "robot1", "robot3", "robot2 + robot3"}
        assert sskin.Dynamics.load(tmp_path / "model").width == 25

    @pytest.mark.needs("files")
    def test_a_file_a_pipe_and_python_agree(self, run, tmp_path):
        path = write_take(tmp_path / "take.csv")
        take = sskin.read_take(path)
        take.bodies["a"][50, 0] += 1  # a glitch
        take.write(path)

        result = run("sskin-segment", path, "--set", "min_cluster_size=30")
        piped = run("sskin-segment", "--set", "min_cluster_size=30", input=path.read_text())
        assert piped.stdout == result.stdout
        with pytest.warns(sskin.DataWarning) as caught:
            found = sskin.segment(path, min_cluster_size=30)
        assert all(str(warning.message) in result.stderr for warning in caught)

        for name, column in columns(result).items():
            assert_array_equal(found[name], np.array(column, found[name].dtype))
        assert found.summary["count"][:2].tolist() == [2, 2]
        assert found.summary["rand_index"][1] > 0.95  # a switch may come a frame early
        assert found.dynamics.behaviours == 2

    @pytest.mark.needs("files")
    def test_it_refuses_what_the_measures_refuse(self, run, tmp_path):
        take = sskin.read_take(write_take(tmp_path / "take.csv"))
        bodies = {name: poses * [1000, 1000, 1] for name, poses in take.bodies.items()}
        sskin.Take(take.time, bodies, inactive=take.inactive).write(tmp_path / "mm.csv")
        with pytest.raises(sskin.InputError, match="metre") as refusal:
            sskin.segment(tmp_path / "mm.csv")
        assert str(refusal.value) in run("sskin-segment", "mm.csv", status=1).stderr
        run("sskin-segment", "mm.csv", "--set", "scale=0.001")

    @pytest.mark.needs("files")
    def test_a_robot_that_is_never_seen_can_be_ignored(self, run, tmp_path):
        take = sskin.read_take(write_take(tmp_path / "take.csv"))
        bodies = take.bodies | {"gone": np.full((600, 3), np.nan)}
        sskin.Take(take.time, bodies, inactive=take.inactive).write(tmp_path / "more.csv")
        assert "'gone' is lost in every" in run("sskin-segment", "more.csv", status=1).stderr
        expected = run("sskin-segment", "take.csv").stdout
        assert run("sskin-segment", "more.csv", "--ignore", "gone").stdout == expected

    @pytest.mark.needs("files", "dot", "gnuplot")
    def test_names_stay_text(self, run, tmp_path):
        take = write_take(tmp_path / "take.csv", name=HOSTILE)
        table = columns(run("sskin-segment", take, "--graph", "g.dot", "--plot", "p.svg"))
        assert set(table["inactive"]) == {"none", HOSTILE}
        drawn = rendered((tmp_path / "g.dot").read_text(encoding="utf-8"))
        assert HOSTILE in drawn
        with pytest.warns(sskin.DataWarning):
            found = sskin.segment(tmp_path / "take.csv")
        assert found.dot() == (tmp_path / "g.dot").read_text(encoding="utf-8")
        assert drawn.count("3") >= 2  # switches from none, among both patterns and behaviours
        assert HOSTILE in svg_text((tmp_path / "p.svg").read_bytes())
        assert not (tmp_path / "ran").exists()

    @pytest.mark.needs("files")
    def test_missing_frames_are_lost_samples(self, run, tmp_path):
        kept = [k for k in range(600) if not 240 <= k < 250]
        run("sskin-segment", write_take(tmp_path / "take.csv", kept), "--save", "model")
        rows = np.loadtxt(write_take(tmp_path / "whole.csv"), delimiter=",", skiprows=1)
        rows[240:250] = np.nan
        poses, flags = rows[:, 3:9].reshape(-1, 2, 3), np.c_[np.zeros(600), rows[:, 9]]
        segmenter = sskin.Segmenter(window=2, stride=1, min_cluster_size=16, min_samples=16)
        found = segmenter.run(sskin.observe_paper(poses[..., :2], poses[..., 2], flags))
        assert_array_equal(
            sskin.Dynamics.load(tmp_path / "model").operators, found.dynamics.operators
        )

    @pytest.mark.needs("files")
    def test_failures_leave_outputs_alone(self, run, tmp_path):
        (tmp_path / "old").write_text("kept")
        short = write_take(tmp_path / "short.csv", range(5))
        assert "too few windows" in run("sskin-segment", short, "--save", "old", status=1).stderr
        noise = write_take(tmp_path / "noise.csv", flags=False)
        assert "are noise" in run("sskin-segment", noise, "--graph", "old", status=1).stderr
        assert "hoop" in run("sskin-segment", noise, "--ring", "hoop", status=1).stderr
        run("sskin-segment", noise, "--save", noise, status=2)
        run("sskin-segment", "--set", "window=1", status=2)
        assert (tmp_path / "old").read_text() == "kept"
