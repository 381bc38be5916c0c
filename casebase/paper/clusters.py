"""A2, clustering of observations. An observation's position is one number, so this is k-means on a line."""

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arrays import Floats, Indices

_FEATURE_WEIGHTS = np.array([1, 1, 1, 1, 0.5])
_CLUSTER_SHARE = 0.1  # of the observations
_SPLIT_SHARE = 0.25  # of the clusters, in each round
_LLOYD_ROUNDS = 25


def positions(phases: NDArray[np.uint8], features: NDArray[np.floating]) -> Floats:
    """An observation's place on the line that is clustered: the paper's weighted sum."""
    return np.asarray((1 + phases) * (features * _FEATURE_WEIGHTS).sum(axis=-1))


def cluster_centres(places: Floats) -> Floats:
    return kmeans_1d(places, max(1, int(_CLUSTER_SHARE * len(places))))


def kmeans_1d(points: NDArray[np.floating], k: int) -> Floats:
    """Sorted centres: k of them, or one for each distinct point if there are fewer.

    The clusters that gain most are split until there are k; Lloyd's rounds then settle the borders.
    """
    values, counts = np.unique(points.astype(np.float64), return_counts=True)
    if len(values) <= k:
        return values
    mass = np.concatenate([[0], np.cumsum(counts)]).astype(np.float64)
    moment = np.concatenate([[0], np.cumsum(values * counts)])

    cuts = np.array([0, len(values)])
    while len(cuts) <= k:
        wanted = min(k + 1 - len(cuts), max(1, int(_SPLIT_SHARE * len(cuts))))
        cuts = np.union1d(cuts, _best_splits(cuts, mass, moment, wanted))
    for _ in range(_LLOYD_ROUNDS):
        centres = np.diff(moment[cuts]) / np.diff(mass[cuts])
        moved = np.concatenate(
            [[0], np.searchsorted(values, (centres[1:] + centres[:-1]) / 2), [len(values)]]
        )
        # A border stays where moving it would empty a cluster.
        while (empty := np.flatnonzero(np.diff(moved) <= 0)).size:
            moved[empty], moved[empty + 1] = cuts[empty], cuts[empty + 1]
        cuts = moved
    return np.asarray(np.diff(moment[cuts]) / np.diff(mass[cuts]))


def _best_splits(cuts: Indices, mass: Floats, moment: Floats, wanted: int) -> Indices:
    """The best place to split each of the `wanted` clusters whose split lowers the inertia most."""
    sizes = np.diff(cuts)
    left = mass[:-1] - np.repeat(mass[cuts[:-1]], sizes)
    left_sum = moment[:-1] - np.repeat(moment[cuts[:-1]], sizes)
    whole = np.repeat(np.diff(mass[cuts]), sizes)
    mean = np.repeat(np.diff(moment[cuts]) / np.diff(mass[cuts]), sizes)
    gain = (left_sum - left * mean) ** 2 * whole / np.maximum(left * (whole - left), 1)
    gain[cuts[:-1]] = -1
    best = np.maximum.reduceat(gain, cuts[:-1])
    places = np.flatnonzero(gain == np.repeat(best, sizes))
    first = places[np.searchsorted(places, cuts[:-1])]
    chosen = np.argsort(-best, kind="stable")[:wanted]
    return np.asarray(first[chosen[best[chosen] >= 0]])
