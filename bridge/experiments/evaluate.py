"""`evaluate`: plays several policies on the same fresh seeds, with the sides swapped in pairs."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from numbers import Integral
from pathlib import Path

from bridge.experiments import scoring
from bridge.experiments.batch import (
    Batch,
    check_unlearned,
    crossed,
    entrants,
    opponents_in_turn,
    scenarios_of,
)
from bridge.experiments.journal import Journal
from bridge.experiments.options import EvaluateOptions
from bridge.experiments.result_file import check_result_file, file_in, write_result
from bridge.experiments.results import EvaluationResult
from bridge.experiments.runner import Finished, Runner, open_runner, totals
from bridge.experiments.series import play_series
from bridge.experiments.statistics import is_decisive
from bridge.experiments.table import MatchRow, row_of
from bridge.match.options import CaseBaseLike
from bridge.match.planning import named_opponents
from bridge.match.players import Player
from bridge.match.policies import without_arguments
from bridge.match.sessions import QUIET, Callbacks
from bridge.match.spec import MatchSpec, OurBot, Scenario
from bridge.match.steering import Steering, opposing
from bridge.match.teams import Lineup, check_team_play
from bridge.printable import as_text
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Goal
from casebase.formats.inputs import real_path, user_path
from casebase.formats.memory_file import MemoryFolder
from casebase.formats.storage import cannot_write, check_replaceable
from casebase.models.casebase import CaseBase

_LISTING = "matches.jsonl"
_GOALLESS_CONTROLS = ("none", "random")


def evaluate(options: EvaluateOptions, callbacks: Callbacks = QUIET) -> EvaluationResult:
    evaluation, folder = evaluation_of(options), user_path(options.out)
    specs = evaluation.specs()
    with open_runner(Journal(folder), evaluation.batch.resources, callbacks, len(specs)) as runner:
        return evaluation.play(runner, file_in(folder, EvaluationResult.kind))


def evaluation_of(options: EvaluateOptions) -> "Evaluation":
    batch, scenarios, steering = (
        Batch.of(options),
        scenarios_of(options),
        Steering.of(options, options.memory),
    )
    named, theirs = named_opponents(options.opponent, options.opponents), opposing(steering, options)
    # In duels the named opponents take turns. With allies they are one side.
    if options.allies:
        lineup = Lineup.of(named, options, steering, theirs, scenarios, options.factions)
        in_turn = lineup.opponents[:1]
    else:
        check_team_play(options)
        in_turn = opponents_in_turn(named, theirs, scenarios[0])
        lineup = Lineup([Player.taking_turns(in_turn)], factions=options.factions)
    evaluation = Evaluation(
        batch,
        scenarios,
        entrants(options.policies, steering, scenarios[0]),
        lineup,
        options.series,
        steering.memory,
        options.stop_early,
        options.casebase,
    )
    # A pair keeps to one opponent and one map, and so does a series.
    span, turns = options.series or 2, max(len(in_turn), len(scenarios))
    if turns > 1 and batch.games < span * turns:
        raise UserError(
            f"--games {batch.games} would leave out some of the opponents or maps, since each gets "
            f"{span} matches at a time. Give {span * turns} or more."
        )
    return evaluation


@dataclass(frozen=True)
class Evaluation:
    """The first entrant is the one under test. A round is one seed and one start position, for every entrant."""

    batch: Batch
    scenarios: Sequence[Scenario]
    entrants: Sequence[OurBot]
    lineup: Lineup
    series: int | None = None  # matches in each
    memory: MemoryFolder | None = None  # without `series`, all the matches are then one
    stops_early: bool = False
    casebase: CaseBaseLike | None = None  # where the entrants' is, for `report`

    def __post_init__(self) -> None:
        series = self.series
        if series is not None and not (isinstance(series, Integral) and 0 < series <= self.batch.games):
            raise UserError(f"--series is {series!r}. Give a number of matches from 1 to --games.")
        if self.lineup.allies and series:
            raise UserError(
                "a series has a memory, which learns only from duels. Leave out --series, or --ally."
            )
        if self.stops_early and (series or self.memory):
            raise UserError(
                "--stop-early needs matches that are independent. Leave out --series and --memory."
            )
        if self.stops_early and len(self.entrants) < 2:
            raise UserError("--stop-early compares the first two policies. Name a second with --policy.")
        others = [member for each in (*self.lineup.opponents, *self.lineup.allies) for member in each.members]
        check_unlearned([*self.entrants, *others], self.batch.evaluation_seeds[: (self.batch.games + 1) // 2])

    @property
    def _series_length(self) -> int | None:
        return self.series or (self.batch.games if self.memory else None)

    def specs(self) -> list[MatchSpec]:
        lineup, scenarios, seeds, span = (
            self.lineup,
            self.scenarios,
            self.batch.evaluation_seeds,
            self.series or 2,
        )
        # These controls play alike whatever the goal, so evaluations in one folder share their matches.
        seats = [
            OurBot(our_bot.name, policy_name=our_bot.policy_name, policy=our_bot.policy)
            if without_arguments(our_bot.policy_name) in _GOALLESS_CONTROLS
            else our_bot
            for our_bot in self.entrants
        ]
        specs = []
        for number in range(self.batch.games):
            seed, turn, team = seeds[number // 2], number // span, number % 2
            if self.series and span % 2 == 0:  # or each round would always have the same start position
                team ^= turn % 2
            # A side's starts differ, so our seat takes each of them on each map.
            place = crossed(turn, lineup.turns, len(scenarios) * len(lineup.opponents))
            start, scenario = divmod(place, len(scenarios))
            specs += [
                MatchSpec(
                    seed,
                    scenarios[scenario],
                    lineup.seats(our_bot, team + 2 * start, seeds[0] + turn),
                    team_play=lineup.team_play,
                )
                for our_bot in seats
            ]
        return specs

    def play(self, runner: Runner, file: Path) -> EvaluationResult:
        check_result_file(file, EvaluationResult.kind)
        check_replaceable(file.with_name(_LISTING), "a list of matches", _is_listing)
        contents = {each: each.find_content() for each in self.scenarios}
        aim, first, length = self.entrants[0].aim, self.scenarios[0], self._series_length
        specs, judge = self.specs(), scoring.judge_of(self.entrants, runner.notify)
        columns, finished = [list[MatchRow]() for _ in self.entrants], []
        for number, round in enumerate(self._rounds(specs, runner, file.with_name(_LISTING))):
            series, place = divmod(number, length or 1)
            for column, match in zip(columns, round, strict=True):
                content = contents[specs[match.index].scenario]
                row = row_of(specs[match.index], match, content.game, content.map)
                row = scoring.scored(row, match.recording, aim, judge)
                column.append(replace(row, round=place + 1, series=series + 1) if length else row)
            finished += round
            if self.stops_early and number % 2 and self._is_decided(*columns[:2]):
                break
        matches = [row for column in columns for row in column]
        scores = scoring.policy_scores(matches, first.max_minutes)
        result = EvaluationResult(
            goal=aim.goal.value,
            target=aim.target,
            opponent=" and ".join(each.name for each in self.lineup.opponents),
            game=contents[first].game,
            map=", ".join(content.map for content in contents.values()),
            max_minutes=first.max_minutes,
            rules=first.rules,
            games=scores[0].games,
            achieved=scores[0].achieved,
            interval=scores[0].interval,
            stopped_early=scores[0].games < self.batch.games,
            policies=scores,
            differences=scoring.differences(matches, first.max_minutes),
            matches=matches,
            allies=" and ".join(each.name for each in self.lineup.allies),
            team_play=self.lineup.team_play,
            casebase=whereabouts(judge, self.casebase, file),
            **totals(finished),
        )
        write_result(file, result, runner.notify)
        return result

    def _is_decided(self, ours: Sequence[MatchRow], theirs: Sequence[MatchRow]) -> bool:
        is_tie = self.entrants[0].aim.goal == Goal.TIE
        measure, bound = ("level_minutes", self.scenarios[0].max_minutes) if is_tie else ("rate", 1)
        return is_decisive([gap / bound for gap in scoring.paired_gaps(ours, theirs, measure)])

    def _rounds(self, specs: Sequence[MatchSpec], runner: Runner, listing: Path) -> Iterator[list[Finished]]:
        """In their order, so that where an evaluation stops does not depend on which match ended first."""
        width, waiting, first = len(self.entrants), dict[int, Finished](), 0
        if length := self._series_length:
            running = play_series(runner, specs, width, length, self.memory, self.batch.evaluation_seeds)
        else:
            running = runner.play(specs)
        with closing(running) as matches:
            for match in matches:
                waiting[match.index] = match
                if not match.reused:
                    _append(listing, match)
                while all(index in waiting for index in range(first, first + width)):
                    yield [waiting.pop(index) for index in range(first, first + width)]
                    first += width


def whereabouts(judge: CaseBase | str, given: CaseBaseLike | None, result_file: Path) -> str:
    """Where `report` finds the judge again, also after a folder that holds both has moved."""
    if isinstance(judge, str):
        return judge
    if not isinstance(given, str | Path):
        return ""
    return as_text(f"./{os.path.relpath(real_path(user_path(given)), real_path(result_file.parent))}")


def _is_listing(path: Path) -> bool:
    # However damaged its lines are, one of them still names a match.
    return bool(re.search(rb'"\d+-\d+-[0-9a-f]{12}"|^\n\{', path.read_bytes()))


def _append(listing: Path, match: Finished) -> None:
    """For other programs to follow."""
    ending = match.ending
    line = {
        "name": match.name,
        "outcome": ending.verdict,
        "frames": ending.frames,
        "units_built": ending.units_built,
        "policy_error": ending.policy_failed,
        "digest": ending.digest,
    }
    try:
        with listing.open("a+b") as file:
            # A kill, or an earlier release, may have left the last line open.
            file.seek(max(file.tell() - 1, 0))
            is_open = file.read(1) not in (b"", b"\n")
            file.write(b"\n" * is_open + json.dumps(line).encode() + b"\n")
    except OSError as error:
        raise cannot_write(listing, error) from error
