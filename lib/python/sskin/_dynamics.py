"""The learned model: operators, and a classifier that picks among them."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ._clusters import Labels
from ._convert import FilePath, Floats, file_path, floats, output, whole
from ._library import Handle, lib
from ._observables import rows
from ._typing import ArrayLike

__all__ = ["Dynamics", "HeldOut"]


@dataclass(frozen=True, eq=False)
class HeldOut:
    """RMS errors 1, 2, ... samples ahead: the model's `error`, and `still` if nothing moves."""

    error: Floats
    still: Floats

    @property
    def ratio(self) -> Floats:
        """error / still. Below 1, the model is the better guess."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.error / self.still


def score_arguments(
    width: int, steps: int, columns: int | None, increments: bool
) -> tuple[HeldOut, tuple[Any, ...]]:
    """An empty result, and the C arguments that fill it."""
    steps = whole("steps", steps, 1)
    columns = width if columns is None else whole("columns", columns, 1)
    result = HeldOut(*output("steps", 2, steps))
    return result, (columns, bool(increments), steps, result.error, result.still)


class Dynamics:
    """A learned model, from `Dynamics.fit`, `Dynamics.load` or `Segmenter.run`."""

    def __init__(self, handle: Handle) -> None:
        if not isinstance(handle, Handle):
            raise TypeError("a model comes from Dynamics.fit, Dynamics.load or Segmenter.run")
        self._handle = handle

    @classmethod
    def fit(cls, psi: ArrayLike) -> "Dynamics":
        """A model of one behaviour: a single operator for the series psi (n, width)."""
        series = rows("psi", psi)
        return cls(lib.dynamics_fit(series, *series.shape))

    @classmethod
    def load(cls, path: FilePath) -> "Dynamics":
        """Read a saved model. A damaged or newer file is an InputError."""
        return cls(lib.dynamics_load(file_path(path)))

    def save(self, path: FilePath) -> None:
        """Write the model as versioned text."""
        lib.dynamics_save(self._handle, file_path(path))

    @property
    def width(self) -> int:
        """The number of observables."""
        return int(lib.dynamics_width(self._handle))

    @property
    def behaviours(self) -> int:
        """The number of behaviours."""
        return int(lib.dynamics_behaviour_count(self._handle))

    @property
    def operators(self) -> Floats:
        """A copy of the operators (behaviours, width, width), with psi[k + 1] = K @ psi[k]."""
        pointers = (lib.dynamics_operator(self._handle, index) for index in range(self.behaviours))
        return np.array([np.ctypeslib.as_array(k, (self.width, self.width)) for k in pointers])

    def _states(self, states: ArrayLike) -> Floats:
        array = floats("states", states)
        return floats("states", array, (*array.shape[:-1], self.width))

    def classify(self, states: ArrayLike) -> Labels:
        """The behaviour of each state in (..., width); -1 for a lost one."""
        x = self._states(states)
        labels = np.empty(x.shape[:-1], np.intc)
        lib.dynamics_classify(self._handle, x, labels.size, labels)
        return labels

    def predict(self, states: ArrayLike, steps: int = 1) -> Floats:
        """The observables (..., steps, width) that follow each state in (..., width)."""
        x, steps = self._states(states), whole("steps", steps, 1)
        predicted = output("steps", *x.shape[:-1], steps, self.width)
        lib.dynamics_predict(self._handle, x, x.size // self.width, steps, predicted)
        return predicted

    def error(
        self, psi: ArrayLike, steps: int = 1, columns: int | None = None, increments: bool = False
    ) -> HeldOut:
        """The errors up to `steps` ahead on a series psi (n, width) that the model has not seen.

        Distance is taken in the first `columns` observables, or in all. With `increments` these
        are steps of a position, and it is the position that is judged.
        """
        series = floats("psi", rows("psi", psi), (None, self.width))
        result, arguments = score_arguments(self.width, steps, columns, increments)
        lib.dynamics_error(self._handle, series, len(series), *arguments)
        return result

    def __getstate__(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.save(Path(folder, "model"))
            return Path(folder, "model").read_bytes()

    def __setstate__(self, state: bytes) -> None:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "model").write_bytes(state)
            self._handle = self.load(Path(folder, "model"))._handle

    def __repr__(self) -> str:
        kind = "one operator" if self.behaviours == 1 else f"{self.behaviours} behaviours"
        return f"<Dynamics: {kind} on {self.width} observables>"
