"""The Debian packages that the project needs: finding them, and installing what is missing."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from casebase.domain.errors import UserError

Notify = Callable[[str], None]

UNITSYNC = Path("/usr/lib/spring/libunitsync.so")
SPRING_DATA = Path("/usr/share/games/spring")


def find_program(name: str) -> Path | None:
    # Debian keeps the engine in its games folder, which is often not on PATH.
    found = shutil.which(name) or shutil.which(name, path="/usr/games")
    return Path(found) if found else None


@dataclass(frozen=True)
class Requirement:
    what: str
    package: str
    locate: Callable[[], Path | None]


def _program(name: str) -> Callable[[], Path | None]:
    return lambda: find_program(name)


def _header(name: str) -> Callable[[], Path | None]:
    candidates = [Path(root, name) for root in ("/usr/include", "/usr/local/include")]
    return lambda: next((path for path in candidates if path.exists()), None)


ENGINE = Requirement("Spring engine", "spring", _program("spring-headless"))
BUILD_TOOLS = (
    Requirement("C++ compiler", "g++", _program("g++")),
    Requirement("CMake", "cmake", _program("cmake")),
    Requirement("make", "make", _program("make")),
    Requirement("xz", "xz-utils", _program("xz")),  # Spring's source is packed with it
    Requirement("ZeroMQ headers", "cppzmq-dev", _header("zmq.hpp")),
    Requirement("msgpack headers", "libmsgpack-cxx-dev", _header("msgpack.hpp")),
)


def install_command(requirements: Sequence[Requirement]) -> str:
    return "sudo apt-get install " + " ".join(requirement.package for requirement in requirements)


def require(requirements: Sequence[Requirement]) -> None:
    if missing := [requirement for requirement in requirements if not requirement.locate()]:
        names = ", ".join(requirement.what for requirement in missing)
        raise UserError(f"missing: {names}. Run `spring-cbr setup`, or `{install_command(missing)}`.")


def install_missing(requirements: Sequence[Requirement], notify: Notify) -> None:
    missing = [requirement for requirement in requirements if not requirement.locate()]
    if not missing:
        return
    packages = [requirement.package for requirement in missing]
    prefix = [] if os.geteuid() == 0 else ["sudo"]
    if not all(map(shutil.which, [*prefix, "apt-get"])):
        raise UserError(f"packages are missing. Have an administrator run `{install_command(missing)}`.")
    notify(f"Installing Debian packages{' with sudo' if prefix else ''}: {' '.join(packages)}")
    apt = [*prefix, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    subprocess.run([*apt, "update"], stdout=sys.stderr, check=False)
    install = [*apt, "install", "-y", "--no-install-recommends", *packages]
    if subprocess.run(install, stdout=sys.stderr, check=False).returncode != 0:
        raise UserError(f"apt-get failed. Mend what it reports above, then run `{install_command(missing)}`.")
