"""What came of a match."""

from dataclasses import dataclass, field

from bridge.service.session import Session
from casebase.domain.outcomes import Outcome
from casebase.domain.recording import Decision, Ending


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
    policy_error: str = ""  # the traceback, if the policy raised
    log: str = field(default="", repr=False)  # the engine's output, kept after a failure

    @classmethod
    def of(cls, session: Session, ending: Ending, log: str = "") -> "MatchResult":
        return cls(
            ending.outcome,
            ending.frames,
            session.observations,
            ending.digest,
            session.decisions,
            session.adviser.fitness_history,
            len(session.own_units) - 1,
            ending.reproducible,
            ending.detail,
            session.policy_error,
            log,
        )
