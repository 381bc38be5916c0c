"""The user's cache folder, where whatever can be made again is kept."""

import hashlib
import json
import os
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

_CHECKSUM_SUFFIX = ".seal"  # of the file beside each folder that lists what it should hold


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
    return None if damage(folder) else folder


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
            _save_checksums(folder)
    return folder


@contextmanager
def working_folder(folder: Path) -> Iterator[None]:
    """Holds a folder whose contents are updated from use to use. It starts empty if it is damaged."""
    with _lock(folder):
        if damage(folder):
            _discard(folder)
            folder.mkdir()
        remove(_checksum_file(folder))  # work that is cut off must not look like damage
        yield
        _save_checksums(folder)


def damaged_folders() -> Iterator[tuple[Path, str]]:
    """Each with its damage in words. To delete a whole folder is no damage."""
    for path in sorted(cache_root().glob(f"*/*{_CHECKSUM_SUFFIX}")):
        folder = path.with_suffix("")
        if os.path.lexists(folder) and (found := damage(folder)):
            yield folder, found


def discard_damaged_folders() -> None:
    for folder, _ in damaged_folders():
        with _lock(folder):
            if damage(folder):
                _discard(folder)


def remove(path: Path) -> None:
    """Whatever is there. A link is not followed."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _discard(folder: Path) -> None:
    remove(_checksum_file(folder))
    remove(folder)


def _lock(folder: Path) -> FileLock:
    return FileLock(folder.with_name(folder.name + ".lock"))


def _checksum_file(folder: Path) -> Path:
    return folder.with_name(folder.name + _CHECKSUM_SUFFIX)


def _save_checksums(folder: Path) -> None:
    _checksum_file(folder).write_text(json.dumps(dict(_contents(str(folder)))))


def damage(folder: Path) -> str:
    """In words, how the folder differs from its saved checksums. Empty if it is whole."""
    try:
        expected = dict(json.loads(_checksum_file(folder).read_bytes()))
    except (OSError, ValueError, TypeError):
        return "its checksums cannot be read"
    try:
        found = dict(_contents(str(folder)))
    except OSError as error:
        return f"it cannot be read ({error.strerror})"
    faults = [
        *(f"{name!r} is missing" for name in expected if name not in found),
        *(f"{name!r} has been added" for name in found if name not in expected),
        *(f"{name!r} has changed" for name in found if expected.get(name, found[name]) != found[name]),
    ]
    return faults[0] + (f", and {len(faults) - 1} more" if faults[1:] else "") if faults else ""


def _contents(folder: str, prefix: str = "") -> Iterator[tuple[str, str]]:
    """Links are not followed."""
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        name, mode = prefix + entry.name, entry.stat(follow_symlinks=False).st_mode
        if stat.S_ISDIR(mode):
            yield name, "folder"
            yield from _contents(entry.path, name + "/")
        elif stat.S_ISLNK(mode):
            yield name, f"link to {Path(entry).readlink()}"
        elif stat.S_ISREG(mode):
            kind = "program" if mode & stat.S_IXUSR else "file"
            yield name, f"{kind} {hashlib.sha256(Path(entry).read_bytes()).hexdigest()}"
        else:
            yield name, "special file"


def archives_stamp(data_folders: Sequence[Path]) -> str:
    """Changes when an archive, or a file in an unpacked one, is added, removed or written."""
    kinds = ("games", "maps", "packages", "base")
    return fingerprint(
        "\n".join(line for folder in data_folders for kind in kinds for line in _stamps(folder / kind))
    )


def _stamps(top: Path) -> Iterator[str]:
    for parent, subfolders, names in os.walk(top, followlinks=True):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        for name in sorted(names):
            with suppress(OSError):  # a broken link
                status = os.stat(f"{parent}/{name}")  # noqa: PTH116 (pathlib would triple the time)
                yield f"{parent}/{name} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
