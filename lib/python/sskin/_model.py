"""The kinetic collision model."""

import math
import struct
import sys
from contextlib import suppress
from ctypes import addressof, c_size_t, create_string_buffer
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from ._convert import DOUBLE, Floats, encode, floats, output, real, whole
from ._errors import InputError, NoSolutionError
from ._handle import Parameterized, Value
from ._headers import borrow
from ._library import __version__, _library, lib
from ._optional import data_frame
from ._piston import Nudge, Stroke, solve_piston
from ._plot import Figure
from ._typing import ArrayLike

__all__ = ["Derivative", "Model", "Prediction"]


_PREDICTION = lib.MODEL_PREDICTION
_OUTPUTS = ("r_a", "r_b", "mean_par", "var_par", "var_perp")
_pack_input = struct.Struct("PdPNN").pack  # sskin_model_input

# So few points take under 0.1 s with any solver. Reports of progress, and ctypes' conversion of
# arguments, would take longer than the closed form, so such a batch is called without them.
_FEW_POINTS = 4096
_batch_as_is: Any = _library["sskin_model_batch"]
_join: Any = bytearray().join
_SIZES = [c_size_t.from_param(size) for size in range(32)]
_NUMBERS = frozenset((float, int, np.float64))

Result = TypeVar("Result", bound="_Outputs")


@dataclass(frozen=True, eq=False)
class _Outputs:
    r_a: Floats
    r_b: Floats
    mean_par: Floats
    var_par: Floats
    var_perp: Floats
    inputs: dict[str, Any] = field(default_factory=dict, repr=False)
    version: str = field(default=__version__, repr=False)

    def __getattr__(self, name: str) -> Any:
        """Few callers want the inputs, so they are unpacked on first use."""
        if name != "inputs":
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
        given = vars(self)["_given"]
        return vars(self).setdefault(name, given if type(given) is dict else _Layout.unpack(*given))

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in (*_OUTPUTS, "inputs", "version")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"inputs": {}, "version": "1.0.0"} | state)

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each point: its inputs, and then the five outputs."""
        columns = self.inputs | {name: getattr(self, name) for name in _OUTPUTS}
        shape = np.shape(self.r_a)
        flat = {name: np.broadcast_to(values, shape).ravel() for name, values in columns.items()}
        return data_frame(flat, version=self.version)


def _from_rows(kind: type[Result], rows: Floats, given: Any) -> Result:
    """A frozen class's own constructor would take longer than the model."""
    made = object.__new__(kind)
    fields = made.__dict__
    fields["r_a"] = rows[0]
    fields["r_b"] = rows[1]
    fields["mean_par"] = rows[2]
    fields["var_par"] = rows[3]
    fields["var_perp"] = rows[4]
    fields["_given"] = given
    fields["version"] = __version__
    return made


@dataclass(frozen=True, eq=False)
class Prediction(_Outputs):
    """The model's steps and moments, each in the shape of the broadcast inputs.

    r_a, r_b: the ring's step alone and with the inactive robot, m.
    mean_par: the mean drift toward the inactive robot, m/s.
    var_par, var_perp: the variance of a trial's velocity along and across that direction, m²/s².
    inputs: what the call was given, by name. version: of the libsskin that made it.
    """

    @property
    def sd_par(self) -> Floats:
        """The standard deviation along the direction of the inactive robot, m/s."""
        return np.sqrt(self.var_par)

    @property
    def sd_perp(self) -> Floats:
        """The standard deviation across it, m/s."""
        return np.sqrt(self.var_perp)


@dataclass(frozen=True, eq=False)
class Derivative(_Outputs):
    """The derivatives of a Prediction's r_a, r_b, mean_par, var_par and var_perp by one input."""


class _Layout:
    """How C finds inputs of these names and shapes, when they are packed one after another."""

    def __init__(self, names: tuple[str, ...], shapes: tuple[tuple[int, ...], ...]) -> None:
        try:
            self.shape = shape = np.broadcast_shapes(*shapes)
        except ValueError:
            given = ", ".join(f"{n} has shape {s}" for n, s in zip(names, shapes, strict=True))
            raise InputError(f"the inputs do not broadcast: {given}") from None

        self.points = math.prod(shape)
        self.sizes = c_size_t.from_param(len(names)), c_size_t.from_param(self.points)
        self.texts = [create_string_buffer(encode("name", name)) for name in names]
        self.places: list[tuple[str, tuple[int, ...], int]] = []
        self.spread: list[int] = []  # inputs that skip an axis, which C takes only in full
        self.size, inputs = 0, b""

        for index, own in enumerate(shapes):
            axes = [axis for axis in range(-len(own), 0) if own[axis] > 1] or [-1]
            if math.prod(own) not in (1, math.prod(shape[axes[0] :][: axes[-1] - axes[0] + 1])):
                self.spread.append(index)
                own, axes = shape, [-1]

            count, repeat = math.prod(own), math.prod(shape[len(shape) + axes[-1] + 1 :])
            inputs += _pack_input(addressof(self.texts[index]), 0, 8 * self.size, count, repeat)
            self.places.append((names[index], own, 8 * self.size))
            self.size += count

        # Read as one integer, the structs take the address of the values in a single sum.
        self.length = len(inputs)
        self.at_zero = int.from_bytes(inputs, sys.byteorder)
        self.per_byte = int.from_bytes(_pack_input(0, 0, 1, 0, 0) * len(names), sys.byteorder)

    def unpack(self, packed: Any) -> dict[str, Floats]:
        return {name: np.ndarray(own, DOUBLE, packed, at)[()] for name, own, at in self.places}


