"""Case bases as versions 2 to 4 wrote them, mostly of matches with two steered seats. They are never made again."""

from pathlib import Path

import pytest

import spring_cbr
from casebase.tables import reliability_table

HERE = Path(__file__).parent


def test_version_2_opens_whole_and_judges_as_it_did():
    casebase = spring_cbr.load_casebase(HERE / "v2")
    games, observations = casebase.games(), casebase.observations()
    assert (len(games), len(observations), len(casebase.clusters())) == (16, 1324, 132)
    assert games[["style", "play_style"]].iloc[-1].tolist() == ["air", "aggressive"]
    assert observations["fitness"].sum() == -9162.125
    fitness = spring_cbr.load_recording(HERE / "v1" / "match.cbr").observations(casebase)["fitness"]
    assert fitness.iloc[-1] == pytest.approx(-2.5204, abs=1e-3)
    assert reliability_table(casebase).empty


def test_version_3_opens_whole_and_judges_as_it_did():
    casebase = spring_cbr.load_casebase(HERE / "v3")
    assert (len(casebase.games()), len(casebase.observations()), len(reliability_table(casebase))) == (
        21,
        1039,
        4,
    )
    fitness = spring_cbr.load_recording(HERE / "v1" / "match.cbr").observations(casebase)["fitness"]
    assert fitness.iloc[-1] == pytest.approx(-27.3649, abs=1e-3)


def test_version_4_opens_whole():
    casebase = spring_cbr.load_casebase(HERE / "v4")
    assert (len(casebase.games()), len(casebase.observations()), len(casebase.strategies())) == (
        15,
        4102,
        1950,
    )
    assert casebase.observations()["fitness"].sum() == 10305.625


@pytest.mark.parametrize(
    ("policy", "reason"),
    [
        ("paper-all", "it plays as side 0 did in 00000003-01684ecb3969.cbr, which was a loss"),
        (
            "pooled",
            "strike with raiders: it puts the chance of a win at 56%; 2 of the 30 most similar cases played it",
        ),
        ("fixed", "mass with bots, throughout"),
    ],
)
def test_the_policies_open_from_version_2(policy, reason):
    assert (
        spring_cbr.play_mock(policy=policy, casebase=HERE / "v2", max_minutes=1).decisions[0].reason == reason
    )
