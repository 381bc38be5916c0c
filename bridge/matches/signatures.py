"""Spreads `MatchOptions` out in a function's signature, so that typer, `help` and editors show each option."""

import inspect
from collections.abc import Callable, Collection
from dataclasses import Field, fields
from functools import wraps
from typing import Any, TypeVar

from bridge.matches.options import MatchOptions

Result = TypeVar("Result")


def with_options(
    function: Callable[..., Result],
    parameter_for: Callable[[Field[Any]], inspect.Parameter],
    leave_out: Collection[str],
) -> Callable[..., Result]:
    """The function gets them gathered again, as its argument `options`. One that it declares itself is left out."""
    signature = inspect.signature(function)
    offered = [each for each in fields(MatchOptions) if each.name not in (*leave_out, *signature.parameters)]
    parameters = [
        new
        for old in signature.parameters.values()
        for new in (map(parameter_for, offered) if old.name == "options" else [old])
    ]
    spread = signature.replace(parameters=parameters)

    @wraps(function)
    def gather(*arguments: Any, **keywords: Any) -> Result:
        try:
            given = spread.bind(*arguments, **keywords).arguments
        except TypeError as error:
            raise TypeError(f"{function.__qualname__}() {error}") from None
        chosen = {each.name: value for each in offered if (value := given.pop(each.name, None)) is not None}
        return function(**given, options=MatchOptions(**chosen))

    gather.__signature__ = spread  # type: ignore[attr-defined]
    gather.__annotations__ = {
        each.name: each.annotation for each in parameters if each.annotation is not each.empty
    }
    return gather
