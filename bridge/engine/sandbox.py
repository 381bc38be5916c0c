"""The private folder and environment in which the engine and its library run."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

# The engine sees its folder under this name, wherever it is. That keeps its archive cache valid from match to
# match, and keeps colons, spaces and dollar signs in real paths away from its parsers.
HERE = "/proc/self/cwd"


@dataclass(frozen=True)
class Sandbox:
    folder: Path
    environment: dict[str, str]
    data_folders: tuple[Path, ...]


@contextmanager
def sandbox(data_folders: Sequence[Path]) -> Iterator[Sandbox]:
    """The data folders are only read."""
    with tempfile.TemporaryDirectory(prefix="spring-cbr-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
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
