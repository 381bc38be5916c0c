"""Holds a strategy back to a strength, which follows the fitness towards a target.

A strength of 1 lets the army and the base each cost as much as the opponent's; 0.5, half as much.
"""

import math
from statistics import fmean
from typing import NamedTuple

import numpy as np

from casebase.domain.arrays import Floats
from casebase.domain.clock import FRAMES_PER_MINUTE, OBSERVATION_INTERVAL, minutes
from casebase.domain.parameters import NO_BUDGET, PARAMETERS, Strategy
from casebase.features.conduct import ARMY, BASE, spending
from casebase.features.sides import ENEMY, OWN
from casebase.features.summary import MIDDLE_RADIUS
from casebase.policies.base import Context, Situation

# Only planned builders keep to a budget, and only squads defend the whole base.
_OBEDIENT = {"PLANNED_ECONOMY": 1, "SQUAD_SHARE": 1, "ARMY_LIMIT": 100, "ATTACK_ARMY": 0, "RAID_SHARE": 0}
# Units outside squads attack in twos against any odds, which wears a stronger army down.
_PIECEMEAL = {"MAX_GROUP_SIZE": 2, "ATTACK_BOLDNESS": 50, "ATTACK_COMMITMENT": 1, "COMMANDER_GUARD": 0}
# Towers keep the commander alive and add little to the fitness, but they must not take the army's metal.
_TOWER_SHARE, _NEARLY_BUILT = 0.45, 0.9
_NEVER = PARAMETERS["ATTACK_MINUTE"].high
_FITNESS_PER_DOUBLING = 20.0  # the first guess at the strength for a target
_HASTE = 0.3  # doublings of strength for each 10 of fitness short of the target
_LEARNING = 0.15  # doublings a minute, likewise
_LARGEST_ERROR = 25.0
_LEVELS = (-2.5, 1.5)  # doublings
_SETTLED_FRAMES = 3 * FRAMES_PER_MINUTE
_LEAST_ARMY, _LEAST_BASE = 0.4, 3.0  # in first factories' costs
# In the opening, and with enemies near the commander, surviving comes before the target.
_WARY_FRAMES, _WARY_STRENGTH, _WARY_MARGIN = 4 * FRAMES_PER_MINUTE, 1.25, 1.2
# The fitness over the target below which an attack begins, and above which it ends.
_ATTACK_RANGE, _WARY_ATTACK_RANGE = (-8.0, -2.0), (0.0, 6.0)
_NOTABLE = 0.12  # a change of a budget
_REVIEW_FRAMES = 3 * OBSERVATION_INTERVAL
# How a match is played out, by the target that was held.
_FINAL_DOUBLINGS = {-20: math.log2(0.1), -10: math.log2(0.35), 0: math.log2(0.6), 10: 0.0, 20: 2.0}
_FINAL_SQUAD_SHARE = {-20: 0.0, 0: 1.0}
_LEAD_TO_FINISH = {-20: 120.0, -10: 40.0, 0: -200.0}  # below it, the enemy's commander is still spared


class Limits(NamedTuple):
    army: float
    base: float
    attacks: bool = False
    fortifies: bool = False
    spares: bool = True
    is_played_out: bool = False


