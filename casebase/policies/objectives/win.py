"""To win: the best prospect of a win, less what it costs to wait for another kind of factory."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arrays import Flags, Floats, Indices
from casebase.domain.outcomes import Outcome
from casebase.features.situations import OWN_FACTORIES
from casebase.models.experience import EARLY_FRAMES, NO_STRATEGY, WIN, Experience
from casebase.policies.base import Situation
from casebase.policies.evidence import MODEL_WEIGHT, Evidence
from casebase.policies.objectives.base import Objective

_NEW_FACTORY_MARGIN = 0.2
_HOPELESS = -0.8  # a payoff against the league's mixture: one win in ten
_FACTORY_LIKINGS = ("PREFER_BOTS", "PREFER_VEHICLES", "PREFER_AIRCRAFT")  # in the order of OWN_FACTORIES


class Win(Objective):
    switch_margin = 0.05
    wanted = Outcome.WIN

    def worth(self, evidence: Evidence, situation: Situation) -> Floats:
        return self.prospects(evidence, situation) - self._handicaps(evidence.here)

    def opening_mixture(self) -> Floats | None:
        """The league's, so that no one trick beats every opening."""
        league = self._casebase.league
        return np.array([league.mixture.get(name, 0) for name in self._experience.names]) if league else None

    def opening_cases(self) -> Indices:
        """A win is planned against any opponent."""
        return self._experience.openings

    def _suitable(self) -> Flags:
        """Those that do not spare the enemy's commander, and that the league has not found hopeless."""
        league = self._casebase.league
        hopeless = (
            [each for each in league.players if league.payoff_against_mixture(each) < _HOPELESS]
            if league
            else []
        )
        return np.asarray(
            (self._values("COMMANDER_PRIORITY") >= 0) & ~np.isin(self._experience.names, hopeless)
        )

    def prospects(self, evidence: Evidence, situation: Situation) -> Floats:
        prospects = evidence.expected[:, WIN]
        will_answer = situation.observation is None and self._models_opponent
        return prospects + self._opening_gains if will_answer else prospects

    @cached_property
    def _opening_gains(self) -> Floats:
        experience = self._experience
        cases, openings = first_reviews(experience)
        handicaps = self._handicaps(experience.points[cases]) + experience.doubt
        return gain_from_answering(experience, cases, openings, handicaps)

    @cached_property
    def _favourite_factories(self) -> Flags:
        """[kind of factory, strategy]"""
        likings = np.array([self._values(name) for name in _FACTORY_LIKINGS])
        return np.asarray(likings == likings.max(axis=0))

    def _handicaps(self, situations: NDArray[np.floating]) -> Floats:
        """[..., strategy]: the margin, where we have a factory but none that the strategy favours."""
        owned = situations[..., OWN_FACTORIES] > 0
        must_wait = owned.any(axis=-1, keepdims=True) & ~(owned @ self._favourite_factories)
        return np.asarray(_NEW_FACTORY_MARGIN * must_wait)


def first_reviews(experience: Experience) -> tuple[Indices, Indices]:
    """The cases at which an opening could first be left, and the opening that each one followed."""
    runs = 2 * experience.games + experience.sides
    opening_of = np.full(runs.max() + 1, NO_STRATEGY)
    opening_of[runs[experience.openings]] = experience.strategies[experience.openings]
    is_known = (experience.strategies != NO_STRATEGY) & (opening_of[runs] != NO_STRATEGY)
    (cases,) = np.nonzero(is_known & (experience.frames == EARLY_FRAMES[0]))
    return cases, opening_of[runs[cases]]


def gain_from_answering(
    experience: Experience, cases: Indices, openings: Indices, handicaps: Floats
) -> Floats:
    """For each opening: the prospect of a win that its matches missed by not answering the opponent best.

    `cases` and `openings` come from `first_reviews`, and `handicaps` is [case, strategy].
    """
    prospects = experience.intercepts[:, WIN] + np.einsum(
        "cf,sf->cs", experience.points[cases], experience.slopes[..., WIN]
    )
    best = (prospects - handicaps).argmax(axis=1)
    rows, count = np.arange(len(cases)), len(experience.names)
    gains = prospects[rows, best] - prospects[rows, experience.strategies[cases]]
    missed: Floats = np.bincount(openings, gains, count) / (
        np.bincount(openings, minlength=count) + MODEL_WEIGHT
    )
    return missed
