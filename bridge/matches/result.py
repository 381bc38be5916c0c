"""What came of a match."""

from dataclasses import dataclass, field

from casebase.domain.outcomes import Outcome
from casebase.domain.recording import Decision


@dataclass(frozen=True)
class MatchResult:
    outcome: Outcome
    frames: int = 0
    observations: int = 0
    digest: str = ""
    decisions: list[Decision] = field(default_factory=list)
    fitness: list[float] = field(default_factory=list)  # at each observation, if there was a case base
    units_built: int = 0  # by our side
    reproducible: bool = False
    detail: str = ""  # why it failed, or why it is not reproducible
    policy_error: str = ""  # the traceback, if a policy raised or hung
    log: str = field(default="", repr=False)  # the engine's output, kept after a failure
    opponent_decisions: list[Decision] = field(default_factory=list)  # if it had a policy
    interrupted: bool = False  # something outside the match ended it, so it says nothing about the players
