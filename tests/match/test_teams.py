"""Who sits where in a match of teams, and what is refused."""

import re
from dataclasses import replace

import pytest

from bridge.content.map_description import bundled_terrains, read_terrain
from bridge.content.prepared import paired_starts
from bridge.experiments.evaluate import evaluation_of
from bridge.experiments.options import EvaluateOptions
from bridge.match import teams
from bridge.match.options import PlayOptions
from bridge.match.planning import plan_match
from bridge.match.start_script import match_script
from casebase.domain.errors import UserError
from tests.match.test_rules import CONTENT

FOUR_STARTS = replace(CONTENT, starts=((1, 1), (2, 2), (3, 3), (4, 4)))


@pytest.fixture(autouse=True)
def _without_an_engine(monkeypatch):
    monkeypatch.setattr(teams, "content_of", lambda scenario: FOUR_STARTS)


def seated(spec):
    return [(seat.controller.name, seat.team) for seat in spec.seats]


def test_each_opponent_is_one_player_and_a_single_one_is_copied():
    options = PlayOptions(policy="none", allies=["air"], opponents=["rush", "turtle"], team=3)
    assert seated(plan_match(options)) == [("none", 3), ("rush", 2), ("turtle", 0), ("air", 1)]
    copied = plan_match(replace(options, opponents=(), opponent="rush", team=0))
    assert seated(copied) == [("none", 0), ("rush", 1), ("rush", 3), ("air", 2)]
    with_a_person = plan_match(replace(options, opponents=["rush"], team=0), human=True)
    assert seated(with_a_person) == [("none", 0), ("human", 1), ("rush", 3), ("air", 2)]


def test_the_start_script_has_two_sides_and_turns_team_play_off_for_our_seat_alone():
    spec = plan_match(PlayOptions(policy="none", allies=["air"], team=2, no_team_play=True))
    script = match_script(spec, FOUR_STARTS, "none")
    assert re.findall(r"AllyTeam=(\d)", script) == ["0", "1", "0", "1"]
    assert re.findall(r"StartPosX=(\d)", script) == ["1", "2", "3", "4"]
    assert ["team_play=off" in bot for bot in re.split(r"\[AI\d\]", script)[1:]] == [
        False,
        False,
        True,
        False,
    ]
    assert len(set(re.findall(r"\sseed=(\d+)", script))) == 4


def test_an_evaluation_gives_our_seat_every_start_on_every_map():
    options = EvaluateOptions(
        policies=["none"], allies=["pool"], opponent="pool", maps=["Divide", "Lakes"], games=8
    )
    specs = evaluation_of(options).specs()
    assert len({(spec.scenario.map, spec.team) for spec in specs}) == 8
    styles = [{seat.controller.name for seat in spec.seats[1:]} for spec in specs]
    assert {len(each) for each in styles} == {1}
    assert len(set.union(*styles)) == 4


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"opponents": ["rush", "air"]}, "a duel has one"),
        ({"no_team_play": True}, "changes nothing in a duel"),
        ({"allies": ["air"], "opponents": ["rush", "air", "aai"]}, "has room for 2"),
        ({"allies": ["air"], "team": 4}, "from 0 to 3"),
        ({"allies": ["air"], "memory": "unused"}, "only from duels"),
        ({"allies": ["air", "air"]}, "needs 6 start positions, but Land 1 has 4"),
        ({"allies": ["air"], "starts": ["10,20", "30,40"]}, "needs 4 start positions, but --start gives 2"),
        ({"allies": ["policy:nobody"]}, "for --ally.*no policy is named 'nobody'"),
    ],
)
def test_what_cannot_be_seated_is_refused(given, message):
    with pytest.raises(UserError, match=message):
        plan_match(PlayOptions(policy="none", **given))


@pytest.mark.parametrize("terrain", bundled_terrains(), ids=lambda terrain: terrain.name)
def test_a_bundled_map_seats_two_against_two_and_its_duel_keeps_its_starts(terrain):
    assert len(terrain.starts()) == 4
    assert paired_starts(terrain.starts(), 1e4, 1e4) == tuple(terrain.starts())


def test_a_maps_other_starts_go_to_the_nearer_side():
    starts = [(90, 80), (0, 0), (50, 50), (10, 20), (100, 100)]
    assert paired_starts(starts, 100, 100) == ((0, 0), (100, 100), (10, 20), (90, 80))


@pytest.mark.parametrize(
    ("ally", "message"), [("[0.2, 0.6]", "same side"), ("[0.79, 0.2]", "at least"), ("[0.95, 0.1]", "nearer")]
)
def test_an_allys_start_that_would_spoil_the_map_is_refused(tmp_path, ally, message):
    (path := tmp_path / "map.toml").write_text(
        f'name="A"\nsize=4\nstart=[0.8, 0.2]\nmetal=[]\nally_start={ally}'
    )
    with pytest.raises(UserError, match=message):
        read_terrain(path)
