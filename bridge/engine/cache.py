"""The user's cache folder, where whatever can be made again is kept."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from bridge.engine import seals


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


def whole_folder(name: str) -> Path | None:
    """The cache's folder `name`, if it is there and undamaged."""
    folder = cache_root() / name
    return None if seals.damage(folder) else folder


def cached_folder(name: str, fill: Callable[[Path], None]) -> Path:
    """The cache's folder `name`, filled if it is missing or damaged. Of rival processes, only one fills it."""
    folder = cache_root() / name
    if whole_folder(name):
        return folder
    with _lock(folder):
        if not whole_folder(name):
            draft = folder.with_name(folder.name + ".draft")
            remove(draft)
            draft.mkdir()
            fill(draft)
            _discard(folder)
            draft.rename(folder)
            seals.seal(folder)
    return folder


@contextmanager
def working_folder(folder: Path) -> Iterator[None]:
    """Holds a folder whose contents are updated from use to use. It starts empty if it is damaged."""
    with _lock(folder):
        if seals.damage(folder):
            _discard(folder)
            folder.mkdir()
        remove(seals.seal_of(folder))  # work that is cut off must not look like damage
        yield
        seals.seal(folder)


def damaged_folders() -> Iterator[tuple[Path, str]]:
    """Each with its damage in words. To delete a whole folder is no damage."""
    for seal in sorted(cache_root().glob(f"*/*{seals.SUFFIX}")):
        folder = seal.with_suffix("")
        if os.path.lexists(folder) and (damage := seals.damage(folder)):
            yield folder, damage


def discard_damaged_folders() -> None:
    for folder, _ in damaged_folders():
        with _lock(folder):
            if seals.damage(folder):
                _discard(folder)


def remove(path: Path) -> None:
    """Whatever is there. A link is not followed."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _discard(folder: Path) -> None:
    remove(seals.seal_of(folder))
    remove(folder)


def _lock(folder: Path) -> FileLock:
    return FileLock(folder.with_name(folder.name + ".lock"))
