"""Planning an experiment with a fit or a model."""

import numpy as np

from ._columns import Columns
from ._convert import Floats, real
from ._errors import InputError
from ._fit import Fit
from ._handle import handle_of
from ._library import lib
from ._model import Model

__all__ = ["fastest_backward", "plan", "ring_masses", "sensitivity", "trials_needed"]


def plan(
    source: Fit | Model,
    *,
    drift: float | None = None,
    ring_mass: float | None = None,
    fastest_backward: bool = False,
    confidence: float = 0.95,
) -> Columns:
    """Plan the rings with a `drift` in m/s, a ring of `ring_mass` in kg, or the fastest backward.

    A row for each ring has ring_mass, with its ring_mass_error and its 95% interval from
    ring_mass_low to ring_mass_high; mass_ratio; mean_par and mean_par_error; trials_to_show, after
    which a two-sided t test shows the drift, with level and power both at `confidence`;
    trials_needed, which only get its sign right; and "sensitivity:" with each parameter's name.
    From a model alone, errors and intervals are NaN.

    InputError if the data reject the fit (p < 0.01), or if the ring is more than a factor of 2
    outside the measured masses. That holds for all planning with a fit's model.
    """
    goals = {"drift": drift, "ring_mass": ring_mass, "fastest_backward": fastest_backward or None}
    asked = [(goal, real(goal, value)) for goal, value in goals.items() if value is not None]
    if len(asked) != 1:
        raise InputError("give exactly one of drift, ring_mass and fastest_backward")

    goal, value = asked[0]
    if isinstance(source, Fit):
        return Columns(lib.fit_plan(source._handle, goal.encode(), value, confidence))
    return Columns(
        lib.model_plan(handle_of("model", source, Model), goal.encode(), value, confidence)
    )


def ring_masses(model: Model, drift: float) -> Floats:
    """The ring masses in kg, rising, with this mean drift in m/s toward the inactive robot.

    NoSolutionError, with the drifts that can be had, if there is none. A fit's model leaves out
    rings far outside its data; `plan` also gives each ring's interval.
    """
    masses = np.empty(lib.PLAN_MAX_RINGS)
    count = lib.plan_ring_masses(handle_of("model", model, Model), drift, masses)
    return masses[:count]


def fastest_backward(model: Model) -> tuple[float, float]:
    """The ring mass in kg that drifts away from the inactive robot fastest, and its drift, m/s."""
    ring_mass, drift = lib.plan_fastest_backward(handle_of("model", model, Model))
    return ring_mass, drift


def trials_needed(model: Model, *, ring_mass: float, confidence: float = 0.95) -> int:
    """The fewest trials whose mean has the sign of the true drift with probability `confidence`.

    To show that drift in a test takes about five times as many: see trials_to_show in `plan`.
    """
    return int(lib.plan_trials(handle_of("model", model, Model), ring_mass, confidence))


def sensitivity(model: Model, *, ring_mass: float) -> dict[str, float]:
    """The derivative of the mean drift in m/s by each parameter, for a ring of this mass in kg."""
    handle = handle_of("model", model, Model)
    names = [name for name, value in model.parameters.items() if not isinstance(value, str)]
    return {name: lib.plan_sensitivity(handle, ring_mass, name.encode()) for name in names}
