"""Runs the planner's scenarios, which are written in C++, under the sanitizers."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.sanitized import build_sanitized

pytestmark = pytest.mark.shim

PROJECT = Path(__file__).parent


@pytest.fixture(scope="session")
def products():
    return build_sanitized(PROJECT, "planner", "shim")


@pytest.mark.parametrize("source", sorted(path.name for path in PROJECT.glob("test_*.cpp")))
def test_scenarios(products, source):
    program = [products / "scenarios", f"--source-file=*/{source}"]
    done = subprocess.run(
        [products / "launch", str(os.getpid()), *program], capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stdout + done.stderr
    cases = (PROJECT / source).read_text().count("TEST_CASE(")
    assert re.search(rf"test cases: +{cases} \| +{cases} passed", done.stdout)
