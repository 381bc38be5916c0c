"""Whether a match met its goal, and the table of many."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from bridge.engine.system import Notify
from bridge.experiments.statistics import Interval, mean_interval
from bridge.experiments.table import MatchRow
from bridge.match.advisers import resolved
from bridge.match.spec import OurBot
from casebase.domain.arrays import Floats
from casebase.domain.clock import minutes
from casebase.domain.outcomes import Aim, Goal
from casebase.features.fitness import TIE_BAND
from casebase.formats.casebase_file import SHIPPED
from casebase.formats.recording.reader import load_recording
from casebase.models.casebase import CaseBase
from casebase.tables import observation_table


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
    digests: list[str] = field(default_factory=list)  # of its matches, in their order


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


def judge_of(players: Sequence[OurBot], notify: Notify) -> CaseBase | str:
    """One fitness judges all ties of a table: that of the first player who has a case base."""
    first, *others = [each for each in players if each.casebase] or [OurBot(casebase=SHIPPED)]
    assert first.casebase
    if first.aim.goal == Goal.TIE:
        for other in (each for each in others if each.casebase != first.casebase):
            notify(
                f"Notice: all ties are judged by the case base of {first.name}, but {other.name} plays from "
                "another. Give --casebase to have them play from the same."
            )
    return first.casebase


def scored(row: MatchRow, recording: Path | None, aim: Aim, judge: CaseBase | str) -> MatchRow:
    """The row with whether it met that aim. A tie without a result was held for no time."""
    if aim.goal != Goal.TIE:
        return replace(row, achieved=is_achieved(aim.goal, row.outcome, in_band_at_end=False))
    tie = TieTimes(0, 0)
    if recording and row.is_result:
        recorded = load_recording(recording)
        (judge := resolved(judge, recorded.arena)).check(recorded.arena)
        seen = observation_table(recorded, judge)
        tie = tie_times(seen["frame"].tolist(), seen["fitness"].to_numpy(), aim.target, row.frames)
    return replace(
        row,
        achieved=is_achieved(aim.goal, row.outcome, in_band_at_end=tie.last == row.frames),
        level_minutes=round(minutes(tie.level), 2),
        tie_minutes=round(minutes(tie.last), 2),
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


def _pair_means(matches: Sequence[MatchRow], measure: str) -> list[float]:
    """Pairs are independent; the two matches of one are not, since they share a seed and an opponent.

    The matches of a series share a memory, so a series stands in the place of a pair.
    """
    pairs = defaultdict(list)
    for match in matches:
        pairs[match.series or match.seed].append(getattr(match, "achieved" if measure == "rate" else measure))
    return [fmean(pairs[seed]) for seed in sorted(pairs)]


def policy_score(matches: Sequence[MatchRow], max_minutes: float) -> PolicyScore:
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
        [match.digest for match in matches],
    )


def _measures(matches: Sequence[MatchRow]) -> list[str]:
    """What policies are compared by. An earlier release stored no level time."""
    times = [name for name in ("tie_minutes", "level_minutes") if getattr(matches[0], name) is not None]
    return times or ["rate"]


def paired_gaps(ours: Sequence[MatchRow], theirs: Sequence[MatchRow], measure: str) -> list[float]:
    means = _pair_means(ours, measure), _pair_means(theirs, measure)
    return [own - other for own, other in zip(*means, strict=True)]


def difference(
    ours: Sequence[MatchRow], theirs: Sequence[MatchRow], measure: str, max_minutes: float
) -> Difference:
    gaps, bound = paired_gaps(ours, theirs, measure), 1.0 if measure == "rate" else max_minutes
    interval = mean_interval(gaps, -bound, bound)
    return Difference(ours[0].policy, theirs[0].policy, measure, len(gaps), round(fmean(gaps), 4), interval)


def by_policy(matches: Sequence[MatchRow]) -> list[list[MatchRow]]:
    """In the order in which the policies first appear."""
    columns = defaultdict(list)
    for match in matches:
        columns[match.policy].append(match)
    return [*columns.values()]


def policy_scores(matches: Sequence[MatchRow], max_minutes: float) -> list[PolicyScore]:
    return [policy_score(column, max_minutes) for column in by_policy(matches)]


def differences(matches: Sequence[MatchRow], max_minutes: float) -> list[Difference]:
    """Of the first policy's matches from each other's."""
    ours, *others = by_policy(matches)
    return [difference(ours, theirs, each, max_minutes) for each in _measures(ours) for theirs in others]
