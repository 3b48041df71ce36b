"""Spread trials over a grid of ring masses across processes or a Dask cluster.

Writes ring_mass,trial,duration,v_par,v_perp,rule, which sskin-fit reads. Finished chunks are kept
in --folder, so the same command picks up again after an interruption. Needs tqdm.
"""

import argparse
import hashlib
import os
import sys
from concurrent.futures import Executor, ProcessPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

import sskin


@dataclass(frozen=True)
class Chunk:
    """Consecutive trials with one ring. These fields alone decide its result."""

    kind: str
    ring_mass: float
    trials: range
    duration: float
    seed: int

    def run(self) -> NDArray[np.float64]:
        """A row of v_par and v_perp for each trial."""
        if self.kind == "sample":
            model = sskin.Model(duration=self.duration)
            ratio = model.robot_mass / self.ring_mass
            return model.sample(ratio, len(self.trials), self.seed, 1, self.trials.start)

        arena = sskin.Arena(ring_mass=self.ring_mass, inactive=1)
        rows = arena.measure_trials(
            self.duration, len(self.trials), self.seed, 1, self.trials.start
        )
        return np.column_stack([rows["v_par"], rows["v_perp"]])

    def file(self, folder: Path) -> Path:
        """Where the result is kept: another sweep's chunks are never taken for it."""
        key = hashlib.sha256(f"{self!r} {sskin.__version__}".encode()).hexdigest()
        return folder / f"{key[:32]}.npy"


def sweep(executor: Executor, chunks: list[Chunk], folder: Path) -> list[NDArray[np.float64]]:
    """The result of each chunk. The executor runs those that `folder` lacks."""
    folder.mkdir(parents=True, exist_ok=True)
    missing = [chunk for chunk in chunks if not chunk.file(folder).exists()]
    running = {executor.submit(chunk.run): chunk.file(folder) for chunk in missing}
    done = len(chunks) - len(missing)

    try:
        for future in tqdm(as_completed(running), initial=done, total=len(chunks), disable=None):
            partial = running[future].with_suffix(f".{os.getpid()}.npy")
            np.save(partial, future.result())
            partial.replace(running[future])
    finally:
        for future in running:
            future.cancel()

    return [np.load(chunk.file(folder)) for chunk in chunks]


def granted_processors() -> int | None:
    """A batch system may grant fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None


def positive(text: str) -> float:
    """An argument above 0."""
    if not float(text) > 0:
        raise argparse.ArgumentTypeError(f"{text} is not above 0")
    return float(text)


def main() -> None:
    """Run the sweep that the command line describes."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=("sample", "arena"), help="the kinetic model, or the arena")
    parser.add_argument("ring_mass", type=positive, nargs="+", help="in kg")
    parser.add_argument("--trials", type=int, default=40, help="for each ring (default 40)")
    parser.add_argument("--chunk", type=int, default=4, help="trials in a job (default 4)")
    parser.add_argument("--duration", type=positive, default=120.0, help="in s (default 120)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--folder", type=Path, default=Path("sweep"), help="(default sweep)")
    parser.add_argument(
        "--dask", metavar="ADDRESS", help="a scheduler; by default, local processes"
    )

    options = parser.parse_args()
    if min(options.trials, options.chunk) < 1 or len({*options.ring_mass}) < len(options.ring_mass):
        parser.error("--trials and --chunk must be at least 1, and no ring mass may come twice")

    chunks = []
    for place, mass in enumerate(options.ring_mass):
        # Each ring has trial numbers of its own, so that a fit sees independent rows.
        trials = range(place * options.trials, (place + 1) * options.trials)
        parts = (trials[i : i + options.chunk] for i in range(0, len(trials), options.chunk))
        chunks += [
            Chunk(options.kind, mass, part, options.duration, options.seed) for part in parts
        ]

    if options.dask:
        from distributed import Client

        with Client(options.dask) as client:
            results = sweep(client.get_executor(), chunks, options.folder)
    else:
        with ProcessPoolExecutor(granted_processors()) as executor:
            results = sweep(executor, chunks, options.folder)

    print("ring_mass,trial,duration,v_par,v_perp,rule")
    for chunk, rows in zip(chunks, results, strict=True):
        for trial, (v_par, v_perp) in zip(chunk.trials, rows.tolist(), strict=True):
            print(chunk.ring_mass, trial, chunk.duration, v_par, v_perp, "midpoint", sep=",")


if __name__ == "__main__":
    try:
        main()
    except (sskin.Error, OSError) as error:
        sys.exit(f"sweep.py: {error}")
    except KeyboardInterrupt:
        sys.exit("sweep.py: interrupted; the same command picks up from here")
