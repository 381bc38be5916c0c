"""The `spring-cbr` command: its list of commands, and how errors reach the user."""

import os
import sys
from typing import Annotated

import typer

from bridge.cli import calibration, content, experiments, lobby, matches, reports, setup
from bridge.cli.options import StrictCommand
from bridge.cli.output import say
from casebase.domain.errors import UserError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"spring-cbr {version('spring-cbr')}")
        raise typer.Exit


@app.callback()
def overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Make the Spring RTS bot AAI adapt while it plays.

    \b
    Examples:
      spring-cbr play --goal win
      spring-cbr train my-casebase --from-scratch --games 300
      spring-cbr evaluate --casebase my-casebase --opponent pool
    """


for command in (
    *(matches.play, experiments.train, experiments.collect, content.import_demos, experiments.build),
    *(reports.report, reports.export, experiments.evaluate, experiments.rate, experiments.branch),
    *(lobby.serve, lobby.install, matches.memory),
    *(matches.strategy, experiments.reproduce, content.copy_game, content.units, experiments.compare),
    *(calibration.grid, calibration.calibrate, setup.setup, setup.doctor),
):
    app.command("import" if command is content.import_demos else None, cls=StrictCommand)(command)


def _refuse_empty_values(arguments: list[str]) -> None:
    """An unset shell variable gives one, and as a path it would mean the current folder."""
    for before, argument in zip(["spring-cbr", *arguments], arguments, strict=False):
        if not argument or (argument.startswith("--") and argument.endswith("=")):
            raise UserError(
                f"the value after {argument or before} is empty. Give one, or leave the option out."
            )


def main() -> None:
    # The cores are for the engines. Idle BLAS threads spin, and nothing here gains much from them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        _refuse_empty_values(sys.argv[1:])
        app(prog_name="spring-cbr")
    except UserError as error:
        say(f"error: {error}")
        sys.exit(2)
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        say(f"error: {error.strerror or error}{place}. Check the path, its permissions and the free space.")
        sys.exit(2)
