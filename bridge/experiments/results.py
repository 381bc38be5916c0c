"""The results of `evaluate`, `branch`, `rate` and `compare`: one table of matches, and each command's tallies of it."""

from dataclasses import dataclass, field
from typing import Annotated, ClassVar

import msgspec

from bridge.experiments.compare.measures import Measure, Meeting
from bridge.experiments.rate import tallies
from bridge.experiments.scoring import Difference, PolicyScore
from bridge.experiments.statistics import Interval
from bridge.experiments.table import TableResult

_SOME = msgspec.Meta(min_length=1)


@dataclass(frozen=True, kw_only=True)
class GoalResult(TableResult):
    """Of policies that played the same seeds for one goal."""

    goal: str
    target: float
    opponent: str
    game: str
    map: str
    differences: list[Difference]
    casebase: str = (
        ""  # that judged the matches: a shipped one's name, or a folder as seen from this result's
    )


@dataclass(frozen=True, kw_only=True)
class EvaluationResult(GoalResult):
    """`games`, `achieved` and `interval` are the first policy's."""

    kind: ClassVar = "evaluation"
    games: int
    achieved: int
    interval: Interval
    policies: Annotated[list[PolicyScore], _SOME]
    stopped_early: bool = False
    allies: str = ""
    team_play: bool = True


@dataclass(frozen=True, kw_only=True)
class BranchResult(GoalResult):
    """A match's `seed` is its continuation's, and 0 for the first."""

    kind: ClassVar = "branches"
    recording: str
    frame: int  # of the first observation that the policies answer
    outcome: str  # of the recorded match
    digest: str
    branches: Annotated[list[PolicyScore], _SOME]


@dataclass(frozen=True, kw_only=True)
class RatingResult(TableResult):
    kind: ClassVar = "ratings"
    players: Annotated[list[tallies.RatedPlayer], _SOME]  # the strongest first
    game: str
    maps: list[str]
    games: int
    failures: int  # matches that gave no result, and count for nobody
    pairs: list[tallies.Meeting]
    circles: list[tallies.Circle]
    unranked: list[str] = field(default_factory=list)  # players whose matches gave no results


@dataclass(frozen=True)
class Candidate:
    name: str  # as the user gave it
    game: str
    map: str
    faction: str


@dataclass(frozen=True, kw_only=True)
class ComparisonResult(TableResult):
    kind: ClassVar = "comparison"
    subject: str  # game, map or side
    candidates: Annotated[list[Candidate], msgspec.Meta(min_length=2, max_length=2)]
    games: int
    verdict: str = ""  # whether the balance moved, in a sentence or two
    more_games: int | None = None  # that would settle it, if it is in doubt
    overall: list[Measure]
    strategies: list[Measure]  # the share of its matches that each won
    dominant: list[list[str]]
    meetings: list[Meeting]
    units: list[Measure]  # finished by a side in a match
    roles: list[Measure]
    units_per_minute: list[Measure] = field(default_factory=list)
    roles_per_minute: list[Measure] = field(default_factory=list)


StoredResult = EvaluationResult | BranchResult | RatingResult | ComparisonResult
