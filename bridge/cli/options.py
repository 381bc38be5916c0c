"""Options that several commands share. Those of a match are declared in bridge/matches/options.py."""

from collections.abc import Callable, Collection
from dataclasses import Field, fields
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from bridge.matches.options import Flag, MatchOptions
from bridge.matches.signatures import with_options

Command = Callable[..., None]


def match_options(
    *, without: Collection[str] = (), only: Collection[str] = ()
) -> Callable[[Command], Command]:
    """Gives a command a flag for each option of a match, in place of its argument `options`."""
    others = [each.name for each in fields(MatchOptions) if only and each.name not in only]
    return lambda command: with_options(command, _parameter, [*without, *others])


def _parameter(option: Field[Any]) -> Parameter:
    flag: Flag = option.metadata["flag"]
    spelling = flag.spelling or "--" + option.name.replace("_", "-")
    annotation = Annotated[flag.kind | None, Option(spelling, metavar=flag.metavar, help=flag.help)]  # type: ignore[name-defined]
    default = None if option.default == () else option.default
    return Parameter(option.name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Maps = Annotated[
    list[str] | None,
    Option(
        "--map",
        metavar="NAME|PATH",
        help="A map's name, archive or description; repeat for several. [default: Divide]",
    ),
]
Casebase = Annotated[
    Path | None,
    Option(metavar="DIR", help="From `train` or `build`. [default: the one shipped for the game]"),
]
Games = Annotated[int, Option(min=1, metavar="N", help="The number of matches.")]
Jobs = Annotated[
    int | None, Option(min=1, metavar="N", help="Matches at a time. [default: one for each core]")
]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")]
SpringSource = Annotated[Path | None, Option(metavar="DIR", help="Spring 106's source, instead of Debian's.")]
