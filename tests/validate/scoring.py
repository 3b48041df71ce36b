"""A tally of checks, and means with their errors."""

import os
import sys
from typing import NamedTuple

import numpy as np

_misses = []


def check(passed, claim):
    print(f"{'ok    ' if passed else 'MISSED'} {claim}", flush=True)
    if not passed:
        _misses.append(claim)


def finish():
    print(f"{len(_misses)} missed; {sum(os.times()[:4]) / 60:.0f} minutes of CPU")
    sys.exit(len(_misses) > 0)


def run_parts(*parts):
    """Run the functions that the command line names, or all of them, and exit 1 on a miss."""
    for part in parts:
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
    finish()


class Mean(NamedTuple):
    value: float
    error: float

    def __format__(self, digits):
        return f"{self.value:{digits or '.3f'}} ± {self.error:{digits or '.3f'}}"


def mean(values):
    return Mean(np.mean(values), np.std(values, ddof=1) / np.sqrt(len(values)))
