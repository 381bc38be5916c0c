"""Runs the commands of docs/researchers.md, with few and short matches."""

import re
import shlex
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2] / "docs" / "researchers.md"
SHORTENED = {
    "play": ["--max-minutes", 1],
    "train": ["--max-minutes", 6, "--games", 24],
    "evaluate": ["--max-minutes", 1, "--games", 2],
}


@pytest.mark.engine
def test_the_researchers_walk_through(cli, tmp_path):
    printed = {}
    for language, block in re.findall(r"```(sh|python)\n(.*?)```", PAGE.read_text(), re.DOTALL):
        if language == "python":
            (tmp_path / "patient.py").write_text(block)
            continue
        for _, command, *arguments in map(shlex.split, block.splitlines()):
            printed[command] = cli(command, *arguments, *SHORTENED.get(command, [])).stdout

    assert "from 24 matches" in printed["train"]
    assert re.search(r"Patient\(lead=10\) +0/2 .* 2 timeout$", printed["evaluate"], re.MULTILINE)
    assert all((tmp_path / name).exists() for name in ("match.html", "trained.html", "results.csv"))
