"""The paper's Tables 1 and 2, as published and as measured, and its Figure 3."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean, stdev

import numpy as np

from bridge.experiments.results import EvaluationResult
from bridge.experiments.scoring import by_policy, difference
from bridge.experiments.statistics import Interval, mean_interval
from bridge.experiments.table import MatchRow
from bridge.match.policies import short_name
from casebase.domain.arrays import Floats
from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.outcomes import Goal
from casebase.features.fitness import TIE_BAND
from casebase.formats.recording.reader import load_recording
from casebase.models.casebase import CaseBase
from casebase.tables import observation_table

PUBLISHED = "published"
_COLOURS = {Goal.WIN: "#0060b0", Goal.LOSE: "#c0392b", Goal.TIE: "#207040"}


@dataclass(frozen=True)
class Row:
    """One policy's matches for one goal. What does not apply, or was not published, is None."""

    goal: str
    policy: str
    games: int
    achieved: int | None = None
    rate: float | None = None
    interval: Interval | None = None
    # Over unadapted AAI on the same seeds: in the rate, or for a tie in level minutes.
    lead: float | None = None
    lead_interval: Interval | None = None
    level_minutes: float | None = None
    level_interval: Interval | None = None
    tie_minutes: float | None = None
    tie_interval: Interval | None = None
    tie_deviation: float | None = None
    fitness_variance: float | None = None  # within a match until its tie ends, as a mean over the matches
    outcomes: dict[str, int] = field(default_factory=dict)
    policy_errors: int = 0


@dataclass(frozen=True)
class Course:
    """A match's fitness over time."""

    match: MatchRow
    minutes: Floats
    fitness: Floats


def published_row(goal: Goal) -> Row:
    """The paper gives no intervals, so those of its rates are worked out from its counts."""
    if goal == Goal.TIE:
        return Row(goal.value, PUBLISHED, 15, tie_minutes=32, tie_deviation=12, fitness_variance=0.16)
    achieved, games = (12, 14) if goal == Goal.WIN else (12, 15)
    interval = mean_interval([1] * achieved + [0] * (games - achieved), 0, 1)
    return Row(goal.value, PUBLISHED, games, achieved, round(achieved / games, 4), interval)


def course_of(match: MatchRow, recordings: Path, judge: CaseBase) -> Course:
    """That of a match without a result is empty."""
    if match.recording is None or not match.is_result:
        return Course(match, np.empty(0), np.empty(0))
    # By its name alone, since a folder's name that is not UTF-8 has been made printable.
    seen = observation_table(load_recording(recordings / Path(match.recording).name), judge)
    return Course(match, seen["frame"].to_numpy() / FRAMES_PER_MINUTE, seen["fitness"].to_numpy())


def measured_rows(result: EvaluationResult, courses: Sequence[Course]) -> list[Row]:
    """The last policy is the control that the others' leads are over. Only a tie needs `courses`."""
    columns = by_policy(result.matches)
    rows = []
    for score, column in zip(result.policies, columns, strict=True):
        row = Row(
            result.goal,
            score.policy,
            score.games,
            score.achieved,
            score.rate,
            score.interval,
            level_minutes=score.level_minutes,
            level_interval=score.level_interval,
            tie_minutes=score.tie_minutes,
            tie_interval=score.tie_interval,
            outcomes=score.outcomes,
            policy_errors=score.policy_errors,
        )
        if column is not columns[-1]:
            gap = difference(
                column,
                columns[-1],
                "level_minutes" if result.goal == Goal.TIE else "rate",
                result.max_minutes,
            )
            row = replace(row, lead=gap.difference, lead_interval=gap.interval)
        if result.goal == Goal.TIE:
            row = _with_spreads(row, [each for each in courses if each.match.policy == score.policy])
        rows.append(row)
    return rows


def _with_spreads(row: Row, courses: Sequence[Course]) -> Row:
    times = [course.match.tie_minutes or 0.0 for course in courses]
    if len(times) > 1:
        row = replace(row, tie_deviation=round(stdev(times), 2))
    # Tie times are rounded to hundredths, and the observation that ends a tie is not part of it.
    ties = [course.fitness[course.minutes < time - 0.01] for course, time in zip(courses, times, strict=True)]
    variances = [float(fitness.var()) for fitness in ties if len(fitness)]
    return replace(row, fitness_variance=round(fmean(variances), 2) if variances else None)


def typical(courses: Sequence[Course]) -> Course:
    """The tie of median level time. For another goal, the median length among those that met it, if any did."""
    if courses[0].match.level_minutes is not None:
        ranked = sorted(courses, key=lambda course: course.match.level_minutes or 0)
    else:
        met = [course for course in courses if course.match.achieved]
        ranked = sorted(met or courses, key=lambda course: course.match.frames)
    return ranked[len(ranked) // 2]


def draw_courses(courses: Mapping[str, Mapping[Goal, Sequence[Course]]]) -> bytes:
    """A PNG file's contents, with a row for each method.

    The paper shows only a typical match; here all the others lie behind it.
    """
    from matplotlib.figure import Figure  # slow to import

    figure = Figure(figsize=(11, 3.6 * len(courses)), layout="constrained")
    rows = figure.subplots(len(courses), len(Goal), sharex=True, sharey=True, squeeze=False)
    for panels, (method, by_goal) in zip(rows, courses.items(), strict=True):
        for axes, (goal, matches) in zip(panels, by_goal.items(), strict=True):
            axes.axhspan(-TIE_BAND, TIE_BAND, color="#f3e9c6", label=f"within {TIE_BAND:g} of a tie")
            lines = [
                axes.plot(each.minutes, each.fitness, color="#a0a0a0", linewidth=0.6)[0] for each in matches
            ]
            lines[0].set_label(f"each of {len(matches)} matches")
            shown = typical(matches)
            axes.plot(shown.minutes, shown.fitness, color=_COLOURS[goal], linewidth=2, label="a typical one")
            # A user's name is text, where matplotlib would take dollar signs for mathematics.
            axes.set_title(f"{short_name(method)[:40]}, goal: {goal}", parse_math=False)
            axes.set_xlabel("game minutes")
            axes.margins(x=0)
            axes.legend(loc="upper right", fontsize=8)
        panels[0].set_ylabel("fitness")
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=90)
    return image.getvalue()
