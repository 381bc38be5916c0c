"""Collects matches between random strategies, builds a case base from them, and tries the three goals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from pathlib import Path

from bridge.engine.system import Notify
from bridge.experiments.batch import BLOCK, Batch, entrants
from bridge.experiments.build import store
from bridge.experiments.collect import collection
from bridge.experiments.evaluate import Evaluation
from bridge.experiments.journal import Journal
from bridge.experiments.options import ReproduceOptions
from bridge.experiments.reproduce.results import (
    Course,
    Row,
    course_of,
    draw_courses,
    measured_rows,
    published_row,
)
from bridge.experiments.result_file import check_result_file
from bridge.experiments.runner import BatchResult, Finished, open_runner, totals
from bridge.experiments.workers import Resources
from bridge.match.options import PolicyLike
from bridge.match.planning import scenario_of
from bridge.match.players import PLAIN, our_seat, parse_player
from bridge.match.policies import NO_POLICY, with_arguments
from bridge.match.rules import check_equal_terms
from bridge.match.sessions import QUIET, Callbacks
from bridge.match.spec import OurBot, Scenario
from bridge.match.steering import Steering, loaded_settings
from bridge.match.teams import Lineup
from bridge.printable import as_text
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Goal
from casebase.domain.parameters import PLANNER_PARAMETERS
from casebase.formats.casebase_file import check_destination, load_casebase
from casebase.formats.intake import take_in
from casebase.formats.storage import check_replaceable, starts_with, write_atomically
from casebase.models.build import FEWEST_DECIDED_GAMES, build_casebase
from casebase.models.casebase import CaseBase
from casebase.paper.draws import Draws
from casebase.paper.fitness import fit_paper_function
from casebase.strategies.ranges import find_draws

VERSION = 1
FIGURE = "figure3.png"
_METHOD = "paper"
_CONTROLS = ("paper-held", "paper-shuffled", "random", "none")
_GOALLESS_CONTROLS = 2  # the last ones, whose matches are played once for all three goals
_PAPER_GAMES, _PAPER_TRIALS = 200, 15


@dataclass(frozen=True)
class ReproductionResult(BatchResult):
    version: int
    game: str
    map: str
    max_minutes: float
    games: int  # in the case base
    observations: int
    trials: int
    parameters: str  # how the strategies were drawn
    settings: str  # the methods' file, or empty for the paper's own
    rows: list[Row]  # for each goal: the published row, the methods' and the controls'
    casebase: str  # its folder
    figure: str
    evaluations: dict[str, str]  # for each goal, the file that `evaluate` would write


def reproduce(folder: Path, options: ReproduceOptions, callbacks: Callbacks = QUIET) -> ReproductionResult:
    """It keeps no state but its matches. Run again, it builds the same case base and finds them stored."""
    games, trials = _sizes(options)
    draws, scenario = _draws(options), scenario_of(options)
    check_equal_terms(scenario.rules, "reproduce")
    batch = Batch(games, options.seed or 0, Resources(options.jobs, options.scheduler))
    # Made now, so that a wrong policy or settings file is refused before any match is played.
    steering = Steering(settings=loaded_settings(options.settings), timeout=options.policy_timeout)
    players, plain = (
        _players(options.policies, steering, scenario, draws),
        parse_player(PLAIN, steering, scenario),
    )
    methods = [each.policy_name for each in players[: -len(_CONTROLS)]]
    specs = collection(
        batch, [scenario], options.factions, our_seat(NO_POLICY, Steering(), scenario), plain, draws
    )
    tried = folder / "trials"
    files = {goal: tried / f"{goal}.json" for goal in Goal}
    total = games + trials * (len(Goal) * (len(players) - _GOALLESS_CONTROLS) + _GOALLESS_CONTROLS)
    with open_runner(Journal(folder), batch.resources, callbacks, total) as runner:
        check_destination(folder)
        check_replaceable(folder / FIGURE, "a picture", starts_with(b"\x89PNG"))
        for path in files.values():
            check_result_file(path, "evaluation")
        store(_built(runner.play_all(specs), runner.notify), folder, runner.notify)
        casebase, rows = load_casebase(folder), []
        courses: dict[str, dict[Goal, list[Course]]] = {method: {} for method in methods}
        runner.journal = Journal(tried)
        for goal in Goal:
            aimed = [replace(each, aim=replace(each.aim, goal=goal), casebase=casebase) for each in players]
            lineup = Lineup([plain], factions=options.factions)
            evaluation = Evaluation(replace(batch, games=trials), [scenario], aimed, lineup, casebase=folder)
            result = evaluation.play(runner, files[goal])
            wanted = [match for match in result.matches if goal == Goal.TIE or match.policy in methods]
            seen = [course_of(match, tried / "recordings", casebase) for match in wanted]
            rows += [published_row(goal), *measured_rows(result, seen)]
            for method in methods:
                courses[method][goal] = [each for each in seen if each.match.policy == method]
        write_atomically(folder / FIGURE, draw_courses(courses))
    return ReproductionResult(
        VERSION,
        result.game,
        result.map,
        result.max_minutes,
        len(casebase.matches),
        len(casebase.index.phases),
        trials,
        as_text(options.parameters),
        as_text(options.settings or ""),
        rows,
        str(folder),
        str(folder / FIGURE),
        {goal.value: str(path) for goal, path in files.items()},
        **totals(runner.finished.values()),
    )


def _draws(options: ReproduceOptions) -> Draws:
    draws = find_draws(options.parameters, "--parameters", "wide or aai")
    if planned := [each.name for each in PLANNER_PARAMETERS if each.name in draws.always]:
        raise UserError(
            f"{options.parameters} sets {planned[0]}, but the paper's method does without the planner. "
            "Leave out the planner's parameters."
        )
    return draws


def _players(
    policies: Sequence[PolicyLike], steering: Steering, scenario: Scenario, draws: Draws
) -> list[OurBot]:
    """The paper's method, the user's, and then the controls."""
    added = [each for each in policies if our_seat(each, steering, scenario).policy_name not in _CONTROLS]
    *methods, random, none = entrants([_METHOD, *added, *_CONTROLS], steering, scenario)
    return [*methods, replace(random, policy=with_arguments("random", parameters=draws)), none]


def _sizes(options: ReproduceOptions) -> tuple[int, int]:
    games, trials = options.games, options.trials
    if not (isinstance(games, Integral) and FEWEST_DECIDED_GAMES <= games <= BLOCK):
        raise UserError(
            f"--games is {games!r}. Give {FEWEST_DECIDED_GAMES} to {BLOCK} matches for the case base; "
            f"the paper had {_PAPER_GAMES}. To shorten the three goals' trials, lower --trials."
        )
    if trials is None:
        trials = 2 * math.ceil(games * _PAPER_TRIALS / _PAPER_GAMES / 2)
    if not (isinstance(trials, Integral) and 0 < trials <= BLOCK):
        raise UserError(f"--trials is {trials!r}. Give 1 to {BLOCK} matches for each goal and policy.")
    return int(games), int(trials)


def _built(finished: list[Finished], notify: Notify) -> CaseBase:
    """From these matches alone and in their order, whatever else the folder holds."""
    intake = take_in([match.recording for match in finished if match.recording], None)
    for skipped in intake.skipped:
        notify(f"Skipped {skipped.file}: {skipped.reason}")
    if (decided := sum(match.winner is not None for match in intake.matches)) < FEWEST_DECIDED_GAMES:
        raise UserError(
            f"{decided} of the {len(finished)} matches ended in a win or a loss, and a case base needs "
            f"{FEWEST_DECIDED_GAMES}. Raise --games, which keeps those that were played, or --max-minutes."
        )
    return build_casebase(intake.matches, fit=fit_paper_function)
