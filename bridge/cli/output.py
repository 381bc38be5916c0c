"""Results go to standard output, messages to standard error. Both are plain text, whoever named things."""

import io
import json
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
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
    from rich.console import Console
    from rich.table import Column, Table

    table = Table(*(Column(one_line(title)) for title in header), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(one_line(str(cell)) for cell in row))
    # As wide as it needs, so that no cell is cut or wrapped.
    console = Console(
        file=(text := io.StringIO()), width=1 << 20, markup=False, emoji=False, color_system=None
    )
    console.print(table)
    show(*(line.rstrip() for line in text.getvalue().splitlines()))


@contextmanager
def resumable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        say("Stopped. The finished matches are kept; run the same command to resume.")
        raise


_SECONDS_BETWEEN_LINES = 15


class _Pace:
    """Counts only the work of this run, so that resuming does not flatter the rate."""

    def __init__(self, unit: str) -> None:
        self._unit = unit
        self._start: tuple[float, int] | None = None

    def describe(self, done: int, total: int) -> str:
        began, done_before = self._start = self._start or (time.monotonic(), done)
        text = f"{done}/{total} {self._unit}"
        if done > done_before:
            rate = (done - done_before) / (time.monotonic() - began)
            minutes, seconds = divmod(round((total - done) / rate), 60)
            text += f", {60 * rate:.0f} a minute, {minutes}:{seconds:02} left"
        return text


@contextmanager
def progress(
    unit: str, describe: Callable[[int, int], str] | None = None
) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to call with how much is done, and of how much."""
    describe = describe or _Pace(unit).describe
    shown_at = time.monotonic()

    def due(seconds: float) -> bool:
        nonlocal shown_at
        if is_due := time.monotonic() - shown_at >= seconds:
            shown_at = time.monotonic()
        return is_due

    if not sys.stderr.isatty():

        def line(done: int, total: int) -> None:
            text = describe(done, total)
            if due(_SECONDS_BETWEEN_LINES):
                say(text)

        yield line
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress

    # No refreshing thread: a batch forks its workers.
    columns = (BarColumn(), "{task.description}")
    with Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True) as bar:
        task = bar.add_task("", total=None)

        def redraw(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total, description=describe(done, total), refresh=due(0.1))

        yield redraw
