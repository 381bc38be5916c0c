"""`spring-cbr build`."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bridge.cli import options
from bridge.cli.output import print_json, print_table, say, show
from bridge.cli.progress import progress
from casebase.formats.paths import user_path

if TYPE_CHECKING:
    from casebase.models.casebase import CaseBase
    from casebase.models.training_match import TrainingMatch

_SHOWN_PERCENT = (25, 50, 75, 100)


def build(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Folders of recordings.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the case base goes.")] = Path("my-casebase"),
    games: Annotated[int | None, typer.Option(min=1, metavar="N", help="Use only the first N games.")] = None,
    extend: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Add the games to this case base, or to `shipped`.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Build a case base from recordings. It needs no engine.

    \b
    Examples:
      spring-cbr build games --out my-casebase
      spring-cbr build games --extend shipped --out my-casebase
    """
    from casebase.formats.casebase_file import FILE_NAME, check_destination, save_casebase
    from casebase.formats.intake import list_files, take_in
    from casebase.models.build import build_casebase, tells_strategies
    from casebase.models.extension import extend_casebase

    out = user_path(out)
    check_destination(out)
    files = list_files([user_path(folder) for folder in folders], out / FILE_NAME)
    with progress("files") as on_progress:
        intake = take_in(files, out / ".summaries", on_progress)
    for skipped in intake.skipped:
        say(f"Skipped {skipped.file}: {skipped.reason}")
    matches = intake.matches[:games]
    casebase = (
        extend_casebase(_earlier(extend, matches), matches) if extend and matches else build_casebase(matches)
    )
    save_casebase(casebase, out)
    if not tells_strategies(intake.matches[:games]):
        say(
            "Notice: no recording says which strategy was played, so this case base can judge a match but offers "
            "only plain AAI. Add a folder from `collect`."
        )

    result = {
        "games": len(casebase.matches),
        "observations": len(casebase.history.phases),
        "clusters": len(casebase.history.centres),
        "decoded": intake.decoded,
        "skipped": [asdict(skipped) for skipped in intake.skipped],
        "accuracy": casebase.measures,
    }
    if as_json:
        print_json(result)
    else:
        show(
            "{out}: {games} games, {observations} observations, {clusters} clusters".format(out=out, **result)
        )
        _print_accuracy(**casebase.measures)


def _earlier(folder: Path, matches: "Sequence[TrainingMatch]") -> "CaseBase":
    from casebase.formats.casebase_file import BUNDLED, load_casebase, shipped_for

    is_shipped = str(folder) == "shipped" and not folder.exists()
    return load_casebase(shipped_for(matches[0].arena.game) or BUNDLED if is_shipped else user_path(folder))


def _print_accuracy(winner: dict[str, Any], opponent: list[dict[str, float]]) -> None:
    show("", f"Winner named, in {winner['games']} held-out games")
    print_table(
        ["At", *(f"{percent}%" for percent in _SHOWN_PERCENT)],
        [
            [title, *(f"{winner[key][winner['percent'].index(percent)]:.1%}" for percent in _SHOWN_PERCENT)]
            for title, key in (("Fitness function", "evaluation"), ("Dearer army wins", "dearer_army"))
        ],
    )
    if opponent:
        show("", f"Opponent named, in {opponent[0]['games']} held-out games")
        print_table(
            ["At minute", *(str(row["minute"]) for row in opponent)],
            [
                [title, *(f"{row[key]:.0%}" for row in opponent)]
                for title, key in (("Play style", "play_style"), ("Strategy", "strategy"))
            ],
        )
