"""Names from clients, files and policies, made safe for a terminal."""

import re

# Control characters, line separators, overrides of the writing direction, and the bytes of a name that is not text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def one_line(text: str) -> str:
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def paragraph(text: str) -> str:
    """Later lines are marked, so that a line break in a name cannot pass for the start of another message."""
    return "\n  | ".join(map(one_line, text.rstrip("\n").split("\n")))


def as_text(name: object) -> str:
    """A file's name need not be UTF-8, but what goes into recordings and results must be."""
    return str(name).encode(errors="backslashreplace").decode()