_layout = lru_cache(_Layout)


def _run_batch(
    model: "Model",
    given: dict[str, Any],
    call: Any = lib.model_batch,
    wanted: Any = _PREDICTION,
    rows: int = 5,
) -> tuple[Floats, Any]:
    """The rows of a batch in its broadcast shape, and a copy of its inputs with their layout."""
    if "solver" in given and isinstance(given["solver"], str):
        model = model.replace(solver=given.pop("solver"))

    arrays, shapes = [], []
    for name, value in given.items():
        array = floats(name, value)
        arrays.append(array)
        shapes.append(array.shape)

    layout = _layout(tuple(given), tuple(shapes))
    few = layout.points <= _FEW_POINTS
    if few:
        result = np.empty((rows,) + layout.shape)  # noqa: RUF005
    else:
        # The copies share the result's memory: two large arrays would each time be given back to
        # the system and fetched again, which takes longer than the model.
        room = output("the broadcast of the inputs", rows * layout.points + layout.size)
        result = np.ndarray((rows, *layout.shape), DOUBLE, room)

    for index in layout.spread:
        arrays[index] = np.broadcast_to(arrays[index], layout.shape).copy()
    packed = _join(arrays) if few else np.concatenate(arrays, None, room[result.size :])

    moved = layout.at_zero + addressof(borrow(packed)) * layout.per_byte
    inputs = moved.to_bytes(layout.length, sys.byteorder)
    handle, (count, points), out = model._handle, layout.sizes, borrow(result)

    # After a failure, the checked call raises it.
    if not (few and call is lib.model_batch) or _batch_as_is(
        handle, inputs, count, points, wanted, out
    ):
        call(handle, inputs, len(arrays), layout.points, wanted, result)
    return result, (layout, packed)


