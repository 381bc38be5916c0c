"""Holds a strategy back, so that the fitness stays at a target. Costs are in first factories'."""

from collections import deque

import numpy as np

from casebase.domain.arena import Arena
from casebase.domain.arrays import Floats
from casebase.domain.clock import OBSERVATION_INTERVAL, minutes
from casebase.domain.observations import Observations, Sight
from casebase.domain.parameters import PARAMETERS, UNTRAINED_PLANNER, Strategy
from casebase.features.fitness import TIE_BAND
from casebase.features.own_sight import with_commander_assumed
from casebase.features.situations import spending
from casebase.features.summary import ENEMY
from casebase.policies.base import Policy, Situation
from casebase.policies.difficulty.levels import budget_of
from casebase.policies.wrapper import HeldBack

_SPARING = {
    **UNTRAINED_PLANNER,
    "COMMANDER_PRIORITY": -1,
    "COMMANDER_GUARD": 0,
    # A strategy that stakes its economy on an early win would not last.
    **{
        name: PARAMETERS[name].default
        for name in ("OPENING_MINES", "INCOME_PER_BUILDER", "ATTACK_ARMY", "ATTACK_MINUTE")
    },
    "PREFER_TECHNOLOGY": -1,  # the next level is safe to pay for only out of a lead
}
# With a guard, the planner keeps its army at home, and goes over its budgets if that army would lose a fight.
_HOLDING = {
    "COMMANDER_GUARD": 1,
    "PREFER_TECHNOLOGY": 0.4,
    "COMMANDER_LEASH": PARAMETERS["COMMANDER_LEASH"].low,
    "ATTACK_MINUTE": PARAMETERS["ATTACK_MINUTE"].high,
}

_SPARE = 0.9  # of army and of base beyond the opponent's, since surviving comes before the target
_FITNESS_PER_FACTORY = 20.0
_OPENING_MINUTES = 5
_REVIEW_FRAMES, _REVIEWS_WEIGHED = 3 * OBSERVATION_INTERVAL, 5
_BUDGET_STEP = 0.2  # so that not every review is a decision


class EvenGame(HeldBack):
    def __init__(self, inner: Policy) -> None:
        super().__init__(inner)
        self._budgets: tuple[float, float] | None = None  # of the army and of the base, while it is ahead
        self._plays_out = False
        self._leads: deque[float] = deque(maxlen=_REVIEWS_WEIGHED)
        self._theirs: deque[Floats] = deque(maxlen=_REVIEWS_WEIGHED)
        self._reviewed_at, self._looked_at = 0, 0

    def follow(self, situation: Situation) -> bool:
        if situation.observation and _shows_commander(self.context.arena, situation.observation):
            self._looked_at = situation.frame
        if situation.summary is None or situation.frame < self._reviewed_at + _REVIEW_FRAMES:
            return False
        before, self._reviewed_at = (self._budgets, self._plays_out), situation.frame
        self._plays_out = minutes(situation.frame) >= self.context.play_out
        self._budgets = None if self._plays_out else self._review(situation)
        return (self._budgets, self._plays_out) != before

    def applied_to(self, strategy: Strategy) -> Strategy:
        holding: Strategy = {}
        if self._budgets:
            army, base = (budget_of(self.context.arena, each) for each in self._budgets)
            holding = {**_HOLDING, "ARMY_BUDGET": army, "BASE_BUDGET": base}
        return strategy if self._plays_out else {**strategy, **_SPARING, **holding}

    def reason(self) -> str:
        if self._plays_out:
            return "plays the match out, at full strength"
        aim = f"the aim of {self.context.target:+.0f}"
        if self._budgets is None:
            return f"it is not clearly above {aim}, so it builds and attacks freely, but spares the commander"
        return (
            f"over the last minute it was {np.mean(self._leads):.0f} above {aim}, "
            "so it only keeps pace with the opponent, and defends"
        )

    def _assess(self, situation: Situation) -> tuple[float, Floats, Floats]:
        """The fitness, and each side's army and base.

        A fresh look into the enemy's base misses little. The estimate is rough, but does not go stale.
        """
        context, summary, estimate = self.context, situation.summary, situation.estimate
        assert summary is not None
        ours, theirs = spending(context.arena, summary)[0] / context.arena.factory_cost
        if not (estimate and context.casebase):
            return situation.fitness, ours, theirs
        (seen,) = context.casebase.fitness_function.assess(with_commander_assumed(summary)).fitness
        freshness = 1 / (1 + minutes(situation.frame - self._looked_at))
        if minutes(situation.frame) < _OPENING_MINUTES:
            # Later the estimate grows with our own forces, so each would drive the other up.
            theirs = theirs + (1 - freshness) * (estimate.spending - theirs).clip(0)
        return freshness * seen + (1 - freshness) * estimate.fitness, ours, theirs

    def _review(self, situation: Situation) -> tuple[float, float] | None:
        context = self.context
        fitness, ours, theirs = self._assess(situation)
        self._leads.append(fitness - context.target)
        self._theirs.append(theirs)
        lead, theirs = float(np.mean(self._leads)), np.max(self._theirs, axis=0)
        if lead < TIE_BAND:
            return None
        least = (theirs + _SPARE + context.target / _FITNESS_PER_FACTORY).clip(_SPARE)
        wanted = np.maximum(least, ours - lead / _FITNESS_PER_FACTORY)
        army, base = (_BUDGET_STEP * np.ceil(wanted / _BUDGET_STEP)).tolist()
        return army, base


def _shows_commander(arena: Arena, observation: Observations) -> bool:
    if observation.sight is None:
        return False
    units = observation.units[observation.sight & Sight.OURS > 0]
    return bool(arena.is_commander[units["type"][units["side"] == ENEMY] - 1].any())
