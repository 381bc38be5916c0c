"""The private folder and environment in which the engine and its library run."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bridge.engine.scratch import scratch_folder
from casebase.domain.errors import UserError

# The engine sees its folder under this name, wherever it is. That keeps its archive cache valid from match to
# match, and keeps colons, spaces and dollar signs in real paths away from its parsers.
HERE = "/proc/self/cwd"
_MEGABYTES_NEEDED = 1050  # the engine refuses to start with 1024 or less, though it writes only a few


@dataclass(frozen=True)
class Sandbox:
    folder: Path
    environment: dict[str, str]
    data_folders: tuple[Path, ...]


@contextmanager
def sandbox(data_folders: Sequence[Path]) -> Iterator[Sandbox]:
    """The data folders are only read."""
    with scratch_folder() as folder:
        if (free := shutil.disk_usage(folder).free >> 20) < _MEGABYTES_NEEDED:
            raise UserError(
                f"the temporary folder {tempfile.gettempdir()} has {free} MB free, and Spring needs "
                f"{_MEGABYTES_NEEDED}. Free some space there, or set TMPDIR to another folder."
            )
        for index, data in enumerate(data_folders):
            (folder / f"data{index}").symlink_to(data.absolute())
        # Without a recent certificate file in its home, the engine goes to the internet for one.
        (folder / ".spring").mkdir()
        for place in (folder, folder / ".spring"):
            (place / "cacert.pem").write_text("spring-cbr makes no downloads\n")
        environment = {
            key: value for key, value in os.environ.items() if not key.startswith(("SPRING_", "XDG_"))
        }
        environment |= {
            "HOME": HERE,
            "LC_ALL": "C",
            "SPRING_WRITEDIR": HERE,
            "SPRING_DATADIR": ":".join(f"{HERE}/data{index}" for index in range(len(data_folders))),
        }
        yield Sandbox(folder, environment, tuple(data.absolute() for data in data_folders))
