"""Files as each version of the formats wrote them. They are never made again: later releases must open them."""

from pathlib import Path

import pytest

import spring_cbr
from casebase.formats.recording.reader import load_recording

V1 = Path(__file__).parent / "v1"


def test_a_version_1_recording_opens_whole():
    recording = spring_cbr.load_recording(V1 / "match.cbr")
    assert (recording.outcome, recording.digest) == ("timeout", "26b4f1f30f61fd2c2c1027bb22b02e56")
    assert (len(recording.observations()), len(recording.decisions())) == (43, 2)
    assert (len(recording.units()), recording.units()["x"].sum()) == (525, 1_072_512)


def test_a_version_1_recording_gets_its_seats():
    recording = load_recording(V1 / "long.cbr")
    assert (recording.seed, recording.ending.units_built, recording.unfairness) == (3, 55, "")
    assert [(seat.policy, seat.goal, seat.name, seat.play_style) for seat in recording.seats] == [
        ("pooled", "tie", "pooled", ""),
        ("none", "win", "turtle", "defensive"),
    ]
    assert [made.strategy for made in recording.decisions[:2]] == ["grow with mixed", "press with mixed"]
    assert recording.theirs.strategies[0][1]["ATTACK_MINUTE"] == 9


def test_a_version_2_recording_opens_whole():
    recording = load_recording(V1.with_name("v2") / "match.cbr")
    seen = recording.observations
    assert (str(recording.ending.outcome), recording.ending.digest) == (
        "win",
        "5d6649fc8288030b45b6918527fe01f7",
    )
    assert [
        (seat.team, seat.faction, seat.goal, len(seat.decisions), len(seat.strategies))
        for seat in recording.seats
    ] == [(1, "slag", "win", 2, 3), (0, "slag", "lose", 1, 2)]
    assert (len(seen), int(seen.units["x"].sum()), int(seen.sight.sum()), float(seen.stock.sum())) == (
        63,
        364741,
        90948,
        130184.5,
    )
    assert (recording.last.frames.tolist(), len(recording.last.units), recording.builds["map"]) == (
        [7888],
        31,
        "e32e03ef",
    )


def test_a_version_3_recording_opens_whole():
    recording = load_recording(V1.with_name("v3") / "match.cbr")
    assert (len(recording.observations), recording.ending.outcome) == (15, "timeout")
    assert [(made.frame, made.fitness) for made in recording.decisions] == [(0, None)]


def test_a_version_4_recording_opens_whole():
    recording = load_recording(V1.with_name("v4") / "match.cbr")
    assert (recording.rules.roles, recording.max_minutes) == ((("mason", "support"),), 1)
    assert (len(recording.observations), recording.observations.teams.sum()) == (15, 296)


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_an_earlier_recording_has_no_prospects(version):
    table = spring_cbr.load_recording(V1.with_name(version) / "match.cbr").prospects()
    assert (len(table), list(table)) == (0, ["frame", "strategy", "prospect", "chosen"])


def test_a_version_1_case_base_opens_whole_and_judges_as_it_did():
    casebase = spring_cbr.load_casebase(V1)
    assert (len(casebase.games()), len(casebase.observations()), len(casebase.clusters())) == (12, 672, 67)
    assert casebase.observations()["fitness"].sum() == -2190.5
    fitness = spring_cbr.load_recording(V1 / "match.cbr").observations(casebase)["fitness"]
    assert fitness.iloc[-1] == pytest.approx(-24.8213, abs=1e-3)


@pytest.mark.parametrize("policy", ["paper", "pooled", "fixed"])
def test_the_policies_play_from_a_version_1_case_base(policy):
    assert spring_cbr.play_mock(policy=policy, casebase=V1, max_minutes=3).decisions
