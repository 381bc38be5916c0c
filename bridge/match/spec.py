"""Everything that decides how a match goes: who plays, where and for how long. It can be sent to another machine."""

import hashlib
import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import ClassVar, cast

from bridge.content.lookup import Content, find_content
from bridge.defaults import DEFAULT_GAME, DEFAULT_MAP
from bridge.engine.cache import fingerprint
from bridge.engine.engines import Engine, chosen_engine
from bridge.match.options import DEFAULT_MINUTES, DEFAULT_POLICY_TIMEOUT
from bridge.match.policies import NO_POLICY, policy_fingerprint
from casebase.discovery.verdicts import Judge
from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.memory import Memory
from casebase.domain.outcomes import Aim
from casebase.domain.parameters import Strategy
from casebase.domain.recording import ControllerKind, Decision, Review, SeatRecord
from casebase.domain.rules import Rules
from casebase.formats.settings import SpringSettings
from casebase.models.casebase import CaseBase
from casebase.policies.base import Policy

CALLER = "caller"  # in place of a policy: whoever steps through the match decides


@dataclass(frozen=True)
class OurBot:
    """The bot that our plugin runs, in any seat: under a policy, or with one strategy throughout.

    It holds its policy and its case base loaded, so that editing their files cannot change a run that has begun.
    """

    kind: ClassVar = ControllerKind.AAI
    name: str = "aai"
    parameters: Strategy = field(default_factory=dict)  # in force until a policy changes them
    policy_name: str = NO_POLICY
    policy: type[Policy] | None = None
    aim: Aim = field(default_factory=Aim)
    casebase: CaseBase | str | None = None  # a name stands for the one that is shipped for the game
    settings: SpringSettings = field(default_factory=SpringSettings)
    timeout: float = DEFAULT_POLICY_TIMEOUT
    style: str = ""
    play_style: str = ""
    memory: Memory | None = None

    @property
    def is_led(self) -> bool:
        return self.policy_name == CALLER

    @property
    def fingerprint(self) -> str:
        """Of every field that can change its play, so a new field counts without being named here."""
        encounters = self.memory.encounters() if self.memory and self.policy else ()
        playing = vars(self) | {
            "policy_name": None,  # which may hold a path
            "timeout": None,
            "parameters": {name: float(value) for name, value in self.parameters.items()},
            "policy": self.policy and policy_fingerprint(cast(type, self.policy)),
            "casebase": getattr(self.casebase, "fingerprint", self.casebase),
            "memory": encounters,
        }
        return fingerprint(json.dumps(playing, sort_keys=True, default=asdict))


@dataclass(frozen=True)
class SkirmishAI:
    kind: ClassVar = ControllerKind.SKIRMISH_AI
    name: str
    version: str
    folders: tuple[Path, ...] = ()  # where it may be installed

    @property
    def idles_by_design(self) -> bool:
        return self.name in ("NullAI", "NullJavaAI", "NullOOJavaAI")


@dataclass(frozen=True)
class LuaAI:
    """One that the game brings. It runs among the game's rules, so it is in lockstep with them."""

    kind: ClassVar = ControllerKind.LUA_AI
    name: str


@dataclass(frozen=True)
class Human:
    kind: ClassVar = ControllerKind.HUMAN
    name: str = "human"


Controller = OurBot | SkirmishAI | LuaAI | Human
Factions = tuple[str | None, str | None]  # ours and the enemy's; None is the game's first


@dataclass(frozen=True)
class Seat:
    controller: Controller
    team: int  # it also picks the start position
    faction: str | None = None  # None is the game's first

    @property
    def ally(self) -> int:
        """Even teams play against odd ones."""
        return self.team % 2

    @property
    def must_build(self) -> bool:
        """Whether building nothing shows that the controller does not work."""
        if isinstance(self.controller, SkirmishAI):
            return not self.controller.idles_by_design
        return not isinstance(self.controller, Human)


# What each seat's generators are drawn for. Changing a word changes every match.
_AAI_DRAWS, _POLICY_DRAWS = ("player", "opponent"), ("policy", "opponent policy")


@dataclass(frozen=True)
class Scenario:
    """Where a match is played, and for how long."""

    game: str = DEFAULT_GAME
    map: str = DEFAULT_MAP
    data_folders: tuple[Path, ...] = ()
    max_minutes: float = DEFAULT_MINUTES
    rules: Rules = field(default_factory=Rules)
    keeps_log: bool = False  # also of a match that did not fail
    engine: Engine = field(default_factory=chosen_engine)

    def find_content(self) -> Content:
        return find_content(self.game, self.map, self.data_folders, self.engine)

    @property
    def last_frame(self) -> int:
        return max(1, round(self.max_minutes * FRAMES_PER_MINUTE))


