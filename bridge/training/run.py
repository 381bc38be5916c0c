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
from bridge.content.slagfront.archive import FULL_NAME as BUNDLED_GAME
from bridge.engine.system import Notify
from bridge.matches.opponents import opponents
from bridge.matches.options import MatchOptions, PathLike, PolicyLike
from bridge.matches.planning import checked_field
from bridge.matches.policies import name_of
from bridge.matches.runner import stage_of
from bridge.matches.seats import AAI
from bridge.training.fixtures import BudgetSpent, Factions, Fixtures
from bridge.training.roster import DEFAULT, Roster, member
from bridge.training.seasons import Seasons
from casebase.discovery.naming import unused
from casebase.domain.errors import UserError
from casebase.domain.parameters import DEFAULT_STRATEGY, Strategy
from casebase.formats.casebase_file import BUNDLED, check_destination, load_casebase, save_casebase
from casebase.formats.outputs import check_replaceable, starts_with
from casebase.formats.paths import real_path, user_path
from casebase.formats.storage import write_atomically
from casebase.models.build import build_casebase
from casebase.models.casebase import CaseBase
from casebase.strategies.files import read_strategy

_HEADING = "# Found by `spring-cbr train`, which writes this file again. Edit a copy.\n"


@dataclass(frozen=True)
class Training:
    options: MatchOptions  # its `casebase` is one to start from
    games: int
    maps: Sequence[PathLike] = ()
    opponents: Sequence[PolicyLike] = ()
    strategy_files: Sequence[PathLike] = ()
    from_scratch: bool = False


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
    named = list(dict.fromkeys(training.opponents))
    names = [unused(Path(name_of(each)).name, [DEFAULT]) for each in named]
    roster = Roster([opponents(replace(options, opponent=each), fields[0]) for each in named], names)
    given = _given_strategies(training, stage.game, out, roster.names)
    check_destination(out)

    journal = Journal(folder, folder / "recordings")
    with journal.exclusive(notify):
        fixtures = Fixtures(
            journal, fields, factions, options.seed, training.games, resources, notify, on_progress
        )
        with suppress(BudgetSpent):
            Seasons(roster, fixtures, options.seed, notify).play(given)
        if fixtures.reused:
            notify(f"Reused {fixtures.reused} of {fixtures.started} matches, stored in {folder}")
        casebase = _with_league(build_casebase(fixtures.matches), roster)
        save_casebase(casebase, out)
        _write_strategies(casebase, out / "strategies")
    mixture = casebase.league.mixture if casebase.league else {}
    return TrainingResult(fixtures.started, fixtures.reused, str(out), casebase.experience.names, mixture)


def _given_strategies(training: Training, game: str, out: Path, taken: Sequence[str]) -> list[AAI]:
    folder = training.options.casebase and user_path(training.options.casebase)
    if training.from_scratch and (folder or training.strategy_files):
        raise UserError(
            "--from-scratch starts from nothing. Leave it out, or leave out --casebase and --strategy."
        )
    if folder and real_path(folder) == real_path(out):
        raise UserError(
            f"{out} is the case base to start from, and would be replaced. Give --out another folder."
        )
    if not (folder or training.from_scratch or training.strategy_files) and game == BUNDLED_GAME:
        folder = BUNDLED
    strategies: list[tuple[str, Strategy]] = [
        (path.stem, read_strategy(path)) for path in map(user_path, training.strategy_files)
    ]
    if folder:
        casebase = load_casebase(folder)
        stored = zip(
            casebase.experience.names, map(casebase.strategy, casebase.experience.repertoire), strict=True
        )
        strategies += [(name, each) for name, each in stored if each.get("COMMANDER_PRIORITY", 0) >= 0]
    given: list[AAI] = []
    for name, strategy in strategies:
        newcomer = member(unused(name, [*taken, *(each.name for each in given)]), strategy)
        if newcomer.parameters not in [DEFAULT_STRATEGY, *(each.parameters for each in given)]:
            given.append(newcomer)
    return given


def _with_league(casebase: CaseBase, roster: Roster) -> CaseBase:
    """A training that stopped before it had admitted a strategy has no league to speak of."""
    league, names = roster.league(), casebase.experience.names
    shares = {name: share for name, share in league.mixture.items() if name in names}
    if len(roster.members) == 1 or not shares or league.best_single not in names:
        return casebase
    return replace(casebase, league=replace(league, mixture=shares))


def _write_strategies(casebase: CaseBase, folder: Path) -> None:
    stems: list[str] = []
    for name, row in zip(casebase.experience.names, casebase.experience.repertoire, strict=True):
        stems.append(unused("-".join(re.findall(r"\w+", name))[:100], stems))
        path = folder / f"{stems[-1]}.toml"
        check_replaceable(path, "a strategy that `train` wrote", starts_with(_HEADING.encode()))
        write_atomically(path, (_HEADING + tomlkit.dumps(casebase.strategy(row))).encode())
