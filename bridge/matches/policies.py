"""From a policy's name to its class: one of ours, or a user's from a module or a file."""

import importlib
import importlib.util
import re
import sys
import traceback
from contextlib import redirect_stdout
from pathlib import Path, PurePath
from types import ModuleType
from typing import Any

from bridge.matches.arguments import bound, check_arguments, parse_arguments
from bridge.matches.seats import NO_POLICY
from casebase.domain.errors import UserError
from casebase.formats.paths import real_path, user_path
from casebase.policies.base import Policy

BUILT_IN = {
    "pooled": "pooled:Pooled",
    "unmodelled": "pooled:Unmodelled",
    "paper": "paper:Paper",
    "paper-held": "paper:PaperHeld",
    "paper-all": "paper:PaperAll",
    "fixed": "controls:Fixed",
    "random": "controls:RandomSwitches",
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
