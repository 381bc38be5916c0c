"""The case base: everything that is learned from recorded matches. formats/casebase_file.py stores it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from casebase.domain.arena import Arena
from casebase.domain.arrays import Floats
from casebase.domain.errors import UserError
from casebase.domain.parameters import DEFAULT_STRATEGY, PARAMETERS, Strategy
from casebase.domain.recording import UNSTEERED
from casebase.features.sides import OWN
from casebase.features.unit_types import in_order_of, is_same_game, type_names
from casebase.models.experience import Experience
from casebase.models.fitness_function import FitnessFunction
from casebase.models.history import History
from casebase.models.league import League
from casebase.models.opponent_model import OpponentModel

_FOR_THE_ENEMY = {"win": "loss", "loss": "win"}


@dataclass(frozen=True)
class StoredMatch:
    """A match that the case base has learned from, as its observer saw it."""

    name: str
    map: str
    seed: int | None
    opponent: str
    outcome: str
    digest: str
    style: str = ""  # the opponent's; empty if unknown
    play_style: str = ""

    @property
    def is_against_a_style(self) -> bool:
        return self.style not in ("", UNSTEERED)

    def outcome_for(self, side: int) -> str:
        return self.outcome if side == OWN else _FOR_THE_ENEMY.get(self.outcome, self.outcome)


@dataclass(frozen=True, eq=False)
class CaseBase:
    arena: Arena  # has every unit type of the matches, in the order of the fitness function's weights
    matches: list[StoredMatch]
    parameter_names: list[str]  # the columns of stored strategies
    measures: dict[str, Any]  # held-out accuracy, as `build` prints it
    fitness_function: FitnessFunction
    history: History
    opponents: OpponentModel
    experience: Experience
    fingerprint: str = ""  # SHA-256 of the bytes that it was read from; empty for one that was just built
    league: League | None = None  # if `train` made it

    @property
    def games(self) -> list[StoredMatch]:
        """`matches`, by the name that users' policies know."""
        return self.matches

    @property
    def evaluation(self) -> FitnessFunction:
        """`fitness_function`, by the name that users' policies know."""
        return self.fitness_function

    @cached_property
    def maps(self) -> list[str]:
        return sorted({match.map for match in self.matches})

    def strategy(self, row: Floats) -> Strategy:
        """Parameters that are newer than the case base were at their defaults in its matches."""
        stored = zip(self.parameter_names, row.tolist(), strict=True)
        return {**DEFAULT_STRATEGY, **{name: PARAMETERS[name].kind(value) for name, value in stored}}

    def cite(self, game: int, side: int, frame: int, weight: float) -> dict[str, Any]:
        """One case, as a decision names it. `game` is a place in `matches`."""
        match = self.matches[game]
        return {
            "game": match.name,
            "side": side,
            "frame": frame,
            "weight": round(weight, 3),
            "outcome": match.outcome_for(side),
        }

    def can_judge(self, arena: Arena) -> bool:
        """Whether the arena is of this case base's game. Only another map explains other unit types."""
        ours, theirs = set(type_names(self.arena)), set(type_names(arena))
        has_gained = arena.map in self.maps and not theirs <= ours
        has_lost = [arena.map] == self.maps and not ours <= theirs
        return is_same_game(self.arena, arena) and not (has_gained or has_lost)

    def check(self, arena: Arena) -> str:
        """Refuses another game. Returns a notice for another map."""
        if not self.can_judge(arena):
            raise UserError(
                f"the case base was built from {self.arena.game}, whose units differ from those of {arena.game}. "
                "Run `collect` and `build` for this game and pass --casebase, or use --policy none."
            )
        if arena.map in self.maps:
            return ""
        return f"Notice: the case base has seen {', '.join(self.maps)}, but not {arena.map}"

    def for_arena(self, arena: Arena) -> "CaseBase":
        """This case base, for observations that number the unit types as `arena` does. It refuses another game.

        A type that the case base has never seen adds nothing to the material.
        """
        if arena.rules == self.arena.rules:
            return self
        self.check(arena)
        learned = self.fitness_function
        function = replace(
            learned,
            unit_costs=in_order_of(arena, self.arena, learned.unit_costs),
            unit_weights=in_order_of(arena, self.arena, learned.unit_weights),
        )
        return replace(self, arena=arena, fitness_function=function)
