"""A stored match is reused only if playing it again would give the same match."""

import importlib
import itertools
import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import spring_cbr
from bridge.experiments import jobs, runner
from bridge.mock.engine import play_mock_match
from casebase.domain.outcomes import Outcome
from casebase.formats.casebase_file import BUNDLED, FILE_NAME

V1 = Path(__file__).parents[1] / "formats" / "v1"
GAMES = 2


@pytest.fixture
def evaluate(tmp_path):
    def run(*policies, **options):
        return spring_cbr.evaluate(
            policies=policies, games=GAMES, max_minutes=4, out=tmp_path / "out", **options
        )

    return run


def digests(result):
    return [match.digest for match in result.matches]


def mining(distance):
    class Miner(spring_cbr.Policy):
        def decide(self, situation):
            return {"MAX_MEX_DISTANCE": distance()} if situation.new_phase else None

    return Miner


def test_an_unchanged_run_is_reused_and_says_so(evaluate, caplog):
    policies = "pooled", mining(lambda: 1)
    first, again = evaluate(*policies), evaluate(*policies)
    assert (first.reused, again.reused, again) == (0, 2 * GAMES, first)
    assert "Reused 4 of 4" in caplog.text


def test_editing_a_module_that_the_policy_imports(evaluate, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    policy, results = mining(lambda: importlib.import_module("tuning").DISTANCE), []
    for distance in (1, 9):
        (tmp_path / "tuning.py").write_text(f"DISTANCE = {distance}")
        results.append(evaluate(policy))
    assert results[1].reused == 0
    assert digests(results[0]) != digests(results[1])


@pytest.mark.parametrize("seat", ["ours", "theirs"])
def test_two_classes_from_one_function_are_never_taken_for_each_other(evaluate, seat):
    near, far = mining(lambda: 1), mining(lambda: 9)
    results = [evaluate(p) if seat == "ours" else evaluate("none", opponent=p) for p in (near, far, far)]
    assert [result.reused for result in results] == [0, 0, GAMES]
    assert digests(results[0]) != digests(results[1]) == digests(results[2])


def test_two_classes_from_one_function_get_a_row_each(evaluate):
    result = evaluate(mining(lambda: 1), mining(lambda: 9))
    assert len({score.policy for score in result.policies}) == 2
    assert digests(result)[:GAMES] != digests(result)[GAMES:]


def test_replacing_the_case_base_during_a_run_changes_only_the_next(evaluate, engine, tmp_path):
    folder = shutil.copytree(BUNDLED, tmp_path / "cases")

    def replace_it(spec, record):
        shutil.copy(V1 / FILE_NAME, folder)
        return play_mock_match(spec, record)

    engine(replace_it)
    during = evaluate("pooled", casebase=folder, jobs=1)
    after = evaluate("pooled", casebase=folder)
    assert (after.reused, digests(after) != digests(during)) == (0, True)
    assert (evaluate("pooled", casebase=BUNDLED).reused, evaluate("pooled").matches) == (
        GAMES,
        during.matches,
    )


def test_another_build_of_our_code_or_the_game_plays_again(evaluate, monkeypatch):
    evaluate("none")
    monkeypatch.setattr(runner, "CODE_BUILD", "edited")
    assert evaluate("none").reused == 0
    monkeypatch.setattr(
        jobs, "conditions_of", lambda scenario, notify: jobs.Conditions({"game": "edited"}, True)
    )
    assert (evaluate("none").reused, evaluate("none").reused) == (0, GAMES)


def test_a_damaged_recording_is_played_again_and_a_damaged_list_changes_nothing(evaluate, tmp_path):
    first = evaluate("none")
    damaged = min((tmp_path / "out/recordings").iterdir())
    damaged.write_bytes(damaged.read_bytes()[:200] + b"!" + damaged.read_bytes()[201:])
    listing = tmp_path / "out/matches.jsonl"
    listing.write_text(listing.read_text().replace("frames", "fromes").replace("timeout", "win"))
    again = evaluate("none")
    assert (again.reused, again) == (GAMES - 1, first)


@pytest.mark.parametrize(
    "mishap",
    [
        {"outcome": Outcome.CRASH, "interrupted": True},
        {"outcome": Outcome.CRASH},
        {"outcome": Outcome.LOSS, "reproducible": False},
    ],
)
def test_a_disturbed_match_is_played_again_and_not_scored(evaluate, engine, mishap):
    attempts = itertools.count()
    engine(
        lambda spec, record: replace(play_mock_match(spec, record), **({} if next(attempts) % 2 else mishap))
    )
    assert evaluate("none", jobs=1).policies[0].outcomes == {"timeout": GAMES}


def test_a_match_that_is_always_disturbed_stops_the_run(evaluate, engine):
    engine(
        lambda spec, record: replace(play_mock_match(spec, record), outcome=Outcome.CRASH, interrupted=True)
    )
    with pytest.raises(spring_cbr.UserError, match="disturbed 3 times"):
        evaluate("none")


def test_a_folder_of_version_1_is_kept_but_not_trusted(evaluate, tmp_path):
    name = "429496729600000-0-0123456789ab"
    (tmp_path / "out/recordings").mkdir(parents=True)
    old = shutil.copy(V1 / "match.cbr", tmp_path / f"out/recordings/{name}.cbr")
    line = "\n" + json.dumps({"name": name, "outcome": "win"})
    (tmp_path / "out/matches.jsonl").write_text(line)
    assert evaluate("none").reused == 0
    assert old.read_bytes() == (V1 / "match.cbr").read_bytes()
    assert (tmp_path / "out/matches.jsonl").read_text().startswith(line + "\n{")


def test_the_list_of_matches_is_plain_json_lines(evaluate, tmp_path):
    digests = [match.digest for match in evaluate("none").matches]
    lines = (tmp_path / "out/matches.jsonl").read_text().splitlines(keepends=True)
    assert sorted(json.loads(line)["digest"] for line in lines if line.endswith("\n")) == sorted(digests)


@pytest.mark.parametrize("name", ["evaluation.json", "matches.jsonl"])
def test_a_file_of_another_kind_is_left_alone(evaluate, tmp_path, name):
    (tmp_path / "out").mkdir()
    for each in (name, ".notes.draft", ".lock"):
        (tmp_path / "out" / each).write_text('{"mine": 1}')
    with pytest.raises(spring_cbr.UserError, match="left alone"):
        evaluate("none")
    assert [(tmp_path / "out" / each).read_text() for each in (name, ".notes.draft", ".lock")] == [
        '{"mine": 1}'
    ] * 3


def test_editing_a_comment_in_the_policys_file_keeps_its_matches(evaluate, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    code, reused = "import spring_cbr\nclass P(spring_cbr.Policy):\n    def decide(self, situation): pass", []
    for text in (code, f"# A remark\n{code}", f"{code}\nOTHER = 1"):
        (tmp_path / "remarked.py").write_text(text)
        monkeypatch.delitem(sys.modules, "remarked", raising=False)
        reused.append(evaluate(f"{tmp_path}/remarked.py:P").reused)
    assert reused == [0, GAMES, 0]


def test_a_second_evaluation_in_a_folder_keeps_the_first_ones_table(evaluate, tmp_path):
    evaluate("fixed")
    first = (tmp_path / "out/evaluation.json").read_bytes()
    evaluate("pooled")
    evaluate("pooled")
    assert sorted(path.name for path in tmp_path.glob("out/*.json")) == [
        "evaluation-1.json",
        "evaluation.json",
    ]
    assert (tmp_path / "out/evaluation-1.json").read_bytes() == first
