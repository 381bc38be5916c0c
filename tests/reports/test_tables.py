from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from bridge.reports.exports import RECORDING_TABLES
from casebase import tables
from casebase.domain.errors import UserError
from casebase.domain.observations import Observations
from casebase.formats.recording.reader import load_recording
from tests.seats import with_our


def test_fitness_is_what_the_live_match_saw(played, casebase):
    result, recording = played
    table = tables.observation_table(recording, casebase)
    assert table["fitness"].abs().max() > 1
    np.testing.assert_allclose(table["fitness"], result.fitness, atol=0.01)


def test_units_add_up_to_the_observations(recording):
    units, observations = tables.unit_table(recording), tables.observation_table(recording)
    for side in tables.SIDES:
        counted = units[units["finished"] & (units["side"] == side)].groupby("frame").size()
        assert counted.tolist() == observations[f"{side}_units"].tolist()
    assert observations["fitness"].isna().all()
    ours = units.iloc[0]
    assert (ours["side"], ours["type"], ours["health"]) == ("own", "commander", 100)
    assert ours["x"] == pytest.approx(0.78 * recording.arena.width, abs=8)


def test_changes_lead_from_each_strategy_to_the_next(recording):
    changes, strategy = tables.change_table(recording), dict(recording.strategies[0][1])
    assert changes["decision"].nunique() > 1
    for row in changes.itertuples():
        assert strategy[row.parameter] == row.before != row.after
        strategy[row.parameter] = row.after
    assert strategy == recording.decisions[-1].parameters
    assert tables.decision_table(recording)["changes"].sum() == len(changes)


def test_strategies_have_one_value_for_each_moment(recording):
    table = tables.strategy_table(recording)
    assert not table.duplicated(["side", "frame", "parameter"]).any()
    opening = table.query("side == 'own' and frame == 0")
    assert dict(zip(opening["parameter"], opening["value"], strict=True)) == recording.decisions[0].parameters
    assert set(table["side"]) == {"own", "enemy"}


def test_a_match_of_teams_names_every_player(recording):
    ours, theirs = recording.seats
    others = replace(theirs, team=3, name="second"), replace(ours, team=2, name="friend")
    teams = replace(recording, seats=(ours, theirs, *others))
    outcome = tables.outcome_table(teams).iloc[0]
    assert (outcome["opponent"], outcome["allies"]) == (f"{theirs.name} and second", "friend")
    sides = tables.strategy_table(teams).groupby("team")["side"].first().to_dict()
    assert sides == {ours.team: "own", theirs.team: "enemy", 2: "ally", 3: "enemy"}


def test_the_opponent_model_reads_the_enemy(recording, casebase):
    seen = recording.observations
    units = seen.units.copy()
    raider = next(kind.id for kind in recording.arena.unit_types if kind.role == "raider")
    units["type"][(units["side"] == 1) & (units["id"] > 1)] = raider
    table = tables.opponent_table(replace(recording, observations=replace(seen, units=units)), casebase)
    np.testing.assert_allclose(table.groupby("frame")["membership"].sum(), 1)
    assert table.tail(3).set_index("strategy")["membership"].idxmax() == "rush"


def test_a_policy_may_cite_anything(recording):
    cases = [{"game": 7, "weight": "heavy", "frame": float("nan"), "side": 2**70, "more": []}]
    odd = with_our(recording, decisions=[replace(recording.decisions[0], cases=cases)])
    (row,) = tables.cited_case_table(odd).to_dict("records")
    assert {key: value for key, value in row.items() if not pd.isna(value)} == {"decision": 1, "game": "7"}


@pytest.mark.parametrize("name", RECORDING_TABLES)
def test_an_empty_recording_has_the_same_columns(name, recording, casebase):
    empty = with_our(
        replace(recording, observations=Observations.joined([]), ending=None), strategies=[], decisions=[]
    )
    full, bare = (RECORDING_TABLES[name](each, casebase).dtypes for each in (recording, empty))
    assert full.astype(str).to_dict() == bare.astype(str).to_dict()


@pytest.mark.parametrize("view", [tables.observation_table, tables.opponent_table])
def test_a_case_base_of_another_game_is_refused(view, recording, casebase):
    kinds = tuple(replace(kind, metal=1.0) for kind in recording.arena.unit_types)
    with pytest.raises(UserError, match="units differ"):
        view(replace(recording, arena=replace(recording.arena, unit_types=kinds)), casebase)


