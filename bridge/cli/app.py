"""The `spring-cbr` command: its list of commands, and how errors reach the user."""

import sys

import typer

from bridge.cli.output import say
from casebase.errors import UserError

app = typer.Typer(
    no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)


@app.callback()
def overview() -> None:
    """Make the Spring RTS bot AAI adapt while it plays."""


def main() -> None:
    try:
        app(prog_name="spring-cbr")
    except UserError as error:
        say(f"error: {error}")
        sys.exit(2)
