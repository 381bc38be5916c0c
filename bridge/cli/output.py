"""Results go to standard output, messages to standard error. Both are plain text, whoever named things."""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO

from bridge.printable import one_line, paragraph

_reserved: TextIO | None = None


def reserve_stdout() -> None:
    """From now on only `show` reaches standard output. What a user's policy prints goes to standard error."""
    global _reserved
    sys.stdout.flush()
    _reserved = os.fdopen(os.dup(1), "w", encoding=sys.stdout.encoding, errors="backslashreplace")
    os.dup2(2, 1)
    sys.stdout = sys.stderr


def say(message: str) -> None:
    print(paragraph(message), file=sys.stderr, flush=True)


def show(*lines: str) -> None:
    print(*map(one_line, lines), sep="\n", file=_reserved or sys.stdout, flush=True)


def print_json(result: object) -> None:
    print(json.dumps(result, indent=2, allow_nan=False), file=_reserved or sys.stdout, flush=True)


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    lines = [[one_line(str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(len(cell) for cell in column) for column in zip(*lines, strict=True)]
    show(
        *(
            "  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip()
            for line in lines
        )
    )


@contextmanager
def resumable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        say("Stopped. The finished matches are kept; run the same command to resume.")
        raise
