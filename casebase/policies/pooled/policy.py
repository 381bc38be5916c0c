"""The default policy. It pools the evidence of many similar cases, and asks its goal's objective what is best."""

from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from casebase.domain.arrays import Flags, Floats, Indices
from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.outcomes import Goal, Outcome
from casebase.features.situations import MEMBERSHIPS
from casebase.models.casebase import CaseBase
from casebase.models.experience import EARLY_FRAMES, LOSS, WIN
from casebase.policies.base import Choice, Context, Policy, Situation
from casebase.policies.difficulty.controller import DifficultyController
from casebase.policies.pooled.evidence import Evidence, Recall
from casebase.policies.pooled.opponent_memory import OpponentMemory

_REVIEW_FRAMES = FRAMES_PER_MINUTE // 2
_CITED = 5
_WORTH_TELLING = 0.3  # the weight of remembered matches


def suitable_for(goal: Goal, casebase: CaseBase) -> Flags:
    """Which strategies of the repertoire are made for the goal. If none is, all count."""
    priority, guard = (
        casebase.experience.repertoire[:, casebase.parameter_names.index(name)]
        for name in ("COMMANDER_PRIORITY", "COMMANDER_GUARD")
    )
    suitable = {
        Goal.WIN: priority >= 0,
        # A strategy that guards our commander, or attacks the enemy's, loses only to strong opponents.
        Goal.LOSE: (priority < 0) & (guard == 0),
        Goal.TIE: (priority < 0) & (guard > 0),
    }[goal]
    return np.asarray(suitable | ~suitable.any())


class Objective:
    """What is asked of a strategy: a win or a loss. Its arrays have an entry for each of the repertoire."""

    def __init__(self, casebase: CaseBase, goal: Goal) -> None:
        """For a tie it chooses as for a win, and the difficulty's controller holds the strategy back."""
        self._casebase, self._wins = casebase, goal != Goal.LOSE
        self.wanted = Outcome.WIN if self._wins else Outcome.LOSS
        self.options = suitable_for(Goal.WIN if self._wins else Goal.LOSE, casebase)

    def prospects(self, evidence: Evidence) -> Floats:
        return evidence.expected[:, WIN if self._wins else LOSS]

    def opening_mixture(self) -> Floats | None:
        """How often to open with each strategy, so that no one trick beats every opening."""
        if not (self._wins and (league := self._casebase.league)):
            return None
        return np.array([league.mixture.get(name, 0) for name in self._casebase.experience.names])

    def opening_cases(self) -> Indices:
        """A win is planned against any opponent, and a loss against plain AAI."""
        experience = self._casebase.experience
        if self._wins:
            return experience.openings
        is_plain = ~np.array([match.is_against_a_style for match in self._casebase.matches])
        plain = experience.openings[is_plain[experience.games[experience.openings]]]
        return plain if len(plain) else experience.openings


