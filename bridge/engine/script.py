"""Start scripts. Their format has no escapes, so a value that could break out is refused."""

import re
from collections.abc import Mapping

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
