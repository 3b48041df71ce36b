"""How well an arena foretells a recording."""

from typing import Any

import numpy as np

from ._columns import Columns
from ._library import Handle
from ._optional import axes

__all__ = ["Forecast"]


class Forecast(Columns):
    """The scores of `Arena.forecast`, as plain numbers: `forecast["heading"]`.

    position, heading: the r.m.s. error over the r.m.s. real change, so 1 is as bad as "nothing
        moves". Each has a standard error, as `position_error`.
    forecasts, moves: their number, and the moves of the drive in each.
    parted: how far robots were shifted so as not to overlap at the start, r.m.s., in m.

    `changes` is the table of the real and the forecast change, for each start and robot.
    """

    def __init__(self, scores: Handle, changes: Handle) -> None:
        super().__init__(scores)
        self.changes = Columns(changes)

    def __getitem__(self, name: str) -> Any:
        return super().__getitem__(name)[0].item()

    def plot(self, quantity: str = "heading", ax: Any = None) -> Any:
        """Draw forecast against real changes of "x", "y" or "heading", and return the axes."""
        pair = [self.changes[f"{kind}_{quantity}"] for kind in ("real", "forecast")]
        scale, unit = (180 / np.pi, "degrees") if quantity == "heading" else (1e3, "mm")

        ax = axes(ax)
        ax.plot(*(scale * changes for changes in pair), ".", ms=2, alpha=0.5)
        ax.axline((0, 0), slope=1, color="black", lw=0.8)
        ax.set_xlabel(f"Real change of {quantity} ({unit})")
        ax.set_ylabel(f"Forecast change ({unit})")
        ax.set_aspect("equal", adjustable="datalim")
        return ax
