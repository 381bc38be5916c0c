"""An evaluation folder's finished matches: a line and a recording for each."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from bridge.batches.batch import Played, keep_log
from bridge.batches.identity import identity
from bridge.matches.spec import MatchSpec
from casebase.domain.outcomes import Outcome
from casebase.formats.recording.reader import SUFFIX
from casebase.formats.storage import cannot_write, write_atomically


class Journal:
    def __init__(self, folder: Path) -> None:
        self._folder, self._file = folder, folder / "matches.jsonl"
        self._entries: dict[str, dict[str, Any]] = {}
        for line in self._file.read_bytes().splitlines() if self._file.exists() else ():
            # A line that a kill cut short is played again, and so is a match that never started.
            with suppress(ValueError, KeyError, TypeError):
                entry = json.loads(line)
                if entry["outcome"] != Outcome.NOT_STARTED and self.recording(entry["name"]).exists():
                    self._entries[entry["name"]] = entry

    def get(self, name: str) -> dict[str, Any] | None:
        return self._entries.get(name)

    def recording(self, name: str) -> Path:
        return self._folder / "recordings" / f"{name}{SUFFIX}"

    def add(self, played: Played) -> None:
        name, result = match_name(played.spec), played.result
        if played.recording:
            write_atomically(self.recording(name), played.recording)
        if result.outcome.is_failure:
            keep_log(result, self._folder / "failed" / f"{name}.log")
        self._entries[name] = {
            "name": name,
            "outcome": result.outcome.value,
            "frames": result.frames,
            "units_built": result.units_built,
            "policy_error": bool(result.policy_error),
            "digest": result.digest,
        }
        try:
            with self._file.open("a") as file:
                file.write("\n" + json.dumps(self._entries[name]))
        except OSError as error:
            raise cannot_write(self._file, error) from error


def match_name(spec: MatchSpec) -> str:
    return f"{spec.seed}-{spec.team}-{identity(spec)}"
