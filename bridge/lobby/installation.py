"""Puts files into the user's Spring folder and takes them out again, touching none but its own.

A manifest in the folder holds the hash of each file. A file is ours only while it has that hash.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from bridge.lobby.files import BOT_FOLDERS, PREFIX, SERVICE_LOG
from casebase.domain.errors import UserError
from casebase.formats.storage import write_atomically

MANIFEST = "spring-cbr-install.json"
_VERSION = 1
_TOP_FOLDERS = ("AI", "engine", "games", "maps")


@dataclass(frozen=True)
class Changes:
    """Paths are relative to the Spring folder."""

    written: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # once ours, and since changed by someone else


@dataclass(frozen=True)
class _Manifest:
    # During an upgrade a file has two hashes, so that it is ours wherever the upgrade is cut off.
    files: dict[str, list[str]] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)  # those that we made
    version: int = _VERSION

    def owns(self, folder: Path, name: str) -> bool:
        return _hash_of(folder / name) in self.files.get(name, ())

    def save(self, folder: Path) -> None:
        write_atomically(folder / MANIFEST, json.dumps(asdict(self), indent=1).encode())


def install_files(folder: Path, files: Mapping[str, bytes | Path]) -> Changes:
    """Also upgrades an earlier installation. It changes nothing if a foreign file is in the way.

    For a path, it makes a link.
    """
    old = _read_manifest(folder)
    hashes = {name: _hash(content) for name, content in files.items()}
    due = [name for name in files if _hash_of(folder / name) != hashes[name]]
    if foreign := [name for name in due if os.path.lexists(folder / name) and not old.owns(folder, name)]:
        raise UserError(
            f"{folder} already has {', '.join(foreign)}, which spring-cbr did not put there or which has been "
            "changed since. Nothing was installed. Move it away, or choose another --data-dir."
        )
    # An identical file that the user put there stays the user's.
    ours = {name: [hashes[name]] for name in files if name in due or old.owns(folder, name)}
    ours |= {name: old.files[name] for name in old.files if name.startswith(PREFIX) and name not in files}
    parents = {parent.as_posix() for name in due for parent in Path(name).parents[:-1]}
    folders = sorted({*old.folders, *(name for name in parents if not (folder / name).exists())})
    both = {name: sorted({*old.files.get(name, ()), *ours.get(name, ())}) for name in old.files | ours}
    _Manifest(both, folders).save(folder)
    for name in due:
        _put(folder / name, files[name])
    changes = _remove(folder, old, [name for name in old.files if name not in files and name not in ours])
    _Manifest(ours, folders).save(folder)
    return Changes(due, changes.removed, changes.kept)


def remove_files(folder: Path) -> Changes:
    manifest = _read_manifest(folder)
    changes = _remove(folder, manifest, list(manifest.files))
    for bot in (folder / each for each in BOT_FOLDERS if each.as_posix() in manifest.folders):
        (folder / SERVICE_LOG).unlink(missing_ok=True)
        # The bot's scratch folders, which it empties itself at the start of every match.
        for scratch in bot.glob("team*"):
            if scratch.name.removeprefix("team").isdigit():
                shutil.rmtree(scratch, ignore_errors=True)
    for name in sorted(manifest.folders, reverse=True):
        with suppress(OSError):  # it holds something of the user's by now
            (folder / name).rmdir()
    (folder / MANIFEST).unlink(missing_ok=True)
    return changes


def _remove(folder: Path, manifest: _Manifest, names: list[str]) -> Changes:
    changes = Changes()
    for name in names:
        if manifest.owns(folder, name):
            (folder / name).unlink()
            changes.removed.append(name)
        elif os.path.lexists(folder / name):
            changes.kept.append(name)
    return changes


def _put(path: Path, content: bytes | Path) -> None:
    if isinstance(content, bytes):
        write_atomically(path, content)
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.symlink_to(content)


def _hash(content: bytes | Path) -> str:
    return hashlib.sha256(content).hexdigest() if isinstance(content, bytes) else f"link to {content}"


def _hash_of(path: Path) -> str | None:
    if path.is_symlink():
        return _hash(path.readlink())
    return _hash(path.read_bytes()) if path.is_file() else None


def _read_manifest(folder: Path) -> _Manifest:
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is not a folder. Name your Spring folder with --data-dir.")
    path = folder / MANIFEST
    if not path.exists():
        return _Manifest()
    try:
        fields = json.loads(path.read_bytes())
        if fields["version"] != _VERSION:
            raise UserError(f"{path} was written by a newer spring-cbr. Upgrade spring-cbr.")
        files = {name: list(hashes) for name, hashes in fields["files"].items()}
        manifest = _Manifest(files, list(fields["folders"]))
        for parts in (Path(name).parts for name in (*manifest.files, *manifest.folders)):
            if not parts or parts[0] not in _TOP_FOLDERS or ".." in parts:
                raise ValueError("it names a file outside AI, engine, games and maps")
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        bots = ", ".join(str(bot.parent) for bot in BOT_FOLDERS)
        raise UserError(
            f"{path} is damaged ({error}), so nothing was changed. Delete it, with {bots} and "
            "spring-cbr's archives in games and maps, and install again."
        ) from error
    return manifest
