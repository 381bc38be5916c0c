"""Ends a training's match once the fitness has been sure of its winner for a while, as chess tournaments do."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from casebase.discovery.payoffs import payoff
from casebase.domain.arena import Arena
from casebase.domain.arrays import Floats
from casebase.domain.observations import Observations
from casebase.domain.outcomes import Outcome
from casebase.features.summary import summarise
from casebase.features.training_match import TrainingMatch
from casebase.models.build import in_one_arena
from casebase.models.trust import fit_fitness_function
from casebase.paper.fitness import FitnessFunction

_PATIENCE = 10  # observations in a row
_SURE_LEADS = (30.0, 35.0, 40.0, 50.0, 70.0)  # in fitness; the first is a favourite of eight to one
_MOST_WRONG = 0.01  # of its verdicts on the matches that a judge has learned from


@dataclass(frozen=True, eq=False)
class Judge:
    arena: Arena
    function: FitnessFunction
    sure_lead: float

    @cached_property
    def identity(self) -> str:
        return repr([self.sure_lead, *(each.tolist() for each in vars(self.function).values())])

    def is_right_about(self, match: TrainingMatch) -> bool | None:
        """Of a match that was played to its end. None if it would have given no verdict."""
        fitness = self.function.renumbered(self.arena, match.arena).assess(match.summary).fitness
        verdict = _first_verdict(fitness, self.sure_lead)
        return None if verdict is None else verdict * payoff(match) > 0


def learn_judge(whole: Sequence[TrainingMatch]) -> Judge | None:
    """The boldest that is seldom wrong about these matches. None if this game's leads cannot be trusted."""
    alike = in_one_arena(whole)
    function = fit_fitness_function(alike)
    for judge in (Judge(alike[0].arena, function, lead) for lead in _SURE_LEADS):
        verdicts = [each for each in map(judge.is_right_about, whole) if each is not None]
        if verdicts.count(False) <= _MOST_WRONG * len(verdicts):
            return judge
    return None


def _first_verdict(fitness: Floats, sure_lead: float) -> int | None:
    """1 for the observer, and -1 for its enemy."""
    runs = np.convolve(np.sign(fitness) * (np.abs(fitness) >= sure_lead), np.ones(_PATIENCE))
    (sure,) = np.nonzero(np.abs(runs) == _PATIENCE)
    return int(np.sign(runs[sure[0]])) if len(sure) else None


class Adjudication:
    """Takes one match's observations in order."""

    def __init__(self, judge: Judge, arena: Arena) -> None:
        self._arena, self._sure_lead = arena, judge.sure_lead
        self._function = judge.function.renumbered(judge.arena, arena)
        self._fitness, self._phase = list[float](), 0
        self.outcome: Outcome | None = None

    def see(self, observation: Observations) -> None:
        summary = summarise(self._arena, observation, self._phase)
        self._phase = int(summary.phases[0])
        self._fitness = [*self._fitness[1 - _PATIENCE :], self._function.assess(summary).fitness[0]]
        if not self.outcome and (verdict := _first_verdict(np.array(self._fitness), self._sure_lead)):
            self.outcome = Outcome.WIN if verdict > 0 else Outcome.LOSS
