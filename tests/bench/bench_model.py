"""The kinetic model against NumPy and SciPy."""

import math
import os
import subprocess
import sys

import numpy as np
from baseline import on_release, on_this_build, program
from scipy.integrate import solve_ivp
from timing import Result, best_times

import sskin

MODEL = sskin.Model()
ROBOT, ARM = MODEL.robot_mass, MODEL.arm_mass
BODY, SLOWING = ROBOT - 2 * ARM, MODEL.friction * MODEL.gravity
AMPLITUDE, RATE, PHASE = MODEL.stroke_amplitude, MODEL.stroke_rate, MODEL.stroke_phase
CONTACT, ANGLE, DURATION = MODEL.contact_fraction, MODEL.half_angle, MODEL.duration
GRAVITY, NUDGE_RATE, NUDGES = MODEL.gravity, MODEL.nudge_rate, 1200
RANDOM = np.random.default_rng(0)


def numpy_sample(r_a, r_b, trials, nudges=NUDGES, block=32):
    """In float32 and in blocks that stay in cache, with no branch on an element."""
    random = np.random.Generator(np.random.SFC64(0))
    r_a, r_b, edge = np.float32(r_a), np.float32(r_b), np.float32(np.cos(ANGLE))
    velocity = np.empty((trials, 2))
    for start in range(0, trials, block):
        theta, touch = random.random((2, min(block, trials - start), nudges), np.float32)
        theta *= np.float32(2 * np.pi)
        along, across = np.cos(theta), np.sin(theta)
        shielded = along > edge
        loaded = (touch < CONTACT) & (shielded | (along < 0))
        step = loaded * r_b
        step += ~(shielded | loaded) * r_a
        velocity[start : start + block, 0] = np.einsum("ij,ij->i", step, along)
        velocity[start : start + block, 1] = np.einsum("ij,ij->i", step, across)
    return velocity / DURATION


def numpy_steps(boundary, slowing=SLOWING):
    """Newton's method from the root of a parabola, only where friction ends the nudge."""
    drag = (boundary - ROBOT) * (slowing / (BODY * AMPLITUDE * RATE**2))
    u = np.full_like(drag, np.pi / 2 - PHASE)
    held = drag > 0
    k, product = drag[held], np.pi**2 / 4 - PHASE**2
    half = k * (0.5 * product / np.cos(PHASE)) + PHASE
    root = product / (half + np.sqrt(half * half + product))
    for _ in range(2):  # the step is stationary in u, so two give 1e-11
        root += (np.cos(root + PHASE) - k * root) / (np.sin(root + PHASE) + k)
    u[held] = root
    travel = 2 * np.cos(PHASE + u / 2) * np.sin(u / 2) - drag * u * u / 2
    return BODY * AMPLITUDE * travel / (ARM + BODY + boundary)


def math_step(boundary, slowing):
    k = (boundary - ROBOT) * slowing / (BODY * AMPLITUDE * RATE**2)
    u = math.pi / 2 - PHASE
    for _ in range(4 if k > 0 else 0):
        u += (math.cos(u + PHASE) - k * u) / (math.sin(u + PHASE) + k)
    travel = 2 * math.cos(PHASE + u / 2) * math.sin(u / 2) - k * u * u / 2
    return BODY * AMPLITUDE * travel / (ARM + BODY + boundary)


def moments(a, b, contact=CONTACT, angle=ANGLE, sin=np.sin):
    sine, lobe = sin(angle), sin(2 * angle)
    d = (a - b) * (contact * ((1 - sine) / np.pi)) - a * ((1 - contact) * (sine / np.pi))
    a2, b2 = a * a / (4 * np.pi), b * b * (contact / (4 * np.pi))
    q = a2 * ((2 - contact) * np.pi - 2 * angle) + b2 * (np.pi + 2 * angle)
    split, scale = (a2 - b2) * lobe, NUDGE_RATE / DURATION
    return a, b, NUDGE_RATE * d, (q - split - d * d) * scale, (q + split) * scale


def numpy_predict(ratios, friction=MODEL.friction, contact_fraction=CONTACT, half_angle=ANGLE):
    ring, slowing = np.atleast_1d(ROBOT / ratios), friction * GRAVITY
    steps = numpy_steps(ring, slowing), numpy_steps(ring + ROBOT, slowing)
    return moments(*steps, contact_fraction, half_angle)


