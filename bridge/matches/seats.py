"""Who plays a match: each seat has a team, a faction and a controller."""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from bridge.defaults import DEFAULT_POLICY_TIMEOUT
from casebase.domain.memory import Memory
from casebase.domain.outcomes import Goal
from casebase.domain.parameters import Strategy
from casebase.domain.recording import ControllerKind
from casebase.formats.settings import SpringSettings
from casebase.models.casebase import CaseBase
from casebase.policies.base import Policy

NO_POLICY = "none"
CALLER = "caller"  # in place of a policy: whoever steps through the match decides


@dataclass(frozen=True)
class AAI:
    """Our AAI, under a policy or with one strategy throughout.

    It holds its policy and its case base loaded, so that editing their files cannot change a run that has begun.
    """

    kind: ClassVar = ControllerKind.AAI
    name: str = "aai"
    parameters: Strategy = field(default_factory=dict)  # in force until a policy changes them
    policy_name: str = NO_POLICY
    policy: type[Policy] | None = None
    goal: Goal = Goal.WIN
    target: float = 0.0
    casebase: CaseBase | None = None
    settings: SpringSettings = field(default_factory=SpringSettings)
    timeout: float = DEFAULT_POLICY_TIMEOUT
    style: str = ""
    play_style: str = ""
    play_out: float = math.inf  # the minute at which the goal `tie` stops holding back
    sight: str = "all"
    memory: Memory | None = None
    is_casebase_shipped: bool = False  # then a match of another game gets the one shipped for that

    @property
    def is_led(self) -> bool:
        return self.policy_name == CALLER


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


Controller = AAI | SkirmishAI | LuaAI | Human


@dataclass(frozen=True)
class Seat:
    controller: Controller
    team: int  # it also picks the start position
    faction: str | None = None  # None is the game's first

    @property
    def must_build(self) -> bool:
        """Whether building nothing shows that the controller does not work."""
        if isinstance(self.controller, SkirmishAI):
            return not self.controller.idles_by_design
        return not isinstance(self.controller, Human)
