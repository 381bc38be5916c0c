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


def output_of(*arguments, folder):
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stderr + done.stdout


def typed_after(script):
    return [shlex.split(line, comments=True) for line in re.findall(rf"(?m)^{script} +(\w.*)", README)]


@pytest.mark.engine
@pytest.mark.debians_spring
def test_its_matches_play_and_the_first_prints_what_it_shows(tmp_path):
    live, *_, from_own_casebase = (
        output_of("-c", "from bridge.cli.entry import main; main()", *arguments, folder=tmp_path)
        for arguments in typed_after("scripts/run")
    )
    assert re.search(r"(?m)^(win|loss|timeout) after", from_own_casebase)
    if chosen_engine().build == PUBLISHED_ENGINE:
        shown = re.search(r"(?s)```\n(  0:00.*?)\n```", README)[1].splitlines()
        assert [line for line in shown if line.removesuffix("...") not in live] == []


def test_its_example_test_passes_with_the_scripts_options():
    options = re.search(r'exec pytest (.*) "\$@"', (ROOT / "scripts/test").read_text())[1].split()
    (arguments,) = typed_after("scripts/test")
    assert " passed" in output_of("-m", "pytest", *options, *arguments, folder=ROOT)
