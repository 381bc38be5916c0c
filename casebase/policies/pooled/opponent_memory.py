"""What `pooled` has learned from its own earlier matches against this opponent, or one that played alike."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from casebase.domain.arrays import Floats
from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.memory import Encounter
from casebase.domain.outcomes import HARDEST, Outcome
from casebase.features.situations import ENEMY_FORCES, OWN_FORCES
from casebase.models.casebase import CaseBase
from casebase.models.experience import EARLY_FRAMES, NO_STRATEGY, WIN, Experience
from casebase.policies.base import Context
from casebase.policies.pooled.evidence import nearest_cases

# When the opponent's forces, its army and factories, are noted.
NOTED_FRAMES = (EARLY_FRAMES[1], 2 * FRAMES_PER_MINUTE, 3 * FRAMES_PER_MINUTE)
# What is played later follows from the result more than it causes it.
_DECISIVE_FRAMES = 5 * FRAMES_PER_MINUTE
_FADING = 0.9  # of a match's weight, for each later one against that opponent
_PRIOR_MATCHES = 1.0  # what the case base's prospect counts for
# The parts of a surprise that hold for every strategy, for those like the one played, and for that one alone.
_SHARED, _AKIN, _OWN = 0.2, 0.35, 0.45
_LIKENESS = 0.7  # the distance between two opponents' forces at which a match counts half
_LEAST_BY_NAME = 0.25  # of its weight stays when a known opponent plays otherwise
_TYPICAL_MATCHES, _VOTERS = 5, 20  # of an opponent, and the cases for each, that say whom it plays like


@dataclass(frozen=True)
class _RememberedMatch:
    weight: float
    is_by_name: bool
    outcome: str
    shares: Floats  # of the match's first minutes, for each strategy
    forces: Floats  # [time, column]


class OpponentMemory:
    """Serves one match, and writes that match's note."""

    def __init__(self, context: Context, experience: Experience) -> None:
        self._context, self._experience, self._names = context, experience, experience.names
        # What happened with less skill says little of full strength.
        self._goal = context.goal.value if context.difficulty in (None, HARDEST) else "level"
        self._forces: list[Floats] = []
        self._switches: list[tuple[int, int]] = []
        self._matches: list[_RememberedMatch] = []
        weights: dict[str, float] = {}
        for each in reversed(context.memory):
            if (each.note.get("goal"), each.note.get("target")) == (self._goal, context.target):
                weights[each.opponent] = weight = _FADING * weights.get(each.opponent, 1 / _FADING)
                self._matches.append(self._read(each, weight))
        self._known = [match for match in self._matches if match.is_by_name]

    def __bool__(self) -> bool:
        return bool(self._matches)

    @property
    def last_forces(self) -> tuple[int, Floats] | None:
        """The last that were noted of this opponent, and at which frame."""
        if not self._known or not len(forces := self._known[0].forces):
            return None
        return NOTED_FRAMES[len(forces) - 1], forces[-1]

    def is_note_due(self, frame: int) -> bool:
        return len(self._forces) < len(NOTED_FRAMES) and frame >= NOTED_FRAMES[len(self._forces)]

    def note_forces(self, here: Floats) -> None:
        self._forces.append(here[ENEMY_FORCES])

    def play(self, strategy: int, frame: int) -> None:
        self._switches.append((frame, strategy))

    def corrections(self, expected: Floats, wanted: Outcome) -> Floats:
        """What to add to each strategy's prospect of the wanted outcome, which was `expected` at the start.

        It is a ridge regression of the surprises on what was played, so a loss also warns of similar strategies.
        """
        weights = np.array([match.weight * self._relevance(match) for match in self._matches])
        shares = np.array([match.shares for match in self._matches])
        surprises = [match.outcome == wanted for match in self._matches] - shares @ expected.clip(0, 1)
        weighted, kinship = shares.T * weights, self._kinship
        spread = _PRIOR_MATCHES * np.eye(len(kinship)) + weighted @ shares @ kinship
        return np.asarray(kinship @ np.linalg.solve(spread, weighted @ surprises))

    def record(self, wanted: Outcome) -> tuple[Floats, Floats]:
        """For each strategy: the weight of the matches that it played, and of those that ended as wanted."""
        tried, achieved = np.zeros((2, len(self._names)))
        for match in self._matches:
            weight = match.weight * self._relevance(match) * match.shares
            tried += weight
            achieved += weight * (match.outcome == wanted)
        return tried, achieved

    def note(self, last_frame: int) -> dict[str, Any]:
        frames, strategies = zip(*self._switches, strict=True)
        ends = np.minimum([*frames, last_frame + 1], frames[0] + _DECISIVE_FRAMES)
        times = np.bincount(strategies, np.diff(ends), len(self._names))
        return {
            "goal": self._goal,
            "target": self._context.target,
            "played": {
                self._names[each]: round(times[each] / times.sum(), 2) for each in np.flatnonzero(times)
            },
            "looks": np.round(self._forces, 2).tolist(),
        }

    @cached_property
    def _kinship(self) -> Floats:
        """[strategy, strategy]. Two are akin if the case base expects them to suit the same opponents."""
        slopes = self._experience.slopes[:, ENEMY_FORCES, WIN]
        slopes = slopes - np.average(slopes, axis=0, weights=self._experience.plays + 1)
        directions = slopes / (np.linalg.norm(slopes, axis=1, keepdims=True) + 1e-9)
        return np.asarray(_SHARED + _AKIN * directions @ directions.T + _OWN * np.eye(len(slopes)))

    def _read(self, encounter: Encounter, weight: float) -> _RememberedMatch:
        note, is_by_name = encounter.note, encounter.opponent == self._context.opponent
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
    experience, votes = casebase.experience, Counter[int]()
    notes = [each.note for each in encounters if each.game == casebase.arena.game and each.note.get("looks")]
    for note in notes[-_TYPICAL_MATCHES:]:
        here = np.full(experience.points.shape[1], np.nan)
        here[OWN_FORCES] = note["looks"][-1]
        cases, _ = nearest_cases(experience, here, NOTED_FRAMES[len(note["looks"]) - 1], count=_VOTERS)
        votes.update(each for each in experience.strategies[cases].tolist() if each != NO_STRATEGY)
    return experience.names[votes.most_common(1)[0][0]] if votes else None
