"""The user's cache folder, where whatever can be made again is kept."""

import fcntl
import hashlib
import os
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from platformdirs import user_cache_path


def cache_root() -> Path:
    return Path(os.environ.get("SPRING_CBR_CACHE") or user_cache_path("spring-cbr")).absolute()


def fingerprint(*parts: str | bytes | Path) -> str:
    """A short name for these texts and these files' contents."""
    digest = hashlib.sha256()
    for part in parts:
        content = part.read_bytes() if isinstance(part, Path) else part
        digest.update(hashlib.sha256(os.fsencode(content)).digest())
    return digest.hexdigest()[:16]


def source_files(folder: Path) -> Iterable[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)


def folder_fingerprint(folder: Path, but: Path | None = None) -> str:
    """The same wherever the folder lies."""
    files = (path for path in source_files(folder) if path != but)
    return fingerprint(*(part for path in files for part in (str(path.relative_to(folder)), path)))


def cached_folder(name: str, fill: Callable[[Path], None]) -> Path:
    """The cache's folder `name`, filled once. It appears whole or not at all, also among rival processes."""
    folder = cache_root() / name
    if folder.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_name(folder.name + ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            draft = folder.with_name(folder.name + ".draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            fill(draft)
            draft.rename(folder)
    return folder
