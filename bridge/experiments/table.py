"""The table of a batch's matches. Every rate, rating and comparison is a function of its rows."""

from dataclasses import dataclass, field

from bridge.experiments.runner import BatchResult, Finished
from bridge.match.spec import MatchSpec
from casebase.domain.outcomes import Outcome
from casebase.domain.recording import POLICY_FAILED
from casebase.domain.rules import Rules

NO_RESULTS = (Outcome.CRASH, Outcome.NOT_STARTED, POLICY_FAILED)


@dataclass(frozen=True)
class MatchRow:
    """One match, as our seat saw it."""

    policy: str  # the name of whoever had our seat
    seed: int
    team: int
    opponent: str
    outcome: str  # or policy_failed
    frames: int
    achieved: bool = False  # the goal, which is to win unless the table has another
    tie_minutes: float | None = None  # for the goal `tie`: when the fitness was last within the band
    units_built: int = 0
    policy_error: bool = False
    digest: str = ""
    # Its path, or None if the match failed before anything was seen.
    recording: str | None = field(default=None, compare=False)
    round: int = 1  # within its series, or its comparison
    series: int | None = None  # from 1, if matches share a memory
    map: str = ""
    level_minutes: float | None = None  # for the goal `tie`: the time that was spent within the band
    game: str = ""
    candidate: int | None = None  # in a comparison, the one that our seat played for
    player: str = ""  # a tournament's word for `policy`

    def __post_init__(self) -> None:
        object.__setattr__(self, "player", self.policy)

    @property
    def is_result(self) -> bool:
        return self.outcome not in NO_RESULTS


def row_of(spec: MatchSpec, match: Finished, game: str, map: str) -> MatchRow:
    ending = match.ending
    return MatchRow(
        policy=spec.ours.policy_name,
        seed=spec.seed,
        team=spec.team,
        opponent=spec.opponent_name,
        outcome=ending.verdict,
        frames=ending.frames,
        achieved=ending.verdict == Outcome.WIN,
        units_built=ending.units_built,
        policy_error=ending.policy_failed,
        digest=ending.digest,
        recording=match.recording_name,
        map=map,
        game=game,
    )


@dataclass(frozen=True, kw_only=True)
class TableResult(BatchResult):
    """What every stored result holds. A subclass adds its command's tallies of `matches`."""

    version: int = 2
    max_minutes: float
    rules: Rules | None = None  # None if an earlier release stored it
    matches: list[MatchRow]
