"""Follows one match, and retrieves the evidence for its present situation."""

import numpy as np

from casebase.domain.arena import Arena
from casebase.domain.arrays import Floats, Indices
from casebase.features.conduct import TRAIT_NAMES, ConductTracker
from casebase.features.sides import ENEMY
from casebase.features.situations import ABOUT_THE_OPPONENT, ENEMY_LOOKS, describe
from casebase.features.summary import Summary
from casebase.models.casebase import CaseBase
from casebase.policies.base import Situation
from casebase.policies.evidence import Evidence, pool, similar_cases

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

    def opening_against(self, frame: int, looks: Floats) -> Evidence:
        """For the opening, from the matches whose opponent had these `ENEMY_LOOKS` at that frame."""
        experience = self._casebase.experience
        here, seen = np.zeros_like(self._seen), np.zeros_like(self._seen)
        here[ENEMY_LOOKS], seen[ENEMY_LOOKS] = looks, 1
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
