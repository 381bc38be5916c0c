"""The manual's examples and the one that learns, on the mock engine."""

import re
from functools import partial
from pathlib import Path

import gymnasium
import pytest

from casebase.strategies.files import read_strategy
from spring_cbr import environments

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/environments.md").read_text()


@pytest.fixture(autouse=True)
def mocked(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(gymnasium, "make", partial(gymnasium.make, mock=True))
    monkeypatch.setattr(environments, "parallel_env", partial(environments.parallel_env, mock=True))


def test_the_manuals_examples_run():
    exec("\n".join(re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)), names := {})
    assert names["info"]["outcome"] == names["infos"]["player_1"]["outcome"] == "timeout"


def test_the_manual_names_every_feature_and_column():
    names = {
        re.sub("^(own|enemy)_", "", name) for name in (*environments.FEATURES, *environments.UNIT_COLUMNS)
    }
    assert names <= set(re.findall(r"`(\w+)`", MANUAL))
    assert f"is {len(environments.FEATURES)} numbers" in MANUAL


def test_the_learner_is_short_and_writes_a_strategy_file(capsys):
    source = (ROOT / "examples/learn.py").read_text()
    assert len(source.splitlines()) < 40
    exec(re.sub(r"(?<=ROUNDS, MATCHES, BEST = ).*", "2, 2, 1", source), {})
    assert [line.split(",")[0] for line in capsys.readouterr().out.split()] == ["matches", "2", "4"]
    assert len(read_strategy(Path("learned.json"))) == 14
