"""The time of a default calibration. Nearly all of it is simulation, so it has no peer."""

from timing import Result, best_times

import sskin


def results():
    takes = sskin.Arena(friction=0.45, servo_speed=7.5, inactive=1).run_trials(120, 3, seed=9)
    (seconds,) = best_times(lambda: sskin.calibrate(takes), rounds=1)
    yield Result("Default calibration, three takes of 120 s", seconds, at_most=120, unit="s")
