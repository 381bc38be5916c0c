"""A toy war with the bundled game's unit types. Both sides buy units; the dearer army pushes the front forward."""

import math
import random
from dataclasses import dataclass

from bridge.mock.shim import WireUnit
from casebase.domain.arena import Arena, UnitType
from casebase.domain.clock import OBSERVATION_INTERVAL
from casebase.domain.combat import Combat, Death, Harm
from casebase.domain.outcomes import Outcome
from casebase.domain.parameters import DEFAULT_STRATEGY, Strategy

_SECONDS_PER_STEP = 127 / 30
_ROLE_LIKINGS = {"raider": "PREFER_RAIDERS", "assault": "PREFER_ASSAULT", "long_range": "PREFER_LONG_RANGE"}


@dataclass
class _Side:
    strategy: Strategy
    units: dict[int, UnitType]
    metal: float = 600.0
    health: float = 100.0

    def owned(self, *roles: str) -> list[int]:
        return [id for id, kind in self.units.items() if kind.role in roles]


class Battle:
    """Only these parameters have an effect: MAX_MEX_DISTANCE, ARMY_LIMIT and the three ground-role likings."""

    def __init__(self, arena: Arena, seed: int, strategies: tuple[Strategy, Strategy]) -> None:
        self._arena, self._random = arena, random.Random(seed)
        commander = arena.unit_types[arena.commanders[0] - 1]
        self._sides = [_Side({**DEFAULT_STRATEGY, **strategies[id]}, {id: commander}) for id in (0, 1)]
        self._first = {kind.role: kind for kind in sorted(arena.unit_types, key=lambda kind: -kind.cost)}
        self._next_id = 2
        self._front = 0.5  # 0 is at side 0's commander
        self._frame, self.combat = 0, Combat([], [])

    def strategy(self, side: int) -> Strategy:
        return self._sides[side].strategy

    def apply(self, side: int, changes: Strategy) -> None:
        self._sides[side].strategy = {**self.strategy(side), **changes}

    @property
    def outcome(self) -> Outcome | None:
        return (
            Outcome.LOSS
            if self._sides[0].health <= 0
            else Outcome.WIN
            if self._sides[1].health <= 0
            else None
        )

    def income(self) -> list[float]:
        return [value for side in self._sides for value in (2.0 + 3 * len(side.owned("extractor")), 100.0)]

    def units(self) -> list[WireUnit]:
        rows = []
        for team, side in enumerate(self._sides):
            for id, kind in side.units.items():
                along = self._front if kind.role in _ROLE_LIKINGS else team
                x = self._arena.width * (0.78 - 0.56 * along + 0.05 * math.sin(id))
                z = self._arena.height * (0.22 + 0.56 * along + 0.05 * math.cos(3 * id))
                rows.append((id, kind.id, team, math.ceil(side.health) if id == team else 100, 1, x, z))
        return sorted(rows)

    def step(self) -> None:
        for side, income in zip(self._sides, self.income()[::2], strict=True):
            side.metal += income * _SECONDS_PER_STEP * self._random.uniform(0.5, 1.5)
            if (wanted := self._wanted(side)) and side.metal >= wanted.cost:
                side.metal -= wanted.cost
                side.units[self._next_id] = wanted
                self._next_id += 1
        armies = [side.owned(*_ROLE_LIKINGS) for side in self._sides]
        force = [
            500 + sum(side.units[id].cost for id in army)
            for side, army in zip(self._sides, armies, strict=True)
        ]
        share = force[0] / sum(force)
        self._front = min(max(self._front + 0.08 * (share - 0.5), 0), 1)
        loser = int(self._random.random() < share)
        if armies[loser] and self._random.random() < 0.25:
            self._kill(self._random.choice(armies[loser]), loser, max(armies[1 - loser], default=1 - loser))
        if self._front in (0, 1):
            self._sides[int(self._front)].health -= 9
        self._frame += OBSERVATION_INTERVAL

    def _kill(self, unit: int, side: int, by: int) -> None:
        kind, killer = self._sides[side].units.pop(unit), self._sides[1 - side].units[by]
        self.combat.deaths.append(Death(self._frame, unit, kind.id, side, 100, killer.id, 1 - side))
        self.combat.harms.append(Harm(1 - side, killer.id, kind.id, round(kind.health)))

    def _wanted(self, side: _Side) -> UnitType | None:
        if not side.owned("factory"):
            return self._first["factory"]
        if len(side.owned("extractor")) < min(side.strategy["MAX_MEX_DISTANCE"], 9):
            return self._first["extractor"]
        if len(side.owned(*_ROLE_LIKINGS)) >= side.strategy["ARMY_LIMIT"]:
            return None
        weights = [math.exp(4 * side.strategy[liking]) for liking in _ROLE_LIKINGS.values()]
        return self._first[self._random.choices(list(_ROLE_LIKINGS), weights)[0]]
