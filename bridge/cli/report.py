"""`spring-cbr report`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bridge.cli import options
from bridge.cli.output import print_json, say, show
from casebase.formats.paths import user_path


def report(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A recording, a case base or an evaluation.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The page. [default: PATH's name with .html]")
    ] = None,
    casebase: options.Casebase = None,
    as_json: options.Json = False,
) -> None:
    """Show a match, a case base or an evaluation as a web page.

    The page is one file, and needs neither the engine nor a network. A match's fitness and opponent model
    come from the case base.

    \b
    Examples:
      spring-cbr report match.cbr --out match.html
      spring-cbr report my-casebase
    """
    from bridge.reports.reports import write_report
    from bridge.reports.sources import find_source
    from casebase.formats.casebase_file import BUNDLED

    source = find_source(user_path(path))
    written = write_report(
        source, user_path(out or source.default_output(".html")), user_path(casebase or BUNDLED)
    )
    for notice in written.notices:
        say(f"Notice: {notice}")
    if as_json:
        print_json({"kind": source.kind, **asdict(written)})
    else:
        show(f"{written.file} ({written.bytes / 1000:,.0f} kB)")
