"""Lets `pooled` learn from its own earlier matches against this opponent, or against one that played alike."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from casebase.domain.arrays import Floats
from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.memory import Encounter
from casebase.domain.outcomes import HARDEST, Goal, Outcome
from casebase.domain.parameters import Strategy
from casebase.features.situations import ENEMY_FORCES, OWN_FORCES
from casebase.models.casebase import CaseBase
from casebase.models.pooled_cases import EARLY_FRAMES, NO_STRATEGY, WIN
from casebase.policies.base import Choice, Situation
from casebase.policies.pooled.evidence import Describer, nearest_cases
from casebase.policies.pooled.policy import Hindsight, Pooled
from casebase.policies.wrapper import Wrapper

# When the opponent's forces, its army and factories, are noted.
NOTED_FRAMES = (EARLY_FRAMES[1], 2 * FRAMES_PER_MINUTE, 3 * FRAMES_PER_MINUTE)
# What is played later follows from the result more than it causes it.
_DECISIVE_FRAMES = 5 * FRAMES_PER_MINUTE
_FADING = 0.9  # of a match's weight, for each later one against that opponent
_PRIOR_MATCHES = 1.0  # what the case base's prospect counts for
# The parts of a surprise that hold for every strategy, for those like the one played, and for that one alone.
_FOR_ALL, _FOR_SIMILAR, _FOR_ITSELF = 0.2, 0.35, 0.45
_LIKENESS = 0.7  # the distance between two opponents' forces at which a match counts half
_LEAST_BY_NAME = 0.25  # of its weight stays when a known opponent plays otherwise
_WORTH_TELLING = 0.3  # the weight of remembered matches
_TYPICAL_MATCHES, _VOTERS = 5, 20  # of an opponent, and the cases for each, that say whom it plays like


@dataclass(frozen=True)
class _RememberedMatch:
    weight: float
    is_by_name: bool
    outcome: str
    shares: Floats  # of the match's first minutes, for each strategy
    forces: Floats  # [time, column]


class Remembering(Wrapper, Hindsight):
    """Corrects the inner policy's prospects by the remembered matches, and writes this match's note."""

    def __init__(self, inner: Pooled) -> None:
        super().__init__(inner)
        inner.hindsight, self._pooled, context = self, inner, self.context
        self._pooled_cases, self._names = self.casebase.pooled_cases, self.casebase.pooled_cases.names
        self._describer = Describer(self.casebase, context.arena)
        # A match with less skill says little of full strength, and the result of a held one nothing of its strategies.
        is_at_full_strength = context.difficulty in (None, HARDEST)
        self._goal = context.goal.value if is_at_full_strength else "level"
        self._weighs_results = is_at_full_strength and context.goal != Goal.TIE
        self._expected: Floats | None = None  # the prospects at the opening
        self._frame = 0
        self._forces: list[Floats] = []
        self._switches: list[tuple[int, int]] = []
        self._matches: list[_RememberedMatch] = []
        weights: dict[str, float] = {}
        for each in reversed(context.memory):
            if (each.note.get("goal"), each.note.get("target")) == (self._goal, context.target):
                weights[each.opponent] = weight = _FADING * weights.get(each.opponent, 1 / _FADING)
                self._matches.append(self._read(each, weight))
        self._known = [match for match in self._matches if match.is_by_name]

    def decide(self, situation: Situation) -> Choice | Strategy | None:
        self._frame, before = situation.frame, self._pooled.playing
        if len(self._forces) < len(NOTED_FRAMES):
            self._describer.follow(situation)
            if situation.frame >= NOTED_FRAMES[len(self._forces)]:
                self._forces.append(self._describer.row(situation)[ENEMY_FORCES])
        answer = self.inner.decide(situation)
        if (playing := self._pooled.playing) not in (None, before):
            assert playing is not None
            self._switches.append((situation.frame, playing))
        return answer

    def on_match_end(self, outcome: Outcome) -> dict[str, Any]:
        return (self._note() if self._switches else {}) | (self.inner.on_match_end(outcome) or {})

    @property
    def last_forces(self) -> tuple[int, Floats] | None:
        if not self._known or not len(forces := self._known[0].forces):
            return None
        return NOTED_FRAMES[len(forces) - 1], forces[-1]

    def corrected(self, prospects: Floats, wanted: Outcome) -> Floats:
        if not (self._matches and self._weighs_results):
            return prospects
        self._expected = prospects if self._expected is None else self._expected
        return prospects + self._corrections(self._expected, wanted)

    def remarks(self, strategy: int, wanted: Outcome) -> list[str]:
        tried, achieved = self._record(wanted)
        if self._weighs_results and tried[strategy] > _WORTH_TELLING:
            return [
                f"it met the goal in {achieved[strategy] / tried[strategy]:.0%} of remembered matches like this"
            ]
        if self._weighs_results and tried.sum() - achieved.sum() > _WORTH_TELLING:
            return [f"{self._names[(tried - achieved).argmax()]} failed in remembered matches like this"]
        return []

    def _corrections(self, expected: Floats, wanted: Outcome) -> Floats:
        """What to add to each strategy's prospect of the wanted outcome, which was `expected` at the start.

        It is a ridge regression of the surprises on what was played, so a loss also warns of similar strategies.
        """
        weights = np.array([match.weight * self._relevance(match) for match in self._matches])
        shares = np.array([match.shares for match in self._matches])
        surprises = [match.outcome == wanted for match in self._matches] - shares @ expected.clip(0, 1)
        weighted, similarity = shares.T * weights, self._similarity
        spread = _PRIOR_MATCHES * np.eye(len(similarity)) + weighted @ shares @ similarity
        return np.asarray(similarity @ np.linalg.solve(spread, weighted @ surprises))

    def _record(self, wanted: Outcome) -> tuple[Floats, Floats]:
        """For each strategy: the weight of the matches that it played, and of those that ended as wanted."""
        tried, achieved = np.zeros((2, len(self._names)))
        for match in self._matches:
            weight = match.weight * self._relevance(match) * match.shares
            tried += weight
            achieved += weight * (match.outcome == wanted)
        return tried, achieved

    def _note(self) -> dict[str, Any]:
        frames, strategies = zip(*self._switches, strict=True)
        ends = np.minimum([*frames, self._frame + 1], frames[0] + _DECISIVE_FRAMES)
        times = np.bincount(strategies, np.diff(ends), len(self._names))
        return {
            "goal": self._goal,
            "target": self.context.target,
            "played": {
                self._names[each]: round(times[each] / times.sum(), 2) for each in np.flatnonzero(times)
            },
            "looks": np.round(self._forces, 2).tolist(),
        }

    @cached_property
    def _similarity(self) -> Floats:
        """[strategy, strategy]. Two are similar if the case base expects them to suit the same opponents."""
        slopes = self._pooled_cases.slopes[:, ENEMY_FORCES, WIN]
        slopes = slopes - np.average(slopes, axis=0, weights=self._pooled_cases.plays + 1)
        directions = slopes / (np.linalg.norm(slopes, axis=1, keepdims=True) + 1e-9)
        return np.asarray(
            _FOR_ALL + _FOR_SIMILAR * directions @ directions.T + _FOR_ITSELF * np.eye(len(slopes))
        )

    def _read(self, encounter: Encounter, weight: float) -> _RememberedMatch:
        note, is_by_name = encounter.note, encounter.opponent == self.context.opponent
        shares = np.array([note["played"].get(name, 0) for name in self._names], float)
        return _RememberedMatch(weight, is_by_name, encounter.outcome, shares, np.array(note["looks"]))

    def _relevance(self, match: _RememberedMatch) -> float:
        """Until this match shows the opponent's forces, they are expected to be those of last time."""
        forces = self._forces or (list(self._known[0].forces) if self._known else [])
        if not (shared := min(len(forces), len(match.forces))):
            return float(match.is_by_name)
        distance = np.abs(forces[shared - 1] - match.forces[shared - 1]).sum()
        return max(float(np.exp2(-((distance / _LIKENESS) ** 2))), _LEAST_BY_NAME * match.is_by_name)


def strategy_like(encounters: Sequence[Encounter], casebase: CaseBase) -> str | None:
    """The one whose own forces were most often like those that are noted of an opponent's last matches."""
    pooled_cases, votes = casebase.pooled_cases, Counter[int]()
    notes = [each.note for each in encounters if each.game == casebase.arena.game and each.note.get("looks")]
    for note in notes[-_TYPICAL_MATCHES:]:
        here = np.full(pooled_cases.points.shape[1], np.nan)
        here[OWN_FORCES] = note["looks"][-1]
        cases, _ = nearest_cases(pooled_cases, here, NOTED_FRAMES[len(note["looks"]) - 1], count=_VOTERS)
        votes.update(each for each in pooled_cases.strategies[cases].tolist() if each != NO_STRATEGY)
    return pooled_cases.names[votes.most_common(1)[0][0]] if votes else None
