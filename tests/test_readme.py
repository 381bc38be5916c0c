"""Runs the README's commands, without the installing that its two scripts do first."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from bridge.engine.engines import chosen_engine
from tests.engine.test_published_results import PUBLISHED_ENGINE

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text()


def typed_after(script):
    return [shlex.split(line, comments=True) for line in re.findall(rf"(?m)^{script} +(\w.*)", README)]


@pytest.mark.engine
@pytest.mark.debians_spring
def test_its_matches_play_and_the_first_prints_what_it_shows(cli):
    runs = (cli(*arguments) for arguments in typed_after("scripts/run"))
    live, *_, from_own_casebase = (done.stderr + done.stdout for done in runs)
    assert re.search(r"(?m)^(win|loss|timeout) after", from_own_casebase)
    if chosen_engine().build == PUBLISHED_ENGINE:
        shown = re.search(r"(?s)```\n(  0:00.*?)\n```", README)[1].splitlines()
        assert [line for line in shown if line.removesuffix("...") not in live] == []


def test_its_example_test_passes_with_the_scripts_options():
    options = re.search(r'exec pytest (.*) "\$@"', (ROOT / "scripts/test").read_text())[1].split()
    (arguments,) = typed_after("scripts/test")
    line = [sys.executable, "-m", "pytest", *options, *arguments]
    done = subprocess.run(line, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert " passed" in done.stdout
