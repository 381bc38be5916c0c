"""`evaluate`: plays several policies on the same fresh seeds, with the sides swapped in pairs."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from numbers import Integral
from pathlib import Path

from bridge.content.lookup import find_content
from bridge.experiments import scoring
from bridge.experiments.journal import Journal
from bridge.experiments.options import EvaluateOptions
from bridge.experiments.runner import (
    BatchResult,
    Finished,
    Runner,
    check_result_file,
    open_runner,
    totals,
    write_result,
)
from bridge.experiments.schedules import (
    check_unlearned,
    crossed,
    evaluation_seeds,
    named_opponents,
    numbered,
    rotas_of,
    scenarios_of,
)
from bridge.experiments.scoring import Difference, PolicyScore, ScoredMatch
from bridge.experiments.series import play_series
from bridge.experiments.statistics import Interval, is_decisive
from bridge.match.options import CaseBaseLike, MatchOptions, PolicyLike
from bridge.match.planning import Rota, factions, steered
from bridge.match.policies import without_arguments
from bridge.match.sessions import QUIET, Callbacks
from bridge.match.spec import AAI, MatchSpec, duel
from bridge.match.teams import Lineup, check_team_play, opposing_players
from bridge.printable import as_text
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Goal
from casebase.formats.inputs import real_path, user_path
from casebase.formats.storage import cannot_write, check_replaceable
from casebase.models.casebase import CaseBase

VERSION = 1
FILE_NAME = "evaluation.json"
_LISTING = "matches.jsonl"
_BLIND_CONTROLS = ("none", "random")


@dataclass(frozen=True)
class EvaluationResult(BatchResult):
    """`games`, `achieved` and `interval` are the first policy's."""

    version: int
    goal: str
    target: float
    opponent: str
    game: str
    map: str
    max_minutes: float
    games: int
    achieved: int
    interval: Interval
    stopped_early: bool
    policies: list[PolicyScore]
    differences: list[Difference]
    matches: list[ScoredMatch]
    allies: str = ""
    team_play: bool = True
    casebase: str = (
        ""  # that judged the matches: a shipped one's name, or a folder as seen from this result's
    )


def evaluate(options: EvaluateOptions, callbacks: Callbacks = QUIET) -> EvaluationResult:
    evaluation, folder = Evaluation(options), user_path(options.out)
    with open_runner(Journal(folder), options, callbacks, len(evaluation.specs)) as runner:
        return evaluation.play(runner, folder / FILE_NAME)


