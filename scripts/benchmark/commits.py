"""Two commits play the same matches, each through its own `spring-cbr collect`."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from casebase.formats.recording.reader import parse_recording

_REPOSITORY = Path(__file__).parents[2]
_FIRST_SEED = 5


@dataclass
class Contender:
    name: str
    code: Path
    seconds: float = 0
    frames: int = 0
    digests: dict[int, str] = field(default_factory=dict)  # by the match's seed

    def run(self, *arguments: str) -> str:
        command = [sys.executable, "-P", "-c", "from bridge.cli.app import main; main()", *arguments]
        run = subprocess.run(
            command, env=os.environ | {"PYTHONPATH": str(self.code)}, capture_output=True, text=True
        )
        if run.returncode != 0:
            sys.exit(f"error: {self.name} failed:\n{run.stderr}")
        return run.stdout

    def collect(self, folder: Path, options: Sequence[str]) -> None:
        """The whole command is timed, with Python's start."""
        began = time.perf_counter()
        self.run("collect", str(folder), *options)
        self.seconds += time.perf_counter() - began
        for path in folder.glob("*.cbr"):
            recording = parse_recording(path.read_bytes())
            assert recording.ending
            assert recording.seed is not None
            self.digests[recording.seed] = recording.ending.digest
            self.frames += recording.ending.frames


def contender(commit: str | None, folder: Path) -> Contender:
    """Without a commit, it is the working tree."""
    if commit is None:
        return Contender("the working tree", _REPOSITORY)
    archive = subprocess.run(["git", "archive", commit, "--"], cwd=_REPOSITORY, stdout=subprocess.PIPE)
    if archive.returncode != 0:
        sys.exit(f"error: git cannot read the commit {commit}.")
    folder.mkdir()
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    return Contender(commit, folder)


def compare(old: Contender, new: Contender, folder: Path, games: int, field_options: Sequence[str]) -> None:
    """They play in the order old, new, new, old, which cancels a steady drift in the machine's speed."""
    sides = {"old": old, "new": new}
    options = {role: [*field_options, *_dealt_factions(side)] for role, side in sides.items()}
    for role, side in sides.items():
        print(f"Preparing {side.name}", file=sys.stderr)
        side.run("collect", str(folder / f"{role}-warm-up"), "--games", "1", *options[role])
    for half, (size, order) in enumerate(
        [(games - games // 2, ("old", "new")), (games // 2, ("new", "old"))]
    ):
        for role in order:
            batch = ["--games", str(size), "--seed", str(_FIRST_SEED + half), *options[role]]
            sides[role].collect(folder / f"{role}-{half}", batch)

    for side in (old, new):
        print(
            f"{side.name}: {len(side.digests)} matches in {side.seconds:.1f} s; "
            f"{3600 * len(side.digests) / side.seconds:.0f} an hour, {side.frames / side.seconds:.0f} frames a second"
        )
    print(f"Matches an hour: {len(new.digests) / new.seconds / (len(old.digests) / old.seconds):.2f}x")
    differing = sorted({seed for seed, _ in old.digests.items() ^ new.digests.items()})
    print(
        f"Digests: {games - len(differing)} of {games} agree"
        + (f"; those of these seeds DIFFER: {', '.join(map(str, differing))}" if differing else ""),
        flush=True,
    )


def _dealt_factions(side: Contender) -> list[str]:
    """A commit that cannot choose factions lets the game deal them, so the other must too."""
    return (
        ["--side", "turns", "--opponent-side", "turns"] if "--side" in side.run("collect", "--help") else []
    )
