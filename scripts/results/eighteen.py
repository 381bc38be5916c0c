"""The opponents that adaptation is measured against. They were written before the training, and are never edited.

Each is the untrained planner with the settings below. They name roles and no units, so they play any game.
"""

from typing import ClassVar

import numpy as np

from spring_cbr import Choice, Policy, Situation, Strategy

_FRAMES_PER_MINUTE = 1800
_LIKINGS = {
    "raider": "PREFER_RAIDERS",
    "assault": "PREFER_ASSAULT",
    "long_range": "PREFER_LONG_RANGE",
    "artillery": "PREFER_ARTILLERY",
    "gunship": "PREFER_AIRCRAFT",
}
_GREEDY = {"OPENING_MINES": 5, "INCOME_PER_BUILDER": 5}
_ALL_IN = {"OPENING_MINES": 2, "INCOME_PER_BUILDER": 14, "SQUAD_CAUTION": 1.1}
_ANSWERS = {"raider": "assault", "assault": "long_range", "long_range": "raider", "artillery": "raider"}


def _army(*roles: str) -> dict[str, float]:
    likings = {name: 1.0 if role in roles else -0.5 for role, name in _LIKINGS.items()}
    return {"PLANNED_ECONOMY": 1, "SQUAD_SHARE": 1, **likings}


class _Timed(Policy):
    armies: ClassVar[dict[float, str]]  # from each minute on
    plan: ClassVar[Strategy] = {}

    def decide(self, situation: Situation) -> Choice | None:
        role = self.armies[max(at for at in self.armies if at * _FRAMES_PER_MINUTE <= situation.frame)]
        is_new = situation.parameters[_LIKINGS[role]] != 1
        return Choice({**_army(role), **self.plan}, f"{role} from now on") if is_new else None


class RaidersThenAssault(_Timed):
    armies: ClassVar = {0: "raider", 2.5: "assault"}


class AssaultThenLongRangeThenRaiders(_Timed):
    armies: ClassVar = {0: "assault", 3: "long_range", 7: "raider"}
    plan = _GREEDY


class LongRangeThenAircraft(_Timed):
    armies: ClassVar = {0: "long_range", 4: "gunship"}


class _Reactive(Policy):
    """It looks every half minute, and sees through the fog."""

    opening: ClassVar[str]
    _looked_at = 0

    def army_against(self, ours: dict[str, float], theirs: dict[str, float]) -> Strategy:
        """Both are the costs of what stands, by role."""
        raise NotImplementedError

    def decide(self, situation: Situation) -> Choice | None:
        if situation.summary is None:
            return Choice(_army(self.opening), f"opens with {self.opening}")
        if situation.frame < self._looked_at + _FRAMES_PER_MINUTE / 2:
            return None
        arena, self._looked_at = self.context.arena, situation.frame
        ours, theirs = (
            {role: float(np.sum(costs[arena.has_role(role)])) for role in _ANSWERS}
            for costs in situation.summary.counts[0] * arena.costs
        )
        army = self.army_against(ours, theirs) if any(theirs.values()) else {}
        is_new = any(situation.parameters[name] != value for name, value in army.items())
        return Choice(army, "answers the enemy's army") if is_new else None


class AnswersTheMainForce(_Reactive):
    opening = "long_range"

    def army_against(self, ours: dict[str, float], theirs: dict[str, float]) -> Strategy:
        return _army(_ANSWERS[max(theirs, key=theirs.__getitem__)])


class AnswersEveryForce(_Reactive):
    opening = "raider"

    def army_against(self, ours: dict[str, float], theirs: dict[str, float]) -> Strategy:
        return _army(*(_ANSWERS[role] for role, cost in theirs.items() if 4 * cost >= sum(theirs.values())))


class CopiesWhenBehind(_Reactive):
    opening = "assault"

    def army_against(self, ours: dict[str, float], theirs: dict[str, float]) -> Strategy:
        is_behind = sum(theirs.values()) > 1.2 * sum(ours.values())
        return _army(max(theirs, key=theirs.__getitem__)) if is_behind else {}


_SINGLE = {
    "all-in raiders": _army("raider") | _ALL_IN,
    "greedy assault": _army("assault") | _GREEDY,
    "long range behind towers": _army("long_range") | {"TOWER_SHARE": 0.2},
    "artillery": _army("artillery"),
    "aircraft": _army("gunship"),
    "advanced assault": _army("assault") | {"PREFER_TECHNOLOGY": 0.7},
}
_MIXED = {
    "raiders and long range": _army("raider", "long_range"),
    "greedy raiders and long range": _army("raider", "long_range") | _GREEDY | {"RAID_SHARE": 0.2},
    "assault and artillery": _army("assault", "artillery"),
    "late assault and artillery": _army("assault", "artillery") | _GREEDY | {"ATTACK_MINUTE": 5},
    "advanced raiders and long range": _army("raider", "long_range") | {"PREFER_TECHNOLOGY": 0.7},
    "every ground role": _army("raider", "assault", "long_range", "artillery"),
}
_CHANGING = [
    RaidersThenAssault,
    AssaultThenLongRangeThenRaiders,
    LongRangeThenAircraft,
    AnswersTheMainForce,
    AnswersEveryForce,
    CopiesWhenBehind,
]
GROUPS: dict[str, list[object]] = {
    "One army": [{"name": name, **strategy} for name, strategy in _SINGLE.items()],
    "A mixed army": [{"name": name, **strategy} for name, strategy in _MIXED.items()],
    "A changing army": list(_CHANGING),
}
