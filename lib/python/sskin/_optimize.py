"""The search for a better gait."""

from concurrent.futures import Executor
from typing import Any

import numpy as np

from ._arena import Arena
from ._columns import Columns
from ._convert import encode, thread_count, whole
from ._design import _prepare
from ._errors import InputError, warn
from ._executor import using
from ._gait import Gait
from ._library import Handle, handle_type, lib
from ._optional import optional

__all__ = ["Optimum", "optimize"]


_DIRECTIONS = {"either": 2, "toward": 3, "most": 3, "away": 4, "least": 4}


class Optimum(Columns):
    """What `optimize` found, as plain values: `result["mean_par"]`, `result["better"]`.

    arena, gait: the winner's if it proved better, and otherwise the start's
    start, winner: the two arenas that were compared
    check: a row for each of them, from fresh trials
    progress: the leader after each batch of the search; luck flatters its mean
    """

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

    def __getitem__(self, name: str) -> Any:
        return super().__getitem__(name)[0].item()

    def plot(self, axes: Any = None) -> Any:
        """Draw the progress and the two gaits on three axes, and return those."""
        if axes is None:
            layout = {"figsize": (10, 3.2), "layout": "constrained"}
            axes = optional("matplotlib.pyplot").subplots(1, 3, **layout)[1]

        scale, unit = (1e3, "mm/s") if self.units["mean"] == "m/s" else (1, self.units["mean"])
        spent = self.progress["spent"]
        axes[0].plot(spent, scale * dict(self.progress).get("mean", spent), ".-", label="Leader")
        for row, name in enumerate(("Start", "Winner")):
            mean, error = (scale * self.check[column][row] for column in ("mean", "mean_error"))
            axes[0].errorbar(
                1.05 * max(spent, default=0), mean, error, fmt="o", label=f"{name}, fresh trials"
            )
            _draw_gait(axes[1 + row], (self.start, self.winner)[row].gaits[0], name)

        label = f"{self['measure']} ({unit})" if unit else self["measure"]
        axes[0].set(xlabel="Trials spent", ylabel=label)
        axes[0].legend(fontsize=8)
        return axes

    def __repr__(self) -> str:
        return str(self["text"])


def _draw_gait(ax: Any, gait: Gait, title: str) -> None:
    edges = np.cumsum([0, *(gait.duration + gait.jitter / 2)])
    for servo, style in enumerate(("-", "--")):
        angles = np.degrees(gait.angles[:, servo])
        ax.stairs(angles, edges, baseline=None, linestyle=style, label=f"Servo {servo + 1}")

    ax.set(title=title, xlabel="Time (s)", ylabel="Angle (degrees)")
    ax.set(ylim=(-10, 220), yticks=range(0, 181, 45))
    ax.legend(fontsize=8, ncols=2, loc="upper center")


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
    arguments = encode("measure", measure), whole("seed", seed), thread_count(threads)
    try:
        with using(executor):
            lib.optimize(designer, base._handle, *arguments, handle)
    except KeyboardInterrupt:
        if not handle:
            raise

    result = Optimum(handle)
    warn(result.warnings + [result["text"]] * bool(np.isnan(result["better"])))
    return result
