"""What each steering parameter does in the real engine, and that the defaults do nothing."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import spring_cbr
from bridge.engine.plugin import BOT_FOLDER
from bridge.match import runner
from tests.lobby.hosting import variant

pytestmark = pytest.mark.engine

MINUTE = 1800
AT_THE_TOWERS = 700  # elmos from the enemy commander
BOLD = {"ATTACK_BOLDNESS": 50}
AT_HOME = {"ATTACK_MINUTE": 120}


def distance(units, place):
    return np.hypot(units.x - place.x, units.z - place.z)


class Match:
    def __init__(self, record, parameters, **options):
        class Opening(spring_cbr.Policy):
            def decide(self, situation):
                return parameters if situation.observation is None else None

        result = spring_cbr.play(policy=Opening, record=record, **options)
        assert result.outcome in ("timeout", "win", "loss"), result.detail
        self.units = spring_cbr.load_recording(record).units().query("finished")
        self.commander, self.enemy_commander = (self.of(side, "commander") for side in ("own", "enemy"))
        self.tanks = self.of("own", "bulldog")
        self.attackers = self.tanks[distance(self.tanks, self.enemy_commander.iloc[-1]) < AT_THE_TOWERS]

    def of(self, side, kind):
        return self.units[(self.units.side == side) & (self.units.type == kind)]


@pytest.fixture(scope="module")
def drill(tmp_path_factory):
    """Plays the scene of drill.lua."""
    folder = tmp_path_factory.mktemp("drill")
    (archive,) = variant(Path(__file__).with_name("drill.lua").read_text(), referee=False).values()
    (folder / "drill.sdz").write_bytes(archive)
    return lambda parameters, minutes=4: Match(
        folder / "match.cbr", parameters, game=folder / "drill.sdz", max_minutes=minutes, seed=1
    )


@pytest.fixture(scope="module")
def bold(drill):
    return drill(BOLD)


def test_only_a_bold_army_goes_up_to_strong_towers(drill, bold):
    assert drill({}).attackers.empty
    assert bold.attackers.unit.nunique() >= 10


def test_no_attack_starts_before_its_minute(drill, bold):
    late = drill(BOLD | {"ATTACK_MINUTE": 3}, minutes=5)
    assert bold.attackers.frame.min() < 3 * MINUTE < late.attackers.frame.min()


def test_no_attack_starts_before_the_army_has_its_size(drill):
    """The scene gives sixteen tanks."""
    enough, too_few = (drill(BOLD | {"ATTACK_ARMY": size, "ATTACK_COMMITMENT": 1}) for size in (16, 17))
    whole = enough.tanks.groupby("unit").frame.min().max()
    assert enough.attackers.frame.min() > whole
    assert too_few.attackers.empty


def test_committed_groups_attack_without_gathering_first(drill, bold):
    committed = drill(BOLD | {"ATTACK_COMMITMENT": 1})
    assert committed.attackers.frame.min() < bold.attackers.frame.min() - MINUTE / 3


def test_the_priority_hunts_the_enemy_commander_or_spares_it(drill, bold):
    hunting, sparing = (drill(BOLD | {"COMMANDER_PRIORITY": priority}) for priority in (1, -1))
    assert hunting.enemy_commander.health.min() < bold.enemy_commander.health.min() - 20
    assert sparing.enemy_commander.health.min() == 100
    assert len(sparing.attackers) < len(bold.attackers) / 4


def test_the_leash_keeps_the_commander_from_distant_mines(drill):
    greedy = AT_HOME | {"EXPANSION_PACE": 1, "OPENING_MINES": 5}
    free, leashed = (drill(greedy | {"COMMANDER_LEASH": leash}, minutes=3).commander for leash in (1, 0.05))
    leash = 0.05 * np.hypot(4096, 4096)
    assert distance(leashed, leashed.iloc[0]).max() < leash < distance(free, free.iloc[0]).max() / 2


def test_the_guard_meets_an_intruder_while_the_commander_backs_away(drill):
    careless, guarded = (drill(AT_HOME | {"COMMANDER_GUARD": guard}, minutes=5.6) for guard in (0, 1))

    def at_the_end(match):
        intruder = match.of("enemy", "rhino").iloc[-1]
        tanks = match.tanks[match.tanks.frame == intruder.frame]
        return (distance(tanks, intruder) < 500).sum(), distance(match.commander, intruder).iloc[-1]

    (few, near), (many, far) = at_the_end(careless), at_the_end(guarded)
    assert few < 4 < 12 < many
    assert near < 750 < far


def test_the_army_stops_growing_at_its_limit(tmp_path):
    (tmp_path / "peaceful.toml").write_text("ATTACK_MINUTE = 120\nARMY_LIMIT = 5\nCOMMANDER_PRIORITY = -1\n")
    brisk = {"OPENING_MINES": 3, "POWER_PACE": 1, "PRODUCTION_PACE": 1, "COMMANDER_PRIORITY": -1} | AT_HOME

    def largest_army(limit):
        options = {"opponent": tmp_path / "peaceful.toml", "max_minutes": 8}
        units = Match(tmp_path / "match.cbr", brisk | {"ARMY_LIMIT": limit}, **options).units
        unarmed = units.role.isin(["builder", "scout", "extractor", "power", "factory", "radar", "support"])
        towers = units.role.isin(["defence", "air_defence", "assistant"])
        return units[(units.side == "own") & ~unarmed & ~towers].groupby("frame").size().max()

    assert largest_army(6) == 6
    assert largest_army(100) > 9


def test_at_its_defaults_steering_plays_like_aai_without_it(plugin, tmp_path, monkeypatch):
    def units(parameters, seed):
        return Match(tmp_path / "match.cbr", parameters, seed=seed, max_minutes=15).units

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
