"""Holds a strategy back, so that the fitness stays at a target.

Costs are in first factories'. A strength of 1 lets the army and the base each cost as much as the opponent's.
"""

import math
from statistics import fmean
from typing import NamedTuple

from casebase.domain.clock import OBSERVATION_INTERVAL, minutes
from casebase.domain.parameters import PARAMETERS, UNTRAINED_PLANNER, Strategy
from casebase.features.situations import spending
from casebase.features.summary import ENEMY
from casebase.policies.base import Context, Situation
from casebase.policies.difficulty.levels import budgets

_HOLDING = {
    **UNTRAINED_PLANNER,
    "COMMANDER_PRIORITY": -1,
    "COMMANDER_GUARD": 1,
    "COMMANDER_LEASH": PARAMETERS["COMMANDER_LEASH"].low,
    "TOWER_SHARE": 0.2,  # towers keep the commander alive, and add little to the fitness
    "ATTACK_ARMY": 0,
    "RAID_SHARE": 0,
}

_FITNESS_PER_DOUBLING = 20.0  # of the strength
_LEARNING = 0.3  # the share of a miss that is learned in a minute
_MOST_DOUBLINGS = 1.5  # of the strength, for the present miss and for what is learned
_STANCE_MISS = 6.0  # by which it must be behind to attack
# Surviving comes before the target.
_LEAST_STRENGTH, _SPARE_ARMY, _LEAST_BASE = 0.8, 0.9, 2.2
_REVIEW_FRAMES = 3 * OBSERVATION_INTERVAL
_BUDGET_STEP = 0.2  # so that not every review is a decision


class _Limits(NamedTuple):
    army: float
    base: float
    stance: str


class EvenGame:
    def __init__(self, context: Context, strength: float | None = None) -> None:
        """`strength` is what `suited` was, if the opponent is known."""
        self._context = context
        self._doublings = math.log2(strength) if strength else context.target / _FITNESS_PER_DOUBLING
        self._learned: list[float] = []
        self._limits: _Limits | None = _Limits(_SPARE_ARMY, _LEAST_BASE, "defends")  # None once it plays out
        self._strength, self._reviewed_at = 2**self._doublings, 0

    @property
    def suited(self) -> float | None:
        """The strength that held the target, on average."""
        return 2 ** fmean(self._learned[len(self._learned) // 2 :]) if self._learned else None

    def follow(self, situation: Situation) -> bool:
        """Takes every situation, and says whether the limits have changed."""
        if situation.summary is None or situation.frame < self._reviewed_at + _REVIEW_FRAMES:
            return False
        before, self._reviewed_at = self._limits, situation.frame
        self._limits = self._review(situation) if minutes(situation.frame) < self._context.play_out else None
        return self._limits != before

    def applied_to(self, strategy: Strategy) -> Strategy:
        if self._limits is None:
            return strategy
        army, base, stance = self._limits
        return {
            **strategy,
            **_HOLDING,
            **budgets(self._context.arena, army, base),
            "ATTACK_MINUTE": 0 if stance == "attacks" else PARAMETERS["ATTACK_MINUTE"].high,
        }

    def reason(self, situation: Situation) -> str:
        if self._limits is None:
            return "plays the match out, at full strength"
        fitness = "not known yet" if math.isnan(situation.fitness) else f"{situation.fitness:+.0f}"
        return (
            f"fitness is {fitness} and the aim {self._context.target:+.0f}, "
            f"so it builds up to {self._strength:.0%} of what the opponent has, and {self._limits.stance}"
        )

    def _review(self, situation: Situation) -> _Limits:
        """The strength answers the present miss, and what the past ones have taught."""
        assert situation.summary is not None
        arena, lead = self._context.arena, situation.fitness - self._context.target
        miss = _within(-lead / _FITNESS_PER_DOUBLING, _MOST_DOUBLINGS)
        self._doublings = _within(
            self._doublings + _LEARNING * minutes(_REVIEW_FRAMES) * miss, _MOST_DOUBLINGS
        )
        self._learned.append(self._doublings)
        self._strength = 2 ** (self._doublings + miss)
        seen = spending(arena, situation.summary)[0, ENEMY] / arena.factory_cost
        their_army, their_base = situation.estimate.spending if situation.estimate else seen
        strength = max(self._strength, _LEAST_STRENGTH)
        army, base = strength * their_army + _SPARE_ARMY, max(strength * their_base, _LEAST_BASE)
        return _Limits(_stepped(army), _stepped(base), "attacks" if lead < -_STANCE_MISS else "defends")


def _within(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)


def _stepped(budget: float) -> float:
    return _BUDGET_STEP * math.ceil(budget / _BUDGET_STEP)
