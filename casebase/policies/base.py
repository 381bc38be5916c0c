"""What a policy is given, and what it gives back."""

import math
import random
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arena import Arena
from casebase.domain.memory import Encounter
from casebase.domain.observations import Observations
from casebase.domain.outcomes import Aim, Outcome
from casebase.domain.parameters import Strategy
from casebase.features.summary import Summary
from casebase.formats.casebase_file import SHIPPED
from casebase.formats.settings import SpringSettings

if TYPE_CHECKING:
    from casebase.models.casebase import CaseBase
    from casebase.models.sight_model import Estimate


@dataclass(frozen=True, kw_only=True)
class Context(Aim):
    """The seat's aim, and what else is fixed for a match. It holds neither the seed nor the opponent's parameters."""

    arena: Arena
    defaults: Strategy  # AAI's settings for this game
    casebase: "CaseBase | None"
    settings: SpringSettings
    random: random.Random  # draw from this one, and the match stays reproducible
    has_allies: bool = False
    faction: str = ""  # in lower case; empty if the game deals it
    team: int = 0
    opponent: str = ""  # its name, if there is a memory
    memory: tuple[Encounter, ...] = ()  # this policy's earlier matches of this game, the oldest first


@dataclass(frozen=True)
class Situation:
    """The first one comes before the first observation, and has no `observation`, `summary` or `features`."""

    frame: int
    phase: int
    new_phase: bool  # at the start, and at each transition
    parameters: Strategy  # as last set
    fitness: float = math.nan  # without a case base, and before the first observation of a match joined late
    features: NDArray[np.float64] | None = None  # material, safety, footprint, economy, unit count
    observation: Observations | None = None
    summary: Summary | None = None
    estimate: "Estimate | None" = None  # of what is unseen, with own sight
    own_units: NDArray[np.void] | None = None  # its team's rows of the observation, without its allies'


@dataclass(frozen=True)
class Choice:
    parameters: Strategy  # those that are left out stay as they are
    reason: str = ""
    cases: list[dict[str, Any]] = field(default_factory=list)
    name: str = ""  # of the strategy, under which a case base will know it


class Policy:
    """One instance plays one match."""

    needs_casebase: ClassVar[bool] = False
    default_casebase: ClassVar[str] = SHIPPED  # the name of the shipped one that it gets, unless one is given
    knows_difficulty: ClassVar[bool] = False  # whether it heeds `context.difficulty`
    usual_sight: ClassVar[str] = "all"  # unless the match's options give another
    _unrecorded: tuple[Mapping[str, float], str] | None = None

    def __init__(self, context: Context) -> None:
        self.context = context

    def decide(self, situation: Situation) -> Choice | Strategy | None:
        """Called at the start and after every observation. None keeps the strategy."""
        raise NotImplementedError

    def record_prospects(self, prospects: Mapping[str, float], chosen: str) -> None:
        """Call it within `decide`, to put what you expect of each named strategy into the table `prospects`."""
        self._unrecorded = prospects, chosen

    def take_prospects(self) -> tuple[Mapping[str, float], str] | None:
        """What it has given to `record_prospects` since the last call."""
        given, self._unrecorded = self._unrecorded, None
        return given

    def on_match_end(self, outcome: Outcome) -> dict[str, Any] | None:
        """Returns a note for the memory, in what JSON can hold. Later matches find it in `context.memory`."""
        return None

    @classmethod
    def notice_about(cls, casebase: "CaseBase") -> str:
        """What the user should know about playing this policy from that case base. Raises UserError if it cannot."""
        return ""

    @property
    def casebase(self) -> "CaseBase":
        if self.context.casebase is None:
            raise RuntimeError("this match has no case base; set `needs_casebase = True` on the policy")
        return self.context.casebase


def is_built_in(kind: type[Policy]) -> bool:
    """Ours decide from their context alone, and are trusted not to hang. A user's may do anything.

    One of ours that a function makes tells what it was made from in `arguments`, which is part of a match's identity.
    """
    return kind.__module__.startswith(f"{__package__}.")
