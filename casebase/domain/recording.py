"""What a recording holds."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from casebase.domain.arena import Arena
from casebase.domain.combat import Combat
from casebase.domain.observations import Observations
from casebase.domain.outcomes import Outcome
from casebase.domain.parameters import Strategy
from casebase.domain.rules import Rules

UNSTEERED = "unsteered"  # the style of AAI with default or random numbers; both build a little of everything
POLICY_FAILED = "policy_failed"
DEALT = "turns"  # in place of a faction: the game's own rule gives one
_FACTIONS_SETTLED = 900  # the frame
RESIGNED = "the bot resigned a match against a person"  # an ending's detail
ADJUDGED = "a training ended the match early, since its winner was sure"  # likewise


class ControllerKind(StrEnum):
    AAI = "aai"  # ours, steered or not
    SKIRMISH_AI = "ai"
    LUA_AI = "lua_ai"
    HUMAN = "human"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Decision:
    frame: int
    phase: int
    fitness: float | None  # None where it cannot be computed, as without a case base
    parameters: Strategy  # the whole strategy after the decision
    changed: Strategy
    reason: str
    # The cases behind it. Each has `game`, `side`, `frame`, `weight` and `outcome`.
    cases: list[dict[str, Any]] = field(default_factory=list)
    strategy: str = ""  # its name, if the policy gave one


@dataclass(frozen=True)
class Review:
    """One time that a policy weighed its strategies, whether or not it then switched."""

    frame: int
    prospects: Mapping[str, float]  # by the strategy's name
    chosen: str


@dataclass(frozen=True)
class SeatRecord:
    """Who played one team, and how."""

    team: int
    ally: int  # teams with the same number are on one side
    controller: ControllerKind = ControllerKind.UNKNOWN
    name: str = "unknown"
    faction: str = ""
    handicap: float = 0.0  # the share by which the host raised its income
    policy: str = "none"
    goal: str = "win"
    target: float = 0.0
    style: str = ""  # what an opponent model should call it; empty if its way of playing has no name
    play_style: str = ""
    # Each strategy with the frame from which it was in force; none unless the seat is AAI's.
    strategies: list[tuple[int, Strategy]] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    play_out: float = math.inf  # with `goal` and `target`, these three make its aim
    sight: str = "all"
    difficulty: float | str | None = None
    reviews: list[Review] = field(default_factory=list)
    given_faction: str = ""  # by the start script, if the game then dealt it another


@dataclass(frozen=True)
class Ending:
    outcome: Outcome
    frames: int
    digest: str
    reproducible: bool
    detail: str = ""
    units_built: int = 0  # by the observer's side
    policy_failed: bool = False  # on any seat

    @property
    def verdict(self) -> str:
        """What the match counts as. After a policy has failed, the outcome is nobody's achievement."""
        return POLICY_FAILED if self.policy_failed and not self.outcome.is_failure else self.outcome.value

    @property
    def is_result(self) -> bool:
        return not (self.outcome.is_failure or self.policy_failed)


@dataclass(frozen=True, eq=False)
class Recording:
    arena: Arena
    seats: tuple[SeatRecord, ...]  # the observer's first, then its enemies', then its allies'
    observations: Observations = field(default_factory=lambda: Observations.joined([]))
    ending: Ending | None = None  # None if the recording was cut off
    seed: int | None = None  # a lobby's match has none
    defaults: Strategy = field(default_factory=dict)  # AAI's settings for the game
    disabled: tuple[int, ...] = ()  # unit types that the host ruled out
    builds: Mapping[str, str] = field(default_factory=dict)  # of the engine, plugin, game and map
    last: Observations | None = None  # the field at the match's last frame
    combat: Combat | None = None  # only the referee of a private match counts it
    # A lobby's match has neither, nor has one that an earlier release recorded.
    max_minutes: float | None = None
    rules: Rules | None = None
    start_units: Mapping[str, str] = field(
        default_factory=dict
    )  # the name of each faction's, if they are known

    @property
    def ours(self) -> SeatRecord:
        return self.seats[0]

    @property
    def theirs(self) -> SeatRecord:
        """The first enemy's seat."""
        return next(iter(self.enemies), SeatRecord(team=-1, ally=-1))

    @property
    def enemies(self) -> list[SeatRecord]:
        return [seat for seat in self.seats if seat.ally != self.ours.ally]

    @property
    def allies(self) -> list[SeatRecord]:
        return [seat for seat in self.seats[1:] if seat.ally == self.ours.ally]

    def team_of_side(self, side: int) -> int | None:
        """None unless the side has a single player."""
        seats = self.enemies if side else [self.ours, *self.allies]
        return seats[0].team if len(seats) == 1 else None

    @property
    def strategies(self) -> list[tuple[int, Strategy]]:
        return self.ours.strategies

    @property
    def decisions(self) -> list[Decision]:
        return self.ours.decisions

    @property
    def sides(self) -> int:
        """With more than two, the observations sum up enemies that fight each other, so they give no fitness."""
        return len({seat.ally for seat in self.seats})

    @property
    def unfairness(self) -> str:
        """Why this is no duel on equal terms, or nothing if it is one."""
        if len(self.seats) != 2 or self.seats[0].ally == self.seats[1].ally:
            return f"it is no duel: {len(self.seats)} teams played on {self.sides} sides"
        if favoured := next((seat for seat in self.seats if seat.handicap), None):
            return f"team {favoured.team} had a handicap of {favoured.handicap:+.0%} income"
        if self.disabled:
            names = (self.arena.unit_types[id - 1].name for id in self.disabled[:3])
            return f"the host disabled units, such as {', '.join(names)}"
        return ""


def with_played_factions(recording: Recording) -> Recording:
    """A game or its own AI may swap a player's start unit as the match begins, so the units have the last word."""
    seen, kinds = recording.observations, recording.arena.unit_types
    if seen.teams is None or not recording.start_units:
        return recording
    early = slice(seen.sizes[seen.frames <= _FACTIONS_SETTLED].sum())
    factions = {unit: faction for faction, unit in recording.start_units.items()}
    owned = zip(seen.teams[early].tolist(), seen.units["type"][early].tolist(), strict=True)
    last_units = {team: kinds[id - 1].name for team, id in owned if kinds[id - 1].name in factions}

    def as_played(seat: SeatRecord) -> SeatRecord:
        unit = last_units.get(seat.team)
        if unit is None or unit == recording.start_units.get(seat.faction.lower()):
            return seat
        return replace(seat, faction=factions[unit], given_faction=seat.faction or DEALT)

    return replace(recording, seats=tuple(map(as_played, recording.seats)))
