"""Collects matches between random strategies, builds a case base from them, and tries the three goals."""

import math
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path

from bridge.engine.system import Notify
from bridge.experiments.build import store
from bridge.experiments.collect import plan_collection
from bridge.experiments.evaluate import Evaluation
from bridge.experiments.journal import Journal
from bridge.experiments.options import CollectOptions, EvaluateOptions, ReproduceOptions
from bridge.experiments.reproduce.results import Row, course_of, draw_courses, measured_rows, published_row
from bridge.experiments.runner import BatchResult, Finished, check_result_file, open_runner, totals
from bridge.experiments.schedules import BLOCK
from bridge.match.sessions import QUIET, Callbacks
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Goal
from casebase.formats.casebase_file import check_destination, load_casebase
from casebase.formats.intake import take_in
from casebase.formats.storage import check_replaceable, starts_with, write_atomically
from casebase.models.build import FEWEST_DECIDED_GAMES, build_casebase
from casebase.models.casebase import CaseBase
from casebase.models.fitness_function import fit_paper_function

VERSION = 1
FIGURE = "figure3.png"
_METHODS = ("paper", "paper-held")
_CONTROLS = ("random", "none")  # they know no goal, so their matches are played once for all three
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
    rows: list[Row]  # for each goal: the published row, the two methods' and the two controls'
    casebase: str  # its folder
    figure: str
    evaluations: dict[str, str]  # for each goal, the file that `evaluate` would write


def reproduce(folder: Path, options: ReproduceOptions, callbacks: Callbacks = QUIET) -> ReproductionResult:
    """It keeps no state but its matches. Run again, it builds the same case base and finds them stored."""
    games, trials = _sizes(options)
    setting = {name: getattr(options, name) for name in options.only}
    specs, tried = plan_collection(CollectOptions(**setting, games=games)), folder / "trials"
    files = {goal: tried / f"{goal}.json" for goal in Goal}
    total = games + trials * (len(Goal) * len(_METHODS) + len(_CONTROLS))
    with open_runner(Journal(folder), options, callbacks, total) as runner:
        check_destination(folder)
        check_replaceable(folder / FIGURE, "a picture", starts_with(b"\x89PNG"))
        for path in files.values():
            check_result_file(path, "an evaluation", "goal")
        store(_built(runner.play_all(specs), runner.notify), folder, runner.notify)
        casebase, rows, courses = load_casebase(folder), [], {}
        runner.journal = Journal(tried)
        for goal in Goal:
            aimed = EvaluateOptions(
                **setting, goal=goal.value, casebase=folder, policies=[*_METHODS, *_CONTROLS], games=trials
            )
            result = Evaluation(aimed).play(runner, files[goal])
            wanted = result.matches if goal == Goal.TIE else result.matches[:trials]
            seen = [course_of(match, tried / "recordings", casebase) for match in wanted]
            rows += [published_row(goal), *measured_rows(result, seen)]
            courses[goal] = seen[:trials]
        write_atomically(folder / FIGURE, draw_courses(courses))
    return ReproductionResult(
        VERSION,
        result.game,
        result.map,
        result.max_minutes,
        len(casebase.matches),
        len(casebase.history.phases),
        trials,
        rows,
        str(folder),
        str(folder / FIGURE),
        {goal.value: str(path) for goal, path in files.items()},
        **totals(runner.finished.values()),
    )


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
