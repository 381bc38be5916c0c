"""`branch`: plays a recorded match on from one of its moments, many times and under several policies."""

import math
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from bridge.experiments import jobs, scoring
from bridge.experiments.evaluate import entrants, whereabouts
from bridge.experiments.journal import Journal
from bridge.experiments.options import BranchOptions
from bridge.experiments.runner import (
    BatchResult,
    Runner,
    check_result_file,
    open_runner,
    totals,
    write_result,
)
from bridge.experiments.schedules import training_seeds
from bridge.experiments.scoring import Difference, PolicyScore, ScoredMatch
from bridge.experiments.workers import run_jobs
from bridge.match.branching import aimed_as, plan_continuation, replayable, where_recorded
from bridge.match.options import DEFAULT_MINUTES
from bridge.match.sessions import QUIET, Callbacks
from bridge.match.spec import MatchSpec
from bridge.printable import as_text
from casebase.domain.clock import minutes
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Outcome
from casebase.domain.recording import Recording
from casebase.formats.inputs import user_path

VERSION = 1
FILE_NAME = "branches.json"
OTHER_OPPONENT = (
    "the match cannot be replayed: its opponent's policy now decides otherwise. "
    "Give the --opponent and the --opponent-casebase that it was played with."
)


@dataclass(frozen=True)
class BranchScore(PolicyScore):
    digests: list[str] = field(default_factory=list)  # of its continuations, in their order


@dataclass(frozen=True)
class BranchResult(BatchResult):
    version: int
    recording: str
    frame: int  # of the first observation that the policies answer
    goal: str
    target: float
    opponent: str
    game: str
    map: str
    max_minutes: float
    outcome: str  # of the recorded match
    digest: str
    branches: list[BranchScore]
    differences: list[Difference]  # of the first policy from each other, continuation by continuation
    matches: list[ScoredMatch]  # `seed` is the continuation's, and 0 for the first
    casebase: str = ""  # as in an evaluation


def branch(path: Path, options: BranchOptions, callbacks: Callbacks = QUIET) -> BranchResult:
    recording, folder = replayable(path), user_path(options.out)
    assert recording.ending
    played = minutes(recording.ending.frames)
    limit = played if recording.ending.outcome == Outcome.TIMEOUT else max(DEFAULT_MINUTES, math.ceil(played))
    options = aimed_as(recording.ours, where_recorded(recording, options))
    options = replace(options, max_minutes=limit if options.max_minutes is None else options.max_minutes)
    players = entrants(options.policies or [recording.ours.policy], options)
    firsts = [plan_continuation(recording, options.at, options, player) for player in players]
    seeds = [0, *training_seeds(options.seed, options.games)[1:]]
    specs, limit = (
        [first.reseeded(seed) for seed in seeds for first in firsts],
        firsts[0].scenario.max_minutes,
    )
    with open_runner(Journal(folder), options, callbacks, len(specs)) as runner:
        check_result_file(folder / FILE_NAME, "a table of branches", "recording")
        _check_policies(firsts, path, recording, runner)
        finished = runner.play_all(specs)
        columns, tested = [list[ScoredMatch]() for _ in players], players[0]
        judge = scoring.judge_of(players, runner.notify)
        for match in finished:
            number, column = divmod(match.index, len(players))
            scored = scoring.scored(specs[match.index], match, tested.aim, judge, recording.arena.map)
            columns[column].append(replace(scored, seed=seeds[number]))
        assert specs[0].branch
        result = BranchResult(
            version=VERSION,
            recording=as_text(path.absolute()),
            frame=specs[0].branch.frame,
            goal=tested.aim.goal.value,
            target=tested.aim.target,
            opponent=recording.theirs.name,
            game=recording.arena.game,
            map=recording.arena.map,
            max_minutes=limit,
            outcome=recording.ending.outcome.value,
            digest=recording.ending.digest,
            branches=[
                BranchScore(
                    **vars(scoring.policy_score(column, limit)), digests=[each.digest for each in column]
                )
                for column in columns
            ],
            differences=scoring.differences(columns, limit),
            matches=[match for column in columns for match in column],
            casebase=whereabouts(judge, options.casebase, folder / FILE_NAME),
            **totals(finished),
        )
        write_result(folder / FILE_NAME, result)
    return result


def _check_policies(specs: list[MatchSpec], path: Path, recording: Recording, runner: Runner) -> None:
    """A policy is the recorded one only if it answers the recorded observations as that did."""
    seats = [(spec, 0) for spec in specs if spec.ours.name == recording.ours.policy]
    seats += [(specs[0], 1)] * (1 in specs[0].served)
    checks = [partial(jobs.decides_alike, replace(spec, branch=None), path, [seat]) for spec, seat in seats]
    differing = {seats[job][1] for job, is_alike in run_jobs(checks, runner.resources.local) if not is_alike}
    if 1 in differing:
        raise UserError(OTHER_OPPONENT)
    if differing:
        runner.notify(
            f"{recording.ours.policy} now decides otherwise than in the recording, so its first continuation will "
            "differ too. It has another goal, sight, case base or memory, or other code."
        )
