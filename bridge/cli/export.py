"""`spring-cbr export`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bridge.cli import options
from bridge.cli.output import print_json, print_table, say
from bridge.cli.progress import progress
from casebase.formats.paths import user_path


def export(
    path: Annotated[
        Path,
        typer.Argument(metavar="PATH", help="A recording, a folder of them, a case base or an evaluation."),
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Ends in .parquet or .csv. [default: PATH's name with .parquet]"),
    ] = None,
    table: Annotated[str | None, typer.Option(metavar="NAME", help="Write only this table, to FILE.")] = None,
    casebase: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Judges the matches. [default: the one shipped for the game]"),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Write tidy tables, as Parquet or CSV.

    FILE gets the first table, and the others go beside it: match.csv, match.decisions.csv and so on.

    \b
    Recordings:  observations (with features), units, opponent, decisions, changes, cases,
                 strategies, outcomes
    Case base:   observations, games, weights, clusters, repertoire, accuracy, recognition,
                 results, payoffs, mixture, strength
    Evaluation:  matches, policies, differences, setup, opponents, rounds

    \b
    Examples:
      spring-cbr export match.cbr --out match.parquet
      spring-cbr export games --table outcomes --out outcomes.csv
    """
    from bridge.reports.exports import export_tables
    from bridge.reports.sources import find_source

    source = find_source(user_path(path))
    with progress("recordings") as show:
        done = export_tables(
            source,
            user_path(out or source.default_output(".parquet")),
            table,
            casebase and user_path(casebase),
            show,
        )
    for skipped in done.skipped:
        say(f"Skipped {skipped.file}: {skipped.reason}")
    for notice in done.notices:
        say(f"Notice: {notice}")
    if as_json:
        print_json({"kind": source.kind, **asdict(done)})
    else:
        print_table(["Table", "Rows", "File"], [[each.table, each.rows, each.file] for each in done.files])
