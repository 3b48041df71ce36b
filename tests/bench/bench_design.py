"""Design and calibration, against the same trials run and measured from Python on release 1.0."""

import subprocess
import time
import warnings

from baseline import on_release, program
from timing import Result

import sskin

MASSES = [0.00978, 0.016, 0.0295, 0.068, 0.091, 0.12, 0.207]

# A trial and its drift by both rules; or the MSDs that a calibration needs of it. The regression
# that a script would add is left out, in its favour.
ON_RELEASE = """
import time, sskin
def drifts(take):
    ring, robot = take.bodies["ring"][:, :2], take.bodies["robot1"][:, :2]
    return [sskin.drift(ring, robot, rule=rule, stride=12) for rule in ("start", "midpoint")]
def msds(take):
    return [sskin.msd(pose[:, :2], take.time, max_lag=8) for pose in take.bodies.values()]
started = time.perf_counter()
for mass in {masses}:
    for take in sskin.Arena(ring_mass=mass, inactive=1).run_trials({duration}, 2, threads=2):
        {measure}(take)
print((time.perf_counter() - started) / (2 * len({masses})))
"""


def timed(call):
    started = time.perf_counter()
    result = call()
    return time.perf_counter() - started, result


def against_release(work, seconds, trials, duration, measure, masses=MASSES):
    each = on_release(ON_RELEASE.format(masses=masses, duration=duration, measure=measure))
    detail = f"{seconds:.2f} s for {trials} trials of {duration} s, on two threads"
    return Result(work, each * trials / seconds, at_least=2, detail=detail)


def sweep(work, **settings):
    seconds, result = timed(lambda: sskin.design(ring_mass=MASSES, threads=2, **settings))
    trials = len(result.trials["trial"])
    return seconds, against_release(work, seconds, trials, settings["duration"], "drifts")


def calibration(duration, runs):
    takes = sskin.Arena(ring_mass=0.04, servo_speed=7, inactive=1).run_trials(duration, 3, seed=9)
    free = "ring_mass", "servo_speed"
    seconds, result = timed(lambda: sskin.calibrate(takes, free=free, runs=runs, threads=2))
    work = f"calibrate, three takes of {duration} s"
    return against_release(work, seconds, result.runs, duration, "msds", [0.04] * 4)


def run_program(name, *options):
    command = [program(name), "--threads=2", *options]
    quiet = {"stdin": subprocess.DEVNULL, "capture_output": True, "check": True}
    return timed(lambda: subprocess.run(command, **quiet))[0]


def results():
    warnings.simplefilter("ignore", sskin.DataWarning)

    seconds, large = sweep("design, 7 masses and 40 trials", trials=40, duration=120)
    yield large
    yield Result("design, 7 masses and 40 trials, time", seconds, at_most=60, unit="s")
    yield sweep("design, a short search", trials=4, duration=10, fastest=True)[1]

    yield calibration(10, 0)
    yield calibration(120, 60)

    seconds = run_program("sskin-design", "--duration=20")
    yield against_release("sskin-design", seconds, 40, 20, "drifts")
    seconds = run_program("sskin-calibrate")
    yield against_release("sskin-calibrate", seconds, 240, 10, "msds", [0.04] * 4)
