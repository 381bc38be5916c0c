"""Whether a match met its goal, and the table of many."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

import numpy as np

from bridge.engine.system import Notify
from bridge.experiments.runner import Finished
from bridge.experiments.statistics import Interval, mean_interval
from bridge.match.advisers import resolved
from bridge.match.spec import AAI, MatchSpec
from casebase.domain.arrays import Floats
from casebase.domain.clock import minutes
from casebase.domain.outcomes import Aim, Goal
from casebase.features.fitness import TIE_BAND
from casebase.formats.casebase_file import SHIPPED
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
    level_minutes: float | None = None  # for the goal `tie`: the time that was spent within the band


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
    level_minutes: float | None = None
    level_interval: Interval | None = None


@dataclass(frozen=True)
class Difference:
    policy: str
    against: str
    measure: str  # rate, or for a tie both tie_minutes and level_minutes
    pairs: int
    difference: float
    interval: Interval


class TieTimes(NamedTuple):
    """In frames."""

    level: int  # spent within the band
    last: int  # at which the fitness left the band for the last time, or the match ended


def judge_of(players: Sequence[AAI], notify: Notify) -> CaseBase | str:
    """One fitness judges all ties of a table: that of the first player who has a case base."""
    first, *others = [each for each in players if each.casebase] or [AAI(casebase=SHIPPED)]
    assert first.casebase
    if first.aim.goal == Goal.TIE:
        for other in (each for each in others if each.casebase != first.casebase):
            notify(
                f"Notice: all ties are judged by the case base of {first.name}, but {other.name} plays from "
                "another. Give --casebase to have them play from the same."
            )
    return first.casebase


def scored(spec: MatchSpec, match: Finished, aim: Aim, judge: CaseBase | str, map: str) -> ScoredMatch:
    ending, tie = match.ending, TieTimes(0, 0) if aim.goal == Goal.TIE else None
    if tie and match.recording and ending.is_result:
        recording = load_recording(match.recording)
        (judge := resolved(judge, recording.arena)).check(recording.arena)
        seen = observation_table(recording, judge)
        tie = tie_times(seen["frame"].tolist(), seen["fitness"].to_numpy(), aim.target, ending.frames)
    return ScoredMatch(
        policy=spec.ours.policy_name,
        seed=spec.seed,
        team=spec.team,
        opponent=spec.opponent_name,
        outcome=ending.verdict,
        frames=ending.frames,
        achieved=is_achieved(
            aim.goal, ending.verdict, in_band_at_end=bool(tie and tie.last == ending.frames)
        ),
        tie_minutes=round(minutes(tie.last), 2) if tie else None,
        level_minutes=round(minutes(tie.level), 2) if tie else None,
        units_built=ending.units_built,
        policy_error=ending.policy_failed,
        digest=ending.digest,
        recording=match.recording_name,
        map=map,
    )


def tie_times(frames: Sequence[int], fitness: Floats, target: float, last_frame: int) -> TieTimes:
    """An observation's fitness stands until the next observation. The first also stands for the time before it."""
    borders, is_level = np.array([0, *frames[1:], last_frame]), np.abs(fitness - target) <= TIE_BAND
    if not is_level.any():
        return TieTimes(0, 0)
    return TieTimes(int(np.diff(borders)[is_level].sum()), int(borders[1:][is_level][-1]))


def is_achieved(goal: Goal, outcome: str, *, in_band_at_end: bool) -> bool:
    if goal == Goal.TIE:
        return outcome in ("timeout", "draw") and in_band_at_end
    return outcome == ("win" if goal == Goal.WIN else "loss")


def _pair_means(matches: Sequence[ScoredMatch], measure: str) -> list[float]:
    """Pairs are independent; the two matches of one are not, since they share a seed and an opponent.

    The matches of a series share a memory, so a series stands in the place of a pair.
    """
    pairs = defaultdict(list)
    for match in matches:
        pairs[match.series or match.seed].append(getattr(match, "achieved" if measure == "rate" else measure))
    return [fmean(pairs[seed]) for seed in sorted(pairs)]


def policy_score(matches: Sequence[ScoredMatch], max_minutes: float) -> PolicyScore:
    def mean_minutes(measure: str) -> tuple[float | None, Interval | None]:
        if measure not in _measures(matches):
            return None, None
        mean = round(fmean(getattr(match, measure) for match in matches), 2)
        return mean, mean_interval(_pair_means(matches, measure), 0, max_minutes)

    achieved = sum(match.achieved for match in matches)
    return PolicyScore(
        matches[0].policy,
        len(matches),
        achieved,
        round(achieved / len(matches), 4),
        mean_interval(_pair_means(matches, "rate"), 0, 1),
        dict(Counter(match.outcome for match in matches)),
        sum(match.policy_error for match in matches),
        *mean_minutes("tie_minutes"),
        round(sum(match.units_built for match in matches) / minutes(sum(m.frames for m in matches) or 1), 2),
        *mean_minutes("level_minutes"),
    )


def _measures(matches: Sequence[ScoredMatch]) -> list[str]:
    """What policies are compared by. An earlier release stored no level time."""
    times = [name for name in ("tie_minutes", "level_minutes") if getattr(matches[0], name) is not None]
    return times or ["rate"]


def paired_gaps(ours: Sequence[ScoredMatch], theirs: Sequence[ScoredMatch], measure: str) -> list[float]:
    means = _pair_means(ours, measure), _pair_means(theirs, measure)
    return [own - other for own, other in zip(*means, strict=True)]


def difference(
    ours: Sequence[ScoredMatch], theirs: Sequence[ScoredMatch], measure: str, max_minutes: float
) -> Difference:
    gaps, bound = paired_gaps(ours, theirs, measure), 1.0 if measure == "rate" else max_minutes
    interval = mean_interval(gaps, -bound, bound)
    return Difference(ours[0].policy, theirs[0].policy, measure, len(gaps), round(fmean(gaps), 4), interval)


def differences(columns: Sequence[Sequence[ScoredMatch]], max_minutes: float) -> list[Difference]:
    """Of the first policy's matches from each other's."""
    ours, *others = columns
    return [difference(ours, theirs, each, max_minutes) for each in _measures(ours) for theirs in others]
