"""Finds the names and values in a strategy file: TOML, JSON, or a list of settings in AAI's own form."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from casebase.domain.parameters import PARAMETERS
from casebase.strategies.aai_config import resembles_a_keyword

# What word processors put for quotes, minus signs and spaces.
_TYPOGRAPHY = str.maketrans("\u201c\u201d\u2018\u2019\u2212\xa0", "\"\"''- ")
_COMMENT = re.compile(r"/\*(?:.*?\*/|(?P<unclosed>.*))|(?:#|//|--\s|;)[^\n]*", re.DOTALL)
_FILLER = re.compile(r"^(?:[;\s]|/\*.*?\*/)+")
_HEADING = re.compile(r"^\s*\[([^\]\n]*)\]", re.M)
_BRACES = re.compile(r"""["']?(?:parameters|strategy)["']?\s*[:=]\s*\{|[{}]""", re.I)
_SETTING = re.compile(r"""\s*["']?([A-Za-z][\w -]*?)["']?\s*(?:[:=]|\s(?=[-+.\d"']))\s*["']?(.*?)["']?\s*""")
_WORDS = re.compile(r"\s*(\w+)\s+(\S.*?)\s*")
_NEXT_SETTING = re.compile(r""",(?=\s*["']?[A-Za-z]|\s*$)""")


class Entry(NamedTuple):
    line: int | None  # None if a library read it; `line_of` then finds it
    name: str
    value: str | None  # None if the text in `name` is no setting


class _Table(list[tuple[str, object]]):
    """A JSON object with its repeated names kept."""


def entries_in(text: str) -> list[Entry]:
    text = re.sub(r"[ \t]+", " ", text.translate(_TYPOGRAPHY))  # long runs would slow the patterns down
    for parse in (tomllib.loads, _parse_json):
        with suppress(ValueError, RecursionError):
            return [Entry(None, name, str(value)) for name, value in _leaves("", parse(text))]
    return list(_listed(text))


def _parse_json(text: str) -> _Table:
    if not isinstance(document := json.loads(text, object_pairs_hook=_Table), _Table):
        raise ValueError("it is not an object")
    return document


def _leaves(name: str, value: object) -> Iterator[tuple[str, object]]:
    """Tables only group parameters, so their names do not matter, unless one is a parameter's."""
    if isinstance(value, dict | _Table) and name.upper() not in PARAMETERS:
        for pair in value.items() if isinstance(value, dict) else value:
            yield from _leaves(*pair)
    else:
        yield name, value


def line_of(name: str, text: str) -> int:
    """Neither library tells where it found a name. Of several places, the last is the one that repeats it."""
    places = re.finditer(
        rf"""^[^#\n]*?(?<!\w){re.escape(name)}["']?\s*[:=]""", text.translate(_TYPOGRAPHY), re.M
    )
    return 1 + text.count("\n", 0, max((place.start() for place in places), default=0))


def _listed(text: str) -> Iterator[Entry]:
    """AAI's form is `NAME value` on each line. People mix it with the punctuation of every other."""
    text = _without_comments(text)
    text = _HEADING.sub(lambda found: found[0] if _is_setting(found[1]) else _line_ends(found), text)
    text = _BRACES.sub(_line_ends, text)
    text = re.sub(r":[ \t]*(\n\s*)([-\d.]+,?)", r": \2\1", text)  # a value on the line after its name
    for number, line in enumerate(text.split("\n"), 1):
        for entry in filter(str.strip, _NEXT_SETTING.split(line)):
            setting = _SETTING.fullmatch(entry) or _WORDS.fullmatch(entry)
            yield Entry(number, setting[1], setting[2]) if setting else Entry(number, entry.strip(), None)


def _without_comments(text: str) -> str:
    """A semicolon between two settings becomes a comma. Any other begins a comment, as in an INI file."""
    kept, place = [], 0
    while (found := _COMMENT.search(text, place)) and found["unclosed"] is None:
        kept.append(text[place : found.start()])
        before = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
        after = _FILLER.sub("", found[0])
        if found[0].startswith(";") and before.strip() and _is_setting(after):
            kept.append(",")
            place = found.end() - len(after)
        else:
            kept.append(_line_ends(found))
            place = found.end()
    return "".join([*kept, text[place:]])


def _is_setting(text: str) -> bool:
    """Whether it was meant to set a parameter, unlike "was 4", "max scouts: few" or "MAX_SCOUTS = 4 was bad"."""
    first = _NEXT_SETTING.split(_COMMENT.split(text)[0])[0].rstrip("} \t")
    if not (setting := _SETTING.fullmatch(first)):
        return False
    name, value = setting.groups()
    if len(value.split()) > 1 and "=" not in value:
        return False
    if "=" in first:
        return resembles_a_keyword(name) or text.removeprefix(first).strip() == ";"
    return bool(re.match(r"[-+.\d]", value)) and resembles_a_keyword(name)


def _line_ends(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")
