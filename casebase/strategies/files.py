"""Strategy files as people type them: TOML, JSON, or AAI's own .cfg form."""

import difflib
import math
import re
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

import tomlkit

from casebase.domain.errors import UserError
from casebase.domain.parameters import PARAMETERS, Parameter, parameter_named
from casebase.formats.inputs import read_settings_text
from casebase.strategies.aai_config import KEYWORDS, UNUSED_KEYWORDS
from casebase.strategies.entries import entries_in, line_of

_COMMENT_COLUMN = 36

Value = TypeVar("Value")


def read_strategy(path: Path) -> dict[str, float]:
    if not (strategy := read_by_parameter(path, "strategy file", checked_value)):
        raise UserError(
            f"{path} sets no parameter. `spring-cbr strategy --template` prints a file to start from."
        )
    return strategy


def read_by_parameter(path: Path, what: str, read: Callable[[Parameter, str], Value]) -> dict[str, Value]:
    """`read` takes the text beside a parameter's name, and raises ValueError if that is wrong."""
    values: dict[str, Value] = {}
    for entry in entries_in(text := read_settings_text(path, what)):
        try:
            if entry.value is None:
                raise ValueError(
                    f"cannot read {entry.name[:60]!r}. Write a parameter's name, then its value."
                )
            parameter = _parameter(entry.name)
            value = read(parameter, entry.value)
            if values.setdefault(parameter.name, value) != value:
                raise ValueError(f"{parameter.name} is set twice. Keep one.")
        except ValueError as error:
            raise UserError(f"{path}, line {entry.line or line_of(entry.name, text)}: {error}") from None
    return values


def checked_strategy(given: Mapping[str, float]) -> dict[str, float]:
    """One that a program passes, held to what a file is."""
    try:
        return {
            (each := _parameter(str(name))).name: checked_value(each, str(value))
            for name, value in given.items()
        }
    except ValueError as error:
        raise UserError(f"in the strategy, {error}") from None


def strategy_name(strategy: Mapping[str, float]) -> str:
    settings = [f"{name}={value:g}" for name, value in strategy.items()]
    if len(settings) > 4:  # the mark tells apart those that begin alike
        settings[3:] = [f"{len(settings) - 3} more #{zlib.crc32(repr(sorted(settings)).encode()) >> 16:04x}"]
    return "{" + ", ".join(settings) + "}"


def _parameter(typed: str) -> Parameter:
    name = re.sub(r"[ -]+", "_", typed.strip().upper())
    if parameter := parameter_named(name):
        return parameter
    longer = [known for known in PARAMETERS if known.startswith(name)]
    (nearest,) = difflib.get_close_matches(name[:60], longer or PARAMETERS, n=1, cutoff=0)
    if name in UNUSED_KEYWORDS:
        raise ValueError(
            f"AAI reads {name} but never uses it. Remove it; the nearest valid name is {nearest}."
        )
    if name in KEYWORDS:
        raise ValueError(
            f"{name} describes the game, not a strategy. Remove it, or pass the file as --aai-config."
        )
    raise ValueError(f"{typed[:60]!r} is not a parameter. The nearest valid name is {nearest}.")


def checked_value(parameter: Parameter, typed: str) -> float:
    kind = "a whole number" if parameter.kind is int else "a number"
    remedy = f"Give {kind} from {parameter.low:.10g} to {parameter.high:.10g}."
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", typed):
        readings = f"{typed.replace(',', '')} or {typed.replace(',', '.')}"
        raise ValueError(f"{parameter.name} is {typed}, which could be {readings}. Write one of those.")
    try:
        value = float(typed.replace(",", "."))
    except ValueError:
        value = math.nan
    if not parameter.low <= value <= parameter.high or (parameter.kind is int and not value.is_integer()):
        raise ValueError(f"{parameter.name} is {typed[:40]!r}. {remedy}")
    return parameter.clamp(value)


def strategy_template() -> str:
    document = tomlkit.document()
    document.add(
        tomlkit.comment("A strategy for spring-cbr. A parameter that is left out keeps the game's default.")
    )
    for parameter in PARAMETERS.values():
        value = tomlkit.item(parameter.default)
        value.comment(f"{parameter.low:.10g} to {parameter.high:.10g}. {parameter.meaning}")
        value.trivia.comment_ws = " " * (_COMMENT_COLUMN - len(f"{parameter.name} = {value.as_string()}"))
        document.add(parameter.name, value)
    return document.as_string()
