"""Spring's source tree, which has the AI interface's headers and AAI."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

from bridge.engine.cache import cache_root, cached_folder, fingerprint, folder_fingerprint
from bridge.engine.system import Notify
from casebase.domain.errors import UserError

_LANDMARKS = ("AI/Skirmish/AAI/AAI.cpp", "rts/ExternalAI/Interface/SSkirmishAICallback.h")
_COMPILED = (
    "AI/Skirmish/AAI",
    "AI/Wrappers/CUtils",
    "AI/Wrappers/LegacyCpp",
    "rts/ExternalAI",
    "rts/Sim/Misc",
    "rts/Sim/Units/CommandAI",
    "rts/System",
)
_REMEDY = "Or unpack Spring 106's source yourself and run `spring-cbr setup --spring-source DIR`."
_NAME = "source/spring-106"


def _chosen_link() -> Path:
    return cache_root() / "source" / "chosen"


def check_source(folder: Path) -> Path:
    for landmark in _LANDMARKS:
        if not (folder / landmark).is_file():
            raise UserError(f"{folder} has no {landmark}. Pass the top folder of Spring 106's source.")
    return folder.resolve()


def choose_source(folder: Path) -> None:
    """Build against this tree from now on."""
    tree, link = check_source(folder), _chosen_link()
    link.parent.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(tree)


def chosen_source() -> Path | None:
    return _chosen_link().resolve() if _chosen_link().exists() else None


@cache
def source_fingerprint(tree: Path) -> str:
    """Of the folders that the plugin is compiled from."""
    return fingerprint(*(folder_fingerprint(tree / name) for name in _COMPILED))


def present_source() -> Path | None:
    return next((tree.resolve() for tree in (_chosen_link(), cache_root() / _NAME) if tree.exists()), None)


def spring_source(notify: Notify) -> Path:
    return present_source() or cached_folder(_NAME, lambda folder: _download(folder, notify))


def _apt(*arguments: str, folder: Path) -> str:
    try:
        run = subprocess.run(["apt-get", *arguments], cwd=folder, capture_output=True, text=True, timeout=600)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise UserError(f"cannot run apt-get ({error}). {_REMEDY}") from error
    if run.returncode != 0:
        raise UserError(f"cannot fetch Spring's source:\n{run.stderr.strip()}\nCheck the network. {_REMEDY}")
    return run.stdout


def _download(destination: Path, notify: Notify) -> None:
    """Uses a private apt state with the machine's own mirrors, so it needs no root and changes no setting."""
    notify("Fetching Debian's source package of Spring (9 MB)")
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        fields = "deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)"
        debian = ("Origin: Debian", "Created-By: Packages", "Component: main")
        targets = _apt("indextargets", "--no-release-info", "--format", fields, *debian[1:], folder=work)
        known = _apt("indextargets", "--format", fields, *debian, folder=work)
        (work / "sources.list").write_text("\n".join(sorted(set((known or targets).splitlines()))) + "\n")
        (work / "lists" / "partial").mkdir(parents=True)
        (work / "parts").mkdir()
        private = [
            f"-oDir::Etc::SourceList={work / 'sources.list'}",
            f"-oDir::Etc::SourceParts={work / 'parts'}",
            f"-oDir::State::Lists={work / 'lists'}",
            f"-oDir::Cache={work}",
        ]
        _apt(*private, "update", folder=work)
        _apt(*private, "source", "--download-only", "spring", folder=work)
        archives = list(work.glob("spring_106*.orig.tar.*"))
        if not archives:
            raise UserError(f"this system's Spring is not version 106, which Debian 12 has. {_REMEDY}")
        # Debian's patches touch nothing that the plugin compiles.
        unpack = ["tar", "-xf", str(archives[0]), "--no-same-owner", "--strip-components=1"]
        subprocess.run(unpack, cwd=destination, check=True)
