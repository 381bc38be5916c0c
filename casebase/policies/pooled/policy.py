"""The default policy. It pools the evidence of many similar cases, and asks its goal's objective what is best."""

from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from casebase.domain.arrays import Floats
from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.outcomes import Goal, Outcome
from casebase.features.situations import MEMBERSHIPS
from casebase.models.experience import EARLY_FRAMES
from casebase.policies.base import Choice, Context, Policy, Situation
from casebase.policies.difficulty.controller import Restraint
from casebase.policies.pooled.evidence import Evidence, Recall
from casebase.policies.pooled.objectives import Hold, Lose, Objective, Win
from casebase.policies.pooled.opponent_memory import Lessons

OBJECTIVES: dict[Goal, type[Objective]] = {Goal.WIN: Win, Goal.LOSE: Lose, Goal.TIE: Hold}

_REVIEW_FRAMES = FRAMES_PER_MINUTE // 2
_CITED = 5
_WORTH_TELLING = 0.3  # the weight of remembered matches


class Pooled(Policy):
    needs_casebase = True
    models_opponent: ClassVar[bool] = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        casebase = self.casebase
        self._experience = casebase.experience
        self._objective = OBJECTIVES[context.goal](casebase)
        self._recall = Recall(
            casebase, context.arena, self._objective.opening_cases(), models_opponent=self.models_opponent
        )
        self._lessons = Lessons(context, self._experience)
        self._restraint = (
            Restraint(context, casebase.fitness_function, self._lessons.strength)
            if self._objective.is_restrained
            else None
        )
        self._playing: int | None = None
        self._expected: Floats | None = None  # the prospects at the start, if there are lessons to weigh
        self._frame, self._reviewed_at = 0, 0

    def follow(self, situation: Situation) -> None:
        self._recall.follow(situation)

    def decide(self, situation: Situation) -> Choice | None:
        self.follow(situation)
        self._frame = situation.frame
        if self.context.opponent and self._lessons.is_look_due(situation.frame):
            self._lessons.look(self._recall.evidence(situation).here)
        choice = self._review(situation) if self._playing is None or self._is_review_due(situation) else None
        return self._restrained(choice, situation, self._restraint) if self._restraint else choice

    def on_match_end(self, outcome: Outcome) -> dict[str, Any]:
        return self._lessons.note(self._frame, self._restraint.suited if self._restraint else None)

    def gamble(self, situation: Situation) -> Choice:
        """For exploration: the less evidence a strategy has here, the more luck can lift it."""
        evidence = self._recall.evidence(situation)
        luck = np.array([self.context.random.gauss() for _ in evidence.support])
        lift = 0.25 * luck / np.sqrt(4 + evidence.support) - self._experience.doubt
        return self._choose(int((self._objective.prospects(evidence) + lift).argmax()), evidence, situation)

    def _review(self, situation: Situation) -> Choice | None:
        self._reviewed_at = situation.frame
        objective, looks = self._objective, self._lessons.last_looks
        is_opening = self._playing is None
        shares = objective.opening_mixture() if is_opening and looks is None else None
        if shares is not None and not self._lessons:
            return self._draw(shares, situation)
        evidence = (
            self._recall.opening_against(*looks) if is_opening and looks else self._recall.evidence(situation)
        )
        # A held match's result says nothing of its strategies.
        if is_opening and self._lessons and not self._restraint:
            self._expected = objective.prospects(evidence)
        if shares is not None:
            return self._draw(shares, situation)
        best = int(np.where(objective.options, self._worth(evidence), -np.inf).argmax())
        return None if best == self._playing else self._choose(best, evidence, situation)

    def _worth(self, evidence: Evidence) -> Floats:
        """Each strategy's prospect, corrected by the remembered matches."""
        prospects = self._objective.prospects(evidence)
        if self._expected is None:
            return prospects
        return prospects + self._lessons.corrections(self._expected, self._objective.wanted)

    def _draw(self, shares: Floats, situation: Situation) -> Choice:
        (opening,) = self.context.random.choices(range(len(shares)), shares.tolist())
        reason = (
            f"drawn by lot, as in {shares[opening] / shares.sum():.0%} of openings, so that no one trick wins"
        )
        return self._play(opening, reason, [], situation)

    def _is_review_due(self, situation: Situation) -> bool:
        # Training matches switch at these frames and at none between, so no case speaks for another.
        # At the first, a known opponent has shown less than the opening already allowed for.
        for frame in EARLY_FRAMES[1:] if self._lessons.last_looks else EARLY_FRAMES:
            if frame > self._reviewed_at:
                return situation.frame >= frame
        return situation.frame >= self._reviewed_at + _REVIEW_FRAMES

    def _restrained(self, choice: Choice | None, situation: Situation, restraint: Restraint) -> Choice | None:
        if not (restraint.follow(situation) or choice):
            return None
        assert self._playing is not None
        name, strategy = self._experience.names[self._playing], self._experience.repertoire[self._playing]
        parameters, why = restraint.applied_to(self.casebase.strategy(strategy)), restraint.reason(situation)
        if choice:
            return replace(choice, parameters=parameters, reason=f"{choice.reason}; {why}")
        return Choice(parameters, f"{name}: {why}", name=name)

    def _choose(self, strategy: int, evidence: Evidence, situation: Situation) -> Choice:
        """Only cases that played the strategy moved its prospect, so only those are cited."""
        experience, objective = self._experience, self._objective
        prospects = objective.prospects(evidence)
        reasons = [f"the case base gives it {_as_percent(prospects[strategy])} for a {objective.wanted}"]
        if self._playing is not None and self._playing != strategy:
            left, its = experience.names[self._playing], _as_percent(prospects[self._playing])
            looks_level = its == _as_percent(prospects[strategy])
            reasons[0] += f", and rates it above {left}" if looks_level else f", and {its} to {left}"
        (own,) = np.nonzero(experience.strategies[evidence.cases] == strategy)
        reasons.append(f"{len(own)} of the {len(evidence.cases)} most similar cases played it")
        memberships = evidence.here[MEMBERSHIPS]
        if self.models_opponent and situation.observation and len(memberships) and memberships.max() > 0.5:
            reasons.append(
                f"the opponent plays like {self.casebase.opponents.strategies[memberships.argmax()]}"
            )
        tried, achieved = self._lessons.record(objective.wanted)
        if not self._restraint and tried[strategy] > _WORTH_TELLING:
            reasons.append(
                f"it met the goal in {achieved[strategy] / tried[strategy]:.0%} of remembered matches like this"
            )
        elif not self._restraint and tried.sum() - achieved.sum() > _WORTH_TELLING:
            reasons.append(
                f"{experience.names[(tried - achieved).argmax()]} failed in remembered matches like this"
            )
        cases = [
            self._cite(evidence.cases[place], evidence.weights[place]) for place in own[:_CITED].tolist()
        ]
        return self._play(strategy, "; ".join(reasons), cases, situation)

    def _play(self, strategy: int, reason: str, cases: list[dict[str, Any]], situation: Situation) -> Choice:
        self._playing, name = strategy, self._experience.names[strategy]
        self._lessons.play(strategy, situation.frame)
        return Choice(
            self.casebase.strategy(self._experience.repertoire[strategy]), f"{name}: {reason}", cases, name
        )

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


def _as_percent(prospect: float) -> str:
    """Never 0% or 100%, which no case base can promise."""
    return f"{min(max(prospect, 0.01), 0.99):.0%}"
