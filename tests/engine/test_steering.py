"""Steering between the ends that test_parameters.py covers, and that the defaults do nothing."""

import shutil
from dataclasses import replace

import pytest

import spring_cbr
from bridge.engine.plugin import BOT_FOLDER
from bridge.match import runner
from tests.engine import measures as m
from tests.engine.stage import IDLE, Stage, give, strike
from tests.engine.test_parameters import BOLD, INTRUDER, OUTWORKS, SQUADS, OurBot

pytestmark = pytest.mark.engine

# A scout sees the enemy's commander and dies. The guns then stand beyond their own sight of it.
RADAR_DOT = IDLE + give("radar", depth=0.5) + give("scout", depth=0.9) + strike(2, damage=100_000)
RADAR_DOT += give("artillery", 12, depth=0.77, second=4, every=4)


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    return Stage(tmp_path_factory.mktemp("stage"), [OUTWORKS, INTRUDER, RADAR_DOT])


def test_an_attack_starts_after_its_minute(stage):
    assert 3 < m.minute_of_attack(stage.play(BOLD | {"ATTACK_MINUTE": 3}, 5, OUTWORKS)) < 5


def test_an_attack_starts_once_the_army_has_its_size(stage):
    """The scene gives sixteen units."""
    enough, too_few = (
        stage.play(BOLD | {"ATTACK_ARMY": size, "ATTACK_COMMITMENT": 1}, 3, OUTWORKS) for size in (16, 17)
    )
    assert m.minute_of_attack(enough) > enough.begun("assault").minute.max()
    assert m.attackers(too_few) == 0


def test_the_enemy_commander_is_hunted_harder_than_by_default(stage):
    usual, hunting = (stage.play(BOLD | {"COMMANDER_PRIORITY": each}, 4, OUTWORKS) for each in (0, 1))
    assert m.commander_damage(hunting) > m.commander_damage(usual) + 20


def test_a_spared_commander_is_not_shelled_as_a_dot_on_the_radar(stage):
    waiting = OurBot | SQUADS
    usual, sparing = (stage.play(waiting | {"COMMANDER_PRIORITY": each}, 1, RADAR_DOT) for each in (0, -1))
    assert m.commander_damage(sparing) == 0 < m.commander_damage(usual)


def test_a_guarded_commander_backs_away_from_an_intruder(stage):
    careless, guarded = (stage.play(OurBot | {"COMMANDER_GUARD": each}, 2.1, INTRUDER) for each in (0, 1))
    gap = m.gap("commander", "assault", max)
    assert gap(careless) < 750 < gap(guarded)


def test_at_its_defaults_steering_plays_like_aai_without_it(plugin, tmp_path, monkeypatch):
    def units(parameters, seed):
        record = tmp_path / "match.cbr"
        result = spring_cbr.play(policy=parameters, record=record, seed=seed, max_minutes=15)
        assert result.outcome in ("timeout", "win", "loss"), result.detail
        return spring_cbr.load_recording(record).units()

    steered = [units({}, seed) for seed in (1, 2)]
    eager = {"PRODUCTION_PACE": 1, "PREFER_BOTS": 1}
    assert not units(eager, 1).equals(steered[0])

    control = replace(plugin, folder=shutil.copytree(plugin.folder, tmp_path / plugin.folder.name))
    shutil.copy(control.folder / "libUnsteeredAAI.so", control.folder / BOT_FOLDER / "libHostedAAI.so")
    monkeypatch.setattr(runner, "ensure_plugin", lambda notify: control)
    # The control ignores even eager steering, which shows that it is the one that plays.
    assert units(eager, 1).equals(steered[0])
    assert units({}, 2).equals(steered[1])


def test_two_steered_bots_play_one_seed_alike():
    first, again = (spring_cbr.play(opponent="policy:pooled", seed=4, max_minutes=8) for _ in range(2))
    assert (again.reproducible, again.digest) == (True, first.digest)
    assert spring_cbr.play(opponent="policy:none", seed=4, max_minutes=8).digest != first.digest
