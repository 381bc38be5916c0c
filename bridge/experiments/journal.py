"""A folder's finished matches. Each is its recording, named by its identity: nothing else is trusted."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from bridge.engine.system import Notify
from bridge.match.runner import keep_log
from bridge.match.sessions import MatchResult
from casebase.domain.recording import Ending
from casebase.formats.recording.blocks import UnreadableRecording
from casebase.formats.recording.reader import SUFFIX, read_ending
from casebase.formats.storage import cannot_write, remove_drafts, write_atomically

FAILED, _LOGS = "failed", "logs"
_LOCK = ".spring-cbr.lock"


@dataclass(frozen=True)
class Journal:
    folder: Path
    subfolder: str = "recordings"

    def recording(self, name: str) -> Path:
        return self.folder / self.subfolder / f"{name}{SUFFIX}"

    def log(self, name: str) -> Path:
        return self.folder / _LOGS / f"{name}.log"

    def ending(self, name: str) -> Ending | None:
        """None unless the match is stored whole, with a result."""
        try:
            ending = read_ending(self.recording(name))
        except UnreadableRecording:
            return None
        return ending if ending and ending.is_result else None

    def add(self, name: str, result: MatchResult, recording: bytes) -> Path | None:
        """Returns where the recording is. That of a failed match is kept apart, with its log."""
        remains = self.folder / FAILED / f"{name}{SUFFIX}"
        place, outdated = self.recording(name), [remains, remains.with_suffix(".log")]
        if result.outcome.is_failure or result.policy_error:
            keep_log(result, remains.with_suffix(".log"))
            place, outdated = remains, []
        elif result.log:
            keep_log(result, self.log(name))
        if recording:
            write_atomically(place, recording)
        for path in outdated:
            path.unlink(missing_ok=True)
        return place if recording else None

    @contextmanager
    def exclusive(self, notify: Notify) -> Iterator[None]:
        """One batch at a time writes to a folder; another waits for its turn."""
        lock = FileLock(self.folder / _LOCK)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire(blocking=False)
            except Timeout:
                notify(f"Another batch is using {self.folder}; waiting for it to end")
                lock.acquire()
        except OSError as error:
            raise cannot_write(self.folder, error) from error
        try:
            for name in {"", self.subfolder, FAILED, _LOGS}:
                remove_drafts(self.folder / name)
            yield
        finally:
            lock.release()
