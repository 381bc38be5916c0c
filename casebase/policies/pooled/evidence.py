"""What a case base expects of each strategy in a situation: the outcome model, corrected by similar cases."""

from dataclasses import dataclass

import numpy as np

from casebase.domain.arena import Arena
from casebase.domain.arrays import Floats, Indices
from casebase.features.situations import (
    ABOUT_THE_OPPONENT,
    ENEMY_FORCES,
    TIME,
    TRAIT_NAMES,
    ConductTracker,
    describe,
)
from casebase.features.summary import ENEMY, Summary
from casebase.models.casebase import CaseBase
from casebase.models.experience import Experience
from casebase.models.retrieval import nearest, similarities, weighted_distances
from casebase.policies.base import Situation

NEIGHBOURS = 300
MODEL_WEIGHT = 20.0  # the outcome model counts for this many cases
_SEARCHED = 2500  # cases from about the same game time
_ROUGH_ERROR = 1e-3  # far more than single precision can be off in a distance


@dataclass(frozen=True)
class Evidence:
    here: Floats  # the situation that was asked about
    expected: Floats  # [strategy, prediction]
    support: Floats  # the weight of the cases behind each strategy
    cases: Indices
    weights: Floats


def similar_cases(experience: Experience, here: Floats, frame: int, seen: Floats) -> tuple[Indices, Floats]:
    """The nearest cases and their weights. `seen` is 1 for each column that the policy may look at."""
    candidates = _shortlist(experience, here, _same_time(experience, frame), seen)
    distances = weighted_distances(here, experience.points.take(candidates, axis=0), seen)
    found = nearest(distances, NEIGHBOURS)
    distances = distances[found]
    return candidates[found], similarities(distances, distances[-1] + 1e-6)


def _same_time(experience: Experience, frame: int) -> slice:
    frames = experience.frames
    now = frames.dtype.type(frame)  # or the search would convert every frame
    middle = int(frames.searchsorted(now, "left") + frames.searchsorted(now, "right")) // 2
    first = max(0, min(middle - _SEARCHED // 2, len(frames) - _SEARCHED))
    return slice(first, first + _SEARCHED)


def _shortlist(experience: Experience, here: Floats, searched: slice, seen: Floats) -> Indices:
    """The cases that could be among the nearest, by a quick pass in single precision."""
    gaps = experience.columns[:, searched] - here.astype(np.float32)[:, None]
    rough = seen.astype(np.float32) @ np.abs(gaps, out=gaps)
    last = min(NEIGHBOURS, len(rough)) - 1
    (kept,) = (~(rough > np.partition(rough, last)[last] + _ROUGH_ERROR)).nonzero()
    return np.asarray(searched.start + kept)


def pool(experience: Experience, here: Floats, seen: Floats, cases: Indices, weights: Floats) -> Evidence:
    # Where the policy is blind, it assumes what similar cases had; and it never extrapolates in time.
    typical = weights @ experience.points.take(cases, axis=0) / weights.sum()
    assumed = np.where(seen > 0, here, typical)
    assumed[TIME] = min(assumed[TIME], typical[TIME])
    # [strategy, case]: a case's weight, in the row of the strategy that it played.
    votes = (experience.strategies[cases] == np.arange(len(experience.names))[:, None]) * weights
    support = votes.sum(axis=1)
    surprise = votes @ experience.surprises.take(cases, axis=0).astype(np.float64)
    expected = experience.predict(assumed) + surprise / (support + MODEL_WEIGHT)[:, None]
    return Evidence(here, expected, support, cases, weights)


_MOST_UNREAD = 16  # summaries, so that no one decision has many to catch up on


class Recall:
    def __init__(
        self, casebase: CaseBase, arena: Arena, opening_cases: Indices, *, models_opponent: bool
    ) -> None:
        self._casebase, self._opening_cases = casebase, opening_cases
        self._tracker, self._unread = ConductTracker(arena), list[Summary]()
        self._traits = np.zeros((1, 2, len(TRAIT_NAMES)))
        self._seen = np.ones(len(casebase.experience.columns))
        self._seen[ABOUT_THE_OPPONENT] = models_opponent

    def follow(self, situation: Situation) -> None:
        """Takes every situation. Several summaries at once cost little more than one, so they are left to gather."""
        if situation.summary is not None:
            self._unread.append(situation.summary)
        if len(self._unread) >= _MOST_UNREAD:
            self._catch_up()

    def evidence(self, situation: Situation) -> Evidence:
        self._catch_up()
        experience, frames = self._casebase.experience, np.array([situation.frame])
        memberships = self._casebase.opponents.memberships(frames, self._traits[:, ENEMY])
        (here,) = describe(frames, np.array([situation.fitness]), self._traits, memberships)
        if situation.estimate:
            here[ABOUT_THE_OPPONENT] = situation.estimate.opponent
        if situation.observation is None:
            cases = self._opening_cases
            return pool(experience, here, np.zeros_like(here), cases, np.ones(len(cases)))
        return pool(
            experience, here, self._seen, *similar_cases(experience, here, situation.frame, self._seen)
        )

    def opening_against(self, frame: int, forces: Floats) -> Evidence:
        """For the opening, from the matches whose opponent had these `ENEMY_FORCES` at that frame."""
        experience = self._casebase.experience
        here, seen = np.zeros_like(self._seen), np.zeros_like(self._seen)
        here[ENEMY_FORCES], seen[ENEMY_FORCES] = forces, 1
        alike, weights = similar_cases(experience, here, frame, seen)
        runs, openings = 2 * experience.games + experience.sides, experience.openings
        likeness = np.zeros(runs.max() + 1)
        np.maximum.at(likeness, runs[alike], weights)
        cases = openings[np.argsort(-likeness[runs[openings]], kind="stable")[: len(alike)]]
        return pool(experience, np.zeros_like(here), np.zeros_like(here), cases, likeness[runs[cases]] + 1e-6)

    def _catch_up(self) -> None:
        if self._unread:
            self._traits = self._tracker.traits(*self._unread)[-1:]
            self._unread.clear()
