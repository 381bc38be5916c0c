"""A difficulty is a rating, and the bot meets it by playing with less skill.

*Skill* runs from 0 to 1, at which a strategy is played as it is. `train` measures its ratings in a game.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arena import TOWER_ROLES, Arena
from casebase.domain.clock import minutes
from casebase.domain.memory import Encounter
from casebase.domain.outcomes import AUTO, HARDEST, Outcome
from casebase.domain.parameters import NO_BUDGET, PARAMETERS, UNTRAINED_PLANNER, Strategy
from casebase.features.situations import army_types
from casebase.models.casebase import CaseBase
from casebase.policies.base import Policy, Situation
from casebase.policies.wrapper import HeldBack

_LOWEST_RATING = -150.0  # Elo, so that the easiest level is safely below plain AAI
# In first factories' costs: the army at the start, and what a minute adds to it without skill and with all.
# From about half skill the mines cannot pay for that much, so they alone set the pace.
_FIRST_ARMY, _SLOWEST_GROWTH, _FASTEST_GROWTH = 0.4, 0.05, 6.0
# The limit on mines just below full skill. It is about what the bot holds at full strength against an equal
# opponent, since a higher limit would not weaken it.
_FIRST_MINES, _MINES_PER_MINUTE = 4, 0.75
_USUAL_OPENING_MINES = 3  # what the planner builds if OPENING_MINES is 0
_SPARING = {
    "COMMANDER_PRIORITY": -1,
    "COMMANDER_GUARD": 0,
}  # with a guard, the planner would hold the game level
_LATEST_ATTACK = 10  # the minute, without skill
# Of `auto`. The nth step is the first, divided by n to the power of the last of these.
_FIRST_LEVEL, _FIRST_STEP, _SMALLEST_STEP, _SETTLING = 50.0, 25.0, 6.0, 0.75


def budget_of(arena: Arena, factories: float) -> int:
    """From a number of first factories' costs."""
    return min(math.ceil(factories * arena.factory_cost), NO_BUDGET)


def base_budget(arena: Arena, own_units: NDArray[np.void], most_mines: int) -> int:
    """The cost of the present base plus that of the missing mines, or 0 if none is missing.

    With more to spend, several builders would each begin a mine at once, and so go beyond the limit.
    Even at 0, the planner builds towers, a first factory, and the power that it lacks.
    """
    if not (is_mine := arena.has_role("extractor")).any():
        return NO_BUDGET
    types = own_units["type"] - 1
    if (missing := most_mines - int(is_mine[types].sum())) <= 0:
        return 0
    is_base = ~army_types(arena) & ~arena.has_role(*TOWER_ROLES)
    cost = (arena.investment * is_base)[types].sum() + (missing - 0.5) * arena.costs[is_mine].min()
    return min(math.ceil(cost) + 1, NO_BUDGET)


def rating_of(difficulty: float, casebase: CaseBase) -> float | None:
    """The levels lie evenly between the weakest and the best play. None if no training has measured those."""
    if not (ratings := casebase.skill_ratings):
        return None
    lowest = min(max(ratings[0], _LOWEST_RATING), ratings[-1])
    return lowest + difficulty / HARDEST * (ratings[-1] - lowest)


def skill_of(difficulty: float, casebase: CaseBase) -> float:
    ratings, wanted = casebase.skill_ratings, rating_of(difficulty, casebase)
    # Several skills may have rated alike at either end.
    if wanted is None or wanted == ratings[0] or difficulty == HARDEST:
        return difficulty / HARDEST
    return float(np.interp(wanted, ratings, np.linspace(0, 1, len(ratings))))


def next_difficulty(encounters: Sequence[Encounter]) -> float:
    """A step down after each win of the bot's, and up after each loss, so that it settles where it wins half.

    The steps shrink as it gets to know the opponent, but never so far that it could not follow them.
    """
    if not (rated := [each for each in encounters if each.note.get(AUTO) is not None]):
        return _FIRST_LEVEL
    step = max(_FIRST_STEP / len(rated) ** _SETTLING, _SMALLEST_STEP)
    direction = {Outcome.WIN: -1, Outcome.LOSS: 1}.get(Outcome(rated[-1].outcome), 0)
    return float(min(max(round(rated[-1].note[AUTO] + direction * step), 0), HARDEST))


class Level(HeldBack):
    def __init__(self, inner: Policy) -> None:
        super().__init__(inner)
        context, wanted = self.context, self.context.difficulty
        known = [each for each in context.memory if each.opponent == context.opponent]
        self._difficulty = next_difficulty(known) if wanted is None or isinstance(wanted, str) else wanted
        self._skill = skill_of(self._difficulty, self.casebase)
        self._rating = rating_of(self._difficulty, self.casebase)
        self._minute, self._spares, self._base_budget = 1, context.play_out > 0, NO_BUDGET

    def on_match_end(self, outcome: Outcome) -> dict[str, Any] | None:
        note = super().on_match_end(outcome)
        return {**(note or {}), AUTO: self._difficulty} if self.context.difficulty == AUTO else note

    @property
    def _most_mines(self) -> int:
        return round(math.pow(_FIRST_MINES + _MINES_PER_MINUTE * self._minute, self._skill))

    def follow(self, situation: Situation) -> bool:
        before, now = (self._minute, self._spares, self._base_budget), minutes(situation.frame)
        self._spares = now < self.context.play_out
        if self._skill < 1 and situation.own_units is not None:
            self._minute = math.floor(now) + 1
            self._base_budget = base_budget(self.context.arena, situation.own_units, self._most_mines)
        return (self._minute, self._spares, self._base_budget) != before

    def applied_to(self, strategy: Strategy) -> Strategy:
        """With less skill it takes fewer mines, mixes its units, and attacks later and more carelessly.

        Its income is small, so its losses count, and a stronger player can finish it.
        """
        skill, sparing = self._skill, _SPARING if self._spares else {}
        if skill == 1:
            return {**strategy, **sparing}
        growth = _SLOWEST_GROWTH * (_FASTEST_GROWTH / _SLOWEST_GROWTH) ** skill
        careless = PARAMETERS["SQUAD_CAUTION"].low
        return {
            **strategy,
            **{name: skill * value for name, value in strategy.items() if name.startswith("PREFER_")},
            **UNTRAINED_PLANNER,
            "ARMY_BUDGET": budget_of(self.context.arena, _FIRST_ARMY + self._minute * growth),
            "BASE_BUDGET": self._base_budget,
            "OPENING_MINES": min(strategy["OPENING_MINES"] or _USUAL_OPENING_MINES, self._most_mines),
            "ATTACK_MINUTE": max(strategy["ATTACK_MINUTE"], _LATEST_ATTACK * (1 - skill)),
            "SQUAD_DISTANCE": skill * strategy["SQUAD_DISTANCE"],
            "SQUAD_CAUTION": careless + skill * (strategy["SQUAD_CAUTION"] - careless),
            **sparing,
        }

    def reason(self) -> str:
        rated = "" if self._rating is None else f", a rating of {self._rating:+.0f}"
        spares = ", and spares the enemy's commander" * self._spares
        return (
            f"at difficulty {self._difficulty:g}{rated}, it plays with {self._skill:.0%} of its skill{spares}"
        )
