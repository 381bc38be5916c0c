"""Runs the commands of docs/game-makers.md, with few and short matches."""

import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from casebase.formats.recording.reader import load_recording

PAGE = Path(__file__).parents[2] / "docs" / "game-makers.md"
SHORTENED = {"play": ["--max-minutes", 1], "compare": ["--max-minutes", 1, "--games", 4]}


@pytest.mark.engine
def test_the_game_makers_walk_through(cli, tmp_path):
    walk = PAGE.read_text().partition("\n## Editing the game")[0]
    printed = {}
    for language, block in re.findall(r"```(sh|toml)\n(.*?)```", walk, re.DOTALL):
        if language == "toml":
            (tmp_path / block.split()[1]).write_text(block)
            continue
        for program, *arguments in (shlex.split(line, comments=True) for line in block.splitlines()):
            if program == "spring-cbr":
                printed[arguments[0]] = cli(*arguments, *SHORTENED.get(arguments[0], [])).stdout
            else:
                subprocess.run([program, *arguments], cwd=tmp_path, check=True)

    assert "timeout after 1:00" in printed["play"]
    assert re.search(r"^mine +[\d.]+ +[\d.]+ +[+-]", printed["compare"], re.MULTILINE)
    result = json.loads((tmp_path / "comparison" / "comparison.json").read_text())
    assert [each["game"].split("-")[0] for each in result["candidates"]] == ["Slagfront 1", "Slagfront edit"]
    arenas = [load_recording(path).arena for path in tmp_path.glob("comparison/recordings/*.cbr")]
    prices = [kind.metal for arena in arenas for kind in arena.unit_types if kind.name == "jackal"]
    assert sorted(prices) == [100, 100, 200, 200]
