"""Turns this machine's apt entries for a binary package into entries for its source package."""

import re
from pathlib import Path

_ONE_LINE = re.compile(r"\s*deb(\s+(?:\[.*?\]\s*)?\S+\s+\S+)")
_REPLACED_FIELDS = re.compile(r"^(?:Types|Components):.*\n(?:[ \t].*\n)*", re.MULTILINE | re.IGNORECASE)


def source_entry(file: Path, number: int, component: str) -> str:
    """The file's entry of that number, counted as apt does. It keeps its mirrors and options, such as Signed-By."""
    text = file.read_text(errors="surrogateescape")
    if file.suffix != ".sources":
        found = _ONE_LINE.match(text.split("\n")[number - 1])
        return f"deb-src{found[1]} {component}\n" if found else ""
    stanzas = re.split(r"\n{2,}", re.sub(r"^#.*\n?", "", text, flags=re.MULTILINE).strip())
    kept = _REPLACED_FIELDS.sub("", stanzas[number - 1] + "\n")
    return f"Types: deb-src\nComponents: {component}\n{kept}"
