"""`spring-cbr reproduce`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bridge.cli.options import Jobs, Json, Scheduler, match_options
from bridge.cli.output import print_json, print_table, reserve_stdout, resumable, say, show
from bridge.cli.progress import progress
from bridge.matches.options import MatchOptions
from bridge.reproduction import REPRODUCTION_GAMES, REPRODUCTION_OPTIONS
from casebase.domain.outcomes import Goal, Outcome

if TYPE_CHECKING:
    from bridge.reproduction.rows import Row
    from bridge.reproduction.run import ReproductionResult

_TRIALS_HELP = "Matches for each goal and policy. [default: 16, or in proportion to --games]"


@match_options(only=REPRODUCTION_OPTIONS)
def reproduce(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="Keeps the matches, and gets the case base and the figure.")
    ],
    *,
    games: Annotated[
        int, typer.Option(metavar="N", help="Matches between random strategies, for the case base.")
    ] = REPRODUCTION_GAMES,
    trials: Annotated[int | None, typer.Option(metavar="N", help=_TRIALS_HELP)] = None,
    options: MatchOptions,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Run the paper's experiment, and print its tables beside ours. Run it again to resume, or with more trials.

    \b
    Examples:
      spring-cbr reproduce experiment
      spring-cbr reproduce experiment --trials 100
    """
    from bridge.batches.executors import Resources
    from bridge.reproduction import run
    from casebase.formats.paths import user_path

    reserve_stdout()
    reproduction = run.Reproduction(options, games, trials)
    with resumable(), progress("matches") as advance:
        result = run.reproduce(reproduction, user_path(folder), Resources(jobs, scheduler), say, advance)
    if as_json:
        print_json(asdict(result))
    else:
        print_tables(result)


def print_tables(result: "ReproductionResult") -> None:
    show(
        f"{result.game} on {result.map}, against default AAI, for at most {result.max_minutes:g} minutes",
        f"The case base has {result.games} games and {result.observations} observations. Intervals are 95%.",
        "",
        "Table 1: winning and losing",
    )
    print_table(
        ["Goal", "Policy", "Achieved", "Rate", "Points over none", "Outcomes"],
        [_rate_cells(row) for row in result.rows if row.goal != Goal.TIE],
    )
    show("", "Table 2: upholding a tie")
    print_table(
        ["Policy", "Matches", "Minutes", "SD", "Minutes over none", "Mean fitness", "SD", "Outcomes"],
        [_tie_cells(row) for row in result.rows if row.goal == Goal.TIE],
    )
    show("", f"Figure 3: {result.figure}")


def _rate_cells(row: "Row") -> list[str]:
    rate, lead = _cell(".0%", row.rate, row.interval), _cell("+.0%", row.lead, row.lead_interval)
    return [row.goal, row.policy, f"{row.achieved}/{row.games}", rate, lead.replace("%", ""), _outcomes(row)]


def _tie_cells(row: "Row") -> list[str]:
    return [
        row.policy,
        str(row.games),
        _cell(".1f", row.tie_minutes, row.tie_interval),
        _cell(".1f", row.tie_deviation),
        _cell("+.1f", row.lead, row.lead_interval),
        _cell(".2f", row.fitness_mean),
        _cell(".2f", row.fitness_deviation),
        _outcomes(row),
    ]


def _cell(form: str, value: float | None, interval: tuple[float, float] | None = None) -> str:
    if value is None:
        return ""
    return f"{value:{form}}" + (f" ({interval[0]:{form}} to {interval[1]:{form}})" if interval else "")


def _outcomes(row: "Row") -> str:
    ends = [f"{row.outcomes[outcome]} {outcome}" for outcome in Outcome if outcome in row.outcomes]
    return ", ".join(ends + [f"{row.policy_errors} policy errors"] * bool(row.policy_errors))
