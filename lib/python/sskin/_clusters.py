"""HDBSCAN, and what follows from labels alone."""

from dataclasses import dataclass

import numpy as np

from ._convert import Floats, floats, output, whole
from ._errors import InputError
from ._library import lib
from ._observables import rows
from ._typing import ArrayLike, NDArray

__all__ = ["Clusters", "adjusted_rand_index", "count_transitions", "hdbscan"]

Labels = NDArray[np.intc]


@dataclass(frozen=True, eq=False, repr=False)
class Clusters:
    """The result of HDBSCAN on n points.

    labels: (n,), each point's cluster, numbered in the order of their first points; -1 is noise.
    probabilities: (n,), the strength of each point's membership, from 0 to 1.
    core_distances: (n,), the distance to the min_samples-th nearest other point.
    tree_weights: (n - 1,), the edges of the spanning tree, rising.
    """

    labels: Labels
    probabilities: Floats
    core_distances: Floats
    tree_weights: Floats

    def __repr__(self) -> str:
        found = f"{self.labels.max() + 1} clusters, {np.sum(self.labels < 0)} noise"
        return f"<Clusters of {len(self.labels)} points: {found}>"


def hdbscan(points: ArrayLike, min_cluster_size: int, min_samples: int | None = None) -> Clusters:
    """Exact HDBSCAN of points (n, dimensions), by Euclidean distance and excess of mass.

    `min_samples` is `min_cluster_size` unless given. It does not count the point itself, as in the
    hdbscan package; scikit-learn's is one more.
    """
    x, size = rows("points", points), whole("min_cluster_size", min_cluster_size, 2)
    neighbours = size if min_samples is None else whole("min_samples", min_samples, 1)
    labels = np.empty(len(x), np.intc)
    probabilities, core, weights = output("points", 3, len(x))
    lib.hdbscan(x, *x.shape, size, neighbours, labels, probabilities, core, weights)
    return Clusters(labels, probabilities, core, weights[:-1])


def _labels(name: str, values: ArrayLike, length: int | None = None) -> Labels:
    if type(values) is np.ndarray and values.dtype.kind == "i" and values.ndim == 1:
        narrow = np.ascontiguousarray(values, np.intc)
        if length in (None, len(values)) and (narrow is values or (narrow == values).all()):
            return narrow

    numbers = floats(name, values, (length,))
    wrong = numbers[~(np.abs(numbers) < 2**31) | (numbers != np.floor(numbers))]
    if len(wrong):
        raise InputError(f"{name} holds {wrong[0]}; labels are integers of 32 bits")
    return numbers.astype(np.intc)


def count_transitions(labels: ArrayLike) -> NDArray[np.intp]:
    """counts[i, j]: how often label i is followed at once by another label j. -1 is no label."""
    values = _labels("labels", labels)
    behaviours = int(values.max(initial=-1)) + 1
    counts = np.empty_like(output("labels", behaviours, behaviours), np.intp)
    lib.count_transitions(values, len(values), behaviours, counts)
    return counts


def adjusted_rand_index(first: ArrayLike, second: ArrayLike) -> float:
    """1 if two labellings group the items alike, near 0 by chance. -1 is a group like any other."""
    values = _labels("first", first)
    others = _labels("second", second, len(values))
    return float(lib.adjusted_rand_index(values, others, len(values)))