class Model(Parameterized, kind="model"):
    """The kinetic collision model, by default with the paper's robots, in SI units.

    A mass ratio is robot mass / ring mass.
    """

    _published = False
    _evidence: tuple[float, ...] | None = None  # of the fit that made it; see sskin_model_evidence

    @classmethod
    def published(cls, **parameters: Value) -> "Model":
        """The model as printed: doubled steps, a nudge_rate of 5 /s and the printed variances."""
        model = object.__new__(cls)
        model.__setstate__(({"_published": True}, parameters))
        return model

    def _new(self) -> Any:
        return lib.model_new_published() if self._published else lib.model_new()

    def _build(self, parameters: dict[str, Value]) -> None:
        super()._build(parameters)
        lib.model_check(self._handle)
        if self._evidence is not None:
            lib.model_set_evidence(self._handle, np.array(self._evidence))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Model):
            return False
        return (self._published, self.parameters) == (other._published, other.parameters)

    __hash__ = Parameterized.__hash__

    @property
    def is_published(self) -> bool:
        """Whether the model follows the published convention."""
        return bool(lib.model_is_published(self._handle))

    def __repr__(self) -> str:
        if self._published:
            return f"Model.published({self._keywords(**Model.published().parameters)})"
        return super().__repr__()

    def predict(self, mass_ratio: ArrayLike, **parameters: ArrayLike) -> Prediction:
        """The steps and the moments of the drift.

        Any `parameters` stand in for the model's own. They and the mass ratio may be arrays, which
        broadcast as in NumPy.
        """
        given: dict[str, Any] = {"mass_ratio": mass_ratio, **parameters}

        # Plain numbers need no copy. Anything else, or any failure, goes the general way.
        inputs = b""
        for name, value in given.items():
            if type(value) not in _NUMBERS:
                break
            try:
                inputs += _pack_input(_ADDRESSES[name], value, 0, 0, 0)
            except (KeyError, struct.error):
                break
        else:
            rows, handle, count = np.empty(5), self._handle, _SIZES[len(given)]
            if not _batch_as_is(handle, inputs, count, _SIZES[1], _PREDICTION, borrow(rows)):
                return _from_rows(Prediction, rows, given)

        rows, given = _run_batch(self, given)
        return _from_rows(Prediction, rows, given)

    def gradient(self, mass_ratio: ArrayLike, **parameters: ArrayLike) -> dict[str, Derivative]:
        """The exact derivatives of `predict`, by "mass_ratio" and by each parameter but the solver.

        `gradient(2.0)["friction"].mean_par` is one. Each holds the other inputs fixed, so the ring
        grows with `robot_mass`; `sensitivity` holds the ring's mass instead.
        """
        inputs = {"mass_ratio": mass_ratio, **parameters}
        rows, given = _run_batch(self, inputs, lib.model_gradient, _BY, 5 * len(_VARIABLES))
        return {
            name: _from_rows(Derivative, rows[5 * i : 5 * i + 5], given)
            for i, name in enumerate(_VARIABLES)
        }

    def sweep(self, mass_ratio: float, name: str, values: ArrayLike) -> Prediction:
        """The prediction at one mass ratio, for each of the `values` of the parameter `name`."""
        if encode("name", name) == b"mass_ratio":
            raise InputError("name is 'mass_ratio'; to vary that, give predict an array")

        given = {"mass_ratio": real("mass_ratio", mass_ratio), name: values}
        return _from_rows(Prediction, *_run_batch(self, given))

    def moments(self, r_a: ArrayLike, r_b: ArrayLike, **parameters: ArrayLike) -> Prediction:
        """The prediction from steps of your own, in m: measured, or from `piston`."""
        given = {"r_a": r_a, "r_b": r_b, **parameters}
        return _from_rows(Prediction, *_run_batch(self, given))

    def critical_mass_ratio(self) -> float:
        """The lowest mass ratio at which the drift reverses. NoSolutionError if it never does."""
        return float(lib.model_critical_mass_ratio(self._handle))

    def toward_probability(self, mass_ratio: ArrayLike, **parameters: ArrayLike) -> Floats:
        """The chance that a trial drifts toward the inactive robot, in the limit of many nudges."""
        given = {"mass_ratio": mass_ratio, **parameters}
        chance: Floats = _run_batch(self, given, lib.model_batch, lib.MODEL_TOWARD, 1)[0][0]
        return chance

    def plot(self, ax: Any = None, mass_ratio: ArrayLike | None = None) -> Any:
        """Draw the mean drift and the spread of single trials, and return the matplotlib axes.

        The mass ratios run from 0.1 to 4, as in the paper, unless you give them.
        """
        ratios = np.geomspace(0.1, 4, 200) if mass_ratio is None else mass_ratio
        ratios = np.sort(floats("mass_ratio", ratios, (None,)))
        found, reversal = self.predict(ratios), np.nan
        with suppress(NoSolutionError):
            reversal = self.critical_mass_ratio()

        curve = {"mass_ratio": ratios, "mean": found.mean_par, "sd": found.sd_par}
        texts = {"model": "Model, mean", "direction": "toward", "duration": f"{self.duration:g}"}
        point = {"zero": {"mass_ratio": reversal}, "reversal": f"{reversal:.3g}"}
        return Figure().add("model", curve=curve, **point, **texts).draw(ax)

    def piston(
        self,
        boundary_mass: float,
        stroke: Stroke | None = None,
        stroke_duration: float | None = None,
        samples: int = 101,
    ) -> Nudge:
        """Integrate one nudge of a boundary of that mass, in kg, and give its history.

        `stroke(time)` replaces the sine. It returns the arm's extension, speed and acceleration,
        and the arm is fully out by `stroke_duration`, in s.
        """
        return solve_piston(self._handle, boundary_mass, stroke, stroke_duration, samples)

    def sample(
        self,
        mass_ratio: float,
        trials: int,
        seed: int = 0,
        threads: int | None = None,
        first_trial: int = 0,
    ) -> Floats:
        """Draw every nudge of each trial, and return (trials, 2): v_par and v_perp, in m/s.

        A row depends on the seed and its trial number alone. By default all processors work.
        """
        velocity = output("trials", whole("trials", trials), 2)
        lib.model_sample(self._handle, mass_ratio, seed, first_trial, trials, threads, velocity)
        return velocity

    def sample_paths(
        self,
        mass_ratio: float,
        trials: int,
        seed: int = 0,
        threads: int | None = None,
        first_trial: int = 0,
    ) -> Floats:
        """The paths of the same trials, as (trials, nudges + 1, 2) in m, evenly spaced in time."""
        nudges = lib.model_nudge_count(self._handle)
        paths = output("trials", whole("trials", trials), nudges + 1, 2)
        lib.model_sample_paths(self._handle, mass_ratio, seed, first_trial, trials, threads, paths)
        return paths


# The inputs that have derivatives, and their names as C strings.
_VARIABLES = [name for name in ("mass_ratio", *Model._table.rows) if name != "solver"]
_NAMES = {name: create_string_buffer(name.encode()) for name in _VARIABLES}
_ADDRESSES = {name: addressof(text) for name, text in _NAMES.items()}
_BY = [name.encode() for name in _VARIABLES]
