"""The memory of the commands that people play against, which is on unless they turn it off."""

from dataclasses import replace
from typing import Annotated

import typer

from bridge.matches.options import MatchOptions
from casebase.domain.errors import UserError

NoMemory = Annotated[
    bool, typer.Option("--no-memory", help="Do not use the memory that `serve` and `play --human` keep.")
]


def with_memory(options: MatchOptions, *, no_memory: bool, by_default: bool = True) -> MatchOptions:
    from casebase.formats.memory_file import default_folder

    if options.memory and no_memory:
        raise UserError("--memory and --no-memory contradict each other. Leave one out.")
    if options.memory or no_memory or not by_default:
        return options
    return replace(options, memory=default_folder())
