"""The pool of named opponents. Each is a data file in frozen/, which is never edited.

Published results are measured against these, so a changed pool goes into the folder of a new version.
"""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from casebase.domain.parameters import Strategy

VERSION = 1
_FROZEN = Path(__file__).parent / "frozen"


@dataclass(frozen=True)
class Style:
    play_style: str
    parameters: Strategy
    held_out: bool = False  # never met in training


def read_styles(version: int) -> dict[str, Style]:
    """By name, in the order in which the pool takes its turns."""
    folder = _FROZEN / f"v{version}"
    files = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in folder.glob("*.toml")}
    return {
        name: Style(file["play_style"], file["parameters"], file["held_out"])
        for name, file in sorted(files.items(), key=lambda item: item[1]["turn"])
    }


STYLES = read_styles(VERSION)
TRAINING_STYLES = [name for name, style in STYLES.items() if not style.held_out]
_ARMIES = tomllib.loads((_FROZEN / f"v{VERSION}-armies.toml").read_text("utf-8"))
ARMIES: dict[str, Strategy] = {name: _ARMIES["plan"] | army for name, army in _ARMIES["armies"].items()}
