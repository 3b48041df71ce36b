"""Segmentation against NumPy, scikit-learn and release 1.0, on small and large input."""

import copy
import inspect
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from baseline import on_release, on_this_build, program
from timing import Result, best_times

import sskin

RANDOM = np.random.default_rng(1)


def against(work, ours, peer, at_least=None, rounds=5, name="NumPy"):
    own, theirs = best_times(ours, peer, rounds=rounds)
    detail = f"{1e3 * own:.4g} ms against {1e3 * theirs:.4g} ms for {name}"
    return Result(work, theirs / own, at_least, detail=detail)


def numpy_paper(xy, heading, inactive):
    on = 1 - inactive
    poses = np.dstack([xy, np.cos(heading), np.sin(heading)]).reshape(len(xy), -1)
    groups = [[i, j] for i in range(5) for j in range(i + 1, 5)]
    groups += [[i, j, k] for i, j in groups for k in range(j + 1, 5)]
    logic = [f(on[:, group], axis=1) for group in groups for f in (np.min, np.max)]
    return np.column_stack([poses, on, on.sum(axis=1), *logic, np.ones(len(xy))])


def numpy_steering(ring, xy, inactive):
    offset = xy - ring[:, None]
    return np.einsum("nr,nrc->nc", inactive / np.hypot(offset[..., 0], offset[..., 1]), offset)


def numpy_polynomial(x):
    i, j = np.triu_indices(x.shape[1])
    return np.column_stack([x, x[:, i] * x[:, j], np.ones(len(x))])


def numpy_delay(x, depth):
    psi = np.full((len(x), depth, x.shape[1]), np.nan)
    windows = np.lib.stride_tricks.sliding_window_view(x, depth, axis=0)
    psi[depth - 1 :] = windows.transpose(0, 2, 1)[:, ::-1]
    return psi


def numpy_transitions(labels):
    moves = (labels[:-1] != labels[1:]) & (labels[:-1] >= 0) & (labels[1:] >= 0)
    return np.bincount(9 * labels[:-1][moves] + labels[1:][moves], minlength=81)


def numpy_error(k, psi):
    missed, moved = psi[:-1] @ k.T - psi[1:], psi[1:] - psi[:-1]
    return np.vdot(missed, missed), np.vdot(moved, moved)


def numpy_fit(psi):
    return np.linalg.lstsq(psi[:-1], psi[1:], rcond=None)


