"""Reads the rules that a user sets for a match, and checks them against the game and the map."""

import difflib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

from bridge.content.prepared import Position, PreparedContent
from bridge.engine.start_script import is_key, is_safe
from bridge.match.options import EngineOptions, PathLike, RulesOptions
from casebase.domain.arena import Arena
from casebase.domain.errors import UserError
from casebase.domain.roles import ROLES, why_unfit
from casebase.domain.rules import Pairs, Rules
from casebase.formats.inputs import read_settings_text, user_path
from casebase.strategies.aai_config import read_aai_config
from casebase.strategies.entries import entries_in, line_of

_FLAGS = {
    "roles": "--roles",
    "modoptions": "--modoption",
    "starts": "--start",
    "aai_config": "--aai-config",
    "opponent_bonus": "--opponent-bonus",
}
_LARGEST_BONUS = 1000  # percent
_SWITCH = {"true": "1", "false": "0"}


def rules_of(options: RulesOptions) -> Rules:
    """Checked as far as is possible without the game and the map."""
    config = "" if options.aai_config is None else read_aai_config(user_path(options.aai_config))
    bonus = options.opponent_bonus if isinstance(options, EngineOptions) else 0
    if not (isinstance(bonus, Real) and 0 <= float(bonus) <= _LARGEST_BONUS):
        raise UserError(
            f"--opponent-bonus is {bonus!r}. Give a percentage from 0 to {_LARGEST_BONUS}, such as 50."
        )
    return Rules(
        _roles(options.roles), _modoptions(options.modoptions), _starts(options.starts), config, float(bonus)
    )


def agreed(stored: Rules, given: Rules, how: str) -> Rules:
    """The stored rules, unless the user has given others. `how` is as in "the match was played"."""
    for name, flag in _FLAGS.items():
        if getattr(given, name) and getattr(given, name) != getattr(stored, name):
            raise UserError(
                f"{how} {'with another' if getattr(stored, name) else 'without'} {flag}. Leave it out."
            )
    return stored


def applied(rules: Rules, content: PreparedContent) -> PreparedContent:
    width, height = content.size
    for x, z in rules.starts:
        if not (0 < x < width and 0 < z < height):
            raise UserError(
                f"--start {x:g},{z:g} is off the map. On {content.map}, give an x between 0 and {width:g} "
                f"and a z between 0 and {height:g}."
            )
    given = {key: _allowed(key, value, content) for key, value in rules.modoptions}
    return replace(content, options=content.options | given, starts=rules.starts or content.starts)


def notices_about(rules: Rules, content: PreparedContent) -> list[str]:
    """A game may read an option that it does not declare, so that is no error."""
    return [
        f"Notice: {content.game} declares no option {key!r}, and may ignore it.{_closest(key, content.options)}"
        for key, _ in rules.modoptions
        if key not in content.options
    ]


def check_roles(rules: Rules, arena: Arena) -> None:
    kinds = {kind.name: kind for kind in arena.unit_types}
    for name, role in rules.roles:
        if name not in kinds:
            raise UserError(
                f"--roles names {name[:60]!r}, which is no unit type of {arena.game}.{_closest(name, kinds)} "
                "`spring-cbr units` lists them."
            )
        if cause := why_unfit(kinds[name], role, arena):
            fitting = [each for each in ROLES if not why_unfit(kinds[name], each, arena)]
            raise UserError(f"--roles gives {name} the role {role}, but {cause}. Use {', '.join(fitting)}.")


def _closest(typed: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(typed[:60], [*known], n=3, cutoff=0.5)
    return f" The closest: {', '.join(close)}." if close else ""


def _roles(file: PathLike | None) -> Pairs:
    if file is None:
        return ()
    path, roles = user_path(file), dict[str, str]()
    for entry in entries_in(text := read_settings_text(path, "roles file")):
        name, role = entry.name.lower(), re.sub("[ -]", "_", (entry.value or "").lower())
        if entry.value is None:
            cause = f"cannot read {entry.name[:60]!r}. Write a unit type's name, then its role"
        elif role not in ROLES:
            cause = f"{entry.value[:60]!r} is no role. Use {', '.join(ROLES)}"
        elif roles.setdefault(name, role) != role:
            cause = f"{name} has two roles. Keep one"
        else:
            continue
        raise UserError(f"{path}, line {entry.line or line_of(entry.name, text)}: {cause}.")
    if not roles:
        raise UserError(
            f"{path} gives no unit type a role. Write a line such as `tank = assault`, or leave out --roles."
        )
    return tuple(sorted(roles.items()))


def _modoptions(given: Iterable[str | Mapping[str, object]]) -> Pairs:
    options: dict[str, str] = {}
    for each in given:
        for typed in (
            [f"{key}={value}" for key, value in each.items()] if isinstance(each, Mapping) else [each]
        ):
            key, has_value, value = (part.strip() for part in str(typed).partition("="))
            if not (is_key(key := key.lower()) and has_value and is_safe(value)):
                raise UserError(
                    f"--modoption is {typed!r}. Write NAME=VALUE, without semicolons, braces, double quotes, "
                    "double square brackets or line breaks."
                )
            if key.startswith("cbr_") or key in ("minspeed", "maxspeed"):
                raise UserError(f"spring-cbr sets the option {key} itself. Leave out --modoption {key}.")
            if options.setdefault(key, value) != value:
                raise UserError(f"--modoption {key} has two values. Keep one.")
    return tuple(sorted(options.items()))


def _allowed(key: str, value: str, content: PreparedContent) -> str:
    """As a lobby would send it."""
    if key in content.numbers and not re.fullmatch(r"-?\d*\.?\d+", value):
        raise UserError(f"--modoption {key} is {value!r}. Give a number, such as {content.options[key]}.")
    if not (choices := content.choices.get(key)):
        return value
    for choice in choices:
        if choice.lower() in (value.lower(), _SWITCH.get(value.lower())):
            return choice
    raise UserError(f"--modoption {key} is {value!r}. Use {', '.join(choices)}.")


def _starts(given: Sequence[Any]) -> tuple[Position, ...]:
    if not given:
        return ()
    try:
        places = (each.split(",") if isinstance(each, str) else each for each in given)
        starts = tuple((float(x), float(z)) for x, z in places)
    except (TypeError, ValueError):
        starts = ()
    if not starts or len(starts) % 2:
        raise UserError(
            f"--start is {' and '.join(map(repr, given))}. Give it twice, and twice more for each --ally, "
            "each as X,Z in elmos, as in --start 500,500 --start 3500,3500."
        )
    if len(set(starts)) < len(starts):
        raise UserError("--start names one place twice. Give places that differ.")
    return starts


def check_equal_terms(rules: Rules, command: str) -> None:
    if rules.opponent_bonus:
        raise UserError(
            f"`{command}` needs matches on equal terms. Leave out --opponent-bonus, or use `evaluate`."
        )
