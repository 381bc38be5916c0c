import json
import random
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

import spring_cbr
from bridge.cli.experiments import rate as rate_command
from bridge.experiments.rate.ratings import ELO, Ratings, Round
from bridge.mock.engine import play_mock_match
from casebase.domain.outcomes import Outcome
from casebase.formats.recording.reader import load_recording, parse_recording
from casebase.formats.recording.writer import write_recording

ELOS = {"aai": 0, "rush": 400, "air": 420, "turtle": -500, "siege": 100}


@pytest.fixture
def rate(engine, tmp_path):
    """Each match is won by lot, with the chance that `odds` gives for the two names."""

    def run(
        *players, odds=lambda ours, theirs: expit((ELOS[ours] - ELOS[theirs]) / ELO), folder="a", **options
    ):
        def play(spec, record):
            names = spec.ours.name, spec.theirs.name
            is_win = random.Random(f"{names}{spec.seed}{spec.team}").random() < odds(*names)
            result = play_mock_match(spec, record)
            outcome = Outcome.WIN if is_win else Outcome.LOSS
            record.seek(0)
            recording = parse_recording(record.read())
            record.seek(0), record.truncate()
            write_recording(record, replace(recording, ending=replace(recording.ending, outcome=outcome)))
            return replace(result, outcome=outcome)

        engine(play)
        return spring_cbr.rate(tmp_path / folder, players=players, max_minutes=0.05, **options)

    return run


def test_it_finds_the_order_and_spends_its_budget_where_that_is_in_doubt(rate):
    result = rate("turtle", "rush", "air", games=120, maps=["Divide", "Lakes"])
    players = {each.player: each for each in result.players}
    assert [*players][2:] == ["aai", "turtle"]
    assert (players["aai"].rating, result.games, sum(each.games for each in result.players)) == (0, 120, 240)
    assert all(abs(each.rating - ELOS[each.player]) <= each.high - each.low for each in result.players)
    games = {(each.player, each.opponent): each.games for each in result.pairs}
    assert (
        games["rush", "air"]
        == games["air", "rush"]
        == max(games.values())
        > 3 * games.get(("air", "turtle"), 0)
    )
    assert [match.team for match in result.matches] == [0, 1] * 60
    assert len({match.map for match in result.matches}) == 2


def test_stopping_and_the_order_of_the_players_leave_no_mark(rate, engine, tmp_path):
    whole = rate("rush", "air", games=24, folder="whole", jobs=1)
    rate("air", "rush", games=12)
    min(tmp_path.glob("a/recordings/*")).unlink()
    resumed = rate("air", "rush", games=24)
    assert (resumed, resumed.reused) == (whole, 11)


def test_a_new_player_joins_without_replaying_the_rest(rate, tmp_path, caplog):
    rate("rush", "air", games=16)
    joined = rate("siege", games=30)
    assert (joined.reused, {each.player for each in joined.players}) == (16, {"aai", "rush", "air", "siege"})
    smaller = rate("turtle", games=8)
    assert (smaller.games, smaller.reused, min(each.games for each in smaller.players)) == (8, 6, 2)
    assert "leaves out 24 of this folder's matches" in caplog.text
    assert rate(games=32).reused == 32


def test_it_names_a_circle(rate, tmp_path, capsys, monkeypatch):
    beats = {("rush", "air"), ("air", "aai"), ("aai", "rush")}
    result = rate("rush", "air", games=48, odds=lambda *names: names in beats)
    assert [(circle.players, circle.is_clear) for circle in result.circles] == [
        (["aai", "rush", "air"], True)
    ]
    assert all(each.low <= 0 <= each.high for each in result.players)
    monkeypatch.setattr("bridge.cli.experiments.reserve_stdout", lambda: None)
    rate_command(tmp_path / "a", games=48, max_minutes=0.05)
    assert "A circle: aai beats rush beats air beats aai" in capsys.readouterr().out


def test_every_kind_of_player_plays(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "x.toml").write_text(f"MAX_SCOUTS = {ord(folder) % 5}")
    named = ["pooled", "policy:fixed", "level:easy", "strategy:rush with raiders", "random", "AAI", "none"]
    players = [*named, {"MAX_SCOUTS": 1}, *tmp_path.glob("*/x.toml")]
    result = spring_cbr.rate(tmp_path / "out", players=players, games=16, max_minutes=0.05)
    assert (len(result.players), result.failures, {each.games > 0 for each in result.players}) == (
        9,
        0,
        {True},
    )
    held = next(match for match in result.matches if match.opponent == "level:easy")
    assert (load_recording(Path(held.recording)).theirs.difficulty, held.outcome) == (25, "timeout")
    assert json.loads((tmp_path / "out/ratings.json").read_text())["players"][0].keys() >= {
        "rating",
        "low",
        "high",
    }


@pytest.mark.parametrize(
    ("players", "games", "said"),
    [([], 10, "Name 1 to"), (["pool"], 15, "Give 16 or more"), (["strategy:none such"], 10, "Use one of")],
)
def test_a_bad_request_is_refused_before_anything_is_written(tmp_path, players, games, said):
    with pytest.raises(spring_cbr.UserError, match=said):
        spring_cbr.rate(tmp_path / "out", players=players, games=games)
    assert not (tmp_path / "out").exists()


def test_a_player_who_wins_every_match_has_a_finite_rating_and_a_long_reach_upwards():
    ratings = Ratings(2, [Round((1, 0), 2, 2)] * 10)
    rating, low, high = (ELO * each for each in (ratings.strengths[1], *ratings.interval(1)))
    assert 100 < low < rating < 1200
    assert high - rating > 2 * (rating - low)


def simulated(source, elos, rounds, alike):
    """A tournament as `rate` would schedule it. With the chance `alike`, a round's second match repeats its first."""
    pairs, played = [*combinations(range(len(elos)), 2)], []
    wave = [pair for pair in pairs if 0 in pair]
    while wave:
        for one, other in wave:
            first, second = source.random(2) < expit((elos[one] - elos[other]) / ELO)
            played.append(
                Round((one, other), int(first) + int(first if source.random() < alike else second), 2)
            )
        ratings = Ratings(len(elos), played)
        wave = ratings.most_telling(pairs, min(max(4, len(played) // 2), rounds - len(played)))
    return ratings


@pytest.mark.parametrize(
    ("elos", "rounds", "alike"),
    [((0, 50, 300, -200), 40, 0), ((0, 50, 300, -200), 40, 1), ((0, 700, 800, 1400), 16, 0.3)],
)
def test_the_intervals_cover_players_of_known_strength(elos, rounds, alike):
    source, covered = np.random.default_rng(0), []
    for _ in range(100):
        ratings = simulated(source, elos, rounds, alike)
        covered += [
            low <= elos[each] / ELO <= high for each in (1, 2, 3) for low, high in [ratings.interval(each)]
        ]
    assert np.mean(covered) >= 0.9


@pytest.mark.filterwarnings("error")
def test_players_who_only_draw_are_level_without_a_warning():
    assert not Ratings(4, [Round(pair, 1, 2) for pair in combinations(range(4), 2)]).strengths.any()
