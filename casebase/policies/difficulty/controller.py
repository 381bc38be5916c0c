"""Holds a strategy back, so that the fitness stays at a target, and then plays the match out.

Costs are in first factories'. A strength of 1 lets the army and the base each cost as much as the opponent's.
"""

import math
from statistics import fmean
from typing import NamedTuple

import numpy as np

from casebase.domain.clock import FRAMES_PER_MINUTE, OBSERVATION_INTERVAL, minutes
from casebase.domain.parameters import NO_BUDGET, PARAMETERS, Strategy
from casebase.features.situations import ARMY, BASE
from casebase.features.summary import ENEMY, OUTER_RADIUS
from casebase.models.fitness_function import FitnessFunction
from casebase.policies.base import Context, Situation
from casebase.policies.difficulty.budgets import Ledger

# Only planned builders keep to a budget, and only squads defend the whole base.
_OBEDIENT = {"PLANNED_ECONOMY": 1, "SQUAD_SHARE": 1, "ARMY_LIMIT": 100, "ATTACK_ARMY": 0, "RAID_SHARE": 0}
# Scouts are paid from the army's budget.
_HOLDING = {"MAX_SCOUTS": 2, "COMMANDER_GUARD": 1}
# Squads that neither keep their distance nor fall back lose as much as they destroy, so a lead stops growing.
_CARELESS = {"SQUAD_DISTANCE": 0, "SQUAD_CAUTION": 0.3}
# Units outside squads attack in twos against any odds, which wears a stronger army down.
_PIECEMEAL = {"MAX_GROUP_SIZE": 2, "ATTACK_BOLDNESS": 50, "ATTACK_COMMITMENT": 1, "COMMANDER_GUARD": 0}
_NEVER = PARAMETERS["ATTACK_MINUTE"].high

# The aim makes up for what the fitness has missed the target by. It starts lower, since each attack that is beaten
# off leaves a lead.
_HEADROOM = 5.0
_FITNESS_PER_DOUBLING = 20.0  # of the strength by which the memory knows an aim
_LEARNING = 0.2  # of the miss, in a minute
_LARGEST_MISS, _AIM_RANGE = 25.0, (-25.0, 20.0)
_SETTLED_FRAMES = 3 * FRAMES_PER_MINUTE

# Surviving comes before the aim. These floors double for each `_FITNESS_PER_CARE` of the target.
_FITNESS_PER_CARE = 32.0
_LEAST_ARMY, _LEAST_ARMY_SHARE, _LEAST_BASE = 0.1, 0.85, 2.2
_WARY_FRAMES, _WARY_ARMY_MARGIN, _WARY_BASE_MARGIN, _WARY_CARE = 4 * FRAMES_PER_MINUTE, 1.1, 0.5, 0.4
_LEAD_DESPITE_AIRCRAFT = 25.0  # with more, it does not look for them
_STARVED = 0.7  # an army this far short of its budget lacks income
# Towers keep the commander alive and add little to the fitness, but they must not take the army's metal.
_TOWER_SHARE, _TOWER_WORTH, _NEARLY_BUILT, _LEAD_FOR_NO_TOWERS = 0.3, 0.25, 0.9, 3.0
_UNREADY_FRAMES = 2.5 * FRAMES_PER_MINUTE  # before which it neither attacks nor builds towers
# The fitness over the target at which each of these begins and ends.
_ATTACK_RANGE, _CARELESS_RANGE = (-8.0, -2.0), (8.0, 3.0)
_NOTABLE, _SMALL_BUDGET = 0.06, 0.5  # a change of a budget, as a share of it and a small one
_REVIEW_FRAMES = 3 * OBSERVATION_INTERVAL

# How a match is played out, by the target that was held.
_FINAL_DOUBLINGS = {-20: math.log2(0.1), -10: math.log2(0.35), 0: math.log2(0.6), 10: 0.0, 20: 2.0}
_FINAL_SQUAD_SHARE = {-20: 0.0, -10: 0.2, 0: 0.6, 10: 1.0}
_LEAD_TO_FINISH = {-20: 120.0, -10: 40.0, 0: -200.0}  # below it, the enemy's commander is still spared
_DECISIVE_LEAD = 50.0  # a share of what is left of such an opponent would be too little to end the match


class Limits(NamedTuple):
    army: float
    base: float
    attacks: bool = False
    fortifies: bool = False
    is_careless: bool = False
    spares: bool = True
    is_played_out: bool = False


