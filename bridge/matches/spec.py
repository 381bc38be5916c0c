"""Everything that decides how a match goes. It can be sent to another process or machine."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from bridge.defaults import DEFAULT_GAME, DEFAULT_MAP, DEFAULT_MINUTES
from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Goal
from casebase.domain.parameters import Strategy
from casebase.domain.recording import Setup
from casebase.formats.settings import SpringSettings
from casebase.strategies.aai_config import read_aai_config

LONGEST_MINUTES = 1440


@dataclass(frozen=True)
class Opponent:
    name: str = "aai"
    parameters: Strategy = field(default_factory=dict)
    bot_version: str | None = None  # set when `name` is another Skirmish AI
    folders: tuple[Path, ...] = ()  # where that one may be installed
    human: bool = False

    @property
    def is_aai(self) -> bool:
        return self.bot_version is None and not self.human


@dataclass(frozen=True)
class Field:
    """Where a match is played, and for how long."""

    game: str = DEFAULT_GAME
    map: str = DEFAULT_MAP
    data_folders: tuple[Path, ...] = ()
    max_minutes: float = DEFAULT_MINUTES
    aai_config: str | None = None  # the checked file's text

    @classmethod
    def checked(
        cls, game: str, map: str, data_folders: Iterable[Path], max_minutes: float, aai_config: Path | None
    ) -> "Field":
        if not 0 < max_minutes <= LONGEST_MINUTES:
            raise UserError(
                f"--max-minutes is {max_minutes:g}. Give game minutes above 0, up to {LONGEST_MINUTES}."
            )
        folders = tuple(folder.expanduser().absolute() for folder in data_folders)
        return cls(
            game, map, folders, float(max_minutes), read_aai_config(aai_config) if aai_config else None
        )

    @property
    def last_frame(self) -> int:
        return max(1, round(self.max_minutes * FRAMES_PER_MINUTE))


@dataclass(frozen=True)
class Player:
    """Our side."""

    policy: str = "none"
    goal: Goal = Goal.WIN
    target: float = 0.0
    casebase: Path | None = None
    settings: SpringSettings = field(default_factory=SpringSettings)
    parameters: Strategy = field(default_factory=dict)  # in force until the policy changes them


@dataclass(frozen=True)
class MatchSpec:
    seed: int
    field: Field = Field()
    player: Player = Player()
    opponent: Opponent = Opponent()
    team: int = 0  # ours; it also picks the start position
    speed: float | None = None  # None is as fast as is fair
    service: bool = True  # False plays without the bridge, to measure its cost

    def draw(self, purpose: str) -> int:
        """A 24-bit number from the seed, as Spring's Lua holds no larger one exactly."""
        return int.from_bytes(hashlib.sha256(f"{self.seed} {purpose}".encode()).digest()[:3])

    def setup(self, defaults: Strategy) -> Setup:
        theirs = {**defaults, **self.opponent.parameters} if self.opponent.is_aai else None
        player = self.player
        return Setup(
            self.seed, self.team, player.goal.value, player.target, player.policy, self.opponent.name, theirs
        )
