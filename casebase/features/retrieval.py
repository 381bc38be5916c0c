"""Weighted similarity and retrieval: the core that the grid study and the Spring policies share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arrays import Floats, Indices


def weighted_distances(
    query: NDArray[Any], cases: NDArray[Any], weights: Floats, *, symbolic: bool = False
) -> Floats:
    """The weighted sum of absolute differences between `query` and each row of `cases`.

    Symbolic features have no order: two of them differ by 1 or not at all.
    """
    # Subtracting as floats keeps unsigned counts from wrapping round.
    differences = cases != query if symbolic else np.subtract(cases, query, dtype=np.float64)
    np.abs(differences, out=differences)
    # Unlike a BLAS product, einsum sums every row in the same order, so equal cases tie exactly.
    distances: Floats = np.einsum("...f,f->...", differences.astype(np.float64, copy=False), weights)
    return distances


def similarities(distances: Floats, scale: float) -> Floats:
    """Map distances to (0, 1]: 1 for an identical case, halving with every `scale` of distance."""
    return np.exp2(-distances / scale)


def nearest(distances: Floats, count: int) -> Indices:
    """The indices of the `count` smallest distances, nearest first. Ties go to the lower index."""
    if count <= 0:
        return np.empty(0, dtype=np.intp)
    if count >= len(distances):
        return distances.argsort(kind="stable")
    # A partition picks among ties arbitrarily, so it only supplies the cut-off.
    cutoff = np.partition(distances, count - 1)[count - 1]
    # "Not beyond" rather than "within", so that a NaN ranks last instead of shortening the result.
    (candidates,) = (~(distances > cutoff)).nonzero()
    chosen: Indices = candidates[distances[candidates].argsort(kind="stable")[:count]]
    return chosen


def weighted_vote(labels: NDArray[np.integer[Any]], weights: Floats | None = None) -> int:
    """The non-negative label with the most weight; without weights, the most frequent one.

    A tie goes to the label that comes first, which after `nearest` is that of the nearest case.
    """
    if len(labels) == 0:
        raise ValueError("a vote needs at least one case")
    return int(labels[np.bincount(labels, weights)[labels].argmax()])
