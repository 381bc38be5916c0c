"""Plays several policies on the same fresh seeds, with the sides swapped in pairs."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from numbers import Integral
from pathlib import Path

from bridge.batches.batch import Batch, Progress
from bridge.batches.executors import Resources
from bridge.batches.journal import Journal
from bridge.batches.seeds import evaluation_seeds, training_seeds
from bridge.content.lookup import find_content
from bridge.engine.system import Notify
from bridge.matches.opponents import opponents
from bridge.matches.options import MatchOptions, PolicyLike
from bridge.matches.planning import checked_field, factions
from bridge.matches.seats import AAI
from bridge.matches.spec import MatchSpec, duel
from bridge.matches.steering import as_text, steered
from bridge.tournaments import scoring
from bridge.tournaments.scoring import Difference, PolicyScore, ScoredMatch
from bridge.tournaments.series import play_series
from bridge.tournaments.statistics import Interval
from bridge.tournaments.tally import Tally
from casebase.domain.errors import UserError
from casebase.domain.memory import Snapshot
from casebase.formats.outputs import check_replaceable
from casebase.formats.storage import write_atomically

VERSION = 1
FILE_NAME = "evaluation.json"
_BLIND_CONTROLS = ("none", "random")


@dataclass(frozen=True)
class Tournament:
    """What is to be measured. The first policy is the one under test."""

    policies: Sequence[PolicyLike]
    options: MatchOptions
    games: int  # for each policy
    stop_early: bool = False
    series: int | None = None  # matches that share a memory


@dataclass(frozen=True)
class EvaluationResult:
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
    reused: int = field(default=0, compare=False)  # matches that were stored, and so were not played again


def evaluate(
    tournament: Tournament, folder: Path, resources: Resources, notify: Notify, on_progress: Progress
) -> EvaluationResult:
    entrants = _entrants(tournament)
    specs = _plan(tournament, entrants)
    length = _series_length(tournament)
    tally = Tally(specs, entrants, length, stop_early=tournament.stop_early)
    journal, reused = Journal(folder, folder / "recordings", folder / "matches.jsonl"), 0
    with journal.exclusive(notify):
        check_replaceable(folder / FILE_NAME, "an evaluation", _is_evaluation)
        batch_of = partial(
            Batch, journal=journal, prefix=lambda spec: f"{spec.seed}-{spec.team}", notify=notify
        )
        if length is None:
            running = batch_of(specs).run(resources, on_progress)
        else:
            count, stride = len(entrants), length * len(entrants)
            series = [
                range(first + column, min(first + stride, len(specs)), count)
                for first in range(0, len(specs), stride)
                for column in range(count)
            ]
            lasting, quietly = entrants[0].memory or Snapshot(), partial(batch_of, announces_reuse=False)
            running = play_series(specs, series, quietly, lasting, resources, on_progress)
        with closing(running) as matches:
            for match in matches:
                tally.add(match)
                reused += match.reused
                if tally.is_decided:
                    break
        if length and reused:
            notify(f"Reused {reused} of {len(specs)} matches, stored in {folder}")
        result = replace(_result(specs[0], tournament, entrants[0], tally.columns), reused=reused)
        write_atomically(folder / FILE_NAME, json.dumps(asdict(result)).encode())
    return result


def _series_length(tournament: Tournament) -> int | None:
    """With `--memory`, all the matches are one series."""
    length, has_memory = tournament.series, tournament.options.memory is not None
    if length is not None and has_memory:
        raise UserError("--series starts each series from an empty memory. Leave out --memory.")
    if length is not None and not (isinstance(length, Integral) and 0 < length <= tournament.games):
        raise UserError(f"--series is {length!r}. Give a number of matches from 1 to --games.")
    if tournament.stop_early and (length or has_memory):
        raise UserError("--stop-early needs matches that are independent. Leave out --series and --memory.")
    return tournament.games if has_memory else length


def _is_evaluation(path: Path) -> bool:
    return bool(re.match(rb'\s*\{\s*"version":\s*\d+,\s*"goal":', path.read_bytes()))


def _entrants(tournament: Tournament) -> list[AAI]:
    """Two policies with one name, as a function that makes classes gives, get a row each."""
    if not tournament.policies:
        raise UserError("no policy is named. Name at least one, such as pooled.")
    entrants, seen = list[AAI](), Counter[str]()
    for place, policy in enumerate(tournament.policies):
        if policy in tournament.policies[:place]:
            continue
        aai = steered(replace(tournament.options, policy=policy))
        if aai.policy and any(aai.policy is other.policy for other in entrants):
            continue
        seen[aai.policy_name] += 1
        suffix = f" #{count}" if (count := seen[aai.policy_name]) > 1 else ""
        entrants.append(replace(aai, policy_name=aai.policy_name + suffix, name=aai.name + suffix))
    if tournament.stop_early and len(entrants) < 2:
        raise UserError("--stop-early compares the first two policies. Name a second with --policy.")
    return entrants


def _plan(tournament: Tournament, entrants: list[AAI]) -> list[MatchSpec]:
    """Round after round. A round is one seed and one start position, for every policy."""
    options, games = tournament.options, tournament.games
    training_seeds(options.seed, games)  # checks both numbers
    seeds, field = evaluation_seeds(options.seed, (games + 1) // 2), checked_field(options)
    rota = opponents(options, field)
    for aai in (*entrants, rota(seeds[0])):
        if (
            isinstance(aai, AAI)
            and aai.casebase
            and any(game.seed in seeds for game in aai.casebase.matches if game.seed)
        ):
            raise UserError("the case base has learned from these very matches. Choose another --seed.")
    # These controls play alike whatever the goal, so evaluations in one folder share their matches.
    players = [
        AAI(aai.name, policy_name=aai.policy_name, policy=aai.policy)
        if aai.policy_name in _BLIND_CONTROLS
        else aai
        for aai in entrants
    ]
    length = tournament.series  # one opponent lasts through a series
    rounds = [(seed, team) for seed in seeds for team in (0, 1)][:games]
    if length and length % 2 == 0:  # or each round would always have the same start position
        rounds = [(seed, team ^ number // length % 2) for number, (seed, team) in enumerate(rounds)]
    return [
        duel(
            seed,
            field,
            aai,
            rota(seed if length is None else seeds[0] + number // length),
            team,
            factions(options),
        )
        for number, (seed, team) in enumerate(rounds)
        for aai in players
    ]


def _result(
    first: MatchSpec, tournament: Tournament, tested: AAI, columns: list[list[ScoredMatch]]
) -> EvaluationResult:
    field, (ours, *others), opponent = first.field, columns, tournament.options.opponent
    content = find_content(field.game, field.map, field.data_folders)
    scores = [scoring.policy_score(column, field.max_minutes) for column in columns]
    return EvaluationResult(
        VERSION,
        tested.goal.value,
        tested.target,
        as_text(str(opponent)) if isinstance(opponent, str | Path) else first.theirs.name,
        content.game,
        content.map,
        field.max_minutes,
        scores[0].games,
        scores[0].achieved,
        scores[0].interval,
        len(ours) < tournament.games,
        scores,
        [scoring.difference(ours, theirs, field.max_minutes) for theirs in others],
        [match for column in columns for match in column],
    )
