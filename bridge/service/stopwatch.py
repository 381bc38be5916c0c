"""Wall time without pauses."""

import time

_LONGEST_TICK = 1.0  # seconds


class Stopwatch:
    """Read it several times a second. A longer gap, as after Ctrl-Z or a laptop's sleep, counts as one second."""

    def __init__(self) -> None:
        self._read_at, self._seconds = time.monotonic(), 0.0

    @property
    def seconds(self) -> float:
        now = time.monotonic()
        self._seconds += min(now - self._read_at, _LONGEST_TICK)
        self._read_at = now
        return self._seconds
