"""Strategy files as people type them: TOML, JSON, or AAI's own .cfg form."""

import difflib
import math
import re
from collections.abc import Iterator
from pathlib import Path

from casebase.domain.errors import UserError
from casebase.domain.parameters import PARAMETERS, Parameter
from casebase.formats.text import read_text
from casebase.strategies.aai_config import KEYWORDS, UNUSED_KEYWORDS

_COMMENT = re.compile(r"/\*.*?\*/|(?:#|//|--\s|;)[^\n]*", re.DOTALL)
# One table around the parameters is allowed: [strategy], or {"parameters": { ... }}.
_FRAMING = re.compile(r"""^\s*\[[^\]\n]*\]|["']?(?:parameters|strategy)["']?\s*[:=]\s*\{|[{}]""", re.I | re.M)
_SETTING = re.compile(r"""\s*["']?([A-Za-z][\w -]*?)["']?\s*(?:[:=]|\s(?=[-+.\d"']))\s*["']?(.*?)["']?\s*""")
_WORDS = re.compile(r"\s*(\w+)\s+(\S.*?)\s*")
_NEXT_SETTING = re.compile(r""",(?=\s*["']?[A-Za-z]|\s*$)""")


def read_strategy(path: Path) -> dict[str, float]:
    """All three forms are flat lists of a name and a number, so one reader serves, and it knows each line."""
    strategy: dict[str, float] = {}
    for number, entry in _entries(read_text(path, "strategy file")):
        try:
            if not (setting := _SETTING.fullmatch(entry) or _WORDS.fullmatch(entry)):
                raise ValueError(
                    f"cannot read {entry.strip()[:60]!r}. Write a parameter's name, then its value."
                )
            parameter = _parameter(setting[1])
            value = _value(parameter, setting[2])
            if strategy.setdefault(parameter.name, value) != value:
                raise ValueError(f"{parameter.name} is set twice. Keep one.")
        except ValueError as error:
            raise UserError(f"{path}, line {number}: {error}") from None
    if not strategy:
        raise UserError(
            f"{path} sets no parameter. `spring-cbr strategy --template` prints a file to start from."
        )
    return strategy


def _entries(text: str) -> Iterator[tuple[int, str]]:
    text = text.translate(str.maketrans("\u201c\u201d\u2018\u2019\u2212\u00a0", "\"\"''- "))
    for pattern in (_COMMENT, _FRAMING):
        text = pattern.sub(lambda found: "\n" * found[0].count("\n"), text)
    # JSON may break a line between a name and its value.
    text = re.sub(r":[ \t]*(\n\s*)([-\d.]+,?)", r": \2\1", text)
    for number, line in enumerate(text.split("\n"), 1):
        yield from ((number, entry) for entry in _NEXT_SETTING.split(line) if entry.strip())


def _parameter(typed: str) -> Parameter:
    name = re.sub(r"[ -]+", "_", typed.strip().upper())
    if name in PARAMETERS:
        return PARAMETERS[name]
    longer = [known for known in PARAMETERS if known.startswith(name)]
    (nearest,) = difflib.get_close_matches(name, longer or PARAMETERS, n=1, cutoff=0)
    if name in UNUSED_KEYWORDS:
        raise ValueError(
            f"AAI reads {name} but never uses it. Remove it; the nearest valid name is {nearest}."
        )
    if name in KEYWORDS:
        raise ValueError(
            f"{name} describes the game, not a strategy. Remove it, or pass the file as --aai-config."
        )
    raise ValueError(f"{typed!r} is not a parameter. The nearest valid name is {nearest}.")


def _value(parameter: Parameter, typed: str) -> float:
    kind = "a whole number" if parameter.kind is int else "a number"
    remedy = f"Give {kind} from {parameter.low:g} to {parameter.high:g}."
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
    lines = ["# A strategy for spring-cbr. A parameter that is left out keeps the game's default."]
    for parameter in PARAMETERS.values():
        setting = f"{parameter.name} = {parameter.default:g}"
        lines.append(f"{setting:<36}# {parameter.low:g} to {parameter.high:g}. {parameter.meaning}")
    return "\n".join(lines) + "\n"
