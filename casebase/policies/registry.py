"""Policies by name."""

import importlib
import sys
import traceback
from pathlib import Path

from casebase.domain.errors import UserError
from casebase.policies.base import Policy

_BUILT_IN = {
    "pooled": "pooled:Pooled",
    "unmodelled": "pooled:Unmodelled",
    "paper": "paper:Paper",
    "fixed": "controls:Fixed",
    "random": "controls:RandomSwitches",
    "explore": "exploration:Explore",
}
# Classes handed over in Python. One defined in a function or a notebook cannot be imported by its name.
_given: dict[str, type[Policy]] = {}


def name_of(policy: str | type[Policy]) -> str:
    if isinstance(policy, str):
        return policy
    if not (isinstance(policy, type) and issubclass(policy, Policy)):
        raise UserError(
            f"{policy!r} is not a policy. Pass a name, or a subclass of spring_cbr.Policy itself."
        )
    _given[name := f"{policy.__module__}:{policy.__qualname__}"] = policy
    return name


def find_policy(name: str) -> type[Policy] | None:
    """None is the control `none`, which leaves AAI alone."""
    if name == "none":
        return None
    if name in _given:
        return _given[name]
    module_name, _, class_name = (
        f"{__package__}.{_BUILT_IN[name]}" if name in _BUILT_IN else name
    ).partition(":")
    if not class_name:
        raise UserError(f"no policy is named {name!r}. Use none, {', '.join(_BUILT_IN)}, or module:Class.")
    # A console script does not look in the current folder as `python -m` does.
    if name not in _BUILT_IN and str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        module = importlib.import_module(module_name.removesuffix(".py").replace("/", "."))
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and module_name.startswith(error.name or "?"):
            raise UserError(
                f"no module is named {module_name!r}. Run from its folder, or install it."
            ) from error
        raise UserError(f"{module_name} fails on import. Mend it:\n{traceback.format_exc(-3)}") from error
    kind = getattr(module, class_name, None)
    if not (isinstance(kind, type) and issubclass(kind, Policy)):
        raise UserError(
            f"{module_name} has no policy {class_name!r}. Define it as a subclass of spring_cbr.Policy."
        )
    return kind
