"""Segmentation against reference values and the real trial."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import sskin
from sskin import adjusted_rand_index as ari


def table(path):
    return np.loadtxt(path, delimiter=",", skiprows=1)


@pytest.mark.parametrize(
    ("name", "size", "neighbours"),
    [("blobs2d", 15, 15), ("blobs50d", 25, 10), ("ties2d", 10, 4), ("allnoise5d", 25, 25)],
)
def test_hdbscan(shared, name, size, neighbours):
    points, expected, weights = (
        table(shared / f"clusters/{name}_{part}.csv") for part in ("points", "expected", "mst")
    )
    labels, probabilities, core = expected.T
    found = sskin.hdbscan(points, size, neighbours)
    ours = {label: i for i, label in enumerate(dict.fromkeys(labels[labels >= 0]))}
    assert np.sum(found.labels != [ours.get(label, -1) for label in labels]) <= 1
    assert_allclose(found.core_distances, core, rtol=1e-12)
    assert_allclose(found.tree_weights, weights, rtol=1e-12)
    if not name.endswith("2d"):  # there, the reference depends on the order of the rows
        assert_allclose(found.probabilities, probabilities, rtol=1e-12)


def switched(shared, name):
    trajectory, windows, operators = (
        table(shared / f"switched/{name}_{part}.csv")
        for part in ("trajectory", "windows", "operators")
    )
    psi = sskin.observe_polynomial(trajectory[:, :2])
    return psi, trajectory[:, 2], windows, operators[:, 1:].reshape(3, 3, 3)


@pytest.mark.parametrize("name", ["shared", "separate"])
def test_window_operators(shared, name):
    psi, _, windows, _ = switched(shared, name)
    assert_allclose(sskin.koopman_windows(psi, 20, 10).reshape(-1, 9), windows[:, 4:], atol=1e-9)


@pytest.mark.needs("classifier")
def test_modes_that_share_their_states(shared):
    psi, _, windows, operators = switched(shared, "shared")
    found = sskin.Segmenter().run(psi)
    assert found.dynamics.behaviours == 3
    assert ari(found.window_labels, windows[:, 1]) >= 0.85
    for truth in operators:
        assert abs(found.dynamics.operators - truth).max(axis=(1, 2)).min() <= 0.05


@pytest.mark.needs("classifier")
def test_modes_with_separate_states(shared):
    psi, modes, _, _ = switched(shared, "separate")
    assert ari(sskin.Segmenter().run(psi).dynamics.classify(psi), modes) >= 0.93


@pytest.fixture(scope="module")
def trial(shared):
    """(frames, robots, 4): x, y, heading and the flag."""
    return table(shared / "trial/take.csv")[:, 4:].reshape(-1, 5, 4)


@pytest.mark.needs("classifier")
def test_behaviours_of_the_real_trial(trial):
    psi = sskin.observe_paper(trial[..., :2], trial[..., 2], trial[..., 3])
    found = sskin.Segmenter(window=2, stride=1, min_cluster_size=400, min_samples=400).run(psi)
    assert found.dynamics.behaviours == 9
    assert ari(found.window_labels, trial[:-1, :, 3] @ 2 ** np.arange(5)) >= 0.95


@pytest.mark.needs("classifier", "files")
def test_the_real_trial_as_a_recording(shared):
    with pytest.warns(sskin.DataWarning, match="glitch"):
        found = sskin.segment(shared / "trial/take.csv")
    assert found.summary["count"].tolist() == [13, 9, 5]
    assert found.summary["min_cluster_size"][1] == 400
    assert found.summary["rand_index"] == pytest.approx([1, 0.948, 0.287], abs=0.001)


@pytest.mark.parametrize(("body", "at_most"), [("robots", 0.80), ("ring", 0.90)])
def test_held_out_error_of_the_real_trial(shared, trial, body, at_most):
    xy = table(shared / "trial/take.csv")[:, 1:3] if body == "ring" else trial[..., :2].mean(axis=1)
    steps = np.diff(xy[::12], axis=0)
    held = sskin.cross_validate(sskin.observe_delay(steps, 20), 16, columns=2, increments=True)
    assert held.ratio[7] <= at_most
    assert held.ratio[15] > 0.95
