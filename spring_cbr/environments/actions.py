"""From an agent's action to a strategy: a number for each parameter, or a choice among whole strategies."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from bridge.match.players import named_strategy
from bridge.match.spec import Scenario
from bridge.match.steering import Steering
from casebase.domain.arena import Arena
from casebase.domain.errors import UserError
from casebase.domain.parameters import PARAMETERS, Strategy
from casebase.features.situations import ARMY_GROUPS
from casebase.features.summary import OWN
from casebase.models.casebase import CaseBase
from casebase.policies.base import Choice, Situation

ActionsLike: TypeAlias = str | Sequence[str] | Mapping[str, Strategy | str | Path]

_REASON = "the agent's action"
_ARMIES = {f"PREFER_{group.upper()}": roles for group, roles in ARMY_GROUPS.items() if group != "towers"}


def unmet_likings(arena: Arena, situation: Situation) -> set[str]:
    """Those for an army that none of our factories can build. Until we have begun one, any first factory counts."""
    owned = np.zeros(len(arena.unit_types), bool)
    if situation.summary is not None:
        owned = arena.is_factory & (
            situation.summary.counts[0, OWN] + situation.summary.unfinished[0, OWN] > 0
        )
    (factories,) = (owned if owned.any() else arena.is_factory & (arena.levels <= 1)).nonzero()
    roles = {arena.unit_types[id - 1].role for each in factories for id in arena.unit_types[each].builds}
    return {liking for liking, wanted in _ARMIES.items() if roles.isdisjoint(wanted)}


class Dials:
    """-1 is a parameter's lowest value, 0 the game's default and 1 its highest, so all zeros leave AAI alone."""

    def __init__(self, names: Sequence[str]) -> None:
        for name in names:
            if name not in PARAMETERS:
                raise UserError(
                    f"actions names {name!r}, which is no parameter. spring_cbr.PARAMETERS has them."
                )
            if names.count(name) > 1:
                raise UserError(f"actions names {name} twice. Keep one.")
        self.names = tuple(names)
        self._ends = np.array([(PARAMETERS[name].low, PARAMETERS[name].high) for name in names]).T

    def space(self) -> spaces.Space[Any]:
        return spaces.Box(-1, 1, (len(self.names),))

    def mask(self, unmet: set[str]) -> NDArray[np.int8]:
        return np.array([name not in unmet for name in self.names], np.int8)

    def choice(self, action: Any, defaults: Strategy) -> Choice:
        turns = _numbers(action, "biuf")
        if turns is None or turns.shape != (len(self.names),) or np.isnan(turns).any():
            raise UserError(
                f"the action is {action!r}. Give an array of {len(self.names)} numbers from -1 to 1."
            )
        usual = np.array([defaults[name] for name in self.names])
        values = usual + np.minimum(np.abs(turns), 1) * (np.where(turns < 0, *self._ends) - usual)
        return Choice(
            {
                name: PARAMETERS[name].clamp(value) if turn else defaults[name]
                for name, turn, value in zip(self.names, turns.tolist(), values.tolist(), strict=True)
            },
            _REASON,
        )


class Menu:
    """A strategy leaves nothing of the one before: what it does not set returns to the game's default."""

    def __init__(self, strategies: Mapping[str, Strategy]) -> None:
        self.names, self._strategies = tuple(strategies), list(strategies.values())

    def space(self) -> spaces.Space[Any]:
        return spaces.Discrete(len(self.names))

    def mask(self, unmet: set[str]) -> NDArray[np.int8]:
        """A strategy can be carried out if one of the armies that it likes best can be built. One action always can."""
        mask = []
        for strategy in self._strategies:
            best = max(strategy.get(liking, 0) for liking in _ARMIES)
            mask.append(best <= 0 or any(strategy.get(each) == best for each in _ARMIES.keys() - unmet))
        return np.array(mask if any(mask) else [1] * len(mask), np.int8)

    def choice(self, action: Any, defaults: Strategy) -> Choice:
        place = _numbers(action, "iu")
        if place is None or place.size != 1 or not 0 <= (index := int(place.item())) < len(self.names):
            raise UserError(f"the action is {action!r}. Give a whole number from 0 to {len(self.names) - 1}.")
        name = str(self.names[index])
        return Choice({**defaults, **self._strategies[index]}, f"{name}: {_REASON}", name=name)


def actions_for(
    given: ActionsLike, steering: Steering, scenario: Scenario, load_casebase: Callable[[], CaseBase]
) -> Dials | Menu:
    if isinstance(given, Mapping) and given:
        return Menu({name: _strategy(name, each, steering, scenario) for name, each in given.items()})
    if isinstance(given, list | tuple) and given:
        return Dials(given)
    if given == "parameters":
        return Dials(list(PARAMETERS))
    if given == "repertoire":
        casebase = load_casebase()
        pooled_cases = casebase.pooled_cases
        if not pooled_cases.names:
            raise UserError("the case base has no repertoire to choose from. Name one that `train` made.")
        return Menu(
            dict(zip(pooled_cases.names, map(casebase.strategy, pooled_cases.repertoire), strict=True))
        )
    raise UserError(
        f"actions is {given!r}. Give 'parameters', 'repertoire', a list of parameters' names, "
        "or a dict of named strategies."
    )


def _strategy(name: str, given: Strategy | str | Path, steering: Steering, scenario: Scenario) -> Strategy:
    if not isinstance(given, str | Path | Mapping):
        raise UserError(f"the action {name!r} is {given!r}. Give a strategy file, or a dict of parameters.")
    return named_strategy(given, steering, scenario)[1]


def _numbers(action: Any, kinds: str) -> np.ndarray | None:
    """None unless it is an array of one of these kinds of NumPy's."""
    try:
        numbers = np.asarray(action)
    except ValueError:
        return None
    return numbers.astype(float) if numbers.dtype.kind in kinds else None
