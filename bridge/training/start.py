"""What a training is asked for, and what it starts from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from bridge.matches.options import MatchOptions, PathLike, PolicyLike
from bridge.matches.seats import AAI
from bridge.matches.steering import as_text, loaded_casebase
from bridge.training.roster import member
from casebase.discovery.naming import unused
from casebase.domain.errors import UserError
from casebase.domain.parameters import DEFAULT_STRATEGY, Strategy
from casebase.formats.casebase_file import shipped_for
from casebase.formats.paths import real_path, user_path
from casebase.models.casebase import CaseBase
from casebase.strategies.files import checked_strategy, read_strategy, strategy_name


@dataclass(frozen=True)
class Training:
    options: MatchOptions  # its `casebase` is one to start from
    games: int
    maps: Sequence[PathLike] = ()
    opponents: Sequence[PolicyLike] = ()
    strategy_files: Sequence[PathLike | Strategy] = ()
    from_scratch: bool = False


@dataclass(frozen=True)
class Start:
    strategies: list[tuple[str, Strategy]]
    casebase: CaseBase | None

    def members(self, taken: Sequence[str]) -> list[AAI]:
        given: list[AAI] = []
        for name, strategy in self.strategies:
            newcomer = member(unused(name, [*taken, *(each.name for each in given)]), strategy)
            if newcomer.parameters not in [DEFAULT_STRATEGY, *(each.parameters for each in given)]:
                given.append(newcomer)
        return given


def starting_point(training: Training, game: str, out: Path) -> Start:
    given = training.options.casebase
    if training.from_scratch and (given or training.strategy_files):
        raise UserError(
            "--from-scratch starts from nothing. Leave it out, or leave out --casebase and --strategy."
        )
    if isinstance(given, str | PurePath) and real_path(user_path(given)) == real_path(out):
        raise UserError(
            f"{out} is the case base to start from, and would be replaced. Give --out another folder."
        )
    if not (given or training.from_scratch or training.strategy_files):
        given = shipped_for(game)
    casebase = loaded_casebase(given) if given else None
    return Start([*(_winners(casebase) if casebase else []), *map(_named, training.strategy_files)], casebase)


def _named(given: PathLike | Strategy) -> tuple[str, Strategy]:
    if isinstance(given, Mapping):
        return strategy_name(strategy := checked_strategy(given)), strategy
    return as_text(user_path(given).stem), read_strategy(user_path(given))


def _winners(casebase: CaseBase) -> list[tuple[str, Strategy]]:
    stored = zip(
        casebase.experience.names, map(casebase.strategy, casebase.experience.repertoire), strict=True
    )
    return [(name, strategy) for name, strategy in stored if strategy["COMMANDER_PRIORITY"] >= 0]