class Evaluation:
    """The first policy is the one under test. A round is one seed and one start position, for every policy."""

    def __init__(self, options: EvaluateOptions, players: Sequence[AAI] = ()) -> None:
        """`players` take the place of the options' policies."""
        self._options, self._length = options, _series_length(options)
        self._entrants, self._scenarios = (
            players or entrants(options.policies, options),
            scenarios_of(options),
        )
        if options.stop_early and len(self._entrants) < 2:
            raise UserError("--stop-early compares the first two policies. Name a second with --policy.")
        check_team_play(options)
        # In duels the named opponents take turns. With allies they are one side.
        if options.allies:
            self._lineup = Lineup.of(options, self._scenarios)
            self._rotas = self._lineup.opponents[:1]
            self._opponent = " and ".join(
                _names(opposing_players(options, len(options.allies) + 1), self._lineup.opponents)
            )
        else:
            self._rotas = rotas_of(options, self._scenarios[0])
            self._lineup = Lineup([Rota.mixed(self._rotas)])
            self._opponent = ", ".join(_names(named_opponents(options), self._rotas))
        self.specs = self._plan()

    def play(self, runner: Runner, file: Path) -> EvaluationResult:
        check_result_file(file, "an evaluation", "goal")
        check_replaceable(file.with_name(_LISTING), "a list of matches", _is_listing)
        contents = {each: find_content(each.game, each.map, each.data_folders) for each in self._scenarios}
        tested, limit = self._entrants[0], self._scenarios[0].max_minutes
        judge = scoring.judge_of(self._entrants, runner.notify)
        columns, finished = [list[ScoredMatch]() for _ in self._entrants], []
        for number, round in enumerate(self._rounds(runner, file.with_name(_LISTING))):
            series, place = divmod(number, self._length or 1)
            for column, match in zip(columns, round, strict=True):
                spec = self.specs[match.index]
                scored = scoring.scored(spec, match, tested.aim, judge, contents[spec.scenario].map)
                column.append(replace(scored, round=place + 1, series=series + 1) if self._length else scored)
            finished += round
            if self._options.stop_early and number % 2:
                measure, bound = ("level_minutes", limit) if tested.aim.goal == Goal.TIE else ("rate", 1)
                if is_decisive([gap / bound for gap in scoring.paired_gaps(columns[0], columns[1], measure)]):
                    break
        scores = [scoring.policy_score(column, limit) for column in columns]
        result = EvaluationResult(
            version=VERSION,
            goal=tested.aim.goal.value,
            target=tested.aim.target,
            opponent=self._opponent,
            game=contents[self._scenarios[0]].game,
            map=", ".join(content.map for content in contents.values()),
            max_minutes=limit,
            games=scores[0].games,
            achieved=scores[0].achieved,
            interval=scores[0].interval,
            stopped_early=scores[0].games < self._options.games,
            policies=scores,
            differences=scoring.differences(columns, limit),
            matches=[match for column in columns for match in column],
            allies=" and ".join(_names(self._options.allies, self._lineup.allies)),
            team_play=self._lineup.team_play,
            casebase=whereabouts(judge, self._options.casebase, file),
            **totals(finished),
        )
        write_result(file, result)
        return result

    def _rounds(self, runner: Runner, listing: Path) -> Iterator[list[Finished]]:
        """In their order, so that where an evaluation stops does not depend on which match ended first."""
        width, waiting, first = len(self._entrants), dict[int, Finished](), 0
        if self._length:
            running = play_series(runner, self.specs, width, self._length, self._options)
        else:
            running = runner.play(self.specs)
        with closing(running) as matches:
            for match in matches:
                waiting[match.index] = match
                if not match.reused:
                    _append(listing, match)
                while all(index in waiting for index in range(first, first + width)):
                    yield [waiting.pop(index) for index in range(first, first + width)]
                    first += width

    def _plan(self) -> list[MatchSpec]:
        options, lineup, scenarios = self._options, self._lineup, self._scenarios
        seeds = evaluation_seeds(options.seed, options.games)[: (options.games + 1) // 2]
        check_unlearned(
            [*self._entrants, *(each(0) for each in (*self._rotas, *lineup.opponents, *lineup.allies))], seeds
        )
        # A pair keeps to one opponent and one map, and so does a series.
        span, turns = options.series or 2, max(len(self._rotas), len(scenarios))
        if turns > 1 and options.games < span * turns:
            raise UserError(
                f"--games {options.games} would leave out some of the opponents or maps, since each gets "
                f"{span} matches at a time. Give {span * turns} or more."
            )
        # These controls play alike whatever the goal, so evaluations in one folder share their matches.
        players = [
            AAI(aai.name, policy_name=aai.policy_name, policy=aai.policy)
            if without_arguments(aai.policy_name) in _BLIND_CONTROLS
            else aai
            for aai in self._entrants
        ]
        specs = []
        for number in range(options.games):
            seed, turn, team = seeds[number // 2], number // span, number % 2
            if options.series and span % 2 == 0:  # or each round would always have the same start position
                team ^= turn % 2
            # A side's starts differ, so our seat takes each of them on each map.
            place = crossed(turn, lineup.turns, len(scenarios) * len(lineup.opponents))
            start, scenario = divmod(place, len(scenarios))
            duels = (duel(seed, scenarios[scenario], aai, factions=factions(options)) for aai in players)
            specs += [lineup.seated(each, team + 2 * start, seeds[0] + turn) for each in duels]
        return specs


def whereabouts(judge: CaseBase | str, given: CaseBaseLike | None, result_file: Path) -> str:
    """Where `report` finds the judge again, also after a folder that holds both has moved."""
    if isinstance(judge, str):
        return judge
    if not isinstance(given, str | Path):
        return ""
    return as_text(f"./{os.path.relpath(real_path(user_path(given)), real_path(result_file.parent))}")


def _names(given: Sequence[PolicyLike], rotas: Sequence[Rota]) -> list[str]:
    named = zip(given, rotas, strict=True)
    return [as_text(each) if isinstance(each, str | Path) else rota(0).name for each, rota in named]


def _series_length(options: EvaluateOptions) -> int | None:
    """With `--memory` alone, all the matches are one series."""
    length, has_memory = options.series, options.memory is not None
    if length is not None and not (isinstance(length, Integral) and 0 < length <= options.games):
        raise UserError(f"--series is {length!r}. Give a number of matches from 1 to --games.")
    if options.allies and length:
        raise UserError("a series has a memory, which learns only from duels. Leave out --series, or --ally.")
    if options.stop_early and (length or has_memory):
        raise UserError("--stop-early needs matches that are independent. Leave out --series and --memory.")
    return length or (options.games if has_memory else None)


def entrants(policies: Sequence[PolicyLike], options: MatchOptions) -> list[AAI]:
    """Two policies with one name, as a function that makes classes gives, get a row each."""
    if not policies:
        raise UserError("no policy is named. Name at least one, such as pooled.")
    players, names = list[AAI](), []
    for place, policy in enumerate(policies):
        if policy in policies[:place]:
            continue
        aai = steered(replace(options, policy=policy))
        if aai.policy and any(aai.policy is other.policy for other in players):
            continue
        names.append(aai.policy_name)
        count = names.count(aai.policy_name)
        players.append(
            replace(aai, policy_name=numbered(aai.policy_name, count), name=numbered(aai.name, count))
        )
    return players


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
    }
    try:
        with listing.open("a") as file:
            file.write(
                "\n" + json.dumps(line | {"policy_error": ending.policy_failed, "digest": ending.digest})
            )
    except OSError as error:
        raise cannot_write(listing, error) from error
