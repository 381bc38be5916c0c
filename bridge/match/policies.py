"""From a policy's name to its class: one of ours, or a user's from a module or a file, with its arguments."""

import ast
import copy
import importlib
import importlib.util
import inspect
import re
import sys
import traceback
from collections.abc import Mapping
from contextlib import redirect_stdout, suppress
from functools import cache
from pathlib import Path, PurePath
from types import ModuleType
from typing import Any

import cloudpickle
import numpy as np

from bridge.engine.cache import fingerprint
from casebase.domain.errors import UserError
from casebase.formats.inputs import real_path, user_path
from casebase.policies.base import Context, Policy, is_built_in

NO_POLICY = "none"
BUILT_IN = {
    "pooled": "pooled.policy:Pooled",
    "pooled-held": "pooled.policy:PooledHeld",
    "cases-only": "pooled.policy:CasesOnly",
    "table-only": "army.answering:TableOnly",
    "unmodelled": "pooled.policy:Unmodelled",
    "paper": "paper:Paper",
    "paper-held": "paper:PaperHeld",
    "paper-shuffled": "paper:PaperShuffled",
    "paper-all": "paper:PaperAll",
    "fixed": "controls:Fixed",
    "random": "paper:RandomSwitches",
    "explore": "exploration:Explore",
}
# A policy's name, up to the bracket that opens its arguments. A folder's name may have brackets too.
_BEFORE_ARGUMENTS = re.compile(rf"(?:(?:{'|'.join([NO_POLICY, *BUILT_IN])})|.*?:[\w.<>]+) *(?=\()")
# Quoted text where a value may begin, or else one character.
_LIST_TOKEN = re.compile(r"""(?<=[=(\[{,:]) *(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")|.""", re.DOTALL)


def name_of(policy: object) -> str:
    if isinstance(policy, str | Path):
        return str(policy)
    if not _is_policy(policy):
        raise UserError(
            f"{policy!r} is not a policy. Pass a name, or a subclass of spring_cbr.Policy itself. "
            "For arguments, pass spring_cbr.with_arguments(Class, name=1)."
        )
    assert isinstance(policy, type)
    check_arguments(policy, {})
    return f"{policy.__module__}:{policy.__qualname__}"


@cache
def policy_fingerprint(kind: type) -> str:
    """Of a user's policy it only keeps the versions apart, since that may depend on more than its own file."""
    if is_built_in(kind):
        return fingerprint(kind.__qualname__, repr(getattr(kind, "arguments", None)))
    source, code = getattr(sys.modules.get(kind.__module__), "__file__", None), ""
    with suppress(OSError, SyntaxError, ValueError):
        code = ast.dump(ast.parse(Path(source).read_bytes())) if source else ""  # without its comments
    return fingerprint(kind.__qualname__, code)


def without_arguments(name: str) -> str:
    found = _BEFORE_ARGUMENTS.match(name)
    return found[0] if found else name


def short_name(name: str) -> str:
    """Without its folder. A slash among the arguments is no folder's."""
    plain = without_arguments(name)
    return PurePath(plain).name + name.removeprefix(plain)


def listed_policies(typed: str) -> list[str]:
    """The names in a list with commas. A comma among a policy's arguments separates nothing."""
    names, depth = [""], 0
    for token in _LIST_TOKEN.findall(typed):
        depth += (token == "(") - (token == ")")
        if token == "," and depth <= 0:
            names.append("")
        else:
            names[-1] += token
    return [name.strip() for name in names]


def with_arguments(policy: type[Policy] | str, /, **arguments: Any) -> type[Policy]:
    """The policy, with these keyword arguments for its `__init__`. They become part of its name."""
    kind = _plain_policy(policy) if isinstance(policy, str) else policy
    if kind is None or not _is_policy(kind):
        raise UserError(f"{policy!r} takes no arguments. Name a subclass of spring_cbr.Policy.")
    return bound(kind, arguments)


def find_policy(name: str) -> type[Policy] | None:
    """None is the control `none`, which leaves AAI alone."""
    if name == NO_POLICY:
        return None
    plain = without_arguments(name)
    typed = name.removeprefix(plain)
    return with_arguments(plain.rstrip() if typed else plain, **parse_arguments(typed or "()"))


def _plain_policy(name: str) -> type[Policy] | None:
    if name == NO_POLICY:
        return None
    if name in BUILT_IN:
        module_name, _, class_name = BUILT_IN[name].partition(":")
        module = importlib.import_module(f"casebase.policies.{module_name}")
    else:
        module_name, _, class_name = name.rpartition(":")
        if not (module_name and class_name):
            raise UserError(
                f"no policy is named {name!r}. Use none, {', '.join(BUILT_IN)}, a strategy file, or module:Class."
            )
        module = _users_module(module_name)
    kind: type[Policy] | None = getattr(module, class_name, None)
    if not _is_policy(kind):
        raise UserError(
            f"{module_name} has no policy {class_name!r}. Define it as a subclass of spring_cbr.Policy."
        )
    return kind


def _is_policy(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, Policy)


def _users_module(typed: str) -> ModuleType:
    # A console script does not look in the current folder as `python -m` does.
    folder, name = Path.cwd(), typed.removesuffix(".py").replace("/", ".")
    file = real_path(user_path(typed.removesuffix(".py") + ".py"))
    is_elsewhere = not all(part.isidentifier() for part in name.split("."))
    if is_elsewhere and file.is_file():
        folder, name = file.parent, file.stem
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    _refuse_clash(folder, name.partition(".")[0])
    importlib.invalidate_caches()
    try:
        with redirect_stdout(sys.stderr):
            return importlib.import_module(name)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        is_absent = isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}.")
        if is_absent or (is_elsewhere and not file.is_file()):
            raise UserError(f"no module is named {typed!r}. Run from its folder, or install it.") from error
        raise UserError(
            f"{typed} fails on import. Mend it:\n{traceback.format_exc(-3)}{_clashes(folder)}"
        ) from error


def _refuse_clash(folder: Path, name: str) -> None:
    """Python would load the other module of that name, and say nothing."""
    own = next(
        (path for path in (folder / name / "__init__.py", folder / f"{name}.py") if path.is_file()), None
    )
    if own is None or not name.isidentifier():
        return
    loaded = sys.modules.get(name)
    spec = loaded.__spec__ if loaded else importlib.util.find_spec(name)
    if spec and (spec.origin is None or real_path(Path(spec.origin)) != real_path(own)):
        raise UserError(f"{own} has the name of another module ({spec.origin or name}). Rename yours.")


def _clashes(folder: Path) -> str:
    clashing = [path.name for name in ("bridge", "casebase") if (path := folder / f"{name}.py").is_file()]
    return "".join(
        f"spring-cbr has a package with the name of your {name}. Rename yours.\n" for name in clashing
    )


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