def test_stored_observations_are_those_of_the_recording(casebase, mock_recordings):
    game = tables.game_table(casebase).iloc[3]
    stored = tables.stored_observation_table(casebase).query("game == 3")
    recording = load_recording(mock_recordings / game["name"])
    fresh = tables.observation_table(recording, casebase).head(game["observations"])
    columns = ["frame", "phase", "fitness", "material", "economy"]
    np.testing.assert_allclose(stored[columns], fresh[columns], atol=0.07)
    assert (game["outcome"], game["final_fitness"]) == (recording.ending.outcome, stored["fitness"].iloc[-1])


def test_clusters_count_their_observations(casebase):
    clusters, stored = tables.cluster_table(casebase), tables.stored_observation_table(casebase)
    won = stored.merge(tables.game_table(casebase), on="game").query("outcome == 'win'")
    assert clusters["observations"].sum() == len(stored)
    assert clusters["won"][clusters["won"] > 0].to_dict() == won["cluster"].value_counts().to_dict()


def test_a_decision_counts_the_army_begun_until_the_next_switch(ordered):
    decisions = [
        (0, "raid", {"PREFER_RAIDERS": 1}),
        (3, "siege", {"PREFER_RAIDERS": 0, "PREFER_ARTILLERY": 1}),
        (4, "siege", {"ARMY_BUDGET": 500}),
        (8, "any", {"PREFER_ARTILLERY": 0}),
    ]
    units = [
        (1, "Gun", range(10)),  # there from the start
        (2, "Walker", [1, 2, 3, 4]),
        (2, "Gun", [5]),  # the id is reused at once
        (3, "Buggy", [3, 4]),  # seen by the second decision, so begun before it
        (4, "Gun", [4, 6]),  # two units
        (5, "Walker", [7], 0, 0),
        (6, "Gun", [5], 1, 1),
        (7, "Lifter", [5]),
        (8, "Plane", [9]),
    ]
    match = ordered(decisions, units)
    table = tables.decision_table(match)[["adjusts", "asked", "begun", "carried_out"]]
    assert table.astype(object).where(table.notna(), None).to_numpy().tolist() == [
        [None, "raider", 2, 1.0],
        [None, "artillery", 4, 0.75],
        [2, None, None, None],
        [None, None, 1, None],
    ]
    team = replace(match, seats=(*match.seats, replace(match.ours, team=5)))
    assert tables.decision_table(team)[["begun", "carried_out"]].isna().all(axis=None)


@pytest.mark.parametrize(
    ("likings", "asked"),
    [
        ({"PREFER_AIRCRAFT": 1, "PREFER_VEHICLES": 0.3}, "air"),
        ({"PREFER_RAIDERS": 0.6, "PREFER_BOTS": 0.3}, "raider bot"),
        ({"PREFER_RAIDERS": 0.6, "PREFER_BOTS": 0.1, "PREFER_ARTILLERY": 0.5}, "artillery, raider"),
        ({"PREFER_AIRCRAFT": -1, "PREFER_VEHICLES": -1}, "bot"),
        ({"PREFER_RAIDERS": 0.1}, ""),
        ({"PREFER_RAIDERS": 1, "PREFER_UNIT_PLANE": 0.2}, "Plane"),
    ],
)
def test_a_decision_asks_for_the_types_that_it_clearly_likes_best(ordered, likings, asked):
    assert tables.decision_table(ordered([(0, "", likings)]))["asked"].fillna("").item() == asked


@pytest.mark.parametrize(
    ("names", "changed", "adjusts"),
    [
        (["a", "a"], {"BASE_BUDGET": 9, "ATTACK_MINUTE": 9}, True),
        (["", ""], {"BASE_BUDGET": 9}, True),
        (["", ""], {"BASE_BUDGET": 9, "ATTACK_MINUTE": 9}, False),
        (["a", "b"], {"BASE_BUDGET": 9}, False),
        (["a", "a"], {"PREFER_BOTS": 1}, False),
    ],
)
def test_an_adjustment_is_told_from_a_switch(ordered, names, changed, adjusts):
    match = ordered([(0, names[0], {"ARMY_BUDGET": 1}), (1, names[1], changed)])
    assert tables.decision_table(match)["adjusts"].notna().tolist() == [False, adjusts]
