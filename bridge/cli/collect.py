"""`spring-cbr collect`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bridge.cli import options
from bridge.cli.output import print_json, resumable, say
from bridge.cli.progress import progress
from bridge.defaults import DEFAULT_GAME, DEFAULT_MAP, DEFAULT_MINUTES

_STRATEGIES_HELP = (
    "paper: the 27 parameters, random on both sides. wide: the steering parameters too. "
    "explore: we switch among the playbook's strategies, against the training styles. default: AAI as it is."
)


def collect(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Gets one recording for each match.")],
    games: options.Games = 200,
    jobs: options.Jobs = None,
    seed: options.Seed = 0,
    strategies: Annotated[str, typer.Option(metavar="KIND", help=_STRATEGIES_HELP)] = "paper",
    opponent: Annotated[str | None, typer.Option(metavar="NAME|FILE", help=options.OPPONENT_HELP)] = None,
    casebase: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="With explore: mostly try what this case base finds promising."),
    ] = None,
    goal: options.GoalOption = None,
    game: options.Game = DEFAULT_GAME,
    maps: options.Maps = None,
    data_dirs: options.DataDirs = None,
    max_minutes: options.MaxMinutes = DEFAULT_MINUTES,
    aai_config: options.AaiConfig = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Play AAI against AAI and record the matches. Run it again to resume.

    \b
    Examples:
      spring-cbr collect games --games 200
      spring-cbr collect games --games 900 --strategies explore --map Divide --map Lakes
    """
    from bridge.batches import collection
    from bridge.batches.batch import Resources
    from bridge.matches.players import checked_player
    from bridge.matches.spec import Field

    fields = [
        Field.checked(game, name, data_dirs or (), max_minutes, aai_config) for name in maps or [DEFAULT_MAP]
    ]
    player = checked_player("none", goal, None, casebase, None)
    specs = collection.plan_collection(games, seed, fields, strategies, opponent, player)
    with resumable(), progress("matches") as show:
        done = collection.collect(folder, specs, Resources(jobs, scheduler), say, show)
    if as_json:
        print_json(asdict(done))
    else:
        outcomes = ", ".join(f"{count} {outcome}" for outcome, count in sorted(done.outcomes.items()))
        print(
            f"{done.games} games in {folder}; this run played {done.played}"
            + (f": {outcomes}" if outcomes else "")
        )
