"""Turns walks into cases, and chooses a move from them: in the paper's three ways, or by a situated vote."""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from casebase.calibration.grid import STRAIGHT, Move, Pilot, View, Walk, walker_column
from casebase.domain.arrays import Floats
from casebase.features.retrieval import nearest, similarities, weighted_distances, weighted_vote
from casebase.formats.settings import VIEW_DEPTH


class Case(NamedTuple):
    view: View
    move: Move
    fitness: float


def label_cases(walks: Iterable[Walk]) -> list[Case]:
    """The paper's labelling algorithm. Cases keep the order in which they were first seen."""
    labels: dict[tuple[View, Move], float] = {}
    for walk in walks:
        for decision in walk.decisions[:-1] if walk.died else walk.decisions:
            # The paper averages "both fitness values", so this is not the mean of all visits.
            labels[decision] = (labels.get(decision, walk.fitness) + walk.fitness) / 2
    return [Case(view, move, fitness) for (view, move), fitness in labels.items()]


def fittest_per_view(cases: Iterable[Case]) -> list[Case]:
    """Of the cases with identical views, the first with the highest fitness. Order is kept."""
    fittest: dict[View, Case] = {}
    for case in cases:
        if case.view not in fittest or case.fitness > fittest[case.view].fitness:
            fittest.pop(case.view, None)
            fittest[case.view] = case
    return list(fittest.values())


VOTERS = 50
VOTE_HALF_DISTANCE = 2.0  # a vote halves with every 2 points of similarity lost

# Keeps a case that lies exactly on the window's edge inside it, whatever the rounding.
_EDGE = 1e-9


def uniform_weights(width: int) -> Floats:
    return np.ones((VIEW_DEPTH, width))


def situated_weights(width: int, falloff: float = 2.0, sideways: float = 1.0) -> Floats:
    """1 / distance ** `falloff`, laid out like a view. A column aside counts as `sideways` rows ahead."""
    ahead = np.arange(VIEW_DEPTH, 0, -1.0)[:, np.newaxis]
    aside = sideways * (np.arange(width) - walker_column(width))
    weights: Floats = (ahead**2 + aside**2) ** (-falloff / 2)
    return weights


class CaseTable:
    """A case base as arrays, for one view against all cases at once."""

    def __init__(self, cases: Sequence[Case]) -> None:
        self.moves = np.array([case.move for case in cases], dtype=np.intp)
        self.fitness = np.array([case.fitness for case in cases], dtype=np.float64)
        self._views = np.array([_symbols(case.view) for case in cases])

    def distances(self, view: View, percentages: Floats) -> Floats:
        """100 minus the paper's similarity, for each case."""
        return weighted_distances(_symbols(view), self._views, percentages, symbolic=True)


def window_pilot(cases: Sequence[Case], weights: Floats, window_step: float) -> Pilot:
    """Straightforward or situated CBR, depending on `weights`.

    The paper lowers the window until a case with a fitness above 0 falls inside it. The nearest
    such case tells where that loop would stop, so one pass is enough.
    """
    usable = fittest_per_view(case for case in cases if case.fitness > 0)
    if not usable:
        return _straight_on
    # With the fittest first, the first case inside the window is the paper's choice.
    table = CaseTable(sorted(usable, key=lambda case: -case.fitness))
    percentages = _percentages(weights)

    def choose(view: View) -> Move:
        distances = table.distances(view, percentages)
        window = math.ceil((distances.min() - _EDGE) / window_step) * window_step
        return int(table.moves[(distances <= max(window, 0) + 2 * _EDGE).argmax()])

    return choose


def knn_pilots(cases: Sequence[Case], ks: Sequence[int]) -> dict[int, Pilot]:
    """A majority vote among the k most similar views, for each k. They share each ranking."""
    if not cases:
        return dict.fromkeys(ks, _straight_on)
    table = CaseTable(fittest_per_view(cases))
    # Whole weights add up exactly, so equally similar views tie and the earlier one ranks first.
    ones = np.ones(len(cases[0].view))

    @cache
    def ranked_moves(view: View) -> NDArray[np.intp]:
        return table.moves[nearest(table.distances(view, ones), max(ks))]

    def pilot(k: int) -> Pilot:
        return lambda view: weighted_vote(ranked_moves(view)[:k])

    return {k: pilot(k) for k in ks}


def vote_pilot(cases: Sequence[Case], weights: Floats) -> Pilot:
    """The paper's future work: the nearest cases by situated similarity vote, by similarity and fitness.

    Unlike k-NN it keeps every case of a view, since each move that was survived is evidence.
    """
    if not cases:
        return _straight_on
    table = CaseTable(cases)
    percentages = _percentages(weights)

    def choose(view: View) -> Move:
        distances = table.distances(view, percentages)
        voters = nearest(distances, VOTERS)
        votes = similarities(distances[voters], VOTE_HALF_DISTANCE) * table.fitness[voters]
        return weighted_vote(table.moves[voters], votes)

    return choose


def _straight_on(_view: View) -> Move:
    """The move when no case can be used, where the paper's loop would never end."""
    return STRAIGHT


def _symbols(view: View) -> NDArray[np.uint8]:
    return np.frombuffer(view.encode("ascii"), dtype=np.uint8)


def _percentages(weights: Floats) -> Floats:
    # Dividing by the largest first keeps the sum finite.
    relative = weights.ravel() / weights.max()
    percentages: Floats = 100 * relative / relative.sum()
    return percentages
