"""Playing a gait, against a compiled look-up of the step. That follows no jitter and no light."""

import numba
import numpy as np
from timing import race

import sskin


@numba.njit
def look_up(angles, duration, time):
    played = np.empty((len(time), 2))
    step, end = 0, duration[0]
    for i, now in enumerate(time):
        while now >= end:
            step = (step + 1) % len(duration)
            end += duration[step]
        played[i, 0], played[i, 1] = angles[step, 0], angles[step, 1]
    return played


def results():
    gait = sskin.Gait.named("circle")
    time = np.arange(3600 * 120) / 120 + 0.0015  # clear of the ends of the steps
    yield race(
        "Play a gait for an hour at 120 Hz: numba",
        lambda: gait.play(time).angles,
        lambda: look_up(gait.angles, gait.duration, time),
    )
