"""`copy-game`, `units` and `import`."""

import shlex
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

import typer

from bridge.cli.options import Json, with_flags
from bridge.cli.output import print_json, print_table, progress, resumable, say, show
from bridge.experiments.options import JobsOptions
from bridge.match.options import DataOptions, PlaceOptions, RulesOptions
from casebase.domain.errors import UserError
from casebase.formats.inputs import user_path


def copy_game(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Gets the tables, the rules and the maps.")],
    as_json: Json = False,
) -> None:
    """Write out the bundled game's tables for editing. --game DIR plays the copy.

    \b
    Example:
      spring-cbr copy-game my-game
      spring-cbr play --game my-game --map my-game/maps/lakes.toml
    """
    from bridge.content.edited import copy_bundled_game
    from bridge.content.lookup import is_bundled_game

    folder = user_path(folder)
    if is_bundled_game(folder.name):
        raise UserError(f"--game {folder.name} means the bundled game itself. Give the copy another name.")
    files = copy_bundled_game(folder)
    if as_json:
        print_json({"folder": str(folder), "files": files})
    else:
        show(f"{folder}: units.txt, weapons.txt, rules/ and maps/")
    say(f"To play it: spring-cbr play --game {shlex.quote(str(folder))}")


@dataclass(frozen=True, kw_only=True)
class UnitsOptions(RulesOptions, PlaceOptions):
    pass


@with_flags
def units(*, options: UnitsOptions, as_json: Json = False) -> None:
    """List a game's unit types, each with the role that the bot gives it.

    \b
    Examples:
      spring-cbr units
      spring-cbr units --game my-game --roles roles.txt
    """
    from bridge.match.planning import scenario_at
    from bridge.match.runner import CannotStart, prepare

    try:
        arena = prepare(scenario_at(options.game, options.map, options), say).rehearsal.arena
    except CannotStart as failure:
        if failure.arena is None:
            raise
        say(f"Notice: the game does not play as it is: {failure}")  # wrong roles may be why
        arena = failure.arena
    rows = [
        {"type": kind.name, "role": kind.role, "title": kind.title, "motion": kind.motion}
        | {"level": kind.level, "cost": round(kind.cost)}
        for kind in arena.unit_types
    ]
    if as_json:
        print_json({"game": arena.game, "units": rows})
    else:
        print_table([name.title() for name in rows[0]], [[*map(str, row.values())] for row in rows])


@dataclass(frozen=True, kw_only=True)
class ImportOptions(JobsOptions, DataOptions):
    pass


@with_flags
def import_demos(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Demos (.sdfz, .sdf), or folders to search for them."),
    ],
    *,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets one recording for each demo.")] = Path(
        "imported"
    ),
    options: ImportOptions,
    as_json: Json = False,
) -> None:
    """Turn Spring's demos into recordings, by replaying them. Run it again to resume.

    \b
    Example:
      spring-cbr import ~/.config/spring/demos --out human-games
      spring-cbr build human-games games --out my-casebase
    """
    from bridge.demos import run
    from bridge.experiments.workers import Resources

    given, data_folders = ([user_path(path) for path in each] for each in (paths, options.data_dirs))
    with resumable(), progress("demos") as advance:
        done = run.import_demos(given, user_path(out), data_folders, Resources(options.jobs), say, advance)
    if as_json:
        print_json(asdict(done))
    else:
        show(f"{out}: {done.imported} imported ({done.reused} of them earlier), {len(done.skipped)} skipped")
    if not done.imported:
        say("error: nothing was imported, because every demo was skipped. Each one's reason is above.")
        raise typer.Exit(1)