class Pooled(Policy):
    needs_casebase = True
    models_opponent: ClassVar[bool] = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        casebase = self.casebase
        self._experience = casebase.experience
        self._objective = Objective(casebase, context.goal)
        self._recall = Recall(
            casebase, context.arena, self._objective.opening_cases(), models_opponent=self.models_opponent
        )
        self._memory = OpponentMemory(context, self._experience)
        self._difficulty = (
            DifficultyController(context, casebase.fitness_function, self._memory.strength)
            if context.goal == Goal.TIE
            else None
        )
        self._playing: int | None = None
        self._expected: Floats | None = (
            None  # the prospects at the start, if there are remembered matches to weigh
        )
        self._frame, self._reviewed_at = 0, 0

    def decide(self, situation: Situation) -> Choice | None:
        self._recall.follow(situation)
        self._frame = situation.frame
        if self.context.opponent and self._memory.is_note_due(situation.frame):
            self._memory.note_forces(self._recall.evidence(situation).here)
        choice = self._review(situation) if self._playing is None or self._is_review_due(situation) else None
        return self._held_back(choice, situation, self._difficulty) if self._difficulty else choice

    def on_match_end(self, outcome: Outcome) -> dict[str, Any]:
        return self._memory.note(self._frame, self._difficulty.suited if self._difficulty else None)

    def _review(self, situation: Situation) -> Choice | None:
        self._reviewed_at = situation.frame
        objective, forces = self._objective, self._memory.last_forces
        is_opening = self._playing is None
        shares = objective.opening_mixture() if is_opening and forces is None else None
        evidence = (
            self._recall.opening_against(*forces)
            if is_opening and forces
            else self._recall.evidence(situation)
        )
        # A held match's result says nothing of its strategies.
        if is_opening and self._memory and not self._difficulty:
            self._expected = objective.prospects(evidence)
        worth, names = self._worth(evidence), self._experience.names
        if shares is not None:
            choice: Choice | None = self._draw(shares, situation)
        else:
            best = int(np.where(objective.options, worth, -np.inf).argmax())
            choice = None if best == self._playing else self._choose(best, evidence, situation)
        assert self._playing is not None
        weighed = [*np.flatnonzero(objective.options), self._playing]
        self.record_prospects({names[each]: worth[each] for each in weighed}, names[self._playing])
        return choice

    def _worth(self, evidence: Evidence) -> Floats:
        """Each strategy's prospect, corrected by the remembered matches."""
        prospects = self._objective.prospects(evidence)
        if self._expected is None:
            return prospects
        return prospects + self._memory.corrections(self._expected, self._objective.wanted)

    def _draw(self, shares: Floats, situation: Situation) -> Choice:
        (opening,) = self.context.random.choices(range(len(shares)), shares.tolist())
        reason = (
            f"drawn by lot, as in {shares[opening] / shares.sum():.0%} of openings, so that no one trick wins"
        )
        return self._play(opening, reason, [], situation)

    def _is_review_due(self, situation: Situation) -> bool:
        # Training matches switch at these frames and at none between, so no case speaks for another.
        # At the first, a known opponent has shown less than the opening already allowed for.
        for frame in EARLY_FRAMES[1:] if self._memory.last_forces else EARLY_FRAMES:
            if frame > self._reviewed_at:
                return situation.frame >= frame
        return situation.frame >= self._reviewed_at + _REVIEW_FRAMES

    def _held_back(
        self, choice: Choice | None, situation: Situation, controller: DifficultyController
    ) -> Choice | None:
        if not (controller.follow(situation) or choice):
            return None
        assert self._playing is not None
        name, strategy = (
            self._experience.names[self._playing],
            self.casebase.repertoire_strategy(self._playing),
        )
        parameters, why = controller.applied_to(strategy), controller.reason(situation)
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
            is_level = its == _as_percent(prospects[strategy])
            reasons[0] += f", and rates it above {left}" if is_level else f", and {its} to {left}"
        (own,) = np.nonzero(experience.strategies[evidence.cases] == strategy)
        reasons.append(f"{len(own)} of the {len(evidence.cases)} most similar cases played it")
        memberships = evidence.here[MEMBERSHIPS]
        if self.models_opponent and situation.observation and len(memberships) and memberships.max() > 0.5:
            reasons.append(
                f"the opponent plays like {self.casebase.opponents.strategies[memberships.argmax()]}"
            )
        tried, achieved = self._memory.record(objective.wanted)
        if not self._difficulty and tried[strategy] > _WORTH_TELLING:
            reasons.append(
                f"it met the goal in {achieved[strategy] / tried[strategy]:.0%} of remembered matches like this"
            )
        elif not self._difficulty and tried.sum() - achieved.sum() > _WORTH_TELLING:
            reasons.append(
                f"{experience.names[(tried - achieved).argmax()]} failed in remembered matches like this"
            )
        cited = evidence.cases[own[:_CITED]]
        origins = (part[cited].tolist() for part in (experience.games, experience.sides, experience.frames))
        cases = list(map(self.casebase.cite, *origins, evidence.weights[own].tolist()))
        return self._play(strategy, "; ".join(reasons), cases, situation)

    def _play(self, strategy: int, reason: str, cases: list[dict[str, Any]], situation: Situation) -> Choice:
        self._playing, name = strategy, self._experience.names[strategy]
        self._memory.play(strategy, situation.frame)
        return Choice(self.casebase.repertoire_strategy(strategy), f"{name}: {reason}", cases, name)


class Unmodelled(Pooled):
    """The ablation: the same policy, knowing of the opponent only what the fitness says."""

    models_opponent = False


def _as_percent(prospect: float) -> str:
    """Never 0% or 100%, which no case base can be sure of."""
    return f"{min(max(prospect, 0.01), 0.99):.0%}"