class DifficultyController:
    def __init__(self, context: Context, function: FitnessFunction, strength: float | None = None) -> None:
        """`strength` is what `suited` was, if the opponent is known."""
        self._context, self._function = context, function
        self._aim = _FITNESS_PER_DOUBLING * math.log2(strength) if strength else context.target - _HEADROOM
        self._aims: list[float] = []
        self._limits = Limits(_SMALL_BUDGET, _LEAST_BASE)
        self._strength, self._changed_at = 1.0, 0

    @property
    def suited(self) -> float | None:
        """The strength that held the target, on average."""
        later = self._aims[len(self._aims) // 2 :]
        return 2 ** (fmean(later) / _FITNESS_PER_DOUBLING) if later else None

    def follow(self, situation: Situation) -> bool:
        """Takes every situation, and says whether the limits have changed."""
        if situation.summary is None:
            return False
        is_played_out = minutes(situation.frame) >= self._context.play_out
        if situation.frame >= _SETTLED_FRAMES and not is_played_out:
            self._correct_aim(situation.fitness)
        if situation.frame < self._changed_at + _REVIEW_FRAMES:
            return False
        ledger, old = Ledger(self._context.arena, self._function, situation), self._limits
        new = self._playing_out(situation, ledger) if is_played_out else self._holding(situation, ledger)
        gaps = (
            abs(now - before) / (before + _SMALL_BUDGET) for now, before in zip(new[:2], old[:2], strict=True)
        )
        if new[2:] == old[2:] and max(gaps) < _NOTABLE:
            return False
        self._limits, self._changed_at = new, situation.frame
        self._strength = (new.army + new.base) / max(ledger.theirs.sum(), 1)
        return True

    def applied_to(self, strategy: Strategy) -> Strategy:
        limits, unit = self._limits, self._context.arena.factory_cost
        budgets = {
            "ARMY_BUDGET": min(math.ceil(limits.army * unit), NO_BUDGET),
            "BASE_BUDGET": min(math.ceil(limits.base * unit), NO_BUDGET),
            "ATTACK_MINUTE": 0 if limits.attacks else _NEVER,
        }
        held = {**strategy, **_OBEDIENT, **budgets, **({"COMMANDER_PRIORITY": -1} if limits.spares else {})}
        if not limits.is_played_out:
            towers = {"TOWER_SHARE": _TOWER_SHARE if limits.fortifies else 0}
            return {**held, **_HOLDING, **towers, **(_CARELESS if limits.is_careless else {})}
        share = self._by_target(_FINAL_SQUAD_SHARE)
        return {**held, **_PIECEMEAL, "SQUAD_SHARE": share} if share < 1 else held

    def reason(self, situation: Situation) -> str:
        limits, size = self._limits, f"builds up to {self._strength:.0%} of what the opponent has"
        if limits.is_played_out:
            return f"plays the match out, and {size}"
        if situation.frame < _WARY_FRAMES:
            size = "builds enough to survive an early attack"
        stance = "attacks" if limits.attacks else "defends carelessly" if limits.is_careless else "defends"
        fitness = "not known yet" if math.isnan(situation.fitness) else f"{situation.fitness:+.0f}"
        state = f"fitness is {fitness} and the aim {self._context.target:+.0f}"
        return f"{state}, so it {size}, and {stance}"

    def _correct_aim(self, fitness: float) -> None:
        target = self._context.target
        miss = min(max(target - fitness, -_LARGEST_MISS), _LARGEST_MISS)
        offset = self._aim - target + _LEARNING * miss * minutes(OBSERVATION_INTERVAL)
        self._aim = target + min(max(offset, _AIM_RANGE[0]), _AIM_RANGE[1])
        self._aims.append(self._aim)

    def _holding(self, situation: Situation, ledger: Ledger) -> Limits:
        old, excess = self._limits, situation.fitness - self._context.target
        care = 2 ** (self._context.target / _FITNESS_PER_CARE)
        army, base = ledger.budgets_for(self._aim, *self._floors(situation, ledger, care))
        if army > ledger.ours[ARMY] + _STARVED:
            base = max(base, min(care, 1) * ledger.theirs[BASE])
        # A factory answers only aircraft that the team has seen, and an attack finds them.
        if is_exposed := ledger.lacking_anti_air > 0 and excess < _LEAD_DESPITE_AIRCRAFT:
            army = max(army, ledger.ours[ARMY] + ledger.lacking_anti_air)
        is_ready, is_army_built = situation.frame > _UNREADY_FRAMES, ledger.ours[ARMY] >= _NEARLY_BUILT * army
        return Limits(
            army,
            base,
            attacks=is_exposed or (is_ready and excess < _ATTACK_RANGE[old.attacks]),
            fortifies=bool(is_ready and is_army_built and excess < _LEAD_FOR_NO_TOWERS),
            is_careless=situation.frame >= _WARY_FRAMES and excess > _CARELESS_RANGE[old.is_careless],
        )

    def _floors(self, situation: Situation, ledger: Ledger, care: float) -> tuple[float, float]:
        assert situation.summary is not None
        # The fitness can flatter an army that loses a defence, so from a level game up the costs must match.
        feared = self._by_target({-20: ledger.matching_army, 0: ledger.theirs[ARMY]})
        army, base = _LEAST_ARMY_SHARE * min(care, 1) * ledger.matching_army + _LEAST_ARMY, _LEAST_BASE
        if situation.frame < _WARY_FRAMES:
            army = care**_WARY_CARE * feared + min(care**2, care) * _WARY_ARMY_MARGIN
            base = max(base, care**_WARY_CARE * ledger.theirs[BASE] + _WARY_BASE_MARGIN)
        if situation.summary.threat[0, ENEMY, OUTER_RADIUS] > 0:
            army = max(army, care * feared)
        return max(army - _TOWER_WORTH * ledger.towers, _LEAST_ARMY), base

    def _playing_out(self, situation: Situation, ledger: Ledger) -> Limits:
        spares = situation.fitness <= self._by_target(_LEAD_TO_FINISH)
        sizes = 2 ** self._by_target(_FINAL_DOUBLINGS) * ledger.theirs
        if not spares and situation.fitness > _DECISIVE_LEAD:
            sizes = np.maximum(sizes, 2 * ledger.ours)
        return Limits(sizes[ARMY], sizes[BASE], attacks=True, spares=spares, is_played_out=True)

    def _by_target(self, points: dict[int, float]) -> float:
        return float(np.interp(self._context.target, list(points), list(points.values())))
