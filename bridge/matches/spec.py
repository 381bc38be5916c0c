"""Everything that decides how a match goes. It can be sent to another process or machine."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from bridge.defaults import DEFAULT_GAME, DEFAULT_MAP, DEFAULT_MINUTES
from bridge.matches.seats import AAI, Controller, Human, LuaAI, Seat
from casebase.domain.clock import FRAMES_PER_MINUTE

# What each seat's generators are drawn for. Changing a word changes every match.
_AAI_DRAWS, _POLICY_DRAWS = ("player", "opponent"), ("policy", "opponent policy")


@dataclass(frozen=True)
class Field:
    """Where a match is played, and for how long."""

    game: str = DEFAULT_GAME
    map: str = DEFAULT_MAP
    data_folders: tuple[Path, ...] = ()
    max_minutes: float = DEFAULT_MINUTES
    aai_config: str | None = None  # the checked file's text

    @property
    def last_frame(self) -> int:
        return max(1, round(self.max_minutes * FRAMES_PER_MINUTE))


@dataclass(frozen=True)
class MatchSpec:
    seed: int
    field: Field
    seats: tuple[Seat, ...]  # the first is AAI's, and the match is observed and judged from there
    speed: float | None = None  # None is as fast as is fair
    service: bool = True  # False plays without the bridge, to measure its cost
    watched: bool = False  # in the graphical engine, by a spectator

    @property
    def ours(self) -> AAI:
        assert isinstance(self.seats[0].controller, AAI)
        return self.seats[0].controller

    @property
    def theirs(self) -> Controller:
        return self.seats[1].controller

    @property
    def team(self) -> int:
        return self.seats[0].team

    @property
    def in_lockstep(self) -> bool:
        """Whether every order lands on a known frame, which makes the match reproducible at any speed."""
        return all(isinstance(seat.controller, AAI | LuaAI) for seat in self.seats)

    @property
    def has_human(self) -> bool:
        return any(isinstance(seat.controller, Human) for seat in self.seats)

    @property
    def has_window(self) -> bool:
        return self.watched or self.has_human

    @property
    def served(self) -> dict[int, AAI]:
        """The controllers that talk to the service, by the index of their seat."""
        return {
            index: aai
            for index, seat in enumerate(self.seats)
            if self.service
            and isinstance(aai := seat.controller, AAI)
            and (index == 0 or aai.policy or aai.is_led)
        }

    def draw(self, purpose: str) -> int:
        """A 24-bit number from the seed, as Spring's Lua holds no larger one exactly."""
        return int.from_bytes(hashlib.sha256(f"{self.seed} {purpose}".encode()).digest()[:3])

    def aai_seed(self, seat: int) -> int:
        return self.draw(_AAI_DRAWS[seat])

    def policy_seed(self, seat: int) -> int:
        return self.draw(_POLICY_DRAWS[seat])


def duel(
    seed: int,
    field: Field | None = None,
    ours: AAI | None = None,
    theirs: Controller | None = None,
    team: int = 0,
    factions: tuple[str | None, str | None] = (None, None),
    speed: float | None = None,
) -> MatchSpec:
    seats = Seat(ours or AAI(), team, factions[0]), Seat(theirs or AAI(), 1 - team, factions[1])
    return MatchSpec(seed, field or Field(), seats, speed)
