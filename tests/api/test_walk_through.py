"""Runs the commands of docs/researchers.md, with few and short matches."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2] / "docs" / "researchers.md"
FILES = {"Patient": "patient.py", "EnemyFirst": "similarity.py", "ShortSighted": "variant.py"}
SHORTENED = {
    "play": ["--max-minutes", 1.5],
    "branch": ["--games", 2],
    "train": ["--max-minutes", 6, "--games", 24],
    "evaluate": ["--max-minutes", 1, "--games", 2],
}


@pytest.mark.engine
def test_the_researchers_walk_through(cli, tmp_path):
    printed = {}
    for language, block in re.findall(r"```(sh|python)\n(.*?)```", PAGE.read_text(), re.DOTALL):
        if language == "python":
            name = FILES[re.search(r"class (\w+)", block)[1]]
            (tmp_path / name).write_text(block.replace('48, "max_minutes": 20', '6, "max_minutes": 1'))
            continue
        for _, command, *arguments in map(shlex.split, block.splitlines()):
            if (
                command == "reproduce"
            ):  # its games take too long here; tests/experiments has it on the mock engine
                command, arguments = "play", [*arguments[1:], "--goal", "lose", "--max-minutes", 2.2]
                assert re.findall(r"(\d:\d\d) .* plays as side ", cli(command, *arguments).stderr) == [
                    "0:00",
                    "1:54",
                ]
                continue
            printed[command] = cli(command, *arguments, *SHORTENED.get(command, [])).stdout

    assert "from 24 matches" in printed["train"]
    assert re.search(r"Patient\(lead=10\) +0/2 .* 2 timeout$", printed["evaluate"], re.MULTILINE)
    assert all(
        (tmp_path / name).exists() for name in ("match.html", "branches.html", "trained.html", "results.csv")
    )
    compared = run(tmp_path / "similarity.py")
    assert "__main__:EnemyFirst: won 0 of 6" in compared
    assert len(re.findall(r"Elo \(", compared)) == 3


def run(script):
    return subprocess.check_output([sys.executable, script], cwd=script.parent, text=True)
