"""Drives against the loops that they replace, and the time of forecasts."""

import numpy as np
from timing import Result, best_times, race

import sskin

SECONDS = 600


def results():
    arena = sskin.Arena.scene("rattling-random", frame_rate=15)
    drive = arena.drive_of(SECONDS)
    listed = arena.replace(pattern="none", drive=drive)

    def by_hand():
        simulation, now = sskin.Simulation(listed.replace(drive=drive[:3])), 0
        for time, robot, *angles, _ in drive[3:].tolist():
            simulation.advance(time - now)
            simulation.set_joints(int(robot), angles)
            now = time
        simulation.advance(SECONDS - now)
        return simulation.take()

    def at_start(run):
        """The paths are the same, but chaos would magnify one command rounded to another step."""
        return lambda: np.array(run().bodies["robot1"][:30])

    ours = at_start(lambda: listed.run(SECONDS))
    yield race("A drive of 10 minutes: a loop over set_joints", ours, at_start(by_hand), 1)

    takes = [(arena.run(SECONDS, seed), arena.drive_of(SECONDS, seed)) for seed in range(3)]
    (seconds,) = best_times(lambda: [arena.forecast(*each, threads=1) for each in takes], rounds=3)
    yield Result("Forecasts of three takes of 10 minutes", seconds, at_most=5, unit="s")
