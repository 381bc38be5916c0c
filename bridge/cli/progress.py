"""Progress on standard error: a bar on a terminal, and an occasional plain line anywhere else."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bridge.cli.output import say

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
