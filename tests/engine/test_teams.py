"""Two against two in the real engine."""

import json

import pytest

import spring_cbr
from casebase.domain.parameters import UNTRAINED_PLANNER
from casebase.formats.recording.reader import load_recording

pytestmark = pytest.mark.engine


def test_a_match_of_teams_repeats_resumes_and_is_reported(cli, tmp_path):
    teams = (
        "--policy",
        "fixed",
        "--ally",
        "policy:fixed",
        "--opponent",
        "policy:fixed",
        "--opponent",
        "turtle",
    )
    teams += ("--map", "Steppe", "--max-minutes", 3)
    batch = ("evaluate", *teams, "--alone", "--games", 2, "--jobs", 1, "--json")
    first, again = (json.loads(cli(*batch).stdout) for _ in range(2))
    assert (first["allies"], first["opponent"]) == ("fixed", "fixed and turtle")
    assert (first["reproducible"], first["reused"], again["reused"]) == (True, 0, 2)

    match = first["matches"][1]
    stored = tmp_path / "evaluation" / match["recording"]
    one = ("play", *teams, "--seed", match["seed"], "--team", match["team"], "--json")
    cli(*one, "--record", "again.cbr")
    assert (tmp_path / "again.cbr").read_bytes() == stored.read_bytes()
    assert json.loads(cli(*one, "--no-team-play").stdout)["digest"] != match["digest"]

    recording = load_recording(stored)
    seats = [(seat.team, seat.ally, bool(seat.decisions)) for seat in recording.seats]
    assert seats == [(1, 1, True), (0, 0, True), (2, 0, False), (3, 1, True)]
    assert sorted(recording.observations[0].units["side"]) == [0, 0, 1, 1]
    assert len({harm[:3] for harm in recording.combat.harms}) == len(recording.combat.harms) > 0
    cli("report", stored, "--out", "match.html")
    assert '"allies":["policy:fixed"]' in (tmp_path / "match.html").read_text().replace(" ", "")
    assert "only a duel" in cli("branch", stored, "--at", 1, status=2).stderr


def test_with_an_ally_the_bot_still_answers_the_enemys_army():
    """It opens with raiders, whom assault units beat. Its ally's factory could make no long-range unit."""
    tanks = UNTRAINED_PLANNER | {"PREFER_ASSAULT": 1}
    decisions = spring_cbr.play(
        allies=[tanks], opponent=tanks, map="Citadel", max_minutes=4, seed=1
    ).decisions
    assert any("enemy's Bulldog, it builds Lancer" in made.reason for made in decisions)
