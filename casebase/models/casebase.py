"""The case base: everything that is learned from recorded matches. formats/casebase_file.py stores it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from casebase.domain.arena import Arena
from casebase.domain.arrays import Floats
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Goal, Outcome
from casebase.domain.parameters import DEFAULT_STRATEGY, PARAMETERS, Strategy
from casebase.domain.recording import UNSTEERED
from casebase.features.situations import column_names
from casebase.features.summary import OWN, SIDES
from casebase.features.unit_types import changed_types, type_names
from casebase.models.opponent_model import OpponentModel
from casebase.models.pooled_cases import PooledCases
from casebase.models.sight_model import SightModel
from casebase.models.unit_worth import Exchanges
from casebase.paper.fitness import FitnessFunction
from casebase.paper.index import GameIndex


@dataclass(frozen=True)
class Standing:
    """How strong the mixture was at one point of the training."""

    matches: int
    payoffs: dict[str, float]  # against plain AAI and each outside opponent, from -1 to 1


@dataclass(frozen=True)
class League:
    players: list[str]  # the strategies that play to win, and the outside opponents
    payoffs: list[list[float]]  # the row's against the column's, from -1 to 1
    meetings: list[list[int]]  # the matches behind each
    mixture: dict[str, float]  # how often to open with each strategy
    best_single: str  # the strategy for whoever may play only one
    standings: list[Standing]
    # Elo over plain AAI, at even steps from no skill to all.
    skill_ratings: list[float] = field(default_factory=list)
    # Where the game has several factions, these two are for each, by its name in lower case.
    faction_mixtures: dict[str, dict[str, float]] = field(default_factory=dict)
    faction_best_singles: dict[str, str] = field(default_factory=dict)
    answers_pay: bool = True  # unless the league's players did better without answering the enemy's army

    @property
    def strategies(self) -> list[str]:
        """All that a policy may open with."""
        mixed = (name for each in (self.mixture, *self.faction_mixtures.values()) for name in each)
        return list(dict.fromkeys([*mixed, self.best_single, *self.faction_best_singles.values()]))

    def mixture_for(self, faction: str) -> dict[str, float]:
        return self.faction_mixtures.get(faction, self.mixture)

    def best_single_for(self, faction: str) -> str:
        return self.faction_best_singles.get(faction, self.best_single)


_FOR_THE_ENEMY = {"win": "loss", "loss": "win"}
_LARGEST_PATCH = 1 / 3  # of the unit types
_NAMED_CHANGES = 12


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
    """The one store of cases. `index` and `pooled_cases` are two views of `matches`, and refer to them by place.

    `index` has every observation, in the paper's few features. `pooled_cases` has about one a minute, in more
    detail and with what followed.
    """

    arena: Arena  # has every unit type of the matches, in the order of the fitness function's weights
    matches: list[StoredMatch]
    parameter_names: list[str]  # the columns of stored strategies
    measures: dict[str, Any]  # held-out accuracy, as `build` prints it
    fitness_function: FitnessFunction
    index: GameIndex
    opponents: OpponentModel
    pooled_cases: PooledCases
    fingerprint: str = ""  # SHA-256 of the bytes that it was read from; empty for one that was just built
    league: League | None = None  # if `train` made it
    sight: SightModel | None = None  # if its recordings told what was seen
    exchanges: Exchanges = ()  # from which the table of worth follows

    @cached_property
    def maps(self) -> list[str]:
        return sorted({match.map for match in self.matches})

    @cached_property
    def scores(self) -> Floats:
        """Of each case, whose number is 2 * game + side: 1 if it won, 0 if it lost, and otherwise 0.5."""
        return np.array([Outcome(each.outcome_for(side)).score for each in self.matches for side in SIDES])

    @property
    def situation_columns(self) -> list[str]:
        return column_names(self.opponents.strategies)

    def strategy(self, row: Floats) -> Strategy:
        """Parameters that are newer than the case base were at their defaults in its matches."""
        stored = zip(self.parameter_names, row.tolist(), strict=True)
        return {**DEFAULT_STRATEGY, **{name: PARAMETERS[name].kind(value) for name, value in stored}}

    def repertoire_strategy(self, number: int) -> Strategy:
        return self.strategy(self.pooled_cases.repertoire[number])

    @property
    def repertoire(self) -> dict[str, Strategy]:
        return {name: self.repertoire_strategy(number) for number, name in enumerate(self.pooled_cases.names)}

    @property
    def purposes(self) -> dict[str, Goal]:
        return dict(zip(self.pooled_cases.names, self.pooled_cases.purposes, strict=True))

    @property
    def trained_strategies(self) -> dict[str, Goal]:
        """Those that `train` found, which the repertoire keeps however seldom they were played."""
        return self.purposes if self.league else {}

    @property
    def has_answers(self) -> bool:
        """Whether to answer the enemy's army from its table of worth."""
        return bool(self.exchanges) and (self.league is None or self.league.answers_pay)

    @property
    def skill_ratings(self) -> list[float]:
        return self.league.skill_ratings if self.league else []

    def with_parts(self, **parts: Any) -> "CaseBase":
        return replace(self, **parts, fingerprint="", league=None).with_league(self.league)

    def with_league(self, league: League | None) -> "CaseBase":
        """Only as far as the repertoire holds the league's strategies."""
        names = self.pooled_cases.names

        def held(mixture: dict[str, float]) -> dict[str, float]:
            return {name: share for name, share in mixture.items() if name in names}

        if league is None or not held(league.mixture) or league.best_single not in names:
            return self
        known = replace(
            league,
            mixture=held(league.mixture),
            faction_mixtures={key: held(each) for key, each in league.faction_mixtures.items() if held(each)},
            faction_best_singles={
                key: each for key, each in league.faction_best_singles.items() if each in names
            },
        )
        return replace(self, league=known)

    def cite(self, game: int, side: int, frame: int, weight: float) -> dict[str, Any]:
        """One case, as a decision names it. `game` is a place in `matches`."""
        match = self.matches[game]
        return {
            "game": match.name,
            "side": side,
            "frame": frame,
            "weight": round(weight, 3),
            "outcome": match.outcome_for(side),
            "digest": match.digest,
        }

    def patch(self, arena: Arena) -> dict[str, str]:
        """How each unit type has changed since the case base was built. Another map may explain other types."""
        ours, theirs = type_names(self.arena), type_names(arena)
        changes = {name: ", ".join(facts) for name, facts in changed_types(self.arena, arena).items()}
        is_other_version = arena.game != self.arena.game
        if arena.map in self.maps or is_other_version:
            changes |= dict.fromkeys(sorted({*theirs} - {*ours}), "new")
        if [arena.map] == self.maps or is_other_version:
            changes |= dict.fromkeys(sorted({*ours} - {*theirs}), "gone")
        return changes

    def can_judge(self, arena: Arena) -> bool:
        """Whether the arena is of this case base's game, or of that game after a small patch."""
        ours = type_names(self.arena)
        is_related = not set(ours).isdisjoint(type_names(arena))
        return is_related and len(self.patch(arena)) <= _LARGEST_PATCH * len(ours)

    def check(self, arena: Arena) -> str:
        """Refuses another game. Returns a notice for a patch, and for another map."""
        if not self.can_judge(arena):
            raise UserError(
                f"the case base was built from {self.arena.game}, whose units differ from those of {arena.game}. "
                "Run `train`, or `collect` and `build`, for this game and pass --casebase, or use --policy none."
            )
        notices = []
        if changes := [f"{name} ({how})" for name, how in self.patch(arena).items()]:
            more = f" and {len(changes) - _NAMED_CHANGES} more" * (len(changes) > _NAMED_CHANGES)
            notices.append(
                f"Notice: these units have changed since the case base was built: {', '.join(changes[:_NAMED_CHANGES])}"
                f"{more}. It still works, and `spring-cbr train` brings it up to date."
            )
        if arena.map not in self.maps:
            notices.append(f"Notice: the case base has seen {', '.join(self.maps)}, but not {arena.map}")
        return "\n".join(notices)

    def for_arena(self, arena: Arena) -> "CaseBase":
        """This case base, for observations that number the unit types as `arena` does. It refuses another game.

        A type that the case base has never seen adds nothing to the material.
        """
        if arena.rules == self.arena.rules:
            return self
        self.check(arena)
        return replace(
            self, arena=arena, fitness_function=self.fitness_function.renumbered(self.arena, arena)
        )
