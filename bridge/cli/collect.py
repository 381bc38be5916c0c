"""`spring-cbr collect`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bridge.cli.options import Games, Jobs, Json, Maps, Scheduler, match_options
from bridge.cli.output import print_json, reserve_stdout, resumable, say, show
from bridge.cli.progress import progress
from bridge.matches.options import OPPONENT_HELP, POLICY_HELP, SINGLE_MATCH_OPTIONS, MatchOptions

_STRATEGIES_HELP = (
    "paper: the 27 parameters, random on both sides. wide: the steering parameters too. "
    "explore: we switch among the playbook's strategies, against the training styles, and with --casebase "
    "mostly try what that finds promising. default: AAI as it is. [default: paper, or default with --policy]"
)


@match_options(without=("map", *SINGLE_MATCH_OPTIONS))
def collect(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Gets one recording for each match.")],
    *,
    games: Games = 200,
    strategies: Annotated[str | None, typer.Option(metavar="KIND", help=_STRATEGIES_HELP)] = None,
    policy: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help=f"Steers our seat: {POLICY_HELP}")
    ] = None,
    opponent: Annotated[str | None, typer.Option(metavar="NAME|FILE", help=OPPONENT_HELP)] = None,
    maps: Maps = None,
    options: MatchOptions,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Play matches and record them. Run it again to resume.

    \b
    Examples:
      spring-cbr collect games --games 200
      spring-cbr collect games --games 900 --strategies explore --map Divide --map Lakes
    """
    from bridge.batches import collection
    from bridge.batches.executors import Resources
    from bridge.batches.schedules import plan_collection
    from casebase.formats.paths import user_path

    reserve_stdout()
    specs = plan_collection(options, games, strategies, maps or (), policy, opponent)
    with resumable(), progress("matches") as advance:
        done = collection.collect(user_path(folder), specs, Resources(jobs, scheduler), say, advance)
    if as_json:
        print_json(asdict(done))
    else:
        outcomes = ", ".join(f"{count} {outcome}" for outcome, count in sorted(done.outcomes.items()))
        show(
            f"{done.games} games in {folder}; this run played {done.played}"
            + (f": {outcomes}" if outcomes else "")
        )
