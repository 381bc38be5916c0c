import re
from pathlib import Path

import pytest

import spring_cbr

ROOT = Path(__file__).parents[2]


def test_a_mock_match_comes_back_as_tables(tmp_path, mock_casebase):
    result = spring_cbr.play_mock(casebase=mock_casebase, record=tmp_path / "m.cbr", max_minutes=4)
    recording, casebase = (
        spring_cbr.load_recording(tmp_path / "m.cbr"),
        spring_cbr.load_casebase(mock_casebase),
    )
    assert (recording.outcome, recording.digest, recording.seed) == (result.outcome, result.digest, 0)
    assert recording.observations(casebase)["fitness"].tolist() == pytest.approx(result.fitness, abs=0.01)
    assert recording.decisions()["frame"].tolist() == [decision.frame for decision in result.decisions]
    assert recording.units()["frame"].nunique() == result.observations
    assert len(casebase.games()) == 24
    for table in (
        recording.changes,
        recording.cases,
        recording.strategies,
        casebase.unit_weights,
        casebase.clusters,
    ):
        assert not table().empty


def test_a_policy_never_sees_the_seed_or_the_opponents_parameters():
    seen = []

    class Curious(spring_cbr.Policy):
        def decide(self, situation):
            seen.append(repr((self.context.defaults, situation.parameters, vars(self.context).keys())))

    spring_cbr.play_mock(policy=Curious, seed=987654, opponent="rush", max_minutes=0.2)
    assert len(seen) == 4
    assert not re.search(r"seed|987654|'PREFER_RAIDERS': 1", "".join(seen))


@pytest.mark.parametrize(
    ("answer", "message"), [({"SCOUTS": 1}, "'SCOUTS'"), ({"MAX_SCOUTS": float("nan")}, "nan")]
)
def test_a_bad_answer_is_the_policys_error(answer, message):
    class Wrong(spring_cbr.Policy):
        def decide(self, situation):
            return answer

    with pytest.raises(RuntimeError, match=message):
        spring_cbr.play_mock(policy=Wrong, max_minutes=0.1)


def test_an_answer_is_clamped_to_the_range():
    class Extreme(spring_cbr.Policy):
        def decide(self, situation):
            return {"MAX_SCOUTS": 99.5, "AIRCRAFT_RATIO": -1}

    assert spring_cbr.play_mock(policy=Extreme, max_minutes=0.1).decisions[0].changed == {
        "MAX_SCOUTS": 10,
        "AIRCRAFT_RATIO": 0,
    }


@pytest.mark.engine
def test_the_manuals_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)[1]
    exec(example, names := {})
    assert names["table"].policies[0].games == 4
