"""The engines that the bot plays on. Only this file and shim/engine_interface.cpp tell them apart."""

import os
import re
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bridge.engine.cache import fingerprint
from bridge.engine.system import ENGINE, UNITSYNC, Requirement, find_program
from casebase.domain.errors import UserError
from casebase.formats.inputs import real_path, user_path

VARIABLE = "SPRING_CBR_ENGINE"
# These share one interface for bots. docs/developing.md says how to check another.
KNOWN_RECOILS = ("2025.01", "2025.03", "2025.04")
KNOWN_ENGINES = f"Debian's Spring 106, and Recoil {', '.join(KNOWN_RECOILS)}"
_HEADLESS, _WINDOWED = "spring-headless", "spring"
_SECONDS_TO_ANSWER = 20


@dataclass(frozen=True)
class Engine:
    """A Recoil in its own folder or, without a folder, Debian's Spring."""

    name: str = "Spring 106"
    folder: Path | None = None

    @property
    def packages(self) -> list[Requirement]:
        return [] if self.folder else [ENGINE]

    @property
    def unitsync(self) -> Path:
        return self.folder / UNITSYNC.name if self.folder else UNITSYNC

    def program(self, *, headless: bool) -> Path | None:
        name = _HEADLESS if headless else _WINDOWED
        return find_program(str(self.folder / name) if self.folder else name)

    @property
    def build(self) -> str:
        """The fingerprint of the headless program."""
        program = self.program(headless=True)
        return _fingerprint(program, _stamp(program)) if program else "absent"

    @property
    def base_folders(self) -> list[Path]:
        """The data folders that it cannot start without, and does not find by itself."""
        return [self.folder] if self.folder else []

    @property
    def lobby_folders(self) -> list[Path]:
        """Where a lobby that downloaded it keeps its games and maps."""
        above = self.folder.parents[:2] if self.folder else ()
        return [each.parent for each in above if each.name == "engine"]

    @property
    def is_isolated(self) -> bool:
        """Whether it must not see the system's data folders, where Debian's bots would crash it."""
        return bool(self.folder)

    @property
    def install_folder(self) -> Path:
        """One that it and all its lobbies read."""
        return self.folder or Path(os.environ.get("SPRING_WRITEDIR") or Path.home() / ".spring")

    @property
    def lobby_links(self) -> dict[str, Path]:
        """SpringLobby looks for engines only among those that it has downloaded, so it misses Debian's."""
        program = None if self.folder else self.program(headless=False)
        return {f"engine/linux64/debian/{path.name}": path for path in (program, UNITSYNC)} if program else {}


SPRING = Engine()


def chosen_engine(given: str | Path | None = None) -> Engine:
    """The one in the folder that is given, or else in the one that the environment names, or else Debian's."""
    if not (typed := given or os.environ.get(VARIABLE)):
        return SPRING
    path, source = user_path(typed), "--engine" if given else VARIABLE
    folder = real_path(path.parent if path.is_file() else path)
    remedy = f"Name the folder of a Recoil for Linux, or leave {source} out for Debian's Spring."
    if not (program := find_program(str(folder / _HEADLESS))):
        raise UserError(f"{source} is {path}, but there is no program {_HEADLESS} there. {remedy}")
    try:
        version = _version(program, _stamp(program))
    except (OSError, subprocess.SubprocessError, ValueError) as error:
        raise UserError(f"{program} does not tell its version ({error}). {remedy}") from None
    if ".".join(version.split(".")[:2]) not in KNOWN_RECOILS:
        raise UserError(
            f"the engine in {folder} has the version {version}, and spring-cbr does not know its interface for "
            f"bots. It knows {KNOWN_ENGINES}. {remedy}"
        )
    for part in (UNITSYNC.name, "base", "AI/Interfaces/C"):
        if not (folder / part).exists():
            raise UserError(
                f"the engine in {folder} lacks its {part}. Unpack or install the whole engine again."
            )
    return Engine(f"Recoil {version}", folder)


def _stamp(program: Path) -> tuple[int, int]:
    return program.stat().st_size, program.stat().st_ctime_ns


@cache
def _fingerprint(program: Path, stamp: tuple[int, int]) -> str:
    return fingerprint(program)


@cache
def _version(program: Path, stamp: tuple[int, int]) -> str:
    run = subprocess.run(
        [program, "--version"],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
        timeout=_SECONDS_TO_ANSWER,
    )
    if found := re.search(r" version (\d[\w.-]{0,60})", run.stdout):
        return found[1]
    raise ValueError((run.stderr or run.stdout).strip()[:300] or "it says nothing")
