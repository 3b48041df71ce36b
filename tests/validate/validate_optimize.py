"""The search for a gait, against two simpler searches and where nothing can be gained.

python3 tests/validate/validate_optimize.py [drift] [rivals] [phototaxis] [nothing] [refusals]
"""

import itertools
import time
from functools import cache

import numpy as np
from scoring import check, mean, run_parts

import sskin

SEEDS = 0, 1, 2
RING = sskin.Arena(ring_mass=0.14, inactive=1)
BUDGET = 1500  # trials of 120 s, as by default


def gait(angles, durations):
    """Four steps, within the search's own limits and with its jitter."""
    angles = np.clip(angles, 0, np.pi).reshape(4, 2)
    return sskin.Gait(angles, np.clip(durations, 0.1, 1), [0, 0, 0, 0.099])


def away(walk, duration, trials, seed, arena=RING):
    """The drift away from the inactive robot in each trial, in mm/s."""
    return -1e3 * arena.replace(gait=walk).measure_trials(duration, trials, seed, 1)["v_par"]


def random_search(random, seeds):
    """The best of many random gaits, by three trials of each."""
    walks = [
        gait(random.uniform(0, np.pi, 8), 10 ** random.uniform(-1, 0, 4))
        for _ in range(BUDGET // 3)
    ]
    return max(walks, key=lambda walk: away(walk, 120, 3, next(seeds)).mean())


def cross_entropy(random, seeds):
    """From the square gait: a normal for each angle and for the steps' length, refitted to the best
    fifth of 100 trials of 60 s."""
    centre = np.append(sskin.Gait.named("square").angles, np.log(0.4))
    spread = np.append(np.full(8, np.pi / 2), 0.7)

    for _ in range(2 * BUDGET // 100):
        tried = random.normal(centre, spread, (100, 9))
        drifts = [away(gait(x[:8], np.exp(x[8])), 60, 1, next(seeds))[0] for x in tried]
        elite = tried[np.argsort(drifts)[-20:]]
        centre, spread = elite.mean(axis=0), elite.std(axis=0)
    return gait(centre[:8], np.exp(centre[8]))


def timed(arena, **settings):
    started = time.process_time()
    result = sskin.optimize(arena, **settings)
    print(f"       {result}")
    print(f"       {np.degrees(result.winner.gait.angles).round().tolist()}", end=" ")
    print(result.winner.gait.duration)
    return result, (time.process_time() - started) / 60


@cache
def searched(seed):
    return timed(sskin.Arena(ring_mass=0.14), direction="away", seed=seed, threads=1)


def drift():
    for seed in SEEDS:
        result, minutes = searched(seed)
        ratio = result["mean_par"] / result.check["mean_par"][0]
        check(ratio >= 2.5, f"seed {seed}: {ratio:.2f} times the square gait's drift")
        check(minutes < 10, f"seed {seed}: {minutes:.1f} minutes of CPU")


def drift_by(rival, seed):
    """That of its winner, on fresh trials as in the search's own check."""
    walk = rival(np.random.default_rng(seed), itertools.count(10**6 * (seed + 1)))
    found = mean(away(walk, 120, 40, seed, RING.replace(step_rate=2 * RING.step_rate)))
    print(f"       {rival.__name__}, seed {seed}: {found:.2f} mm/s", flush=True)
    return found.value


def rivals():
    ours = mean([-1e3 * searched(seed)[0]["mean_par"] for seed in SEEDS])
    for rival in (random_search, cross_entropy):
        other = mean([drift_by(rival, seed) for seed in SEEDS])
        check(ours.value > other.value, f"{ours:.2f} mm/s, against {other:.2f} by {rival.__name__}")


def phototaxis():
    arena = sskin.Arena(ring_mass=0.00978)
    result, minutes = timed(arena, measure="v_light", direction="toward", threads=1)
    print(f"       {result['mean'] / result.check['mean'][0]:.2f} times, in {minutes:.1f} minutes")


def nothing():
    """A ring that starts any way round has no mean velocity along x, whatever the gait."""
    for name, arena, measure in (
        ("a fixed ring", RING.replace(ring_fixed=1), "v_par"),
        ("pure noise", sskin.Arena(ring_mass=0.02), "v_x"),
    ):
        settings = {"measure": measure, "direction": "most", "budget": 100, "duration": 5}
        claims = sum(sskin.optimize(arena, seed=seed, **settings)["better"] for seed in range(20))
        check(claims <= 1, f"{name}: a gain is claimed in {claims:.0f} of 20 seeds")


def refusals():
    for ranges in (
        {"ring_mass": (0.2, 0.1)},
        {"robots": (30, 60)},
        {"robots": (12, 16)},
        {"ring_radius": (0.02, 0.04)},
    ):
        started, message = time.process_time(), None
        try:
            sskin.optimize(RING, budget=10, duration=1, **ranges)
        except sskin.InputError as error:
            message = str(error)
        seconds = time.process_time() - started
        check(message and seconds < 5, f"{ranges} is refused in {seconds:.2f} s: {message}")


if __name__ == "__main__":
    run_parts(drift, rivals, phototaxis, nothing, refusals)
