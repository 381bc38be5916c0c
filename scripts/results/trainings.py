"""The trainings behind the shipped case bases, and the earlier stages of one."""

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import spring_cbr
from casebase.formats.casebase_file import BUNDLED, FILE_NAME

REPOSITORY = Path(__file__).parents[2]
MAPS = ["Divide", "Steppe", "Lakes"]
FIRST_RELEASE = "18fcfb8"
_SLAGFRONT = {"folder": "slag", "seed": 41}
_BA = {"folder": "ba", "seed": 42, "game": "ba", "opponents": ["DAI"]}
TRAININGS: dict[str, dict[str, Any]] = {
    "slagfront": _SLAGFRONT | {"games": 1800},
    "150": _SLAGFRONT | {"games": 150},
    "300": _SLAGFRONT | {"games": 300},
    "750": _SLAGFRONT | {"games": 750},
    "ba": _BA | {"games": 350},
}
_SHIPPED = {"slagfront": BUNDLED, "ba": BUNDLED / "balanced-annihilation"}


@dataclass(frozen=True)
class Site:
    folder: Path
    data_dir: Path | None
    jobs: int | None

    @property
    def data_dirs(self) -> list[Path]:
        return [self.data_dir] if self.data_dir else []

    def casebase(self, name: str) -> Path:
        folder = self.folder / "casebases" / name
        if name == FIRST_RELEASE and not (folder / FILE_NAME).exists():
            stored = f"{FIRST_RELEASE}:casebase/bundled/{FILE_NAME}"
            content = subprocess.run(["git", "show", stored], cwd=REPOSITORY, capture_output=True, check=True)
            folder.mkdir(parents=True, exist_ok=True)
            (folder / FILE_NAME).write_bytes(content.stdout)
        return folder


def train(name: str, site: Site) -> None:
    """A smaller budget takes the same course as a larger one, so the stages of a training share its matches."""
    options, out = TRAININGS[name] | {"folder": site.folder / TRAININGS[name]["folder"]}, site.casebase(name)
    data_dirs = site.data_dirs if "game" in options else []
    spring_cbr.train(**options, from_scratch=True, maps=MAPS, out=out, data_dirs=data_dirs, jobs=site.jobs)
    if name in _SHIPPED:
        _SHIPPED[name].mkdir(exist_ok=True)
        shutil.copy(out / FILE_NAME, _SHIPPED[name])
