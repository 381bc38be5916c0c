"""A file for each episode's recording: match.cbr, then match-2.cbr, and so on."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from casebase.domain.errors import UserError
from casebase.formats.storage import cannot_write


class RecordingFiles:
    def __init__(self, first: Path) -> None:
        if first.is_dir():
            raise UserError(f"record is the folder {first}. Name a file, such as {first / 'match.cbr'}.")
        self._first = first.absolute()
        self._numbers: Iterator[int] = count(1)

    def reserve(self) -> Path:
        """Creates it empty, so that environments which run side by side never take the same name."""
        first = self._first
        try:
            first.parent.mkdir(parents=True, exist_ok=True)
            while True:
                number = next(self._numbers)
                path = first if number == 1 else first.with_name(f"{first.stem}-{number}{first.suffix}")
                with suppress(FileExistsError):
                    path.touch(exist_ok=False)
                    return path
        except OSError as error:
            raise cannot_write(first, error) from error
