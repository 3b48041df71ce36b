"""Dynamical system segmentation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._clusters import Labels, count_transitions
from ._columns import Columns
from ._convert import Floats, encode, floats, output, whole
from ._dynamics import Dynamics, HeldOut, score_arguments
from ._errors import InputError
from ._handle import Parameterized, Value, handle_of
from ._library import lib
from ._observables import rows
from ._reader import _Reader, read_take
from ._take import Take
from ._trial import analyzer_handle, trial_handle
from ._typing import ArrayLike, NDArray

__all__ = [
    "Behaviours",
    "Segmentation",
    "Segmenter",
    "cross_validate",
    "koopman_windows",
    "segment",
]


def koopman_windows(psi: ArrayLike, window: int, stride: int = 1) -> Floats:
    """The operators K = A G^+ (windows, width, width) of a series psi (n, width).

    Windows of `window` samples start at 0, stride, 2 stride, ... One with a lost sample gives NaN.
    """
    series, window, stride = (
        rows("psi", psi),
        whole("window", window, 2),
        whole("stride", stride, 1),
    )
    samples, width = series.shape
    operators = output("psi", lib.window_count(samples, window, stride), width, width)
    lib.koopman_windows(series, samples, width, window, stride, operators)
    return operators


@dataclass(frozen=True, eq=False, repr=False)
class Segmentation:
    """The behaviours of a series of n samples.

    labels: (n,), each sample's behaviour: that of its windows, or the classifier's where they are
        noise; -1 for a lost sample.
    window_labels: each window's cluster; -1 for noise, if it has a lost sample, or if
        `max_windows` left it out.
    window_probabilities: the strength of each window's membership, from 0 to 1.
    dynamics: the learned model.
    """

    labels: Labels
    window_labels: Labels
    window_probabilities: Floats
    dynamics: Dynamics

    @property
    def transitions(self) -> NDArray[np.intp]:
        """counts[i, j]: how often behaviour i gives way to j."""
        counts = count_transitions(self.labels)
        return np.pad(counts, (0, self.dynamics.behaviours - len(counts)))

    def dot(self, names: Sequence[str] | None = None) -> str:
        """The behaviour graph as Graphviz DOT, with a name for each behaviour, or its number."""
        count = self.dynamics.behaviours
        texts = [encode("a name", str(name)) for name in (range(count) if names is None else names)]
        if len(texts) != count:
            raise InputError(f"there are {len(texts)} names for {count} behaviours")

        labels = floats("labels", self.labels, (None,))
        graph = lib.labels_graph(labels, len(labels), texts, count)
        return str(Columns(graph)["dot"][0])

    def __repr__(self) -> str:
        noise = f"{np.mean(self.window_labels < 0):.0%} of windows in none"
        found = f"{self.dynamics.behaviours} behaviours, {noise}"
        return f"<Segmentation of {len(self.labels)} samples: {found}>"


class Segmenter(Parameterized, kind="segmenter"):
    """The settings of a segmentation: Segmenter(window=20, stride=10).run(psi)."""

    @classmethod
    def paper(cls, **parameters: Value) -> "Segmenter":
        """The settings of `segment`, for the paper's observables of a recording of any length."""
        made = cls()
        made._handle = lib.segmenter_new_paper()
        return made.replace(**parameters)

    def run(self, psi: ArrayLike) -> Segmentation:
        """Find the behaviours of a series psi (n, width) and learn their model.

        A row with a NaN is lost, so one such row keeps two trials apart. If the windows form no
        separate clusters, this raises NoSolutionError.
        """
        series = rows("psi", psi)
        windows = lib.window_count(len(series), self.window, self.stride)
        labels, window_labels = np.empty(len(series), np.intc), np.empty(windows, np.intc)
        probabilities = output("psi", windows)
        outputs = labels, window_labels, probabilities
        handle = lib.segmenter_run(self._handle, series, *series.shape, *outputs)
        return Segmentation(*outputs, Dynamics(handle))


class Behaviours(Columns):
    """The columns of `sskin-segment`, with a row for each frame. A label of -1 is none.

    summary: a row for each labelling, with its count and its agreement with the patterns
    dynamics: the model, with the inactivity signal if there is one; None if that gave no behaviours
    """

    summary: Columns
    dynamics: Dynamics | None
    _dot: str

    def dot(self) -> str:
        """The graphs of patterns and behaviours as Graphviz DOT, as `sskin-segment` draws them."""
        return self._dot

    def __repr__(self) -> str:
        counts = zip(self.summary["labelling"], self.summary["count"], strict=True)
        found = ", ".join(f"{name} {count:g}" for name, count in counts)
        return f"<Behaviours of {len(self['time'])} frames: {found}>"


def segment(recording: Any, *, ring: str | None = "ring", **parameters: Any) -> Behaviours:
    """The behaviours of a Take, path or DataFrame, as `sskin-segment` finds them.

    Every body but the ring, if there is one, is a robot. The keywords are the parameters of
    `Segmenter.paper`, those of `read_take`, and those of `analyze` that say how to check a take.
    """

    def pop(*names: str) -> dict[str, Any]:
        return {name: parameters.pop(name) for name in names if name in parameters}

    segmenter = Segmenter.paper(**pop(*Segmenter._table.rows))
    if not isinstance(recording, Take):
        recording = read_take(recording, **pop("columns", *_Reader._table.rows))
    if ring == "ring" and ring not in map(str.lower, recording.bodies):
        ring = None
    trial = trial_handle(recording, analyzer_handle(ring, **parameters))

    frames, summary, model = lib.trial_segment(trial, segmenter._handle)
    found = Behaviours(frames)
    for name in ("pattern", "with_signal", "without_signal"):
        found._columns[name] = found[name].astype(np.intc)
    found.summary = Columns(summary)
    found._dot = str(Columns(lib.behaviours_graph(frames, summary))["dot"][0])
    found.dynamics = Dynamics(model) if model else None
    return found


def cross_validate(
    psi: ArrayLike,
    steps: int = 1,
    columns: int | None = None,
    increments: bool = False,
    *,
    segmenter: Segmenter | None = None,
    folds: int = 5,
    gap: int | None = None,
) -> HeldOut:
    """As `Dynamics.error`, with each of `folds` contiguous parts of psi held out in turn.

    The model is the segmenter's, or a single operator. It also does not see `gap` samples on either
    side of that part: by default steps + width, which covers any delay observables.
    """
    series = rows("psi", psi)
    samples, width = series.shape
    result, arguments = score_arguments(width, steps, columns, increments)
    gap = len(result.error) + width if gap is None else whole("gap", gap)
    handle = None if segmenter is None else handle_of("segmenter", segmenter, Segmenter)
    lib.cross_validate(handle, series, samples, width, whole("folds", folds, 2), gap, *arguments)
    return result
