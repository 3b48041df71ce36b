"""Spread trials over a grid of ring masses across processes or a Dask cluster.

Writes ring_mass,trial,duration,v_par,v_perp,rule, which sskin-fit reads. Finished tasks are kept
in --folder, so the same command picks up again after an interruption. Needs tqdm.
"""

import argparse
import hashlib
import os
import sys
from collections.abc import Callable
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

import sskin


class Resuming(Executor):
    """Wraps an executor, and keeps its results in a folder so that no task runs twice."""

    def __init__(self, executor: Executor, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.executor, self.folder = executor, folder

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **named: Any) -> Future[Any]:
        """The task alone decides its file, so another sweep's results are never taken for it."""
        task = repr((sskin.__version__, function.__name__, arguments, named))
        file = self.folder / f"{hashlib.sha256(task.encode()).hexdigest()[:32]}.npy"

        def keep(done: Future[Any]) -> None:
            if not done.cancelled() and done.exception() is None:
                np.save(unfinished := file.with_suffix(f".{os.getpid()}.npy"), done.result())
                unfinished.replace(file)

        future: Future[Any] = Future()
        if file.exists():
            future.set_result(np.load(file).tolist())
        else:
            future = self.executor.submit(function, *arguments, **named)
            future.add_done_callback(keep)
        return future


def sample(ring_mass: float, duration: float, seed: int, trials: range) -> Any:
    """The kinetic model's v_par and v_perp in each of these trials."""
    model = sskin.Model(duration=duration)
    return model.sample(model.robot_mass / ring_mass, len(trials), seed, 1, trials.start)


def drifts(executor: Executor, options: argparse.Namespace, mass: float, trials: range) -> Any:
    """A row of v_par and v_perp for each trial of one ring."""
    if options.kind == "arena":
        rows = sskin.Arena(ring_mass=mass, inactive=1).measure_trials(
            options.duration, len(trials), options.seed, first_trial=trials.start, executor=executor
        )
        return np.column_stack([rows["v_par"], rows["v_perp"]])

    size = options.chunk
    chunks = [
        executor.submit(sample, mass, options.duration, options.seed, trials[i : i + size])
        for i in range(0, len(trials), size)
    ]
    return np.concatenate([chunk.result() for chunk in chunks])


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
    parser.add_argument("--chunk", type=int, default=4, help="sampled trials in a task (default 4)")
    parser.add_argument("--duration", type=positive, default=120.0, help="in s (default 120)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--folder", type=Path, default=Path("sweep"), help="(default sweep)")
    parser.add_argument(
        "--dask", metavar="ADDRESS", help="a scheduler; by default, local processes"
    )

    options = parser.parse_args()
    if min(options.trials, options.chunk) < 1 or len({*options.ring_mass}) < len(options.ring_mass):
        parser.error("--trials and --chunk must be at least 1, and no ring mass may come twice")

    lines = ["ring_mass,trial,duration,v_par,v_perp,rule"]
    with ExitStack() as stack:
        if options.dask:
            from distributed import Client

            workers = stack.enter_context(Client(options.dask)).get_executor()
        else:
            workers = ProcessPoolExecutor(granted_processors())
            stack.callback(workers.shutdown, cancel_futures=True)

        for place, mass in enumerate(tqdm(options.ring_mass, disable=None)):
            # Each ring has trial numbers of its own, so that a fit sees independent rows.
            trials = range(place * options.trials, (place + 1) * options.trials)
            rows = drifts(Resuming(workers, options.folder), options, mass, trials).tolist()
            for trial, (v_par, v_perp) in zip(trials, rows, strict=True):
                lines.append(f"{mass},{trial},{options.duration},{v_par},{v_perp},midpoint")
    print("\n".join(lines))


if __name__ == "__main__":
    try:
        main()
    except (sskin.Error, OSError) as error:
        sys.exit(f"sweep.py: {error}")
    except KeyboardInterrupt:
        sys.exit("sweep.py: interrupted; the same command picks up from here")
