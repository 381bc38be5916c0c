"""A policy takes arguments, so that a sweep is one evaluation."""

import json
import threading
from functools import partial

import cloudpickle
import numpy as np
import pytest

import spring_cbr
from bridge.cli.experiments import evaluate
from bridge.match.policies import listed_policies, name_of, short_name
from spring_cbr import UserError, with_arguments
from tests.mock_batches import engine  # noqa: F401

TYPED = f"{__name__}:Miner"


class Miner(spring_cbr.Policy):
    def __init__(self, context, reach, note=""):
        super().__init__(context)
        self.reach, self.note = reach, note

    def decide(self, situation):
        if situation.observation is None:
            return spring_cbr.Choice({"MAX_MEX_DISTANCE": np.sum(self.reach)}, str(self.note))
        return None


def opening(policy):
    (decision,) = spring_cbr.play_mock(policy=policy, max_minutes=0.1).decisions
    return decision.parameters["MAX_MEX_DISTANCE"], decision.reason


def sweep(folder, *values):
    policies = [with_arguments(Miner, reach=value) for value in values]
    return spring_cbr.evaluate(policies=policies, games=2, max_minutes=2, out=folder, jobs=1)


def test_a_sweep_has_a_row_for_each_value_and_reuses_only_the_same_value(tmp_path):
    first = sweep(tmp_path, *np.array([1, 3]))
    assert [row.policy.partition(":")[2] for row in first.policies] == ["Miner(reach=1)", "Miner(reach=3)"]
    assert first.matches[0].digest != first.matches[2].digest
    second = sweep(tmp_path, 3, 2)
    assert second.reused == 2
    assert [match.digest for match in second.matches[:2]] == [match.digest for match in first.matches[2:]]
    assert len(spring_cbr.load_recordings(tmp_path)) == 6


def test_values_that_print_alike_have_different_names():
    one, other = np.zeros(5000), np.zeros(5000)
    other[2500] = 1
    assert repr(one) == repr(other)
    names = [name_of(with_arguments(Miner, reach=each)) for each in (one, other, one.copy())]
    assert names[0] == names[2] != names[1]


def test_arguments_can_be_typed_added_to_and_sent():
    assert opening(f"{TYPED}(reach=[1, 2], note='a/b:c, (d).py')") == (3, "a/b:c, (d).py")
    assert opening(with_arguments(TYPED, reach=4)) == (4, "")
    twice = with_arguments(with_arguments(Miner, reach=1, note="kept"), reach=5)
    assert twice.__name__ == "Miner(note='kept', reach=5)"
    assert opening(cloudpickle.loads(cloudpickle.dumps(twice))) == (5, "kept")
    result = spring_cbr.play_mock(opponent=f"policy:{TYPED}(reach=2)", max_minutes=0.1)
    assert result.opponent_decisions[0].changed == {"MAX_MEX_DISTANCE": 2}


def test_neither_the_caller_nor_a_match_can_change_an_argument():
    class Greedy(Miner):
        def decide(self, situation):
            self.reach.append(1)
            return super().decide(situation)

    policy = with_arguments(Greedy, reach=(given := [1]))
    given.append(5)
    assert opening(policy) == opening(policy) == (2, "")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Miner, "missing a required argument: 'reach'"),
        (lambda: TYPED, "missing a required argument: 'reach'"),
        (lambda: with_arguments(Miner, reach=1, raech=1), "'raech'.* takes reach, note"),
        (lambda: with_arguments(Miner, reach=threading.Lock()), "cannot be copied"),
        (lambda: with_arguments("none", reach=1), "takes no arguments"),
        (lambda: partial(Miner, reach=1), "with_arguments"),
        (lambda: "pooled(reach=1)", "takes nothing else"),
        *[
            (partial(str, TYPED + typed), "cannot read the arguments")
            for typed in (
                "(1)",
                "(reach=far)",
                "(reach=1",
                "(reach=1, reach=2)",
                "(reach=print())",
                "(reach=1)()",
            )
        ],
    ],
)
def test_bad_arguments_are_refused_before_the_match(make, message):
    with pytest.raises(UserError, match=message):
        opening(make())


def test_a_list_is_split_only_between_policies_and_a_name_loses_only_its_folder():
    names = ["pooled", "it's (1)/m.py:A(x=[1, 2], y=\"),\", z='a/b')", "bob's.toml", "none"]
    assert listed_policies(", ".join(names)) == names
    assert short_name(names[1]) == "m.py:A(x=[1, 2], y=\"),\", z='a/b')"


def test_a_sweep_on_the_command_line(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("bridge.cli.experiments.reserve_stdout", lambda: None)
    names = [f"{TYPED}(reach=1, note='a/b')", f"{TYPED}(reach=2)"]
    evaluate(policies=[",".join(names)], games=1, max_minutes=0.1, out=tmp_path, jobs=1, as_json=True)
    assert [row["policy"] for row in json.loads(capsys.readouterr().out)["policies"]] == names
    stored = spring_cbr.load_recordings(tmp_path).outcomes()["policy"]
    assert sorted(stored) == names
