"""Turns declared options into flags, and holds the flags that several commands share."""

from collections import Counter
from collections.abc import Callable
from dataclasses import Field, replace
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any, TypeVar

from typer import Option
from typer.core import TyperCommand, TyperOption

from bridge.match.options import ENGINE_HELP, MemoryOptions, with_options
from casebase.domain.errors import UserError

# Nobody means both of two sizes, and a script shortens a command by adding its own.
_SIZES = ("games", "trials", "max_minutes", "jobs")

Options = TypeVar("Options", bound=MemoryOptions)
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
NoMemory = Annotated[
    bool, Option("--no-memory", help="Do not use the memory that `serve` and `play --human` keep.")
]
EngineFolder = Annotated[Path | None, Option("--engine", metavar="DIR", help=ENGINE_HELP)]
SpringSource = Annotated[Path | None, Option(metavar="DIR", help="Spring 106's source, instead of Debian's.")]


class StrictCommand(TyperCommand):
    """Left to itself, the parser keeps only the last value of an option that is given twice."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        *_, given = self.make_parser(ctx).parse_args([*args])
        for option, count in Counter(given).items():
            takes_one = isinstance(option, TyperOption) and not (option.multiple or option.is_flag)
            if count > 1 and takes_one and option.name not in _SIZES:
                raise UserError(
                    f"{option.opts[0]} is given {count} times, but `{self.name}` takes one. Keep one."
                )
        return super().parse_args(ctx, args)


def with_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command a flag for each of its options, in place of its argument `options`."""
    return with_options(command, _flags)


def _flags(options: list[Field[Any]]) -> list[Parameter]:
    """Of two with one flag, as `map` and `maps` have, the later one gets it."""
    flags = {}
    for each in options:
        flag, kind = each.metadata["flag"] or "--" + each.name.replace("_", "-"), each.metadata["kind"]
        declared = Option(flag, metavar=each.metadata["metavar"] or None, help=each.metadata["help"])
        is_told = "[default:" in each.metadata["help"]
        default = None if is_told or isinstance(each.default, tuple) else each.default
        flags[flag] = Parameter(
            each.name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind | None, declared]
        )
    return [*flags.values()]


def with_memory(options: Options, *, no_memory: bool, by_default: bool = True) -> Options:
    """The commands that people play against remember, unless they turn that off."""
    from casebase.formats.memory_file import default_folder

    if options.memory and no_memory:
        raise UserError("--memory and --no-memory contradict each other. Leave one out.")
    if options.memory or no_memory or not by_default:
        return options
    return replace(options, memory=default_folder())
