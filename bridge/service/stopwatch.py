"""Wall time without pauses."""

import time
from collections.abc import Callable

_LONGEST_TICK = 1.0  # seconds


class Stopwatch:
    """Read it several times a second. A longer gap, as after Ctrl-Z or a laptop's sleep, counts as one second."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._read_at, self._seconds = clock, clock(), 0.0

    @property
    def seconds(self) -> float:
        now = self._clock()
        self._seconds += min(now - self._read_at, _LONGEST_TICK)
        self._read_at = now
        return self._seconds
