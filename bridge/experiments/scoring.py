"""Whether a match met its goal, and the table of many."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np

from bridge.experiments.runner import Finished
from bridge.experiments.statistics import Interval, mean_interval
from bridge.match.advisers import shipped_casebase
from bridge.match.spec import MatchSpec
from casebase.domain.arrays import Floats
from casebase.domain.clock import minutes
from casebase.domain.outcomes import Aim, Goal
from casebase.features.fitness import TIE_BAND
from casebase.formats.recording.reader import load_recording
from casebase.models.casebase import CaseBase
from casebase.tables import observation_table


@dataclass(frozen=True)
class ScoredMatch:
    policy: str
    seed: int
    team: int
    opponent: str
    outcome: str  # or policy_failed
    frames: int
    achieved: bool
    tie_minutes: float | None  # only for the goal `tie`
    units_built: int
    policy_error: bool
    digest: str
    # Its path, or None if the match failed before anything was seen.
    recording: str | None = field(default=None, compare=False)
    round: int = 1  # within its series
    series: int | None = None  # from 1, if matches share a memory
    map: str = ""


@dataclass(frozen=True)
class PolicyScore:
    """Over all matches started, so that neither a crash nor a stall can raise a rate."""

    policy: str
    games: int
    achieved: int
    rate: float
    interval: Interval
    outcomes: dict[str, int]
    policy_errors: int
    tie_minutes: float | None
    tie_interval: Interval | None
    units_per_minute: float


@dataclass(frozen=True)
class Difference:
    policy: str
    against: str
    measure: str  # rate or tie_minutes
    pairs: int
    difference: float
    interval: Interval


def scored(spec: MatchSpec, match: Finished, aim: Aim, judge: CaseBase | None, map: str) -> ScoredMatch:
    """A tie is judged by `judge`, or else by the shipped case base."""
    ending, held = match.ending, 0 if aim.goal == Goal.TIE else None
    if aim.goal == Goal.TIE and match.recording and ending.is_result:
        recording = load_recording(match.recording)
        judge = judge or shipped_casebase(recording.arena)
        judge.check(recording.arena)
        seen = observation_table(recording, judge)
        held = tie_time(seen["frame"].tolist(), seen["fitness"].to_numpy(), aim.target, ending.frames)
    return ScoredMatch(
        policy=spec.ours.policy_name,
        seed=spec.seed,
        team=spec.team,
        opponent=spec.opponent_name,
        outcome=ending.verdict,
        frames=ending.frames,
        achieved=is_achieved(aim.goal, ending.verdict, in_band_at_end=held == ending.frames),
        tie_minutes=None if held is None else round(minutes(held), 2),
        units_built=ending.units_built,
        policy_error=ending.policy_failed,
        digest=ending.digest,
        recording=match.recording_name,
        map=map,
    )


def tie_time(frames: Sequence[int], fitness: Floats, target: float, last_frame: int) -> int:
    """Frames until the fitness leaves the band for the last time, or the match ends."""
    (inside,) = np.nonzero(np.abs(fitness - target) <= TIE_BAND)
    if len(inside) == 0:
        return 0
    return last_frame if inside[-1] == len(frames) - 1 else int(frames[inside[-1] + 1])


def is_achieved(goal: Goal, outcome: str, *, in_band_at_end: bool) -> bool:
    if goal == Goal.TIE:
        return outcome in ("timeout", "draw") and in_band_at_end
    return outcome == ("win" if goal == Goal.WIN else "loss")


def by_seed(matches: Sequence[ScoredMatch]) -> list[float]:
    """For each side-swapped pair: its tie time if the goal is a tie, and otherwise the share that met the goal."""
    return _pair_means(
        matches, lambda match: match.achieved if match.tie_minutes is None else match.tie_minutes
    )


def _pair_means(matches: Sequence[ScoredMatch], measure: Callable[[ScoredMatch], float]) -> list[float]:
    """Pairs are independent; the two matches of one are not, since they share a seed and an opponent.

    The matches of a series share a memory, so a series stands in the place of a pair.
    """
    pairs = defaultdict(list)
    for match in matches:
        pairs[match.series or match.seed].append(measure(match))
    return [fmean(pairs[seed]) for seed in sorted(pairs)]


def policy_score(matches: Sequence[ScoredMatch], max_minutes: float) -> PolicyScore:
    achieved = sum(match.achieved for match in matches)
    ties = [match.tie_minutes for match in matches if match.tie_minutes is not None]
    return PolicyScore(
        matches[0].policy,
        len(matches),
        achieved,
        round(achieved / len(matches), 4),
        mean_interval(_pair_means(matches, lambda match: match.achieved), 0, 1),
        dict(Counter(match.outcome for match in matches)),
        sum(match.policy_error for match in matches),
        round(fmean(ties), 2) if ties else None,
        mean_interval(by_seed(matches), 0, max_minutes) if ties else None,
        round(sum(match.units_built for match in matches) / minutes(sum(m.frames for m in matches) or 1), 2),
    )


def paired_gaps(ours: Sequence[ScoredMatch], theirs: Sequence[ScoredMatch]) -> list[float]:
    return [own - other for own, other in zip(by_seed(ours), by_seed(theirs), strict=True)]


def difference(ours: Sequence[ScoredMatch], theirs: Sequence[ScoredMatch], max_minutes: float) -> Difference:
    measure, bound = ("rate", 1.0) if ours[0].tie_minutes is None else ("tie_minutes", max_minutes)
    gaps = paired_gaps(ours, theirs)
    interval = mean_interval(gaps, -bound, bound)
    return Difference(ours[0].policy, theirs[0].policy, measure, len(gaps), round(fmean(gaps), 4), interval)
