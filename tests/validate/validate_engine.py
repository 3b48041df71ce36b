"""The arena's default step against one four times as fine. About 7 minutes of CPU.

Usage: validate_engine.py [paired] [whole] [overlap]
"""

import numpy as np
from scoring import Mean, check, mean, run_parts

import sskin

# The heaviest ring slides for the fewest steps, and its drift has the smallest error.
USUAL = sskin.Arena.scene("drift", ring_mass=0.207, frame_rate=10)
FINE = USUAL.replace(step_rate=4 * USUAL.step_rate, tolerance=USUAL.tolerance / 4)
SEED = 1201


def judge(name, excess):
    check(abs(excess.value) < 5, f"{name}: {excess:.1f}% more than at the finer step")


def drift_and_path(take):
    """The ring's travel toward the inactive robot, and in all."""
    ring, robot = take.bodies["ring"][:, :2], take.bodies["robot1"][:, :2]
    return sskin.drift(ring, robot).s_par[-1], np.hypot(*np.diff(ring, axis=0).T).sum()


def paired():
    print("Runs of 0.6 s from the same 4,800 frames, too short for chaos to part them")
    pairs = []
    for take in USUAL.takes(61, 80, SEED):
        for frame in range(10, 610, 10):
            runs = (
                arena.start_from(take, frame).run(0.6, seed=len(pairs)) for arena in (USUAL, FINE)
            )
            pairs.append([drift_and_path(run) for run in runs])

    usual, fine = np.transpose(pairs, (1, 2, 0))
    for name, ours, finer in zip(("drift", "path"), usual, fine, strict=True):
        judge(name, mean(100 * (ours - finer) / finer.mean()))


def whole():
    print("1,200 whole trials of 120 s at each step")
    usual, fine = (
        mean(1e3 * arena.measure_trials(120, 1200, seed)["v_par"])
        for seed, arena in enumerate((USUAL, FINE), SEED + 1)
    )
    error = np.hypot(usual.error, fine.error) / abs(fine.value)
    judge(
        f"drift, {usual} and {fine} mm/s", Mean(100 * (usual.value / fine.value - 1), 100 * error)
    )


def overlap():
    depths = []
    for mass in sskin.paper_measurements().ring_mass:
        for inactive in 5 * (0, 1):
            arena = sskin.Arena(ring_mass=mass, inactive=inactive, frame_rate=1)
            simulation = sskin.Simulation(arena, seed=SEED, trial=len(depths))
            simulation.advance(120)
            depths.append(1e3 * simulation.overlap)

    figures = f"{max(depths):.2f} mm at most, and {np.median(depths):.2f} in the median trial"
    check(max(depths) < 0.2, f"overlap in {len(depths)} trials: {figures}")


run_parts(paired, whole, overlap)
