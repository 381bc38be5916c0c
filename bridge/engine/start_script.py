"""Start scripts. Their format has no escapes, so a value that could break out is refused."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass

from bridge.engine.plugin import BOT_NAME
from casebase.domain.errors import UserError

# The engine also pastes the whole script into a Lua string between double square brackets.
_UNSAFE = re.compile(r'[;{}"\x00-\x1f\x7f]|\[\[|\]\]|^\s|\s$')


def is_safe(value: str) -> bool:
    return not _UNSAFE.search(value)


def is_key(name: str) -> bool:
    return bool(re.fullmatch(r"\w+", name, re.ASCII))


def start_script(sections: Mapping[str, object], depth: int = 0) -> str:
    indent = "\t" * depth
    text = ""
    for key, value in sections.items():
        if isinstance(value, Mapping) and is_key(key):
            text += f"{indent}[{key}]\n{indent}{{\n{start_script(value, depth + 1)}{indent}}}\n"
        elif is_key(key) and is_safe(str(value)):
            text += f"{indent}{key}={value};\n"
        else:
            raise UserError(
                f"Spring's start script cannot hold {value!r} as {key}. "
                "Rename it without semicolons, braces, double quotes, double square brackets or line breaks."
            )
    return text


PREFIX = "cbr~blank~"
_ID_SIZE, _TEXT_SIZE = 16, 2048
_GAME_ID = re.compile(r"^(\tGameID=)((?:[0-9a-f]{2} ?){16});$", re.MULTILINE)
_SEED = re.compile(r"^(\t\tcbr_seed=)(.*);$", re.MULTILINE)
_OUR_BOT = re.compile(rf"^\t\{{\n(?:\t\t.*\n)*?\t\tShortName={BOT_NAME};\n(?:\t\t.*\n)*", re.MULTILINE)
_AFTER_BRANCH = re.compile(r"^(\t\t\t(?:service|branch_seed)=)(?!none;)(.*);$", re.MULTILINE)
_OPTION = re.compile(r"^(\t\t\t\w+=)(.*);$", re.MULTILINE)


@dataclass(frozen=True)
class BlankScript:
    text: str
    values: dict[bytes, bytes]  # by their blanks, and just as long
    at_branch: bool  # whether they are first needed there, and not as the game starts


def with_blanks(script: str, *, at_branch: bool = False) -> BlankScript | None:
    """None if our bot does not play. The script is laid out as `start_script` does it."""
    values: dict[bytes, bytes] = {}

    def blank_for(value: bytes, size: int) -> str:
        blank = f"{PREFIX}{len(values)}".ljust(size, "~")
        values[blank.encode()] = value.ljust(size, b"\0")
        return blank

    def blank_id(line: re.Match[str]) -> str:
        return f"{line[1]}{blank_for(bytes.fromhex(line[2]), _ID_SIZE).encode().hex(' ')};"

    def blank_text(line: re.Match[str]) -> str:
        value = os.fsencode(line[2])
        return f"{line[1]}{blank_for(value, _TEXT_SIZE)};" if len(value) <= _TEXT_SIZE else line[0]

    if at_branch:
        return BlankScript(_AFTER_BRANCH.sub(blank_text, script), values, at_branch)
    text, bots = _OUR_BOT.subn(lambda section: _OPTION.sub(blank_text, section[0]), script)
    return (
        BlankScript(_GAME_ID.sub(blank_id, _SEED.sub(blank_text, text)), values, at_branch) if bots else None
    )
