"""Collects matches between random strategies, builds a case base from them, and tries the three goals."""

import math
from dataclasses import dataclass, field, replace
from numbers import Integral
from pathlib import Path

from bridge.batches.batch import Batch, Progress
from bridge.batches.executors import Resources
from bridge.batches.journal import Journal
from bridge.batches.schedules import plan_collection
from bridge.batches.seeds import BLOCK
from bridge.engine.system import Notify
from bridge.matches.options import MatchOptions
from bridge.matches.spec import MatchSpec
from bridge.reproduction import REPRODUCTION_GAMES, REPRODUCTION_OPTIONS
from bridge.reproduction.figure import draw_courses
from bridge.reproduction.rows import Row, course_of, measured_rows, published_row
from bridge.tournaments import run as tournaments
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Goal
from casebase.formats.casebase_file import check_destination, load_casebase, save_casebase
from casebase.formats.intake import take_in
from casebase.formats.outputs import check_replaceable, starts_with
from casebase.formats.storage import write_atomically
from casebase.models.build import FEWEST_DECIDED_GAMES, build_casebase

VERSION = 1
FIGURE = "figure3.png"
_METHODS = ("paper", "paper-held")
_CONTROLS = ("random", "none")  # they know no goal, so their matches are played once for all three
_PAPER_TRIALS = 15


@dataclass(frozen=True)
class Reproduction:
    options: MatchOptions = field(default_factory=MatchOptions)  # only those of REPRODUCTION_OPTIONS count
    games: int = REPRODUCTION_GAMES  # matches for the case base
    trials: int | None = (
        None  # for each goal and policy; None is the paper's share of `games`, in whole pairs
    )


@dataclass(frozen=True)
class ReproductionResult:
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


def reproduce(
    reproduction: Reproduction, folder: Path, resources: Resources, notify: Notify, on_progress: Progress
) -> ReproductionResult:
    """It keeps no state but its matches. Run again, it builds the same case base and finds them stored."""
    games, trials = _sizes(reproduction)
    options = MatchOptions(**{name: getattr(reproduction.options, name) for name in REPRODUCTION_OPTIONS})
    specs = plan_collection(options, games, "paper")
    tried = folder / "trials"
    files = {goal: tried / f"{goal}.json" for goal in Goal}
    total = games + trials * (len(Goal) * len(_METHODS) + len(_CONTROLS))

    journal = Journal(folder, folder / "recordings")
    with journal.exclusive(notify):
        check_destination(folder)
        check_replaceable(folder / FIGURE, "a picture", starts_with(b"\x89PNG"))
        for path in files.values():
            check_replaceable(path, "an evaluation", starts_with(b'{"version":'))
        _collect_and_build(specs, journal, resources, notify, lambda done, _: on_progress(done, total))
        casebase, rows, courses = load_casebase(folder), [], {}
        for number, goal in enumerate(Goal):
            aimed = replace(options, goal=goal.value, casebase=folder)
            before = games + number * trials * len(_METHODS)
            result = tournaments.evaluate(
                tournaments.Tournament([*_METHODS, *_CONTROLS], aimed, trials),
                tried,
                resources,
                notify,
                _shifted(on_progress, before, total),
            )
            (tried / tournaments.FILE_NAME).replace(files[goal])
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
    )


def _sizes(reproduction: Reproduction) -> tuple[int, int]:
    games, trials = reproduction.games, reproduction.trials
    if not (isinstance(games, Integral) and FEWEST_DECIDED_GAMES <= games <= BLOCK):
        raise UserError(
            f"--games is {games!r}. Give {FEWEST_DECIDED_GAMES} to {BLOCK} matches for the case base; "
            f"the paper had {REPRODUCTION_GAMES}. To shorten the three goals' trials, lower --trials."
        )
    if trials is None:
        trials = 2 * math.ceil(games * _PAPER_TRIALS / REPRODUCTION_GAMES / 2)
    if not (isinstance(trials, Integral) and 0 < trials <= BLOCK):
        raise UserError(f"--trials is {trials!r}. Give 1 to {BLOCK} matches for each goal and policy.")
    return int(games), int(trials)


def _collect_and_build(
    specs: list[MatchSpec], journal: Journal, resources: Resources, notify: Notify, on_progress: Progress
) -> None:
    """From these matches alone and in their order, whatever else the folder holds."""
    batch = Batch(specs, journal, lambda spec: f"{spec.seed:08}", notify)
    finished = sorted(batch.run(resources, on_progress), key=lambda match: match.index)
    intake = take_in([match.recording for match in finished if match.recording], None)
    for skipped in intake.skipped:
        notify(f"Skipped {skipped.file}: {skipped.reason}")
    if (decided := sum(match.winner is not None for match in intake.matches)) < FEWEST_DECIDED_GAMES:
        raise UserError(
            f"{decided} of the {len(specs)} matches ended in a win or a loss, and a case base needs "
            f"{FEWEST_DECIDED_GAMES}. Raise --games, which keeps those that were played, or --max-minutes."
        )
    save_casebase(build_casebase(intake.matches), journal.folder)


def _shifted(on_progress: Progress, before: int, total: int) -> Progress:
    return lambda done, _: on_progress(before + done, total)
