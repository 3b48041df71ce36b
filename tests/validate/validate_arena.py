"""The default arena's scoreboard. About 4 minutes of CPU; exit 1 on a miss.

Usage: validate_arena.py [score] [maze] [effects]. The last takes each added effect away in turn,
with half the trials, and runs only if it is named. fit_arena.py made the defaults.
"""

import sys

import evidence
import numpy as np
import scoreboard
from scoring import Mean, check, run_parts

import sskin

# Fixed before the fit, which used none of them.
SEED = 5101


def whole_board(physics, seed):
    scoreboard.rings(physics, seed)
    scoreboard.other_experiments(physics, seed + 10)
    scoreboard.second_paper(physics, seed + 20)


def score():
    whole_board({}, SEED)
    friction = Mean(sskin.Arena().friction, 0)
    scoreboard.row("Floor friction, held at its source", friction, 0.37, 0.33, 0.45)


def maze():
    rows = sskin.Arena.scene("maze").measure_trials(3600, 10, SEED + 30)
    minutes = np.sort(rows["duration"][rows["arrived"] == 1] / 60).round()
    check(len(minutes) > 5, f"{len(minutes)} of 10 get through the maze, after {minutes} minutes")


def effects():
    if "effects" not in sys.argv:
        return

    scoreboard.TRIALS = 100
    print("With an even footprint")
    whole_board({"corner_support": 0}, SEED + 100)

    print("With the firmware's jitter, which only these rows do not have already")
    scoreboard.rings({"jitter_scale": 1}, SEED + 200)
    msds = evidence.all_active({"jitter_scale": 1}, scoreboard.TRIALS, SEED + 210)
    print(f"  Exponent, all active: {scoreboard.resampled(evidence.exponent, msds):.2f}")


run_parts(score, maze, effects)
