"""`spring-cbr strategy`."""

from pathlib import Path
from typing import Annotated

import typer

from bridge.cli import options
from bridge.cli.output import print_json, print_table, show
from casebase.domain.parameters import PARAMETERS
from casebase.formats.paths import user_path


def strategy(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="A strategy file to check.")] = None,
    template: Annotated[
        bool, typer.Option("--template", help="Print a strategy file to start from.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Print the parameters with their ranges and meanings, or a template, or check a strategy file.

    \b
    Examples:
      spring-cbr strategy --template > mine.toml
      spring-cbr strategy mine.toml
      spring-cbr play --opponent mine.toml
    """
    from casebase.strategies.files import read_strategy, strategy_template

    if template:
        show(*strategy_template().splitlines())
    elif file and as_json:
        print_json(read_strategy(user_path(file)))
    elif file:
        show(*(f"{name} = {value:.10g}" for name, value in sorted(read_strategy(user_path(file)).items())))
    elif as_json:
        print_json({"parameters": [vars(p) | {"kind": p.kind.__name__} for p in PARAMETERS.values()]})
    else:
        rows = [
            (p.name, f"{p.low:.10g} to {p.high:.10g}", f"{p.default:.10g}", p.meaning)
            for p in PARAMETERS.values()
        ]
        print_table(["Parameter", "Range", "Default", "Meaning"], rows)
        show(
            "",
            "A strategy file has one `NAME = value` on each line. `spring-cbr strategy --template` prints one.",
        )