def scipy_step(boundary):
    total = ARM + BODY + boundary
    friction, push = (ROBOT - boundary) * SLOWING / total, BODY * AMPLITUDE * RATE / total

    def derivative(time, state):
        return state[1], friction - push * RATE * np.sin(RATE * time + PHASE)

    def stop(time, state):
        return state[1]

    stop.terminal = True
    span, start = (0, (np.pi / 2 - PHASE) / RATE), (0, push * np.cos(PHASE))
    return solve_ivp(derivative, span, start, "DOP853", events=stop, rtol=1e-10, atol=1e-14).y[
        0, -1
    ]


def compare(work, peer, ours, at_least=None, rounds=100, repeats=1):
    def repeated(call):
        return lambda: [call() for _ in range(repeats)] and None

    other, own = best_times(repeated(peer), repeated(ours), rounds=rounds)
    detail = f"{own * 1e6 / repeats:.3g} against {other * 1e6 / repeats:.3g} us"
    return Result(work, other / own, at_least, detail=detail)


def sampling(at_least):
    trials, steps = 2000, MODEL.predict(2.0)
    drawn = numpy_sample(steps.r_a, steps.r_b, 10_000)
    assert abs(drawn[:, 0].mean() - steps.mean_par) < 4 * steps.sd_par / 100
    np.testing.assert_allclose(drawn.std(axis=0), [steps.sd_par, steps.sd_perp], rtol=0.03)
    return compare(
        f"Sampling 1,200 nudges a trial, {sskin.vector_path()}, against NumPy float32",
        lambda: numpy_sample(steps.r_a, steps.r_b, trials),
        lambda: MODEL.sample(2.0, trials, threads=1),
        at_least,
        rounds=30,
    )


def portable_sampling():
    code = "import bench_model; print(bench_model.sampling(8))"
    settings = os.environ | {"SSKIN_VECTOR": "portable"}
    folder = os.path.dirname(__file__)
    printed = subprocess.check_output([sys.executable, "-c", code], env=settings, cwd=folder)
    return eval(printed.replace(b"np.float64", b""))


