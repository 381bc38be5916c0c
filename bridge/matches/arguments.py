"""A policy with arguments is a subclass that supplies them, and that has them in its name."""

import ast
import copy
import inspect
from collections.abc import Mapping
from typing import Any

import cloudpickle
import numpy as np

from bridge.engine.cache import fingerprint
from casebase.domain.errors import UserError
from casebase.policies.base import Context, Policy

_LONGEST_SHOWN = 60  # characters of one value
_ORIGIN = "_made_from"


def bound(kind: type[Policy], arguments: Mapping[str, Any]) -> type[Policy]:
    """`arguments` go to the policy's `__init__`, after the context. Each match gets a copy of its own."""
    base, earlier = vars(kind).get(_ORIGIN, (kind, {}))
    given = earlier | {
        name: value.item() if isinstance(value, np.generic) else value for name, value in arguments.items()
    }
    check_arguments(base, given)
    if not given:
        return kind
    try:
        given = copy.deepcopy(given)
        listed = ", ".join(f"{name}={_shown(given[name])}" for name in sorted(given))
    except Exception as error:  # copying runs the user's own code
        raise UserError(
            f"an argument of {base.__name__} cannot be copied for each match ({error}). "
            "Pass what it is made from, such as a file's name, and open it in __init__."
        ) from error

    def supply(self: Policy, context: Context) -> None:
        base.__init__(self, context, **copy.deepcopy(given))

    members = {
        "__init__": supply,
        "__module__": base.__module__,
        "__qualname__": f"{base.__qualname__}({listed})",
        "__doc__": base.__doc__,
        _ORIGIN: (base, given),
    }
    return type(f"{base.__name__}({listed})", (base,), members)


def check_arguments(kind: type[Policy], arguments: Mapping[str, Any]) -> None:
    """Otherwise every match of a batch would fail to make the policy, and be played without it."""
    signature = inspect.signature(kind.__init__)
    try:
        signature.bind("self", "context", **arguments)
    except TypeError as error:
        offered = ", ".join(list(signature.parameters)[2:]) or "nothing else"
        raise UserError(
            f"{kind.__name__} cannot be made: {error}. Its __init__ must take the context, and takes {offered}. "
            "Give arguments as module:Class(name=1), or with spring_cbr.with_arguments."
        ) from None


def parse_arguments(typed: str) -> dict[str, Any]:
    """From `(name=1, other='text')`. Nothing in it is run."""
    try:
        match ast.parse(f"policy{typed}", mode="eval").body:
            case ast.Call(ast.Name(), [], keywords):
                arguments = {each.arg: ast.literal_eval(each.value) for each in keywords if each.arg}
                if len(arguments) == len(keywords):
                    return arguments
    except (SyntaxError, ValueError, TypeError, RecursionError):
        pass
    raise UserError(
        f"cannot read the arguments {typed}. Name each once, and write its value as in Python, with text in quotes: "
        """--policy "module:Class(pace=0.5, army='bots', bold=True)"."""
    )


def _shown(value: object) -> str:
    """Different values never look alike, which a `repr` does not promise: it may be cut short, or be an address."""
    if _is_plain(value) and len(text := repr(value)) <= _LONGEST_SHOWN:
        return text
    return f"<{type(value).__name__} {fingerprint(cloudpickle.dumps(value))[:8]}>"


def _is_plain(value: Any) -> bool:
    if type(value) in (list, tuple, dict):
        return all(map(_is_plain, value.items() if isinstance(value, dict) else value))
    return value is None or type(value) in (bool, int, float, str)
