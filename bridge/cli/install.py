"""`spring-cbr install`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bridge.cli import options
from bridge.cli.output import print_json, say, show
from casebase.domain.errors import UserError


def install(
    data_dir: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Your Spring folder. [default: $SPRING_WRITEDIR, or ~/.spring]"),
    ] = None,
    games: Annotated[
        list[str] | None,
        typer.Option("--game", metavar="NAME|PATH", help="Also make this game ready; may be repeated."),
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take out what `install` put there.")] = False,
    as_json: options.Json = False,
) -> None:
    """Put AdaptiveAAI, the bundled game and its maps where a lobby finds them.

    Run it again after an upgrade. It never overwrites or removes a file that it did not put there.

    \b
    Examples:
      spring-cbr install
      spring-cbr install --game "Balanced Annihilation"
      spring-cbr install --remove
    """
    from bridge.content import installation
    from bridge.content.lobby_files import SECOND_NAME, engine_links, lobby_files, service_starter
    from bridge.content.lobby_game import lobby_game
    from bridge.engine.plugin import BOT_NAME, ensure_plugin
    from casebase.formats.casebase_file import shipped_for
    from casebase.formats.paths import user_path

    if games and remove:
        raise UserError("--remove takes out all that `install` put there. Leave out --game.")
    folder = user_path(data_dir or installation.default_spring_folder()).absolute()
    readied = [lobby_game(game, folder) for game in games or ()]
    if remove:
        changes = installation.remove_files(folder)
    else:
        files: dict[str, bytes | Path] = {
            **lobby_files(ensure_plugin(say)),
            **service_starter(),
            **engine_links(),
        }
        for game in readied:
            files |= game.files
        changes = installation.install_files(folder, files)
    for name in changes.kept:
        say(f"Kept {folder / name}, which has been changed since it was installed")
    for game in readied:
        if not shipped_for(game.game):
            say(
                f"Notice: spring-cbr has no case base for {game.game}, so the bot will play it as plain AAI. "
                "Make one with `spring-cbr train`, and run `spring-cbr serve --casebase DIR` while you play."
            )
    if as_json:
        print_json({"folder": str(folder), **asdict(changes), "games": [game.shown_as for game in readied]})
    elif remove and changes.removed:
        show(f"Removed {len(changes.removed)} files from {folder}")
    elif remove:
        show(f"Nothing of spring-cbr's is in {folder}")
    else:
        done = f"Installed {len(changes.written)} files in" if changes.written else "Up to date in"
        show(f"{done} {folder}. Restart your lobby, and add the bot {BOT_NAME} to a match.")
        show(f"SpringLobby lists it as {SECOND_NAME}.")
        for game in readied:
            show(f"For {game.game}, choose the game {game.shown_as!r} there.")
