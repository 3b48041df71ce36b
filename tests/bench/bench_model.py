"""The kinetic model and its sampling against numba, and its integration against SciPy."""

import math
import time
from functools import partial

import numpy as np
from numba import float32, int32, njit, uint32
from scipy.integrate import solve_ivp
from timing import Result, best_times, program, race

import sskin

MODEL = sskin.Model()
ROBOT, ARM, GRAVITY = MODEL.robot_mass, MODEL.arm_mass, MODEL.gravity
AMPLITUDE, RATE, PHASE = MODEL.stroke_amplitude, MODEL.stroke_rate, MODEL.stroke_phase
NUDGE_RATE, DURATION = MODEL.nudge_rate, MODEL.duration
BODY, SPAN, LANES = ROBOT - 2 * ARM, np.pi**2 / 4 - PHASE**2, 64
SINE = tuple((-1) ** n / math.factorial(2 * n + 1) for n in reversed(range(9)))
COSINE = tuple((-1) ** n / math.factorial(2 * n) for n in reversed(range(9)))
SINE32, COSINE32 = tuple(map(np.float32, SINE[3:])), tuple(map(np.float32, COSINE[3:]))
RANDOM = np.random.default_rng(0)

compiled = njit(fastmath=True, error_model="numpy")
inlined = njit(fastmath=True, error_model="numpy", inline="always")


@compiled
def horner(terms, x):
    total = terms[0]
    for i in range(1, len(terms)):
        total = total * x + terms[i]
    return total


@inlined
def sine_and_cosine(x):
    """Polynomials, since a call to libm would keep the loop from being vectorised."""
    return x * horner(SINE, x * x), horner(COSINE, x * x)


@inlined
def step(boundary, friction):
    """Two Newton steps from the root of a parabola. The step is stationary there: 1e-11."""
    drag = (boundary - ROBOT) * friction * (GRAVITY / (BODY * AMPLITUDE * RATE**2))
    k = max(drag, 0.0)
    half = k * (0.5 * SPAN / math.cos(PHASE)) + PHASE
    u = SPAN / (half + math.sqrt(half * half + SPAN))
    for _ in range(2):
        sine, cosine = sine_and_cosine(u + PHASE)
        u += (cosine - k * u) / (sine + k)
    travel = sine_and_cosine(u + PHASE)[0] - math.sin(PHASE) - 0.5 * drag * u * u
    return BODY * AMPLITUDE * travel / (ARM + BODY + boundary)


@compiled
def numba_predict(ratio, friction, contact, angle):
    out = np.empty((5, len(ratio)))
    for i in range(len(ratio)):
        ring, touch = ROBOT / ratio[i], contact[i]
        a, b = step(ring, friction[i]), step(ring + ROBOT, friction[i])
        sine, cosine = sine_and_cosine(angle[i])
        d = (touch * (a - b) * (1 - sine) - (1 - touch) * a * sine) / np.pi
        a2, b2 = a * a / (4 * np.pi), touch * b * b / (4 * np.pi)
        q = a2 * ((2 - touch) * np.pi - 2 * angle[i]) + b2 * (np.pi + 2 * angle[i])
        lobe = (a2 - b2) * 2 * sine * cosine
        out[0, i], out[1, i], out[2, i] = a, b, NUDGE_RATE * d
        out[3, i] = (q - lobe - d * d) * (NUDGE_RATE / DURATION)
        out[4, i] = (q + lobe) * (NUDGE_RATE / DURATION)
    return out


@inlined
def next_bits(s0, s1, s2, s3):
    """xoshiro128+: the draw, and the new state."""
    bits, s2, s3 = uint32(s0 + s3), uint32(s2 ^ s0), uint32(s3 ^ s1)
    turned = uint32(uint32(s3 << 11) | uint32(s3 >> 21))
    return bits, uint32(s0 ^ s3), uint32(s1 ^ s2), uint32(s2 ^ uint32(s1 << 9)), turned


