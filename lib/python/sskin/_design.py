"""Sweeps of the arena, and the search for a ring."""

from collections.abc import Mapping
from concurrent.futures import Executor
from typing import Any

import numpy as np

from . import _gait
from ._arena import Arena
from ._columns import Columns
from ._convert import encode, floats, several
from ._errors import InputError, warn
from ._executor import using
from ._handle import Parameterized, as_number, handle_of
from ._library import Handle, lib
from ._plot import Figure

__all__ = ["Design", "design"]


_GOAL_FASTEST: dict[object, int] = {False: 0, True: 2, "either": 2, "toward": 3, "away": 4}


class _Designer(Parameterized, kind="designer"):
    """Simulate the drift for every combination of some of an arena's settings.

    design(arena, ring_mass=[0.03, 0.07, 0.12], robots=[4, 5], trials=40)

    Any parameter of the arena may be swept, and so may `gait`: a list of names and Gaits, or a dict
    of them by label. If nothing in the arena would stop a robot, robot1 is held.

    drift: find the ring masses that have this drift, in m/s toward the inactive robot
    fastest: find the fastest ring: True, or "toward" or "away" for one direction
    executor: a concurrent.futures.Executor to run the trials, in place of the threads

    The trials of a calibrated arena draw from its uncertainty, so that the errors hold it too.
    A search stays within the swept masses, and adds trials where they matter.
    The result depends on the seed, and not on the threads or the executor.
    """


class Design(Columns):
    """What `design` found: a row for each point, by column, as in `result["mean_par"]`.

    Drifts are true ones, by the midpoint rule, unless a column's name says start. `fit` takes it.

    rings: the answers to a search, best first: verdict, ring_mass, and low and high at 95%
    trials: a row for each trial
    model: the kinetic model's curve for each series
    agreement: whether that curve agrees with the arena
    """

    def __init__(self, handle: Handle) -> None:
        super().__init__(lib.design_table(handle, b"points"), quiet=True)
        self.rings, self.trials, self.model, self.agreement = (
            Columns(lib.design_table(handle, name))
            for name in (b"rings", b"trials", b"model", b"agreement")
        )

    def plot(self, ax: Any = None) -> Any:
        """Draw the arena's drifts with their errors, and the kinetic model's. Returns the axes."""
        series, differing = len(self.agreement["series"]), sum(self.agreement["agrees"] == 0)
        verdict = f"The kinetic model disagrees with the arena in {differing} of {series}"
        if series == 1:
            verdict = "T" + self.agreement["text"][0][1:]

        name = "masses" if len(self["series"]) > series else "series"
        tables = {"points": self, "model": self.model, "rings": self.rings}
        return (
            Figure().add(name, verdict=verdict * bool(series == 1 or differing), **tables).draw(ax)
        )

    def __repr__(self) -> str:
        lines = ["ring (g)  trials     drift (mm/s)  spread  by start  trials to show"]
        shown = ("ring_mass", "mean_par", "mean_par_error", "sd_par", "mean_par_start")
        # Old pickles lack the columns "trials_to_show" and "text".
        needed = dict(self).get("trials_to_show", np.nan * self["trials"])
        for row, label in enumerate(self["series"]):
            mass, mean, error, spread, start = (1e3 * self[name][row] for name in shown)
            lines.append(
                f"{mass:8.4g}{self['trials'][row]:8.0f}{mean:9.3f} ± {error:5.3f}{spread:8.3f}"
                f"{start:10.3f}{needed[row]:16.0f}  {label}".rstrip()
            )

        for table in (self, self.rings, self.agreement):
            said = zip(table["series"], dict(table).get("text", ()), strict=False)
            lines += [f"{label}: {text}" if label else text for label, text in said if text]
        return "\n".join(lines)


def _add_gaits(designer: Handle, gaits: Any) -> None:
    if isinstance(gaits, Mapping):
        labelled = list(gaits.items())
    else:
        labelled = [
            (gait if isinstance(gait, str) else f"own{place}", gait)
            for place, gait in enumerate(several(gaits), 1)
        ]

    handles = [_gait.to_handle(gait) for _, gait in labelled]
    labels = [encode("a gait's label", key) for key, _ in labelled]
    lib.designer_sweep_gaits(designer, handles, labels, len(handles))


def _add_values(designer: Handle, name: str, values: Any) -> None:
    row = Arena._table.rows.get(name)
    given = several(values)
    if row is not None and row.choices:
        given = [as_number(name, row, choice) for choice in given]

    numbers = None if row is None else floats(name, given, (None,))
    lib.designer_sweep(designer, encode("name", name), numbers, len(given))


def _set_goal(designer: Handle, drift: float | None, fastest: bool | str) -> None:
    if not isinstance(fastest, bool | str) or fastest not in _GOAL_FASTEST:
        raise InputError(f'fastest is {fastest!r}; allowed: True, "toward" or "away"')
    if drift is not None and fastest:
        raise InputError("ask for a drift or for the fastest ring, not both")

    if drift is None:
        lib.designer_seek(designer, _GOAL_FASTEST[fastest], 0)
    else:
        lib.designer_seek(designer, lib.GOAL_DRIFT, drift)


def _prepare(arena: Arena | None, parameters: dict[str, Any]) -> tuple[Handle, Handle]:
    base = handle_of("arena", Arena() if arena is None else arena, Arena)

    own = {name: parameters.pop(name) for name in _Designer._table.rows if name in parameters}
    designer = _Designer(**own)._handle
    for name, values in parameters.items():
        if name == "gait":
            _add_gaits(designer, values)
        else:
            _add_values(designer, name, values)
    return base, designer


def design(
    arena: Arena | None = None,
    *,
    drift: float | None = None,
    fastest: bool | str = False,
    seed: int = 0,
    threads: int | None = None,
    executor: Executor | None = None,
    **parameters: Any,
) -> Design:
    base, designer = _prepare(arena, parameters)
    _set_goal(designer, drift, fastest)

    with using(executor):
        handle = lib.design_new(designer, base, seed, threads)

    result = Design(handle)
    warn(result.warnings)
    return result


design.__doc__ = _Designer.__doc__
