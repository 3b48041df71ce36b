"""Sweeps of the arena, and the search for a ring."""

from collections.abc import Mapping
from concurrent.futures import Executor
from typing import Any

import numpy as np

from . import _gait
from ._arena import Arena
from ._columns import Columns
from ._convert import encode, floats, real, thread_count, whole
from ._errors import InputError, warn
from ._executor import using
from ._gait import Gait
from ._handle import Parameterized, as_number
from ._library import Handle, lib
from ._optional import axes, optional

__all__ = ["Design", "design"]


_GOAL_DRIFT = 1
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


def mass_axis(ax: Any) -> None:
    """Make x a logarithmic axis of ring mass, marked at 1, 2 and 5 of each decade."""
    ticker = optional("matplotlib.ticker")
    ax.set(xscale="log", xlabel="Ring mass (g)")
    ax.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
    ax.xaxis.set_major_formatter("{x:g}")
    ax.xaxis.set_minor_formatter(ticker.NullFormatter())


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
        ax = axes(ax)
        labels = self.agreement["series"]

        if len(labels) == len(self["series"]):
            places = np.arange(len(labels))
            self._draw_points(ax, places, slice(None), "C0", "Arena")
            ax.plot(places, 1e3 * self["mean_par_model"], "x", color="C0", label="Kinetic model")
            names = [label.replace(" ", "\n").replace("$", r"\$") for label in labels]
            ax.set_xticks(places, names)
        else:
            for index, label in enumerate(labels):
                self._draw_series(ax, label, f"C{index}")
            ax.plot([], [], "--", color="gray", label="Kinetic model")
            mass_axis(ax)

        ax.plot([], [], "o", color="gray", fillstyle="none", label="Arena, by the start rule")
        ax.axhline(0, color="gray", linewidth=0.5)
        ax.set_ylabel("Drift toward the inactive robot (mm/s)")
        ax.legend(fontsize=8)

        differing = np.count_nonzero(self.agreement["agrees"] == 0)
        if len(labels) == 1:
            ax.set_title(self.agreement["text"][0].capitalize(), fontsize=10)
        elif differing:
            share = f"{differing} of {len(labels)}"
            ax.set_title(f"The kinetic model disagrees with the arena in {share}", fontsize=10)
        return ax

    def _draw_points(self, ax: Any, x: Any, rows: Any, color: str, label: str) -> None:
        mean, error = (1e3 * self[name][rows] for name in ("mean_par", "mean_par_error"))
        ax.errorbar(x, mean, error, fmt="o", markersize=5, color=color, label=label)
        ax.plot(x, 1e3 * self["mean_par_start"][rows], "o", color=color, fillstyle="none")

    def _draw_series(self, ax: Any, label: str, color: str) -> None:
        rows = self["series"] == label
        name = label.replace("$", r"\$") or "Arena"
        self._draw_points(ax, 1e3 * self["ring_mass"][rows], rows, color, name)

        rows = self.model["series"] == label
        curve = 1e3 * self.model["ring_mass"][rows], 1e3 * self.model["mean_par"][rows]
        ax.plot(*curve, "--", color=color)

        rows = (self.rings["series"] == label) & (self.rings["verdict"] == "found")
        for low, high in zip(self.rings["low"][rows], self.rings["high"][rows], strict=True):
            ax.axvspan(1e3 * low, 1e3 * high, color=color, alpha=0.15, linewidth=0)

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


def _several(values: Any) -> list[Any]:
    if isinstance(values, str | Gait) or not np.iterable(values):
        return [values]
    return list(values)


def _add_gaits(designer: Handle, gaits: Any) -> None:
    if isinstance(gaits, Mapping):
        labelled = list(gaits.items())
    else:
        labelled = [
            (gait if isinstance(gait, str) else f"own{place}", gait)
            for place, gait in enumerate(_several(gaits), 1)
        ]

    handles = [_gait.to_handle(gait) for _, gait in labelled]
    labels = [encode("a gait's label", key) for key, _ in labelled]
    lib.designer_sweep_gaits(designer, handles, labels, len(handles))


def _add_values(designer: Handle, name: str, values: Any) -> None:
    row = Arena._table.rows.get(name)
    given = _several(values)
    if row is not None and row.choices:
        given = [as_number(row, choice) for choice in given]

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
        lib.designer_seek(designer, _GOAL_DRIFT, real("drift", drift))


def _prepare(arena: Arena | None, parameters: dict[str, Any]) -> tuple[Arena, Handle]:
    base = Arena() if arena is None else arena
    if not isinstance(base, Arena):
        raise InputError(f"expected an Arena, not a {type(base).__name__}")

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
        handle = lib.design_new(designer, base._handle, whole("seed", seed), thread_count(threads))

    result = Design(handle)
    warn(result.warnings)
    return result


design.__doc__ = _Designer.__doc__
