"""How well an arena foretells a recording."""

from typing import Any

from ._columns import Columns
from ._library import Handle
from ._plot import Figure

__all__ = ["Forecast"]


class Forecast(Columns):
    """The scores of `Arena.forecast`, as plain numbers: `forecast["heading"]`.

    position, heading: the r.m.s. error over the r.m.s. real change, so 1 is as bad as "nothing
        moves". Each has a standard error, as `position_error`.
    forecasts, moves: their number, and the moves of the drive in each.
    parted: how far robots were shifted so as not to overlap at the start, r.m.s., in m.

    `changes` is the table of the real and the forecast change, for each start and robot.
    """

    _single_row = True

    def __init__(self, scores: Handle, changes: Handle) -> None:
        super().__init__(scores)
        self.changes = Columns(changes)

    def plot(self, ax: Any = None) -> Any:
        """Draw forecast against real changes, of position and of heading, and return the axes."""
        scores = {name: f"{self[name]:.2f}" for name in ("position", "heading")}
        return Figure().add("forecast", changes=self.changes, **scores).draw(ax)
