"""`report` and `export`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bridge.cli import options
from bridge.cli.output import print_json, print_table, progress, say, show
from casebase.formats.inputs import user_path

Judge = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Judges the matches. [default: the one shipped for the game]"),
]


def report(
    path: Annotated[
        Path, typer.Argument(metavar="PATH", help="A recording, a case base, or the folder of a batch.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The page. [default: PATH's name with .html]")
    ] = None,
    casebase: Judge = None,
    data_dir: Annotated[
        list[Path] | None, typer.Option(metavar="DIR", help="Has the match's map in maps/, for the backdrop.")
    ] = None,
    no_replays: Annotated[
        bool, typer.Option("--no-replays", help="Write no pages for a batch's matches.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Show a match, a case base, an evaluation, ratings, branches or a comparison as a web page.

    The page is one file, and needs neither the engine nor a network. A match's fitness and opponent model
    come from the case base. The page of a batch links to a page for each match, in a folder beside it.

    \b
    Examples:
      spring-cbr report match.cbr --out match.html
      spring-cbr report my-casebase
      spring-cbr report evaluation
    """
    from bridge.reports.reports import write_report
    from bridge.reports.sources import find_source

    source = find_source(user_path(path))
    with progress("replays") as advance:
        written = write_report(
            source,
            user_path(out or source.default_output(".html")),
            casebase and user_path(casebase),
            [user_path(folder) for folder in data_dir or []],
            with_replays=not no_replays,
            on_progress=advance,
        )
    for notice in written.notices:
        say(f"Notice: {notice}")
    if as_json:
        print_json({"kind": source.kind, **asdict(written)})
    else:
        show(f"{written.file} ({written.bytes / 1000:,.0f} kB)")
        if written.replays:
            say(f"Its replays are in {written.replays}; keep that folder beside it.")


def export(
    path: Annotated[
        Path,
        typer.Argument(metavar="PATH", help="A recording, a folder of them, a case base or a batch."),
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Ends in .parquet or .csv. [default: PATH's name with .parquet]"),
    ] = None,
    table: Annotated[str | None, typer.Option(metavar="NAME", help="Write only this table, to FILE.")] = None,
    casebase: Judge = None,
    as_json: options.Json = False,
) -> None:
    """Write tidy tables, as Parquet or CSV.

    FILE gets the first table, and the others go beside it: match.csv, match.decisions.csv and so on.

    \b
    Recordings:  observations (with features), units, opponent, decisions, prospects, changes,
                 cases, strategies, players, outcomes
    Case base:   observations, games, strategies, cases, weights, clusters, repertoire, accuracy,
                 recognition, results, payoffs, matchups, mixture, strength
    Evaluation:  matches, policies, differences, setup, opponents, rounds, maps; branches likewise
    Ratings:     players, pairs, circles, matches, setup

    \b
    Examples:
      spring-cbr export match.cbr --out match.parquet
      spring-cbr export games --table outcomes --out outcomes.csv
    """
    from bridge.reports.exports import export_tables
    from bridge.reports.sources import find_source

    source = find_source(user_path(path))
    with progress("recordings") as advance:
        done = export_tables(
            source,
            user_path(out or source.default_output(".parquet")),
            table,
            casebase and user_path(casebase),
            advance,
        )
    for skipped in done.skipped:
        say(f"Skipped {skipped.file}: {skipped.reason}")
    for notice in done.notices:
        say(f"Notice: {notice}")
    if as_json:
        print_json({"kind": source.kind, **asdict(done)})
    else:
        print_table(["Table", "Rows", "File"], [[each.table, each.rows, each.file] for each in done.files])
