"""What makes a command a Python function: keywords in place of flags, also in its messages, which go to a logger."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import Field
from functools import wraps
from inspect import Parameter, signature
from typing import Any, ParamSpec, TypeVar

from bridge.cli.output import progress
from bridge.match.options import with_options
from bridge.match.sessions import Callbacks
from bridge.printable import paragraph
from casebase.domain.errors import UserError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# A flag, or else a whole command in backticks, which stays as it is.
_FLAG = re.compile(r"`[^`]*`|(?<![\w/-])--([a-z][a-z-]*)")
_LISTS = {
    "policy": "policies",
    "player": "players",
    "strategy": "strategies",
    "data_dir": "data_dirs",
    "ally": "allies",
}


def warn(message: str) -> None:
    """What the commands print to standard error."""
    logging.getLogger("spring_cbr").warning(paragraph(_in_keywords(message)))


LOGGED = Callbacks(warn)


@contextmanager
def with_progress(unit: str = "matches") -> Iterator[Callbacks]:
    with progress(unit) as advance:
        yield Callbacks(warn, advance)


def with_keywords(function: Callable[..., Result]) -> Callable[..., Result]:
    """Gives a function a keyword for each of its options, in place of its argument `options`."""

    def keywords(options: list[Field[Any]]) -> list[Parameter]:
        return [
            Parameter(each.name, Parameter.KEYWORD_ONLY, default=each.default, annotation=each.type)
            for each in options
        ]

    return naming_keywords(with_options(function, keywords))


def naming_keywords(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Its errors name its keywords, where those of the command name flags."""

    @wraps(function)
    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        try:
            return function(*arguments, **keywords)
        except UserError as error:
            if isinstance(said := error.args[0], str):
                error.args = (_in_keywords(said, *signature(function).parameters),)
            raise

    return call


def _in_keywords(message: str, *keywords: str) -> str:
    def spelled(found: re.Match[str]) -> str:
        name = (found[1] or "").replace("-", "_")
        return (
            f"`{_LISTS[name] if name not in keywords and _LISTS.get(name) in keywords else name}`"
            if name
            else found[0]
        )

    return _FLAG.sub(spelled, message)
