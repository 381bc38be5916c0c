"""Spring's source tree, which has the AI interface's headers and AAI."""

import re
import subprocess
from functools import cache
from pathlib import Path

from bridge.engine.cache import (
    cache_root,
    cached_folder,
    fingerprint,
    folder_fingerprint,
    remove,
    whole_folder,
)
from bridge.engine.sandbox import scratch_folder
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
    remove(link)
    link.symlink_to(tree)


def chosen_source() -> Path | None:
    link = _chosen_link()
    return link.resolve() if link.is_symlink() and link.exists() else None


@cache
def source_fingerprint(tree: Path) -> str:
    """Of the folders that the plugin is compiled from."""
    return fingerprint(*(folder_fingerprint(tree / name) for name in _COMPILED))


def present_source() -> Path | None:
    return chosen_source() or whole_folder(_NAME)


def spring_source(notify: Notify) -> Path:
    return check_source(chosen_source() or cached_folder(_NAME, lambda folder: _download(folder, notify)))


def _run(*command: str, folder: Path) -> str:
    try:
        run = subprocess.run(command, cwd=folder, capture_output=True, errors="replace", timeout=600)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise UserError(f"cannot run {command[0]} ({error}). {_REMEDY}") from error
    if run.returncode != 0:
        raise UserError(
            f"cannot fetch Spring's source:\n{run.stderr.strip()}\nCheck the network and the free space. {_REMEDY}"
        )
    return run.stdout


def write_source_lists(folder: Path) -> None:
    """Names the sources of each component that has Spring, or of all if apt has no lists to tell."""
    offers = _run("apt-cache", "madison", "spring", folder=folder)
    query = [
        "--no-release-info",
        "--format",
        "$(DESCRIPTION)|$(COMPONENT)|$(SOURCESENTRY)",
        "Created-By: Packages",
    ]
    indexes = [
        line.split("|", 2) for line in _run("apt-get", "indextargets", *query, folder=folder).splitlines()
    ]
    offering = [index for index in indexes if f"| {index[0]}\n" in offers]
    places = sorted(
        {(place, component) for _, component, place in offering or indexes if component.isalnum()}
    )
    for count, (place, component) in enumerate(places):
        file, _, number = place.rpartition(":")
        entry = source_entry(Path(file), int(number), component)
        (folder / f"{count}{Path(file).suffix}").write_text(entry)


def _download(destination: Path, notify: Notify) -> None:
    """Uses a private apt state with the machine's own mirrors, so it needs no root and changes no setting."""
    notify("Fetching the source package of Spring (9 MB)")
    with scratch_folder() as work:
        (work / "lists" / "partial").mkdir(parents=True)
        (work / "parts").mkdir()
        write_source_lists(work / "parts")
        apt = [
            "apt-get",
            "-oDir::Etc::SourceList=/dev/null",
            f"-oDir::Etc::SourceParts={work / 'parts'}",
            f"-oDir::State::Lists={work / 'lists'}",
            f"-oDir::Cache={work}",
        ]
        try:
            _run(*apt, "update", folder=work)
        except UserError:
            # The mirror that failed may be one that has no Spring.
            if not _run("apt-cache", *apt[1:], "showsrc", "spring", folder=work):
                raise
        _run(*apt, "source", "--download-only", "--tar-only", "spring", folder=work)
        archives = list(work.glob("spring_106*.orig.tar.*"))
        if not archives:
            raise UserError(
                f"this system's Spring is not version 106, which Debian 12 and 13 have. {_REMEDY}"
            )
        # Debian's patches touch nothing that the plugin compiles.
        _run("tar", "-xf", str(archives[0]), "--no-same-owner", "--strip-components=1", folder=destination)


_ONE_LINE = re.compile(r"\s*deb(\s+(?:\[.*?\]\s*)?\S+\s+\S+)")


def source_entry(file: Path, number: int, component: str) -> str:
    """The file's entry of that number, counted as apt does. It keeps its mirrors and options, such as Signed-By."""
    from debian.deb822 import Deb822  # slow to load, and needed once

    text = file.read_text(errors="replace")
    if file.suffix != ".sources":
        found = _ONE_LINE.match(text.split("\n")[number - 1])
        return f"deb-src{found[1]} {component}\n" if found else ""
    stanza = list(Deb822.iter_paragraphs(text, use_apt_pkg=False))[number - 1]
    stanza.update({"Types": "deb-src", "Components": component})
    return str(stanza)
