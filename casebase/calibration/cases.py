"""Turns observed walks into labelled state-action pairs."""

from collections.abc import Iterable
from typing import NamedTuple

from casebase.calibration.grid import View
from casebase.calibration.simulator import Move, Walk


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
