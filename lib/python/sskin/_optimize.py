"""The search for a better gait."""

from concurrent.futures import Executor
from typing import Any

import numpy as np

from ._arena import Arena
from ._columns import Columns
from ._convert import encode
from ._design import _prepare
from ._errors import InputError, warn
from ._executor import using
from ._library import Handle, handle_type, lib
from ._plot import Figure

__all__ = ["Optimum", "optimize"]


_DIRECTIONS = {"either": 2, "toward": 3, "most": 3, "away": 4, "least": 4}


class Optimum(Columns):
    """What `optimize` found, as plain values: `result["mean_par"]`, `result["better"]`.

    arena, gait: the winner's if it proved better, and otherwise the start's
    start, winner: the two arenas that were compared
    check: a row for each of them, from fresh trials
    progress: the leader after each batch of the search; luck flatters its mean
    """

    _single_row = True

    def __init__(self, handle: Handle) -> None:
        super().__init__(lib.design_table(handle, b"result"), quiet=True)
        self.check, self.progress = (
            Columns(lib.design_table(handle, t)) for t in (b"check", b"progress")
        )
        self.arena, self.start, self.winner = (
            Arena._from_handle(lib.arena_copy(lib.design_arena(handle, name)))
            for name in (b"result", b"start", b"winner")
        )
        self.gait = self.arena.gait

    def plot(self, ax: Any = None) -> Any:
        """Draw the progress of the search and the two gaits, and return the first axes."""
        unit = "mm/s" if self.units["mean"] == "m/s" else self.units["mean"]
        goal = f"{self['measure']} ({unit})" if unit else self["measure"]
        start, winner = (
            {name: self.check[name][row] for name in ("mean", "mean_error")}
            | {"spent": self.progress["spent"][-1:]}
            for row in (0, 1)
        )
        figure = Figure()
        figure.add("progress", progress=self.progress, start=start, winner=winner, goal=goal)

        for title, gait in ("Start", self.start.gaits[0]), ("Winner", self.winner.gaits[0]):
            edges = np.cumsum([0, *(gait.duration + gait.jitter / 2)])
            angles = {"servo1": gait.angles[:, 0], "servo2": gait.angles[:, 1]}
            figure.add(
                "angles", timing={"start": edges[:-1], "end": edges[1:], **angles}, title=title
            )
        return figure.draw(ax)

    def __repr__(self) -> str:
        return str(self["text"])


def optimize(
    arena: Arena | None = None,
    *,
    direction: str = "either",
    measure: str = "v_par",
    seed: int = 0,
    threads: int | None = None,
    executor: Executor | None = None,
    **parameters: Any,
) -> Optimum:
    """Search for the gait that moves the ring fastest, and check it against the arena's own.

    optimize(Arena(ring_mass=0.14), direction="away").gait.save("gait.h")

    direction: "toward" or "away" from the inactive robot; "most" or "least" say the same of any
        measure; "either" seeks the greatest size
    measure: "v_par" is the true drift, "v_light" the speed of phototaxis; see `measures()`
    executor: a concurrent.futures.Executor to run the trials, in place of the threads

    A parameter of the arena is searched too if it is given a range: ring_mass=(0.05, 0.2).
    The other keywords, such as budget, steps and max_stalled, are listed with `design`.
    Ctrl-C gives the best so far, with a warning that it is unchecked.
    """
    if not isinstance(direction, str) or direction not in _DIRECTIONS:
        raise InputError(f"direction is {direction!r}; allowed: {', '.join(_DIRECTIONS)}")
    base, designer = _prepare(arena, parameters)
    lib.designer_seek(designer, _DIRECTIONS[direction], 0)

    handle = handle_type("design")()  # an interrupted search leaves its best here
    try:
        with using(executor):
            lib.optimize(designer, base, encode("measure", measure), seed, threads, handle)
    except KeyboardInterrupt:
        if not handle:
            raise

    result = Optimum(handle)
    warn(result.warnings + [result["text"]] * bool(np.isnan(result["better"])))
    return result
