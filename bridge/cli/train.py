"""`spring-cbr train`."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from bridge.cli.options import Jobs, Json, Maps, Scheduler, match_options
from bridge.cli.output import print_json, print_table, reserve_stdout, resumable, say, show
from bridge.cli.progress import progress
from bridge.defaults import TRAINING_GAMES, TRAINING_MINUTES
from bridge.matches.options import OPPONENT_HELP, TRAINING_OPTIONS, MatchOptions


@match_options(only=TRAINING_OPTIONS)
def train(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Keeps the matches, and gets the case base.")],
    *,
    games: Annotated[
        int, typer.Option(min=1, metavar="N", help="The whole budget of matches.")
    ] = TRAINING_GAMES,
    opponents: Annotated[
        list[str] | None,
        typer.Option(
            "--opponent", metavar="NAME|FILE", help=f"Train against it too; may be repeated. {OPPONENT_HELP}"
        ),
    ] = None,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Start from no known strategy.")
    ] = False,
    casebase: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Extend this one. [default: the one shipped for the game]"),
    ] = None,
    strategy_files: Annotated[
        list[Path] | None, typer.Option("--strategy", metavar="FILE", help="Start from it; may be repeated.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where the case base goes. [default: DIR]")
    ] = None,
    maps: Maps = None,
    max_minutes: Annotated[
        float, typer.Option(metavar="M", help="The limit on game time.")
    ] = TRAINING_MINUTES,
    options: MatchOptions,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Find strategies for a game by playing it, and build a case base. Run it again to resume, or to go on.

    \b
    Examples:
      spring-cbr train trained --from-scratch --games 300
      spring-cbr train ba --game ba --opponent DAI --map Divide --map Lakes --games 2000
    """
    from bridge.batches.executors import Resources
    from bridge.training import run
    from casebase.formats.paths import user_path

    reserve_stdout()
    options = replace(options, casebase=casebase, max_minutes=max_minutes)
    training = run.Training(options, games, maps or (), opponents or (), strategy_files or (), from_scratch)
    with resumable(), progress("matches") as advance:
        result = run.train(
            training, user_path(folder), user_path(out or folder), Resources(jobs, scheduler), say, advance
        )
    if as_json:
        print_json(asdict(result))
        return
    show(f"{result.casebase}: {len(result.strategies)} strategies from {result.games} matches", "")
    shares = {name: f"{share:.0%}" for name, share in result.mixture.items()}
    print_table(["Strategy", "Opens"], [[name, shares.get(name, "")] for name in result.strategies])
