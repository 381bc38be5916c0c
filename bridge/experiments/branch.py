"""`branch`: plays a recorded match on from one of its moments, many times and under several policies."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from bridge.experiments import jobs, scoring
from bridge.experiments.batch import Batch, entrants
from bridge.experiments.evaluate import whereabouts
from bridge.experiments.journal import Journal
from bridge.experiments.options import BranchOptions
from bridge.experiments.result_file import check_result_file, file_in, write_result
from bridge.experiments.results import BranchResult
from bridge.experiments.runner import Runner, open_runner, totals
from bridge.experiments.table import row_of
from bridge.experiments.workers import run_jobs
from bridge.match.branching import plan_continuation, recorded_opponent, recorded_scenario, replayable
from bridge.match.sessions import QUIET, WHY_OTHER_MATCH, Callbacks
from bridge.match.spec import MatchSpec
from bridge.match.steering import Steering
from bridge.printable import as_text
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Outcome
from casebase.domain.recording import Ending, Recording
from casebase.formats.inputs import user_path

OTHER_OPPONENT = (
    "the match cannot be replayed: its opponent's policy now decides otherwise. "
    "Give the --opponent and the --opponent-casebase that it was played with."
)


def branch(path: Path, options: BranchOptions, callbacks: Callbacks = QUIET) -> BranchResult:
    recording, batch, folder = replayable(path), Batch.of(options), user_path(options.out)
    assert recording.ending
    scenario, given = recorded_scenario(recording, options), Steering.of(options)
    steering = given.wishing(given.wishes.or_as_recorded(recording.ours))
    players = entrants(options.policies or [recording.ours.policy], steering, scenario)
    theirs = given.for_opponents(options.opponent_casebase)
    opponent = recorded_opponent(recording.theirs, options.opponent, theirs, scenario)
    firsts = [plan_continuation(recording, options.at, scenario, each, opponent) for each in players]
    seeds, file = [0, *batch.training_seeds[1:]], file_in(folder, BranchResult.kind)
    specs, aim, arena = (
        [first.reseeded(seed) for seed in seeds for first in firsts],
        players[0].aim,
        recording.arena,
    )
    with open_runner(Journal(folder), batch.resources, callbacks, len(specs)) as runner:
        check_result_file(file, BranchResult.kind)
        for unchanged in _recorded_policies(firsts, path, recording, runner):
            _check_same_match(runner.play_all([unchanged])[0].ending, recording.ending, scenario.last_frame)
        finished, judge = runner.play_all(specs), scoring.judge_of(players, runner.notify)
        matches = [
            replace(
                scoring.scored(
                    row_of(specs[each.index], each, arena.game, arena.map), each.recording, aim, judge
                ),
                seed=seed,
            )
            for column in range(len(players))
            for seed, each in zip(seeds, finished[column :: len(players)], strict=True)
        ]
        assert specs[0].branch
        result = BranchResult(
            recording=as_text(path.absolute()),
            frame=specs[0].branch.frame,
            goal=aim.goal.value,
            target=aim.target,
            opponent=recording.theirs.name,
            game=arena.game,
            map=arena.map,
            max_minutes=scenario.max_minutes,
            rules=scenario.rules,
            outcome=recording.ending.outcome.value,
            digest=recording.ending.digest,
            branches=scoring.policy_scores(matches, scenario.max_minutes),
            differences=scoring.differences(matches, scenario.max_minutes),
            matches=matches,
            casebase=whereabouts(judge, options.casebase, file),
            **totals(runner.finished.values()),
        )
        write_result(file, result, runner.notify)
    return result


def _recorded_policies(
    specs: Sequence[MatchSpec], path: Path, recording: Recording, runner: Runner
) -> list[MatchSpec]:
    """Those whose policy is the recorded one, and answers the recorded observations as that did."""
    seats = [(spec, 0) for spec in specs if spec.ours.name == recording.ours.policy]
    seats += [(specs[0], 1)] * (1 in specs[0].served)
    checks = [partial(jobs.decides_alike, replace(spec, branch=None), path, [seat]) for spec, seat in seats]
    answers = [(*seats[job], is_alike) for job, is_alike in run_jobs(checks, runner.resources.local)]
    differing = {seat for _, seat, is_alike in answers if not is_alike}
    if 1 in differing:
        raise UserError(OTHER_OPPONENT)
    if differing:
        runner.notify(
            f"{recording.ours.policy} now decides otherwise than in the recording, so its first continuation will "
            "differ too. It has another goal, sight, case base or memory, or other code."
        )
    return [spec for spec, seat, is_alike in answers if seat == 0 and is_alike]


def _check_same_match(again: Ending, recorded: Ending, last_frame: int) -> None:
    """Other rules may not show until after the branch. Under another time limit, the two need not end alike."""
    was_cut_short = recorded.outcome == Outcome.TIMEOUT
    is_comparable = recorded.frames == last_frame if was_cut_short else recorded.frames < last_frame
    if is_comparable and again.is_result and again.digest != recorded.digest:
        raise UserError(
            f"the match cannot be replayed: its own policy plays it on differently here. {WHY_OTHER_MATCH}"
        )
