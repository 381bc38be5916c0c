"""Picks the best of some candidate settings, and measures the gain on items that had no say in the pick."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from scipy.special import stdtrit

from casebase.domain.arrays import Floats

FOLDS = 5

Candidate = TypeVar("Candidate")


@dataclass(frozen=True)
class SearchResult(Generic[Candidate]):
    best: Candidate  # the best on all items, or the baseline if the search gained nothing when held out
    baseline_score: float
    held_out_score: float  # each fold scored with the candidate that the other folds picked
    gain_interval: tuple[float, float]  # 95%, over the items' paired differences
    items: int
    candidates: int  # the baseline included

    @property
    def gain(self) -> float:
        return self.held_out_score - self.baseline_score


def cross_validated_search(
    baseline: Candidate,
    candidates: Sequence[Candidate],
    score: Callable[[Candidate], Floats],
    folds: int = FOLDS,
    progress: Callable[[int, int], None] = lambda _done, _total: None,
) -> SearchResult[Candidate]:
    """`score` gives one number for each item, higher being better, always for the same items in order.

    Item i belongs to fold i % `folds`, so items must be independent: whole games, not observations.
    """
    everyone = [baseline, *candidates]
    rows = []
    for candidate in everyone:
        rows.append(score(candidate))
        progress(len(rows), len(everyone))
    scores = np.array(rows, dtype=np.float64)
    items = scores.shape[1]
    if min(items, folds) < 2 or not np.isfinite(scores).all():
        raise ValueError("cross-validation needs finite scores for two or more items and folds")

    held_out = np.empty(items)
    for fold in range(min(folds, items)):
        inside = np.arange(items) % folds == fold
        # The baseline comes first, so it wins ties.
        held_out[inside] = scores[scores[:, ~inside].mean(axis=1).argmax(), inside]

    gains = held_out - scores[0]
    gain = float(gains.mean())
    margin = float(stdtrit(items - 1, 0.975) * gains.std(ddof=1) / np.sqrt(items))
    return SearchResult(
        best=everyone[int(scores.mean(axis=1).argmax())] if gain > 0 else baseline,
        baseline_score=float(scores[0].mean()),
        held_out_score=float(held_out.mean()),
        gain_interval=(gain - margin, gain + margin),
        items=items,
        candidates=len(everyone),
    )
