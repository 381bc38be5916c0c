"""`spring-cbr copy-game`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from bridge.cli.options import Json
from bridge.cli.output import print_json, say, show
from casebase.domain.errors import UserError
from casebase.formats.paths import user_path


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
