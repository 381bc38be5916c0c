import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import spring_cbr
from casebase.domain.recording import ControllerKind
from casebase.formats.recording.reader import load_recording
from casebase.formats.recording.writer import write_recording

ROOT = Path(__file__).parents[2]


def test_a_mock_match_comes_back_as_tables(tmp_path, mock_casebase):
    result = spring_cbr.play_mock(
        casebase=mock_casebase, sight="all", record=tmp_path / "m.cbr", max_minutes=4
    )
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


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: spring_cbr.play(team=2), "from 0 to 1"),
        (lambda: spring_cbr.evaluate(policies=[]), "Name at least one"),
        (lambda: spring_cbr.evaluate(jobs=0), "^`jobs` is 0. Give 1 or more"),
        (lambda: spring_cbr.play(max_minutes=0), "^`max_minutes` is 0"),
        (lambda: spring_cbr.evaluate(policies="none", stop_early=True), "^`stop_early` .* with `policies`"),
        (lambda: spring_cbr.play(casebase="nothing"), "`spring-cbr build RECORDINGS --out "),
        (lambda: spring_cbr.play_mock(record=""), "not a path"),
        (lambda: spring_cbr.load_casebase("~nobody-at-all/x"), "holds no case base"),
        (lambda: spring_cbr.play_mock(opponent="rush", opponent_goal="lose"), "has no policy"),
    ],
)
def test_bad_arguments_are_user_errors(call, message):
    with pytest.raises(spring_cbr.UserError, match=message):
        call()


def test_a_strategy_file_serves_as_a_policy(tmp_path):
    (path := tmp_path / "few.toml").write_text("MAX_SCOUTS = 1")
    (decision,) = spring_cbr.play_mock(policy=path, max_minutes=1).decisions
    assert (decision.changed, decision.strategy) == ({"MAX_SCOUTS": 1}, "few")


def test_a_recording_replaces_only_a_recording_or_an_empty_file(tmp_path, mock_casebase):
    stored = shutil.copytree(mock_casebase, tmp_path / "cases") / "casebase.npz"
    with pytest.raises(spring_cbr.UserError, match="is not a recording"):
        spring_cbr.play_mock(casebase=stored.parent, record=stored)
    assert stored.read_bytes() == (mock_casebase / stored.name).read_bytes()
    (tmp_path / "m.cbr").touch()
    for seed in (1, 2):
        spring_cbr.play_mock(seed=seed, record=tmp_path / "m.cbr", max_minutes=0.1)
        assert spring_cbr.load_recording(tmp_path / "m.cbr").seed == seed


@pytest.mark.parametrize("name", ["m.cbr", "m.cbr.part"])
@pytest.mark.parametrize("kind", ["a person's", "a lobby's"])
def test_a_recording_that_cannot_be_played_again_is_never_replaced(tmp_path, mock_recordings, kind, name):
    played = load_recording(mock_recordings / "00.cbr")
    human = replace(played.theirs, controller=ControllerKind.HUMAN)
    with (tmp_path / name).open("wb") as file:
        write_recording(
            file,
            replace(played, **{"seed": None} if kind == "a lobby's" else {"seats": (played.ours, human)}),
        )
    before = (tmp_path / name).read_bytes()
    with pytest.raises(spring_cbr.UserError, match="cannot be played again"):
        spring_cbr.play_mock(record=tmp_path / "m.cbr")
    assert (tmp_path / name).read_bytes() == before


def test_without_a_case_base_there_is_no_fitness(tmp_path):
    result = spring_cbr.play_mock(policy="random", record=tmp_path / "m.cbr", max_minutes=4)
    assert {decision.fitness for decision in result.decisions} == {None}
    assert spring_cbr.load_recording(tmp_path / "m.cbr").decisions()["fitness"].isna().all()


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
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    exec("\n".join(examples), names := {})
    assert (names["table"].policies[0].games, names["match"].result.outcome) == (4, "timeout")
    assert names["situation"]["frame"] in set(names["recording"].prospects()["frame"])


def test_a_dict_can_carry_its_label_and_a_shipped_strategy_goes_by_its_name():
    named = spring_cbr.play_mock(policy={"name": "blind", "MAX_SCOUTS": 1}, max_minutes=0.1)
    assert [(each.strategy, each.changed) for each in named.decisions] == [("blind", {"MAX_SCOUTS": 1})]
    cases = spring_cbr.load_casebase("shipped").stored
    (decision,) = spring_cbr.play_mock(
        policy=f"strategy:{cases.pooled_cases.names[1]}", max_minutes=0.1
    ).decisions
    assert decision.parameters == cases.strategy(cases.pooled_cases.repertoire[1])
