"""The folder that `serve` records into. Once the service is up, no fault of the disk reaches a match."""

import io
import itertools
import re
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

from casebase.domain.errors import UserError
from casebase.formats.recording.reader import SUFFIX

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


def default_folder() -> Path:
    return user_data_path("spring-cbr") / "recordings"


def check_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UserError(
            f"cannot record into {folder}: {error.strerror}. Name another with --record, or pass --no-record."
        ) from error


class ForgivingFile(io.FileIO):
    """A new file that reports its first failed write and ignores the later ones.

    A recording that merely stops is readable. One that goes on after a gap is not.
    """

    def __init__(self, path: Path, on_failure: Callable[[OSError], None]) -> None:
        super().__init__(path, "xb")
        self.path = path
        self.has_failed = False
        self._on_failure = on_failure

    def write(self, content: "ReadableBuffer", /) -> int:
        rest = whole = memoryview(content)
        try:
            while rest and not self.has_failed:
                rest = rest[super().write(rest) :]
        except OSError as error:
            self.has_failed = True
            self._on_failure(error)
        return len(whole)

    def close(self) -> None:
        with suppress(OSError):  # a network disk reports a failed write here
            super().close()

    def discard(self) -> None:
        self.close()
        with suppress(OSError):
            self.path.unlink()


def new_recording(
    folder: Path, map_name: str, team: int, on_failure: Callable[[OSError], None]
) -> ForgivingFile | None:
    """It never replaces a file, also when several services share the folder."""
    place = "-".join(re.findall(r"[a-z0-9]+", map_name.lower()))[:40]
    stem = f"{time.strftime('%Y%m%d-%H%M%S')}-{place}-team{team}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for suffix in itertools.chain([""], (f"-{number}" for number in itertools.count(2))):
            with suppress(FileExistsError):
                return ForgivingFile(folder / f"{stem}{suffix}{SUFFIX}", on_failure)
    except OSError as error:
        on_failure(error)
    return None
