"""`spring-cbr compare`."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bridge.cli.options import Jobs, Json, Scheduler, match_options
from bridge.cli.output import print_json, print_table, resumable, say, show
from bridge.cli.progress import progress
from bridge.matches.options import MatchOptions

if TYPE_CHECKING:
    from bridge.comparisons.measures import Estimate, Measure
    from bridge.comparisons.run import ComparisonResult

_GAME_HELP = "A game's name, its archive, or a folder from `copy-game`. [default: Slagfront]"
_MAP_HELP = "A map's name, its archive, or its .toml description. [default: Divide]"
_STRATEGY_HELP = (
    "aai, an army such as raiders, a style such as rush, or a strategy file; repeat for several. "
    "[default: six armies that attack early]"
)
_GAMES_HELP = "Matches in all, rounded up to a multiple of four."


@match_options(only=("seed", "data_dirs", "max_minutes", "aai_config"))
def compare(
    *,
    versions: Annotated[
        list[str] | None, typer.Option("--game", metavar="NAME|PATH", help=_GAME_HELP)
    ] = None,
    maps: Annotated[list[str] | None, typer.Option("--map", metavar="NAME|PATH", help=_MAP_HELP)] = None,
    sides: Annotated[
        list[str] | None, typer.Option("--side", metavar="FACTION", help="[default: the game's first]")
    ] = None,
    strategies: Annotated[
        list[str] | None, typer.Option("--strategy", metavar="NAME|FILE", help=_STRATEGY_HELP)
    ] = None,
    games: Annotated[int, typer.Option(min=1, metavar="N", help=_GAMES_HELP)] = 240,
    options: MatchOptions,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Keeps the matches and the result.")] = Path(
        "comparison"
    ),
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Compare two versions of a game, two maps or two factions. Run it again to resume.

    Give one of --game, --map and --side twice.

    \b
    Examples:
      spring-cbr compare --game Slagfront --game my-game
      spring-cbr compare --game ba --side arm --side core --strategy aai --games 40
    """
    from bridge.batches.executors import Resources
    from bridge.comparisons import run
    from bridge.comparisons.schedule import Comparison
    from casebase.formats.paths import user_path

    comparison = Comparison(options, versions or (), maps or (), sides or (), strategies or (), games)
    with resumable(), progress("matches") as advance:
        result = run.compare(comparison, user_path(out), Resources(jobs, scheduler), say, advance)
    if as_json:
        print_json(asdict(result))
    else:
        _print(result)


def _print(result: "ComparisonResult") -> None:
    names = [candidate.name for candidate in result.candidates]
    show(*(f"{each.name}: {each.game} on {each.map}" for each in result.candidates))
    show(
        f"{result.games} matches, with 95% intervals. A star marks a difference whose interval leaves out 0."
    )
    _print_measures("Matches", names, result.overall)
    _print_measures("Wins of each strategy", names, result.strategies)
    for name, dominant in zip(names, result.dominant, strict=True):
        show(f"Clearly winning more than half for {name}: {', '.join(dominant) or 'none'}")
    # Factions have units of their own, which only their roles make comparable.
    _print_measures(
        "Built by a side in a match", names, result.roles if result.subject == "side" else result.units
    )


def _print_measures(title: str, names: Sequence[str], measures: Sequence["Measure"]) -> None:
    rows = [
        [
            each.name,
            _cell(each.first, is_share=each.is_share),
            _cell(each.second, is_share=each.is_share),
            _cell(each.difference, is_share=each.is_share, sign="+") + " *" * each.differs,
        ]
        for each in measures
    ]
    show("")
    print_table([title, *names, "Difference"], rows)


def _cell(estimate: "Estimate | None", *, is_share: bool, sign: str = "") -> str:
    if estimate is None:
        return "-"
    number = f"{{:{sign}z{'.0%' if is_share else '.1f'}}}".format
    interval = " ({} to {})".format(*map(number, estimate.interval)) if estimate.interval else ""
    return number(estimate.mean) + interval
