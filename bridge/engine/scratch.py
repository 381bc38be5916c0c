"""Temporary folders that report a full disk, and are swept up even if their process is killed."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

from filelock import FileLock

from casebase.domain.errors import UserError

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
