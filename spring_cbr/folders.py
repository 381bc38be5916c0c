"""A folder of recordings as pandas tables. The columns are those of `export`; see docs/reports.md."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import pandas as pd

from bridge.reports.sources import printable, recordings_in
from casebase.domain.errors import UserError
from casebase.formats.paths import user_path
from casebase.formats.recording.blocks import UnreadableRecording
from casebase.formats.recording.reader import SUFFIX, parse_recording, read_content
from spring_cbr.data import CaseBase, Recording
from spring_cbr.notices import warn


class Recordings(Mapping[str, Recording]):
    """Each by its path within the folder. Its tables are those of one recording, with a column `recording`."""

    def __init__(self, contents: dict[str, bytes], skipped: dict[str, str]) -> None:
        self._contents = contents  # kept packed, since thousands of unpacked matches would fill the memory
        self.skipped = skipped  # why each unreadable file is left out

    def __getitem__(self, name: str) -> Recording:
        return Recording(parse_recording(self._contents[name]))

    def __iter__(self) -> Iterator[str]:
        return iter(self._contents)

    def __len__(self) -> int:
        return len(self._contents)

    def outcomes(self) -> pd.DataFrame:
        """A row for each match."""
        return self._stacked(Recording.outcomes)

    def observations(self, casebase: CaseBase | None = None) -> pd.DataFrame:
        return self._stacked(lambda recording: recording.observations(casebase))

    def opponent_model(self, casebase: CaseBase) -> pd.DataFrame:
        return self._stacked(lambda recording: recording.opponent_model(casebase))

    def units(self) -> pd.DataFrame:
        return self._stacked(Recording.units)

    def decisions(self) -> pd.DataFrame:
        return self._stacked(Recording.decisions)

    def changes(self) -> pd.DataFrame:
        return self._stacked(Recording.changes)

    def cases(self) -> pd.DataFrame:
        return self._stacked(Recording.cases)

    def strategies(self) -> pd.DataFrame:
        return self._stacked(Recording.strategies)

    def _stacked(self, table_of: Callable[[Recording], pd.DataFrame]) -> pd.DataFrame:
        parts = {name: table_of(recording) for name, recording in self.items()}
        table = pd.concat(parts, names=["recording"]).reset_index("recording").reset_index(drop=True)
        return table.astype({"recording": pd.CategoricalDtype(list(self))})


def load_recordings(folder: str | Path) -> Recordings:
    """All in the folder and below it. A file that cannot be read is skipped, with a warning."""
    top, contents, skipped = user_path(folder), dict[str, bytes](), dict[str, str]()
    for path in recordings_in(top):
        name = printable(path.relative_to(top))
        try:
            parse_recording(content := read_content(path))
            contents[name] = content
        except UnreadableRecording as error:
            skipped[name] = str(error)
            warn(f"Skipped {path}: {error}")
    if not contents:
        raise UserError(
            f"{top} is not a folder with a readable {SUFFIX} file. "
            "Name one that `collect`, `evaluate` or `train` filled, or use load_recording for one file."
        )
    return Recordings(contents, skipped)