@compiled
def numba_sample(r_a, r_b, contact, angle, nudges, trials):
    """64 trials abreast in float32. Each lane's stream runs on from one trial to the next."""
    a, b, edge, limit = float32(r_a), float32(r_b), float32(angle), uint32(contact * 2**15)
    state = np.random.randint(1, 2**32, (4, LANES)).astype(np.uint32)  # noqa: NPY002
    s0, s1, s2, s3 = state[0].copy(), state[1].copy(), state[2].copy(), state[3].copy()
    par, perp = np.empty(LANES, np.float32), np.empty(LANES, np.float32)
    velocity = np.empty((trials, 2))

    for first in range(0, trials, LANES):
        par[:] = perp[:] = 0
        for _ in range(nudges):
            for i in range(len(par)):
                bits, s0[i], s1[i], s2[i], s3[i] = next_bits(s0[i], s1[i], s2[i], s3[i])
                high = int32(uint32(bits & 0xFFFF0000) | uint32(0x8000))
                x = float32(high) * float32(np.pi / 2**32)
                touching, behind = uint32(bits & 0x7FFF) < limit, uint32(bits & 0x8000) != 0
                shielded, back = b if touching else float32(0), -b if touching else -a
                ahead = shielded if abs(x) < edge else a
                length = back if behind else ahead
                par[i] += length * horner(COSINE32, x * x)
                perp[i] += length * x * horner(SINE32, x * x)
        for i in range(min(LANES, trials - first)):
            velocity[first + i, 0] = par[i] * (NUDGE_RATE / nudges)
            velocity[first + i, 1] = perp[i] * (NUDGE_RATE / nudges)
    return velocity


def scipy_step(boundary):
    total = ARM + BODY + boundary
    friction = (ROBOT - boundary) * MODEL.friction * GRAVITY / total
    push = BODY * AMPLITUDE * RATE / total

    def derivative(t, state):
        return state[1], friction - push * RATE * np.sin(RATE * t + PHASE)

    def stop(t, state):
        return state[1]

    stop.terminal = True
    span, start = (0, (np.pi / 2 - PHASE) / RATE), (0, push * np.cos(PHASE))
    path = solve_ivp(derivative, span, start, "DOP853", events=stop, rtol=1e-10, atol=1e-14)
    return path.y[0, -1]


def model(count, at_least):
    ranges = (0.1, 4), (0.1, 0.8), (0, 1), (0, 1.5)
    m, mu, lam, psi = (RANDOM.uniform(*ends, count) for ends in ranges)
    return race(
        f"Model, {count:,} sets of four parameters: numba",
        lambda: MODEL.predict(m, friction=mu, contact_fraction=lam, half_angle=psi).var_par,
        lambda: numba_predict(m, mu, lam, psi)[3],
        at_least,
        rounds=15,
        rtol=1e-8,
    )


def sampling(nudges, trials, at_least):
    own = MODEL.replace(duration=nudges / NUDGE_RATE)
    p = own.predict(2.0)
    ours = partial(own.sample, 2.0, trials, threads=1)
    peer = partial(numba_sample, p.r_a, p.r_b, own.contact_fraction, own.half_angle, nudges, trials)

    slack = 5 / math.sqrt(trials)
    for v in (ours(), peer()):
        assert abs(v[:, 0].mean() - p.mean_par) < slack * p.sd_par
        np.testing.assert_allclose(v.std(axis=0), [p.sd_par, p.sd_perp], rtol=slack)
    work = f"Sampling, {trials:,} trials of {nudges:,} nudges: numba"
    return race(work, ours, peer, at_least, rounds=15, rtol=None)


def integration():
    ratios, ode = np.geomspace(0.1, 4, 50), sskin.Model(solver="ode")
    return race(
        "Model by its ODE, 50 rings: SciPy's DOP853",
        lambda: ode.predict(ratios).r_a,
        lambda: [scipy_step(ROBOT / m + load) for load in (0, ROBOT) for m in ratios][:50],
        40,
        rtol=1e-9,
    )


def results():
    yield model(30, 0.7)
    yield model(3000, 1.5)
    yield model(10**6, 1.5)
    yield sampling(20, 100_000, 1)
    yield sampling(1200, 10_000, 2)
    yield sampling(100_000, 128, 2)
    yield integration()

    calls = (partial(MODEL.sample, 2.0, 200_000, threads=count) for count in (1, 2))
    one, two = best_times(*calls, clock=time.perf_counter)
    yield Result("Sampling, two threads: one", one / two, 1.7)
    for name in ("sskin-fig6c", "sskin-fig6d"):
        yield Result(name, *best_times(program(name)), unit="s")
