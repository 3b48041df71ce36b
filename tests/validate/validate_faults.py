"""The checks of a recording raise no alarm on correct takes, and how often they see a trade."""

import os
import warnings
from pathlib import Path

from scoring import check, run_parts

import sskin

RATES = 5, 10, 15, 30, 60, 120, 240, 360
SEEDS, SECONDS = 4, 30
ARENAS = {
    "usual": {"inactive": 1},
    "all active": {},
    "lightest ring": {"inactive": 1, "ring_mass": 0.00978},
    "heavy ring": {"inactive": 1, "ring_mass": 0.3},
    "ring that sticks": {"inactive": 1, "ring_mass": 1},
    "fixed ring": {"inactive": 1, "ring_fixed": 1},
    "phototaxis": {"light": 1, "ring_mass": 0.00978},
    "most inactive": {"inactive": 3},
    "one active": {"inactive": 4, "ring_mass": 0.00978},
    "two robots": {"robots": 2, "inactive": 1},
    "three robots": {"robots": 3, "inactive": 1, "ring_mass": 0.03},
    "wide ring": {"inactive": 1, "ring_radius": 0.13, "ring_mass": 0.03},
    "twelve robots": {"robots": 12, "inactive": 2, "ring_radius": 0.15},
    "slippery": {"inactive": 1, "friction": 0.1},
    "steady phases": {"inactive": 1, "jitter_scale": 0.25},
    "weak servos": {"inactive": 1, "servo_torque": 0.01},
    "diamond gait": {"inactive": 1, "gait": "diamond"},
    "no ring": {"robots": 7, "ring": 0, "start": "grid", "inactive": 1},
    "lone robot": {"robots": 1, "ring": 0, "start": "grid"},
}
warnings.simplefilter("ignore", sskin.DataWarning)


def alarm(take, **settings):
    """The refusal, or the number of samples dropped."""
    ring = "ring" if "ring" in take.bodies else None
    try:
        found = sskin.analyze(take, ring=ring, **settings)
    except sskin.InputError as refusal:
        return str(refusal)
    return found["glitch_samples"]


def correct_takes():
    """Every other take is rounded as a file would have it, so that a ring at rest repeats."""
    for name, settings in ARENAS.items():
        for index, rate in enumerate(RATES):
            arena = sskin.Arena(frame_rate=rate, **settings)
            for trial, take in enumerate(arena.run_trials(SECONDS, SEEDS, seed=index, threads=1)):
                for pose in take.bodies.values() if trial % 2 else []:
                    pose[:] = pose.round(5)
                yield f"{name} at {rate} Hz, trial {trial}", take


def simulated():
    alarms = {name: alarm(take) for name, take in correct_takes()}
    raised = {name: found for name, found in alarms.items() if found}
    for name, found in raised.items():
        print(f"{name}: {found}")
    check(not raised, f"{len(raised)} alarms in {len(alarms)} correct takes")


def real():
    """The first paper's trial has three true glitches, and the glider does fly at over 1.2 m/s."""
    shared = Path(os.environ["SSKIN_REFERENCE_DATA"])
    takes = {path.name: sskin.read_take(path) for path in shared.glob("rattling/*.csv.gz")}
    columns = ["clock", "time", *(f"{body}_{f}" for body in "abc" for f in ("x", "y", "heading"))]
    takes["camera"] = sskin.read_take(
        shared / "camera/three_robots.csv", columns=columns, scale=1 / 1290
    )
    for path in shared.glob("motive/v*.csv"):
        if "no_assets" not in path.name:
            takes[path.name] = sskin.read_take(path)

    trial = sskin.read_take(shared / "trial/take.csv")
    takes |= {f"the trial at {120 // every} Hz": trial[::every] for every in (1, 2, 4, 8, 12, 24)}
    for name, take in sorted(takes.items()):
        found = alarm(take, max_speed=30) if "zero_then_frozen" in name else alarm(take)
        check(found == (3 if name == "the trial at 120 Hz" else 0), f"{name}: {found}")


def trades():
    for rate in (5, 10, 30):
        takes = sskin.Arena(inactive=1, frame_rate=rate).run_trials(40, 100, seed=rate, threads=1)
        for index, take in enumerate(takes):
            held, other = take["robot1"][20 * rate :], take[f"robot{2 + index % 4}"][20 * rate :]
            held[:], other[:] = other.copy(), held.copy()

        flagged, named = (
            sum("trade" in str(alarm(take, inactive=name)) for take in takes)
            for name in (None, "robot1")
        )
        check(
            flagged == 100,
            f"{rate} Hz: {flagged} of 100 trades refused; {named} without flags",
        )


if __name__ == "__main__":
    run_parts(simulated, real, trades)
