"""One nudge, by integration of the piston equation."""

from collections.abc import Callable
from ctypes import CFUNCTYPE, POINTER, c_double, c_int, c_void_p
from dataclasses import dataclass, field
from typing import Any

from ._convert import Floats, floats, output, whole
from ._errors import InputError
from ._library import Handle, callback, lib
from ._typing import ArrayLike

__all__ = ["Nudge"]

Stroke = Callable[[float], ArrayLike]
_StrokeFunction = CFUNCTYPE(c_int, c_void_p, c_double, POINTER(c_double))


@dataclass(frozen=True, eq=False)
class Nudge:
    """One nudge: the boundary's `step` (m) by `stop_time` (s), and its history in SI units.

    The boundary moves with the arm. `force` is the servo's.
    """

    step: float
    stop_time: float
    time: Floats = field(repr=False)
    arm_position: Floats = field(repr=False)
    body_position: Floats = field(repr=False)
    arm_speed: Floats = field(repr=False)
    body_speed: Floats = field(repr=False)
    force: Floats = field(repr=False)


def solve_piston(
    model: Handle, boundary_mass: float, stroke: Stroke | None, duration: float | None, samples: int
) -> Nudge:
    """See Model.piston."""
    if (stroke is None) != (duration is None):
        raise InputError("stroke and stroke_duration go together: give both or neither")
    if stroke is not None and not callable(stroke):
        raise InputError(f"stroke is a {type(stroke).__name__}; it must be a function of time")

    def evaluate(time: float, out: Any) -> None:
        assert stroke is not None
        out[0], out[1], out[2] = floats("the stroke's result", stroke(time), (3,))

    seconds = 0.0 if duration is None else duration
    history = output("samples", whole("samples", samples), 6)
    step, stop_time = c_double(), c_double()
    with callback(_StrokeFunction, None if stroke is None else evaluate) as function:
        lib.piston_solve(
            model, boundary_mass, function, None, seconds, len(history), step, stop_time, history
        )
    return Nudge(step.value, stop_time.value, *history.T)
