"""The default policy. It pools the evidence of many similar cases, and asks its goal's objective what is best."""

from typing import Any, ClassVar

import numpy as np

from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.outcomes import Goal
from casebase.features.situations import MEMBERSHIPS
from casebase.models.experience import EARLY_FRAMES
from casebase.policies.base import Choice, Context, Policy, Situation
from casebase.policies.evidence import Evidence
from casebase.policies.objectives.base import Objective
from casebase.policies.objectives.hold import Hold
from casebase.policies.objectives.lose import Lose
from casebase.policies.objectives.win import Win
from casebase.policies.recall import Recall

OBJECTIVES: dict[Goal, type[Objective]] = {Goal.WIN: Win, Goal.LOSE: Lose, Goal.TIE: Hold}

_REVIEW_FRAMES = FRAMES_PER_MINUTE // 2
_SHARP_CHANGE = 8.0  # of fitness since the last review
_CITED = 5


class Pooled(Policy):
    needs_casebase = True
    models_opponent: ClassVar[bool] = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        casebase, models_opponent = self.casebase, self.models_opponent
        self._experience = casebase.experience
        self._objective = OBJECTIVES[context.goal](casebase, context.target, models_opponent=models_opponent)
        self._recall = Recall(
            casebase, context.arena, self._objective.opening_cases(), models_opponent=models_opponent
        )
        self._playing: int | None = None
        self._reviewed_at, self._reviewed_fitness = 0, 0.0

    def follow(self, situation: Situation) -> None:
        self._recall.follow(situation)

    def decide(self, situation: Situation) -> Choice | None:
        self.follow(situation)
        if self._playing is not None and not self._is_review_due(situation):
            return None
        self._reviewed_at, self._reviewed_fitness = situation.frame, situation.fitness
        evidence, objective = self._recall.evidence(situation), self._objective
        if self._playing is None and (shares := objective.opening_mixture()) is not None:
            (opening,) = self.context.random.choices(range(len(shares)), shares.tolist())
            return self._choose(opening, evidence, situation)
        worth = np.where(
            objective.options, objective.worth(evidence, situation) - self._experience.doubt, -np.inf
        )
        if self._playing is not None:
            worth[self._playing] += objective.switch_margin
        best = int(worth.argmax())
        return None if best == self._playing else self._choose(best, evidence, situation)

    def gamble(self, situation: Situation) -> Choice:
        """For exploration: the less evidence a strategy has here, the more luck can lift it."""
        evidence = self._recall.evidence(situation)
        luck = np.array([self.context.random.gauss() for _ in evidence.support])
        lift = 0.25 * luck / np.sqrt(4 + evidence.support) - self._experience.doubt
        return self._choose(
            int((self._objective.worth(evidence, situation) + lift).argmax()), evidence, situation
        )

    def _is_review_due(self, situation: Situation) -> bool:
        # Training matches switch at these frames and at none between, so no case speaks for another.
        for frame in EARLY_FRAMES:
            if frame > self._reviewed_at:
                return situation.frame >= frame
        is_sharp = abs(situation.fitness - self._reviewed_fitness) >= _SHARP_CHANGE
        return situation.new_phase or is_sharp or situation.frame >= self._reviewed_at + _REVIEW_FRAMES

    def _choose(self, strategy: int, evidence: Evidence, situation: Situation) -> Choice:
        self._playing = strategy
        casebase, experience = self.casebase, self._experience
        name, hope = experience.names[strategy], self._objective.hope(strategy, evidence, situation)
        (own,) = np.nonzero(experience.strategies[evidence.cases] == strategy)
        reason = f"{name}: {hope}; played in {len(own)} of {len(evidence.cases)} similar cases"
        memberships = evidence.here[MEMBERSHIPS]
        if self.models_opponent and len(memberships) and memberships.max() > 0.5:
            reason += f"; opponent looks like {casebase.opponents.strategies[memberships.argmax()]}"
        shown = (own if len(own) else np.arange(len(evidence.cases)))[:_CITED]
        cases = [self._cite(evidence.cases[place], evidence.weights[place]) for place in shown.tolist()]
        return Choice(casebase.strategy(experience.repertoire[strategy]), reason, cases, name)

    def _cite(self, case: int, weight: float) -> dict[str, Any]:
        experience = self._experience
        return self.casebase.cite(
            int(experience.games[case]),
            int(experience.sides[case]),
            int(experience.frames[case]),
            float(weight),
        )


class Unmodelled(Pooled):
    """The ablation: the same policy, knowing of the opponent only what the fitness says."""

    models_opponent = False
