"""The table `prospects` of a recording."""

import math

import pytest

import spring_cbr
from casebase.formats.recording.reader import load_recording


def recorded(tmp_path, **options):
    result = spring_cbr.play_mock(record=tmp_path / "m.cbr", **{"max_minutes": 5} | options)
    return result, spring_cbr.load_recording(tmp_path / "m.cbr").prospects()


@pytest.mark.parametrize("goal", ["win", "lose", "tie"])
def test_every_review_is_recorded_with_the_strategy_that_then_played(tmp_path, goal):
    result, table = recorded(tmp_path, goal=goal, opponent="turtle", seed=3)
    chosen = table[table["chosen"]].set_index("frame")
    assert chosen.index[:5].tolist() == [0, 3048, 3556, 4064, 4572]
    assert chosen.index.tolist() == table["frame"].unique().tolist()
    for frame, strategy in chosen["strategy"].items():
        assert strategy == [made.strategy for made in result.decisions if made.frame <= frame][-1]
    for made in result.decisions[1:]:
        if made.cases:
            assert chosen["prospect"][made.frame] == table.query(f"frame == {made.frame}")["prospect"].max()


def test_an_opposing_policys_reviews_stay_with_its_seat(tmp_path):
    _, table = recorded(tmp_path, policy="fixed", opponent="policy:pooled")
    assert table.empty
    assert [review.frame for review in load_recording(tmp_path / "m.cbr").theirs.reviews[:2]] == [0, 3048]


def recording(prospects, chosen):
    class Weighing(spring_cbr.Policy):
        def decide(self, situation):
            if situation.frame == 127:
                self.record_prospects(prospects, chosen)

    return Weighing


def test_any_policy_can_record_prospects(tmp_path):
    _, table = recorded(tmp_path, policy=recording({"wait": 0.25, "go": 2 / 3}, "go"), max_minutes=0.5)
    assert table.to_numpy().tolist() == [[127, "wait", 0.25, False], [127, "go", 0.6667, True]]


@pytest.mark.parametrize(
    ("prospects", "cause"),
    [
        ({"go": math.nan}, "not finite"),
        ({"wait": 1}, "'go' is not among them"),
        ([0.5], "dict of finite numbers"),
        ({"go": 1, "x" * 201: 0}, "the limit is"),
    ],
)
def test_prospects_that_cannot_be_recorded_are_the_policys_error(prospects, cause):
    with pytest.raises(RuntimeError, match=cause):
        spring_cbr.play_mock(policy=recording(prospects, "go"), max_minutes=0.5)
