"""`spring-cbr import`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bridge.cli.options import Jobs, Json, match_options
from bridge.cli.output import print_json, resumable, say, show
from bridge.cli.progress import progress
from bridge.matches.options import MatchOptions
from casebase.formats.paths import user_path


@match_options(only=("data_dirs",))
def import_demos(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Demos (.sdfz, .sdf), or folders to search for them."),
    ],
    *,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets one recording for each demo.")] = Path(
        "imported"
    ),
    options: MatchOptions,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Turn Spring's demos into recordings, by replaying them. Run it again to resume.

    \b
    Example:
      spring-cbr import ~/.config/spring/demos --out human-games
      spring-cbr build human-games games --out my-casebase
    """
    from bridge.batches.executors import Resources
    from bridge.demos import run

    given, data_folders = ([user_path(path) for path in each] for each in (paths, options.data_dirs))
    with resumable(), progress("demos") as advance:
        done = run.import_demos(given, user_path(out), data_folders, Resources(jobs), say, advance)
    if as_json:
        print_json(asdict(done))
    else:
        show(f"{out}: {done.imported} imported ({done.reused} of them earlier), {len(done.skipped)} skipped")
