"""`spring-cbr install`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bridge.cli import options
from bridge.cli.output import print_json, say, show


def install(
    data_dir: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Your Spring folder. [default: $SPRING_WRITEDIR, or ~/.spring]"),
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take out what `install` put there.")] = False,
    as_json: options.Json = False,
) -> None:
    """Put AdaptiveAAI, the bundled game and its maps where a lobby finds them.

    Run it again after an upgrade. It never overwrites or removes a file that it did not put there.

    \b
    Examples:
      spring-cbr install
      spring-cbr install --remove
    """
    from bridge.content.installation import default_spring_folder, install_files, lobby_files, remove_files
    from bridge.engine.plugin import BOT_NAME, ensure_plugin
    from casebase.formats.paths import user_path

    folder = user_path(data_dir or default_spring_folder()).absolute()
    changes = remove_files(folder) if remove else install_files(folder, lobby_files(ensure_plugin(say)))
    for name in changes.kept:
        say(f"Kept {folder / name}, which has been changed since it was installed")
    if as_json:
        print_json({"folder": str(folder), **asdict(changes)})
    elif remove and changes.removed:
        show(f"Removed {len(changes.removed)} files from {folder}")
    elif remove:
        show(f"Nothing of spring-cbr's is in {folder}")
    else:
        done = f"Installed {len(changes.written)} files in" if changes.written else "Up to date in"
        show(f"{done} {folder}. Start `spring-cbr serve`, then add the bot {BOT_NAME} in your lobby.")
