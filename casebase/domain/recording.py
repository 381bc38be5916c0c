"""What a recording holds."""

from dataclasses import dataclass, field
from typing import Any

from casebase.domain.arena import Arena
from casebase.domain.observations import Observations
from casebase.domain.outcomes import Outcome
from casebase.domain.parameters import Strategy


@dataclass(frozen=True)
class Setup:
    """How the match was arranged. A lobby's match has no seed, and its opponent is unknown."""

    seed: int | None = None
    team: int = 0
    goal: str = "win"
    target: float = 0.0
    policy: str = "none"
    opponent: str = "unknown"
    opponent_parameters: Strategy | None = None  # None unless the opponent is AAI


@dataclass(frozen=True)
class Decision:
    frame: int
    phase: int
    fitness: float
    parameters: Strategy  # the whole strategy after the decision
    changed: Strategy
    reason: str
    # The cases behind it. Each has `game`, `side`, `frame`, `weight` and `outcome`.
    cases: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class Ending:
    outcome: Outcome
    frames: int
    digest: str
    reproducible: bool
    detail: str = ""


@dataclass(frozen=True, eq=False)
class Recording:
    arena: Arena
    setup: Setup
    observations: Observations
    # The observer's strategy as the shim reported it: the frame from which each one was in force.
    strategies: list[tuple[int, Strategy]]
    decisions: list[Decision]
    ending: Ending | None  # None if the recording was cut off