def observables_and_labels(n):
    from sklearn.metrics import adjusted_rand_score

    x, xy = RANDOM.normal(size=(n, 4)), RANDOM.normal(size=(n, 5, 2))
    heading, flags = RANDOM.normal(size=(n, 5)), RANDOM.integers(2, size=(n, 5)).astype(float)
    labels = RANDOM.integers(9, size=n // 10).repeat(10)
    for ours, peer, *arguments in (
        (partial(sskin.observe_polynomial, degree=2), numpy_polynomial, x),
        (sskin.observe_delay, numpy_delay, x, 10),
        (sskin.observe_paper, numpy_paper, xy, heading, flags),
        (sskin.observe_steering, numpy_steering, x[:, :2].copy(), xy, flags),
        (sskin.count_transitions, numpy_transitions, labels),
    ):
        name = getattr(ours, "func", ours).__name__
        yield against(f"{name}, {n} samples", partial(ours, *arguments), partial(peer, *arguments))

    ours, peer = (
        partial(index, labels, np.roll(labels, 3))
        for index in (sskin.adjusted_rand_index, adjusted_rand_score)
    )
    yield against(f"adjusted_rand_index, {n} labels", ours, peer, name="scikit-learn")


def one_operator(n, width, fit_at_least=None, at_least=None):
    psi = RANDOM.normal(size=(n, width))
    model, size = sskin.Dynamics.fit(psi), f"{n} x {width}"
    k, twice = model.operators[0], np.hstack([psi[:, 2:], psi[:, -2:]])

    for kind, x in (("", psi), (", dependent columns", twice)):
        ours, peer = partial(sskin.Dynamics.fit, x), partial(numpy_fit, x)
        yield against(f"Dynamics.fit, {size}{kind}", ours, peer, fit_at_least, rounds=2)
    yield against(
        f"Dynamics.predict, {size}", lambda: model.predict(psi), lambda: psi @ k.T, at_least
    )
    yield against(
        f"Dynamics.error, {size}", lambda: model.error(psi), lambda: numpy_error(k, psi), at_least
    )


def cases():
    """For both releases: the work, the least ratio allowed, the rounds, and the call."""
    random = np.random.default_rng(1)

    for width, window, count in ((3, 20, 5), (20, 50, 500), (70, 100, 200)):
        psi = random.normal(size=(window + 10 * count, width))
        work = f"Koopman windows, {count} of width {width}"
        yield work, 3 if width > 3 else None, 3, partial(sskin.koopman_windows, psi, window, 10)
    psi[:, 40:] = 1
    yield f"{work}, many constant", None, 3, partial(sskin.koopman_windows, psi, window, 10)

    for count, dimensions in ((500, 2), (100_000, 2), (100_000, 3), (5000, 16)):
        points = random.uniform(-10, 10, (10, dimensions))[random.integers(10, size=count)]
        points += random.normal(size=points.shape)
        work, large = f"HDBSCAN, {count} points in {dimensions} dimensions", count > 5000
        yield work, 10 if large else None, 1 if large else 3, partial(sskin.hdbscan, points, 25)

    for count in (3000, 60_000):
        mode = np.arange(count) // 300 % 5
        z = 9 * mode + np.exp(1j * np.cumsum(0.3 + 0.4 * mode))
        psi = np.c_[z.real, z.imag, np.ones(count)] + random.normal(0, 0.01, (count, 3)) * [1, 1, 0]
        model = sskin.Segmenter().run(psi).dynamics
        yield f"Segmenter.run, {count} samples", None, 2, partial(sskin.Segmenter().run, psi)
        yield f"Dynamics.classify, {count} states", None, 5, partial(model.classify, psi)
        yield f"Segmented predictions, {count} states", None, 5, partial(model.predict, psi, 5)
        yield f"cross_validate, {count} samples", None, 3, partial(sskin.cross_validate, psi, 5)

    for width in (4, 300):
        model = sskin.Dynamics.fit(random.normal(size=(400, width)))
        yield f"Saving and loading, width {width}", None, 2, partial(copy.copy, model)


TIMER = """
import copy, json, time, timeit
from functools import partial
import numpy as np, sskin
{}
best = lambda rounds, call: min(timeit.repeat(call, number=1, repeat=rounds))
print(json.dumps([(work, least, best(*timed)) for work, least, *timed in cases()]))
"""


def against_release(generator):
    """The rows of a function `cases`, whose source runs on this build and on release 1.0."""
    code = TIMER.format(inspect.getsource(generator))
    for (work, at_least, own), (*_, old) in zip(on_this_build(code), on_release(code), strict=True):
        detail = f"{1e3 * own:.5g} ms against {1e3 * old:.5g} ms for release 1.0"
        yield Result(work, old / own, at_least, detail=detail)


def run_program(name, *arguments, release=False):
    command = [program(name, release), *map(str, arguments)]
    return partial(subprocess.run, command, check=True, capture_output=True, input=b"")


def write_take(path, seconds):
    """Five robots that wander, and take turns to stand still for 4 s."""
    frames = 120 * seconds
    still = RANDOM.integers(6, size=seconds // 4 + 1).repeat(480)[:frames, None] == np.arange(5)
    steps = RANDOM.normal(size=(frames, 5, 3)) * [1e-4, 1e-4, 1e-2] * ~still[..., None]
    poses = (steps.cumsum(axis=0) + np.arange(5)[:, None] / 20).round(6)
    names = [f"robot{i + 1}" for i in range(5)]
    bodies, flags = (dict(zip(names, a.swapaxes(0, 1), strict=True)) for a in (poses, still))
    sskin.Take(np.arange(frames) / 120, bodies, inactive=flags).write(path)
    return path


def the_program(folder):
    short, hour = write_take(folder / "short.csv", 30), write_take(folder / "hour.csv", 3600)
    ours, old = (run_program("sskin-segment", short, release=release) for release in (False, True))
    yield against("sskin-segment, 30 s", ours, old, rounds=2, name="release 1.0")
    yield against(
        "segment, 30 s", partial(sskin.segment, short), old, rounds=1, name="1.0's program"
    )

    (seconds,) = best_times(run_program("sskin-segment", hour), rounds=1)
    detail = "release 1.0 would take hours"
    yield Result("sskin-segment, an hour at 120 Hz", seconds, at_most=60, detail=detail, unit="s")


def hdbscan_peer():
    import hdbscan

    points = RANDOM.uniform(-10, 10, (10, 16))[RANDOM.integers(10, size=10_000)]
    points += RANDOM.normal(size=points.shape)
    peers = [
        hdbscan.HDBSCAN(25, 25, algorithm=mode, approx_min_span_tree=False, core_dist_n_jobs=1)
        for mode in ("prims_kdtree", "boruvka_kdtree", "boruvka_balltree")
    ]
    ours = partial(sskin.hdbscan, points, 25)
    own, *theirs = best_times(ours, *(partial(peer.fit, points) for peer in peers), rounds=1)
    assert sskin.adjusted_rand_index(ours().labels, peers[0].labels_) > 0.99

    detail = f"{own:.2f} s against {min(theirs):.2f} s for the hdbscan package's best exact mode"
    return Result("HDBSCAN, 10000 points in 16 dimensions", min(theirs) / own, 2, detail=detail)


def results():
    for n in (100, 200_000):
        yield from observables_and_labels(n)
    yield from one_operator(100, 4)
    yield from one_operator(10_000, 70, at_least=0.8)
    yield from one_operator(10_000, 400, fit_at_least=1, at_least=0.8)
    yield hdbscan_peer()
    yield from against_release(cases)
    with tempfile.TemporaryDirectory() as folder:
        yield from the_program(Path(folder))
