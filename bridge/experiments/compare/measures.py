"""A comparison's figures. The matches of a round share a seed, so every interval is over rounds."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import fmean, stdev

import numpy as np

from bridge.experiments.statistics import Interval, mean_interval
from bridge.experiments.table import MatchRow
from casebase.domain.arena import UnitType
from casebase.domain.clock import minutes
from casebase.domain.outcomes import Outcome
from casebase.domain.recording import Recording
from casebase.features.summary import SIDES
from casebase.formats.recording.reader import load_recording


@dataclass(frozen=True)
class SideResult:
    """One side of one match."""

    candidate: int
    round: int
    strategy: str
    against: str
    team: int
    outcome: Outcome
    minutes: float
    units: Counter[str] = field(default_factory=Counter)  # finished, by name
    roles: Counter[str] = field(default_factory=Counter)


def side_results(row: MatchRow, recording: Path | None, *, head_to_head: bool) -> Iterator[SideResult]:
    """Factions meet head to head. Otherwise both sides play for the same candidate."""
    assert row.candidate is not None
    recorded = load_recording(recording) if recording and row.is_result else None
    names, outcome = (row.policy, row.opponent), Outcome(row.outcome)
    for side in SIDES:
        built = finished_units(recorded, side) if recorded else []
        yield SideResult(
            row.candidate ^ side if head_to_head else row.candidate,
            row.round,
            names[side],
            names[1 - side],
            row.team ^ side,
            outcome.for_the_enemy if side else outcome,
            minutes(row.frames),
            Counter(kind.name for kind in built),
            Counter(kind.role for kind in built),
        )


def finished_units(recording: Recording, side: int) -> list[UnitType]:
    """The type of each unit that the side was seen to finish. Its start units are none of them."""
    seen = recording.observations
    is_finished = (seen.units["side"] == side) & (seen.units["built"] == 1)
    units = np.column_stack([seen.units["id"], seen.units["type"]])[is_finished]
    distinct, first_rows = np.unique(units, axis=0, return_index=True)
    is_new = seen.owners[is_finished][first_rows] > 0
    return [recording.arena.unit_types[id - 1] for id in distinct[is_new, 1]]


Reading = Callable[[SideResult], float | None]  # None where the measure does not apply


@dataclass(frozen=True)
class Estimate:
    mean: float
    interval: Interval | None  # an amount from a single round has none
    rounds: int


@dataclass(frozen=True)
class Measure:
    name: str
    is_share: bool  # from 0 to 1; otherwise an amount
    first: Estimate | None
    second: Estimate | None
    difference: Estimate | None  # the second less the first, over the rounds that have both

    @property
    def differs(self) -> bool:
        interval = self.difference and self.difference.interval
        return bool(interval and not interval[0] <= 0 <= interval[1])


@dataclass(frozen=True)
class Meeting:
    """How one strategy of one candidate did against another strategy."""

    candidate: int
    strategy: str
    against: str
    wins: int
    matches: int


def measure(name: str, results: Sequence[SideResult], read: Reading, *, is_share: bool = True) -> Measure:
    values: tuple[dict[int, list[float]], ...] = defaultdict(list), defaultdict(list)
    for result in results:
        if (value := read(result)) is not None:
            values[result.candidate][result.round].append(value)
    first, second = ({round: fmean(each) for round, each in sorted(rounds.items())} for rounds in values)
    gaps = [second[round] - first[round] for round in first if round in second]
    estimate = _share if is_share else _amount
    return Measure(
        name,
        is_share,
        estimate([*first.values()], signed=False),
        estimate([*second.values()], signed=False),
        estimate(gaps, signed=True),
    )


def _share(values: Sequence[float], *, signed: bool) -> Estimate | None:
    if not values:
        return None
    return Estimate(round(fmean(values), 4), mean_interval(values, -1 if signed else 0, 1), len(values))


def _amount(values: Sequence[float], *, signed: bool) -> Estimate | None:
    """Student's interval, since an amount has no useful upper bound."""
    from scipy.stats import t

    if len(values) < 2:
        return Estimate(round(values[0], 4), None, 1) if values else None
    mean, reach = fmean(values), float(t.ppf(0.975, len(values) - 1)) * stdev(values) / len(values) ** 0.5
    low = mean - reach if signed else max(mean - reach, 0)
    return Estimate(round(mean, 4), (round(low, 4), round(mean + reach, 4)), len(values))


def overall(results: Sequence[SideResult], *, head_to_head: bool) -> list[Measure]:
    """Shares are of all matches started. Factions meet head to head, so only they have a rate of wins."""
    share, amount = partial(measure, results=results), partial(measure, results=results, is_share=False)
    wins = [
        share("Won", read=_won),
        amount("Minutes to a win", read=lambda each: each.minutes if _won(each) else None),
    ]
    return [
        *(wins if head_to_head else []),
        share("Won from the first start", read=lambda each: _won(each) if each.team == 0 else None),
        share("Won from the second start", read=lambda each: _won(each) if each.team == 1 else None),
        share("Reached the time limit", read=lambda each: each.outcome == Outcome.TIMEOUT),
        share("Crashed or did not start", read=lambda each: each.outcome.is_failure),
        amount("Minutes", read=lambda each: None if each.outcome.is_failure else each.minutes),
    ]


def _won(result: SideResult) -> bool:
    return result.outcome == Outcome.WIN


def strategy_wins(results: Sequence[SideResult], names: Sequence[str]) -> list[Measure]:
    return [measure(name, [each for each in results if each.strategy == name], _won) for name in names]


def dominant(strategies: Sequence[Measure]) -> list[list[str]]:
    """For each candidate, the strategies that clearly win more than half of their matches."""

    def wins_most(estimate: Estimate | None) -> bool:
        return bool(estimate and estimate.interval and estimate.interval[0] > 0.5)

    return [
        [each.name for each in strategies if wins_most(each.first)],
        [each.name for each in strategies if wins_most(each.second)],
    ]


def meetings(results: Sequence[SideResult]) -> list[Meeting]:
    met = defaultdict(list)
    for each in results:
        met[each.candidate, each.strategy, each.against].append(_won(each))
    return [Meeting(*key, sum(wins), len(wins)) for key, wins in sorted(met.items())]


def built(
    results: Sequence[SideResult], counts: Callable[[SideResult], Counter[str]], *, per_minute: bool = False
) -> list[Measure]:
    """How many of each kind a side finishes, the commonest first.

    A unit that has become better shortens the matches, so only the count for each minute shows that more are built.
    """
    played = [each for each in results if not each.outcome.is_failure]
    totals = sum(map(counts, played), Counter[str]())

    def count_of(name: str) -> Reading:
        return lambda result: counts(result)[name] / (result.minutes if per_minute else 1)

    names = sorted(totals, key=lambda name: (-totals[name], name))
    return [measure(name, played, count_of(name), is_share=False) for name in names]
