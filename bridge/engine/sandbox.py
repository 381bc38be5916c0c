"""The private folder and environment in which the engine and its library run."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from filelock import FileLock

from bridge.engine.engines import SPRING, Engine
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
    engine: Engine


@contextmanager
def sandbox(data_folders: Sequence[Path], engine: Engine = SPRING) -> Iterator[Sandbox]:
    """The data folders are only read."""
    data_folders = [*data_folders, *(each for each in engine.base_folders if each not in data_folders)]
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
        if engine.is_isolated:
            environment["SPRING_ISOLATED"] = HERE
        yield Sandbox(folder, environment, tuple(data.absolute() for data in data_folders), engine)


_PREFIX = "spring-cbr-"
_SPARE_BYTES = 4 << 20


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """The engine and AAI ignore failed writes and play on from cut files, so room is checked before and after."""
    with ExitStack() as cleanup:
        try:
            _sweep(Path(tempfile.gettempdir()))
            top = Path(tempfile.mkdtemp(prefix=_PREFIX))
            cleanup.callback(shutil.rmtree, top, ignore_errors=True)
            cleanup.enter_context(FileLock(top / "lock"))
            # Written under the lock, so that no sweeper takes a folder that is just being made.
            (top / "name").write_text(top.name)
            (top / "files").mkdir()
        except OSError as error:
            raise _no_room(error) from error
        _require_room(top)
        try:
            yield top / "files"
        except Exception:
            _require_room(top)
            raise
        _require_room(top)


def _require_room(folder: Path) -> None:
    try:
        with tempfile.TemporaryFile(dir=folder) as probe:
            os.posix_fallocate(probe.fileno(), 0, _SPARE_BYTES)
    except OSError as error:
        raise _no_room(error) from error


def _no_room(error: OSError) -> UserError:
    return UserError(
        f"cannot write to the temporary folder {tempfile.tempdir or '/tmp'}: {error.strerror}. "
        "Free some space there, or set TMPDIR to another folder."
    )


@cache
def _sweep(temporary: Path) -> None:
    """A folder is ours if it holds its own name, and abandoned if nobody holds its lock."""
    for top in temporary.glob(_PREFIX + "*"):
        with suppress(OSError):  # such as the lock's timeout
            is_ours = not top.is_symlink() and top.stat().st_uid == os.geteuid() and (top / "name").is_file()
            if is_ours and (top / "name").read_bytes() == os.fsencode(top.name):
                with FileLock(top / "lock", timeout=0):
                    shutil.rmtree(top)
