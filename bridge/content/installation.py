"""Puts files into the user's Spring folder and takes them out again, touching none but its own.

A manifest in the folder holds the hash of each file. A file is ours only while it has that hash.
"""

import hashlib
import json
import os
import shlex
import shutil
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from bridge.content.bundled import bundled_folder
from bridge.content.lobby_game import PREFIX
from bridge.engine.cache import source_files
from bridge.engine.plugin import BOT_FOLDER, Plugin
from casebase.domain.errors import UserError
from casebase.formats.storage import write_atomically

MANIFEST = "spring-cbr-install.json"
_VERSION = 1
_TOP_FOLDERS = ("AI", "games", "maps")
IDLE_MINUTES = 2
SERVICE_LOG = BOT_FOLDER / "service.log"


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


def default_spring_folder() -> Path:
    """One that the engine and every lobby read."""
    return Path(os.environ.get("SPRING_WRITEDIR") or Path.home() / ".spring")


def lobby_files(plugin: Plugin) -> dict[str, bytes]:
    """The bot, the bundled game and its maps."""
    roots = ((plugin.folder, BOT_FOLDER), (bundled_folder(), Path()))
    return {
        path.relative_to(root).as_posix(): path.read_bytes()
        for root, part in roots
        for path in source_files(root / part)
    }


def service_starter(idle_minutes: float = IDLE_MINUTES) -> dict[str, bytes]:
    """The script by which the bot starts the service, in the Python that is running now."""
    # With -P, a Python file in the engine's folder cannot take the place of a module.
    command = shlex.join([sys.executable, "-P", "-c", "from bridge.cli.entry import main; main()"])
    script = (
        "# AdaptiveAAI runs this when nothing listens at its address, which is $1.\n"
        f'exec {command} serve --address "$1" --idle-minutes {idle_minutes:g} '
        f'>"${{0%/*}}/{SERVICE_LOG.name}" 2>&1\n'
    )
    return {(BOT_FOLDER / "start-service").as_posix(): os.fsencode(script)}


def install_files(folder: Path, files: Mapping[str, bytes]) -> Changes:
    """Also upgrades an earlier installation. It changes nothing if a foreign file is in the way."""
    old = _read_manifest(folder)
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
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
        write_atomically(folder / name, files[name])
    changes = _remove(folder, old, [name for name in old.files if name not in files and name not in ours])
    _Manifest(ours, folders).save(folder)
    return Changes(due, changes.removed, changes.kept)


def remove_files(folder: Path) -> Changes:
    manifest = _read_manifest(folder)
    changes = _remove(folder, manifest, list(manifest.files))
    if BOT_FOLDER.as_posix() in manifest.folders:
        (folder / SERVICE_LOG).unlink(missing_ok=True)
        # The bot's scratch folders, which it empties itself at the start of every match.
        for scratch in (folder / BOT_FOLDER).glob("team*"):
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


def _hash_of(path: Path) -> str | None:
    """We make no links, so a link is never ours."""
    is_plain = path.is_file() and not path.is_symlink()
    return hashlib.sha256(path.read_bytes()).hexdigest() if is_plain else None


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
                raise ValueError("it names a file outside AI, games and maps")
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise UserError(
            f"{path} is damaged ({error}), so nothing was changed. Delete it, with {BOT_FOLDER.parent} and "
            "spring-cbr's archives in games and maps, and install again."
        ) from error
    return manifest