def long_trial(nudges, at_least):
    model, steps = MODEL.replace(duration=nudges / NUDGE_RATE), MODEL.predict(2.0)
    return compare(
        f"Sampling one trial of {nudges:,} nudges, against NumPy float32",
        lambda: numpy_sample(steps.r_a, steps.r_b, nudges // 1000, 1000).sum(axis=0),
        lambda: model.sample(2.0, 1, threads=1),
        at_least,
        rounds=7,
    )


def batch(work, at_least, ratios, **parameters):
    found, expected = MODEL.predict(ratios, **parameters), numpy_predict(ratios, **parameters)
    np.testing.assert_allclose(found.var_par, expected[3], rtol=1e-9)
    return compare(
        f"{work}, against NumPy",
        lambda: numpy_predict(ratios, **parameters),
        lambda: MODEL.predict(ratios, **parameters),
        at_least,
    )


def sweep():
    values, steps = np.linspace(0, 1, 10_000), MODEL.predict(0.5)
    a, b = float(steps.r_a), float(steps.r_b)
    found = MODEL.sweep(0.5, "contact_fraction", values)
    np.testing.assert_allclose(found.var_par, moments(a, b, values)[3], rtol=1e-11)
    return compare(
        "Sweep of 10,000 contact fractions, against NumPy with the steps given",
        lambda: moments(a, b, values),
        lambda: MODEL.sweep(0.5, "contact_fraction", values),
        1.5,
    )


def one_point():
    def formula(ratio=0.5, friction=0.3):
        ring, slowing = ROBOT / ratio, friction * GRAVITY
        return moments(math_step(ring, slowing), math_step(ring + ROBOT, slowing), sin=math.sin)

    np.testing.assert_allclose(MODEL.predict(0.5, friction=0.3).var_par, formula()[3], rtol=1e-9)
    work = "One prediction with a changed parameter, against the formula in math"
    return compare(work, formula, lambda: MODEL.predict(0.5, friction=0.3), 0.4, repeats=100)


def gradient(points):
    """Forward differences need 13 predictions for the 12 derivatives, and get half the digits."""
    ratios = np.geomspace(0.05, 9, points)
    return compare(
        f"All derivatives at {points:,} ratios, against NumPy's forward differences",
        lambda: [numpy_predict(ratios) for _ in range(13)] and None,
        lambda: MODEL.gradient(ratios),
        rounds=20,
    )


def against_release():
    calls = {
        "Curve of 8,000 ratios": ("m.predict(ratios)", 500),
        "Chance of drifting toward, 8,000 ratios": ("m.toward_probability(ratios)", 100),
        "Moments from 8,000 steps": ("m.moments(ratios, ratios)", 100),
        "Reversal": ("m.critical_mass_ratio()", 200),
        "One piston": ("m.piston(0.1)", 50),
        "Paths of 500 trials": ("m.sample_paths(2.0, 500, threads=1)", 10),
        "Path of one long trial": ("long.sample_paths(2.0, 1)", 10),
    }
    code = f"""
import sskin, timeit, numpy
m, long, ratios = sskin.Model(), sskin.Model(duration=5e4), numpy.linspace(0.01, 4, 8000)
print([min(timeit.repeat(call, globals=globals(), number=1, repeat=n))
       for call, n in {list(calls.values())}])
"""
    old, new = np.min([[on_release(code), on_this_build(code)] for _ in range(3)], axis=0)
    for work, other, own in zip(calls, old, new, strict=True):
        detail = f"{own * 1e6:.3g} against {other * 1e6:.3g} us"
        floor = 1 if work.startswith("Curve") else None
        yield Result(f"{work}, against 1.0", other / own, floor, detail=detail)


def command(name, *arguments):
    def run(release):
        subprocess.run([program(name, release), *arguments], check=True, capture_output=True)

    work = " ".join([name, *arguments]) + ", against 1.0"
    return compare(work, lambda: run(True), lambda: run(False), rounds=3)


def ode():
    ratios, model = np.geomspace(0.1, 4, 50), sskin.Model(solver="ode")

    def scipy_curve():
        return [[scipy_step(ROBOT / ratio + load) for ratio in ratios] for load in (0, ROBOT)]

    found = model.predict(ratios)
    np.testing.assert_allclose([found.r_a, found.r_b], scipy_curve(), rtol=1e-9)
    peer, ours = best_times(scipy_curve, lambda: model.predict(ratios))
    detail = f"{ours * 1e4:.1f} against {peer * 1e4:.0f} us a solve"
    return Result("ODE solve, against SciPy DOP853 with an event", peer / ours, 40, detail=detail)


def results():
    yield sweep()
    ranges = {"friction": (0.1, 0.8), "contact_fraction": (0, 1), "half_angle": (0, 1.5)}
    for count, at_least in ((10_000, 8), (50, None)):
        sets = {name: RANDOM.uniform(*ends, count) for name, ends in ranges.items()}
        work = f"{count:,} sets of mass ratio, friction, λ and Ψ"
        yield batch(work, at_least, RANDOM.uniform(0.1, 4, count), **sets)
    yield one_point()
    yield batch("Curve of 8,000 ratios", 6, np.linspace(0.01, 4, 8000))
    walkers = {name: RANDOM.uniform(0, 1, (2000, 1)) for name in ("contact_fraction", "half_angle")}
    yield batch("Grid of 2,000 walkers and 7 rings", None, np.geomspace(0.2, 4, 7), **walkers)
    yield from map(gradient, (7, 10_000))
    yield ode()

    yield sampling(25)
    yield portable_sampling()
    yield long_trial(10**7, 12)
    yield long_trial(20_000, None)

    yield from against_release()
    yield command("sskin-fig6c")
    yield command("sskin-fig6c", "--points=30000")
    yield command("sskin-fig6d", "--trials=100")
    yield command("sskin-fig6d", "--trials=50000")

    one, two = best_times(
        lambda: MODEL.sample(2.0, 400_000, threads=1), lambda: MODEL.sample(2.0, 400_000, threads=2)
    )
    yield Result("Sampling, two threads against one", one / two, 1.7)
