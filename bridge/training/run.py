"""From a game to a case base that plays it well."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import tomlkit

from bridge.batches.batch import Progress
from bridge.batches.executors import Resources
from bridge.batches.journal import Journal
from bridge.engine.system import Notify
from bridge.matches.opponents import opponents
from bridge.matches.planning import checked_field
from bridge.matches.policies import short_name
from bridge.matches.runner import stage_of
from bridge.matches.seats import AAI
from bridge.matches.steering import as_text
from bridge.training.fixtures import BudgetSpent, Factions, Fixtures
from bridge.training.roster import DEFAULT, Roster
from bridge.training.seasons import Seasons
from bridge.training.start import Training, starting_point
from casebase.discovery.naming import unused
from casebase.domain.errors import UserError
from casebase.formats.casebase_file import check_destination, save_casebase
from casebase.formats.outputs import check_replaceable, starts_with
from casebase.formats.storage import write_atomically
from casebase.models.build import FEWEST_DECIDED_GAMES, build_casebase, decided_count
from casebase.models.casebase import CaseBase
from casebase.models.extension import extend_casebase
from casebase.models.training_match import TrainingMatch

__all__ = ["Training", "TrainingResult", "train"]

_HEADING = "# Found by `spring-cbr train`, which writes this file again. Edit a copy.\n"


@dataclass(frozen=True)
class TrainingResult:
    games: int  # matches of the training, whether played now or earlier
    reused: int
    casebase: str  # its folder
    strategies: list[str]  # the repertoire
    mixture: dict[str, float]  # how often a match to win opens with each


def train(
    training: Training, folder: Path, out: Path, resources: Resources, notify: Notify, on_progress: Progress
) -> TrainingResult:
    """It keeps no state but its matches. Run again, it takes the same course and finds them stored."""
    options = training.options
    fields = [checked_field(replace(options, map=name)) for name in training.maps or [options.map]]
    stage = stage_of(fields[0])
    ours, theirs = (
        [side] if side else stage.factions or [None] for side in (options.side, options.opponent_side)
    )
    factions: list[Factions] = list(product(ours, theirs))
    named = [each for place, each in enumerate(training.opponents) if each not in training.opponents[:place]]
    rotas = [opponents(replace(options, opponent=each), fields[0]) for each in named]
    names = list[str]()
    for each, rota in zip(named, rotas, strict=True):
        typed = as_text(short_name(str(each))) if isinstance(each, str | Path) else rota(0).name
        names.append(unused(typed, [DEFAULT, *names]))
    roster, start = Roster(rotas, names), starting_point(training, stage.game, out)
    check_destination(out)

    journal = Journal(folder, folder / "recordings")
    with journal.exclusive(notify):
        fixtures = Fixtures(
            journal, fields, factions, options.seed, training.games, resources, notify, on_progress
        )
        seasons = Seasons(roster, fixtures, options.seed, notify)
        with suppress(BudgetSpent):
            seasons.play(start.members(roster.names), start.casebase)
        if fixtures.reused:
            notify(f"Reused {fixtures.reused} of {fixtures.started} matches, stored in {folder}")
        casebase = _built(fixtures.matches, roster, seasons.ladder, start.casebase, notify)
        save_casebase(casebase, out)
        _write_strategies(casebase, out / "strategies")
    mixture = casebase.league.mixture if casebase.league else {}
    return TrainingResult(fixtures.started, fixtures.reused, str(out), casebase.experience.names, mixture)


def _built(
    matches: Sequence[TrainingMatch],
    roster: Roster,
    ladder: Sequence[AAI],
    earlier: CaseBase | None,
    notify: Notify,
) -> CaseBase:
    # A training that stopped before it had admitted a strategy has no league to speak of.
    league = roster.league() if len(roster.members) > 1 else None
    wanted = [*league.mixture, league.best_single] if league else []
    wanted += [rung.name for rung in ladder]
    if earlier and matches and earlier.can_judge(matches[0].arena):
        return extend_casebase(earlier, matches, wanted).with_league(league)
    if earlier:
        notify(f"The case base to start from is of {earlier.arena.game}, so only its strategies are kept")
    if (decided := decided_count(matches)) < FEWEST_DECIDED_GAMES:
        raise UserError(
            f"only {decided} of the matches were won or clearly led, and a case base needs {FEWEST_DECIDED_GAMES}. "
            "Run the command again with a larger --games; the matches are kept."
        )
    return build_casebase(matches, wanted).with_league(league)


def _write_strategies(casebase: CaseBase, folder: Path) -> None:
    stems: list[str] = []
    for name, row in zip(casebase.experience.names, casebase.experience.repertoire, strict=True):
        stems.append(unused("-".join(re.findall(r"\w+", name))[:100], stems))
        path = folder / f"{stems[-1]}.toml"
        check_replaceable(path, "a strategy that `train` wrote", starts_with(_HEADING.encode()))
        write_atomically(path, (_HEADING + tomlkit.dumps(casebase.strategy(row))).encode())