@dataclass(frozen=True)
class Branch:
    """The match follows a recorded one up to an observation, and its own policies answer from that one on."""

    frame: int
    digest: str  # of the recorded observations up to that one
    recorded: tuple[SeatRecord, ...]
    seed: int = 0  # of the random numbers from there on; 0 keeps the recorded match's
    # Otherwise each continuation replays the beginning, to the same effect.
    forks: bool = field(default=True, repr=False)

    def strategies(self, seat: int) -> list[tuple[int, Strategy]]:
        return [
            (frame, strategy) for frame, strategy in self.recorded[seat].strategies if frame <= self.frame
        ]


@dataclass(frozen=True)
class MatchSpec:
    seed: int
    scenario: Scenario
    # The first is AAI's, and the match is observed and judged from there. Then its enemies, then its allies.
    seats: tuple[Seat, ...]
    speed: float | None = None  # None is as fast as is fair
    service: bool = True  # False plays without the bridge, to measure its cost
    watched: bool = False  # in the graphical engine, by a spectator
    branch: Branch | None = None
    team_play: bool = True  # of the first seat
    judge: Judge | None = None  # that may end the match early

    @property
    def ours(self) -> OurBot:
        assert isinstance(self.seats[0].controller, OurBot)
        return self.seats[0].controller

    @property
    def theirs(self) -> Controller:
        return self.seats[1].controller

    @property
    def team(self) -> int:
        return self.seats[0].team

    def side_of(self, seat: int) -> int:
        """As in the observations: 0 is ours, and 1 the enemy's."""
        return self.seats[seat].ally ^ self.seats[0].ally

    @property
    def opponent_name(self) -> str:
        names = (seat.controller.name for seat in self.seats if seat.ally != self.seats[0].ally)
        return " and ".join(names) + self.scenario.rules.bonus_mark

    @property
    def other_bots(self) -> list[SkirmishAI]:
        return [seat.controller for seat in self.seats if isinstance(seat.controller, SkirmishAI)]

    @property
    def in_lockstep(self) -> bool:
        """Whether every order lands on a known frame, which makes the match reproducible at any speed."""
        return all(isinstance(seat.controller, OurBot | LuaAI) for seat in self.seats)

    @property
    def why_not_reproducible(self) -> str:
        if not self.in_lockstep:
            name = self.other_bots[0].name if self.other_bots else self.theirs.name
            return f"{name}'s orders do not come in lockstep"
        return "the graphical engine does not repeat a seed's match" if self.watched else ""

    @property
    def has_human(self) -> bool:
        return any(isinstance(seat.controller, Human) for seat in self.seats)

    @property
    def has_window(self) -> bool:
        return self.watched or self.has_human

    @property
    def served(self) -> dict[int, OurBot]:
        """The controllers that talk to the service, by the index of their seat."""
        return {
            index: our_bot
            for index, seat in enumerate(self.seats)
            if self.service
            and isinstance(our_bot := seat.controller, OurBot)
            and (index == 0 or our_bot.policy or our_bot.is_led)
        }

    def with_ours(self, our_bot: OurBot) -> "MatchSpec":
        return replace(self, seats=(replace(self.seats[0], controller=our_bot), *self.seats[1:]))

    def reseeded(self, seed: int) -> "MatchSpec":
        """Another continuation from the same branch."""
        assert self.branch
        return replace(self, branch=replace(self.branch, seed=seed))

    def earlier_decisions(self, seat: int) -> list[Decision]:
        """Those that a continuation inherits."""
        return (
            [each for each in self.branch.recorded[seat].decisions if each.frame < self.branch.frame]
            if self.branch
            else []
        )

    def earlier_reviews(self, seat: int) -> list[Review]:
        branch = self.branch
        return [each for each in branch.recorded[seat].reviews if each.frame < branch.frame] if branch else []

    def branch_seed(self, purpose: str) -> int | None:
        """None where the random numbers run on as they were."""
        return (
            self.draw(f"{purpose} in continuation {self.branch.seed}")
            if self.branch and self.branch.seed
            else None
        )

    def draw(self, purpose: str) -> int:
        """A 24-bit number from the seed, as Spring's Lua holds no larger one exactly."""
        return int.from_bytes(hashlib.sha256(f"{self.seed} {purpose}".encode()).digest()[:3])

    def aai_seed(self, seat: int) -> int:
        return self.draw(_AAI_DRAWS[seat] if seat < 2 else f"player {seat}")

    def policy_seed(self, seat: int) -> int:
        return self.draw(_POLICY_DRAWS[seat] if seat < 2 else f"policy of player {seat}")


def duel(
    seed: int,
    scenario: Scenario | None = None,
    ours: OurBot | None = None,
    theirs: Controller | None = None,
    team: int = 0,
    factions: Factions = (None, None),
    speed: float | None = None,
) -> MatchSpec:
    seats = Seat(ours or OurBot(), team, factions[0]), Seat(theirs or OurBot(), 1 - team, factions[1])
    return MatchSpec(seed, scenario or Scenario(), seats, speed)
