"""Cases, retrieval and the default policy's steps, as a researcher reaches them."""

import numpy as np
import pytest

import spring_cbr
from casebase import tables

CASEBASE = spring_cbr.load_casebase("shipped")
REVIEW = 3556


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    path = tmp_path_factory.mktemp("cases") / "m.cbr"
    spring_cbr.play_mock(opponent="rush", sight="all", seed=3, max_minutes=5, record=path)
    return spring_cbr.load_recording(path)


def test_a_recorded_review_can_be_worked_out_again(recording):
    situation = recording.situations(CASEBASE).query(f"frame == {REVIEW}").iloc[0]
    weighed = recording.prospects().query(f"frame == {REVIEW}").merge(CASEBASE.prospects(situation))
    assert len(weighed) > 3
    assert weighed["prospect"].tolist() == pytest.approx(weighed["win"].tolist(), abs=1e-4)
    played = CASEBASE.nearest(situation)["strategy"].value_counts()
    assert weighed["cases"].tolist() == played[weighed["strategy"]].tolist()


def test_a_case_is_nearest_to_itself():
    cases = CASEBASE.cases()
    case = cases.iloc[len(cases) // 2]
    found = CASEBASE.nearest(case)
    assert found.loc[case["case"], ["distance", "weight"]].tolist() == [0, 1]
    differences = (found.loc[:, "time":].iloc[-1, :-2] - case["time":]).abs()
    assert found["distance"].iloc[-1] == pytest.approx(differences.sum())


def test_a_column_that_is_left_out_is_ignored():
    found = CASEBASE.nearest({"frame": REVIEW, "enemy_raiders": 0.3}, 20)
    assert found["distance"].tolist() == pytest.approx(
        (found["enemy_raiders"] - 0.3).abs().tolist(), abs=1e-6
    )


def test_what_followed_a_case_agrees_with_its_outcome():
    means = CASEBASE.cases().groupby("outcome")[["win", "loss"]].mean()
    assert min(means.loc["win", "win"], means.loc["loss", "loss"]) > 0.8


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([{"lead": 0}], "needs a `frame`"),
        ([{"frame": 0, "lead": "much"}], "one number for each column"),
        ([CASEBASE.cases()], "one row"),
        ([{"frame": 0, "enemy_raider": 1}], "no column 'enemy_raider'"),
        ([{"frame": 0}, 0], "Give 1 or more"),
    ],
)
def test_a_bad_query_names_its_fault(arguments, message):
    with pytest.raises(spring_cbr.UserError, match=message):
        CASEBASE.nearest(*arguments)


class Restless(spring_cbr.Pooled):
    def prospects(self, here, cases, weights):
        return np.array([0.9 * (place != self.playing) for place in range(len(self.strategies))])


def test_the_choice_among_prospects_can_be_replaced():
    class Settled(Restless):
        def choose(self, prospects):
            return self.playing

    for policy, switches in ((Restless, True), (Settled, False)):
        decisions = spring_cbr.play_mock(policy=policy, max_minutes=2.2).decisions
        assert (len({made.strategy for made in decisions}) > 1) == switches


def test_the_tables_take_the_public_objects_and_join(tmp_path):
    spring_cbr.play_mock(policy=Restless, max_minutes=2.2, record=tmp_path / "m.cbr")
    recording = spring_cbr.load_recording(tmp_path / "m.cbr")
    cited = tables.cited_case_table(recording)
    # A switch that changed nothing gives its control's digest, so the name is needed too.
    stored = tables.game_table(CASEBASE)
    games = cited.merge(
        stored, left_on=["game", "digest"], right_on=["name", "digest"], suffixes=("_name", "")
    )
    assert games["name"].tolist() == cited["game"].tolist() != []
    assert len(games.merge(CASEBASE.cases(), on=["game", "side", "frame"])) == len(cited)
    units = recording.units()
    assert len(units.merge(CASEBASE.unit_weights(), on=["type", "type_id"])) == len(units)
    assert tables.observation_table(recording, casebase=CASEBASE).equals(recording.observations(CASEBASE))


def test_the_league_is_a_mixture_over_players_with_opposite_payoffs():
    payoffs = CASEBASE.payoffs().pivot_table("payoff", "player", "against").fillna(0)
    assert np.allclose(payoffs, -payoffs.T)
    assert CASEBASE.mixture()["share"].sum() == pytest.approx(1, abs=0.01)
    assert {*CASEBASE.mixture()["strategy"]} <= {*payoffs.index}


@pytest.mark.parametrize(
    ("step", "replacement"),
    [
        ("describe", lambda self, situation: np.zeros(len(self.columns))),
        ("distances", lambda self, here, cases: np.abs(cases - here).max(axis=1)),
        ("retrieve", lambda self, here, frame: ([0, 1, 2], [1, 1, 1])),
        ("prospects", lambda self, here, cases, weights: np.arange(len(self.strategies))),
    ],
)
def test_each_step_of_the_default_policy_can_be_replaced(recording, tmp_path, step, replacement):
    def reviews(**steps):
        policy = type("Mine", (spring_cbr.Pooled,), steps)
        spring_cbr.play_mock(
            policy=policy, opponent="rush", sight="all", seed=3, max_minutes=2.2, record=tmp_path / "m.cbr"
        )
        return spring_cbr.load_recording(tmp_path / "m.cbr").prospects().query(f"frame == {REVIEW}")

    ours = recording.prospects().query(f"frame == {REVIEW}")
    assert reviews().equals(ours)
    assert not reviews(**{step: replacement}).equals(ours)


def test_distances_of_the_wrong_shape_are_the_policys_error():
    policy = type("Mine", (spring_cbr.Pooled,), {"distances": lambda self, here, cases: cases - here})
    with pytest.raises(RuntimeError, match="for each of the 2500 cases"):
        spring_cbr.play_mock(policy=policy, max_minutes=2)