class Restraint:
    def __init__(self, context: Context, strength: float | None = None) -> None:
        """`strength` is the one to start at, if the opponent is known."""
        self._context, self._unit = context, context.arena.factory_cost
        self._level = math.log2(strength) if strength else context.target / _FITNESS_PER_DOUBLING
        self._levels: list[float] = []
        self._limits = Limits(_LEAST_ARMY, _LEAST_BASE)
        self._strength, self._changed_at = 2**self._level, 0

    @property
    def suited(self) -> float | None:
        """The strength that held the target, on average."""
        return 2 ** fmean(self._levels[len(self._levels) // 2 :]) if self._levels else None

    def follow(self, situation: Situation) -> bool:
        """Takes every situation, and says whether the limits have changed."""
        context, old = self._context, self._limits
        if situation.summary is None:
            return False
        error = min(max(context.target - situation.fitness, -_LARGEST_ERROR), _LARGEST_ERROR) / 10
        is_played_out = minutes(situation.frame) >= context.play_out
        if situation.frame >= _SETTLED_FRAMES and not is_played_out:
            self._level = min(
                max(self._level + _LEARNING * error * minutes(OBSERVATION_INTERVAL), _LEVELS[0]), _LEVELS[1]
            )
            self._levels.append(self._level)
        if situation.frame < self._changed_at + _REVIEW_FRAMES:
            return False
        spent = spending(context.arena, situation.summary)[0] / self._unit
        theirs = situation.estimate.spending if situation.estimate else spent[ENEMY]
        if is_played_out:
            strength = 2 ** self._by_target(_FINAL_DOUBLINGS)
            spares = situation.fitness <= self._by_target(_LEAD_TO_FINISH)
            army, base = strength * theirs[ARMY], strength * theirs[BASE]
            new = Limits(army, base, attacks=True, spares=spares, is_played_out=True)
        else:
            strength = 2 ** (self._level + _HASTE * error)
            new = self._holding(situation, strength, spent[OWN], theirs)
        gaps = (
            abs(now - before) / (before + _LEAST_ARMY) for now, before in zip(new[:2], old[:2], strict=True)
        )
        if new[2:] == old[2:] and max(gaps) < _NOTABLE:
            return False
        self._limits, self._strength, self._changed_at = new, strength, situation.frame
        return True

    def applied_to(self, strategy: Strategy) -> Strategy:
        limits = self._limits
        budgets = {
            "ARMY_BUDGET": min(math.ceil(limits.army * self._unit), NO_BUDGET),
            "BASE_BUDGET": min(math.ceil(limits.base * self._unit), NO_BUDGET),
            "ATTACK_MINUTE": 0 if limits.attacks else _NEVER,
        }
        held = {**strategy, **_OBEDIENT, **budgets, **({"COMMANDER_PRIORITY": -1} if limits.spares else {})}
        if not limits.is_played_out:
            return {**held, "COMMANDER_GUARD": 1, "TOWER_SHARE": _TOWER_SHARE if limits.fortifies else 0}
        share = self._by_target(_FINAL_SQUAD_SHARE)
        return {**held, **_PIECEMEAL, "SQUAD_SHARE": share} if share < 1 else held

    def reason(self, situation: Situation) -> str:
        size = f"builds up to {self._strength:.0%} of what the opponent has"
        if situation.frame < _WARY_FRAMES and not self._limits.is_played_out:
            size = "builds enough to survive an early attack"
        if self._limits.is_played_out:
            return f"plays the match out, and {size}"
        stance = "attacks" if self._limits.attacks else "defends"
        state = f"fitness is {situation.fitness:+.0f} and the aim {self._context.target:+.0f}"
        return f"{state}, so it {size}, and {stance}"

    def _holding(self, situation: Situation, strength: float, ours: Floats, theirs: Floats) -> Limits:
        assert situation.summary is not None
        target, is_wary = self._context.target, situation.frame < _WARY_FRAMES
        excess = situation.fitness - target
        army, base = strength * theirs[ARMY], strength * theirs[BASE]
        if is_wary:
            army, base = (_WARY_STRENGTH * theirs[each] + _WARY_MARGIN for each in (ARMY, BASE))
        elif situation.summary.threat[0, ENEMY, MIDDLE_RADIUS] > 0 and excess < 10:
            army = max(army, theirs[ARMY])
        # A lead in buildings does not stop an attack, so it never excuses a smaller army than the target does.
        army = max(army, 2 ** (min(target, 0) / _FITNESS_PER_DOUBLING) * theirs[ARMY])
        begin, end = _WARY_ATTACK_RANGE if is_wary else _ATTACK_RANGE
        return Limits(
            army + _LEAST_ARMY,
            max(base, _LEAST_BASE),
            attacks=excess < (end if self._limits.attacks else begin),
            fortifies=bool(ours[ARMY] >= _NEARLY_BUILT * army),
        )

    def _by_target(self, points: dict[int, float]) -> float:
        return float(np.interp(self._context.target, list(points), list(points.values())))
