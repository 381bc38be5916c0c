"""Holds a strategy back, so that the fitness stays at a target. Costs are in first factories'."""

from collections import deque
from typing import NamedTuple

import numpy as np

from casebase.domain.arena import Arena
from casebase.domain.arrays import Floats
from casebase.domain.clock import OBSERVATION_INTERVAL, minutes
from casebase.domain.observations import Observations, Sight
from casebase.domain.parameters import PARAMETERS, UNTRAINED_PLANNER, Strategy
from casebase.features.own_sight import with_commander_assumed
from casebase.features.situations import ARMY, spending
from casebase.features.summary import ENEMY
from casebase.policies.base import Policy, Situation
from casebase.policies.difficulty.levels import budgets
from casebase.policies.wrapper import HeldBack

_HOLDING = {
    **UNTRAINED_PLANNER,
    "COMMANDER_PRIORITY": -1,
    "COMMANDER_GUARD": 1,
    "COMMANDER_LEASH": PARAMETERS["COMMANDER_LEASH"].low,
    "OPENING_MINES": PARAMETERS["OPENING_MINES"].default,  # more would lead the factory away from home
    "PREFER_TECHNOLOGY": 0,
    "ATTACK_ARMY": 0,
    "RAID_SHARE": 0,
    # An army that waits for the enemy needs range and no speed, and has nowhere to fall back to.
    "RANGE_WORTH": PARAMETERS["RANGE_WORTH"].high,
    "SPEED_WORTH": 0,
    "SQUAD_DISTANCE": 1,
    "SQUAD_CAUTION": PARAMETERS["SQUAD_CAUTION"].low,
}

_SPARE = 0.9  # of army and of base beyond the opponent's, since surviving comes before the target
_FITNESS_PER_FACTORY = 20.0
_SAFE_ODDS = 2  # of the armies, for an attack that leaves the commander alone
_OPENING_MINUTES = 5
_REVIEW_FRAMES, _REVIEWS_WEIGHED = 3 * OBSERVATION_INTERVAL, 5
_BUDGET_STEP = 0.2  # so that not every review is a decision


class _Limits(NamedTuple):
    army: float
    base: float
    attacks: bool = False


class EvenGame(HeldBack):
    def __init__(self, inner: Policy) -> None:
        super().__init__(inner)
        self._limits: _Limits | None = _Limits(_SPARE, _SPARE)  # None once it plays out
        self._leads: deque[float] = deque(maxlen=_REVIEWS_WEIGHED)
        self._theirs: deque[Floats] = deque(maxlen=_REVIEWS_WEIGHED)
        self._reviewed_at, self._looked_at = 0, 0

    def follow(self, situation: Situation) -> bool:
        if situation.observation and _shows_commander(self.context.arena, situation.observation):
            self._looked_at = situation.frame
        if situation.summary is None or situation.frame < self._reviewed_at + _REVIEW_FRAMES:
            return False
        before, self._reviewed_at = self._limits, situation.frame
        self._limits = self._review(situation) if minutes(situation.frame) < self.context.play_out else None
        return self._limits != before

    def applied_to(self, strategy: Strategy) -> Strategy:
        if self._limits is None:
            return strategy
        army, base, attacks = self._limits
        return {
            **strategy,
            **_HOLDING,
            **budgets(self.context.arena, army, base),
            "ATTACK_MINUTE": 0 if attacks else PARAMETERS["ATTACK_MINUTE"].high,
        }

    def reason(self) -> str:
        if self._limits is None:
            return "plays the match out, at full strength"
        aim, stance = (
            f"the aim of {self.context.target:+.0f}",
            "attacks" if self._limits.attacks else "defends",
        )
        if not self._leads:
            return f"it keeps pace with the opponent for {aim}, and {stance}"
        lead = np.mean(self._leads)
        return (
            f"over the last minute it was {abs(lead):.0f} {'below' if lead < 0 else 'above'} {aim}, "
            f"so it {'builds up' if lead < 0 else 'only keeps pace with the opponent'}, and {stance}"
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

    def _review(self, situation: Situation) -> _Limits:
        context = self.context
        fitness, ours, theirs = self._assess(situation)
        self._leads.append(fitness - context.target)
        self._theirs.append(theirs)
        lead, theirs = float(np.mean(self._leads)), np.max(self._theirs, axis=0)
        least = theirs + _SPARE + context.target / _FITNESS_PER_FACTORY
        wanted = np.maximum(least, ours - lead / _FITNESS_PER_FACTORY).clip(_SPARE)
        army, base = (_BUDGET_STEP * np.ceil(wanted / _BUDGET_STEP)).tolist()
        return _Limits(army, base, bool(lead < 0 and ours[ARMY] > _SAFE_ODDS * theirs[ARMY]))


def _shows_commander(arena: Arena, observation: Observations) -> bool:
    if observation.sight is None:
        return False
    units = observation.units[observation.sight & Sight.OURS > 0]
    return bool(arena.is_commander[units["type"][units["side"] == ENEMY] - 1].any())
