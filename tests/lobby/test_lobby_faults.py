"""What hosts, maps and games do to a bot in a lobby's match."""

import itertools
import math

import numpy as np
import pytest

from bridge.content.bundled import zipped
from bridge.content.lua import lua_file
from bridge.content.map_archive import smf
from tests.lobby.hosting import SPEED, at_frame, lobby, script, variant

pytestmark = pytest.mark.engine

MINUTE = 1800
FACTORIES = {"bot_lab", "motor_pool", "airfield"}
PLACE_METAL = """
for _, spot in ipairs({ {30, 30}, {40, 14}, {14, 40}, {100, 100}, {90, 114}, {114, 90} }) do
  for cell = 0, 3 do Spring.SetMetalAmount(spot[1] + cell % 2, spot[2] + math.floor(cell / 2), 255) end
end
for cell = 0, 3 do Spring.SetMetalAmount(64 + cell % 2, 64 + math.floor(cell / 2), 0) end
"""


def flat_map(*, saved_metal, flooded_rows=0):
    metal, heights = np.zeros((128, 128), np.uint8), np.full((257, 257), 60.0)
    metal[64:66, 64:66] = saved_metal
    heights[:flooded_rows] = -60
    teams = {team: {"startpos": {"x": place, "z": place}} for team, place in enumerate((300, 1750))}
    info = {"name": "Flat", "mapfile": "maps/flat.smf", "modtype": 3, "maxmetal": 2, "extractorradius": 60}
    files = {
        "mapinfo.lua": lua_file(info | {"teams": teams}),
        "maps/flat.smf": smf(heights, metal, "none.smt"),
    }
    return {"maps/flat.sdz": zipped(files)}


def test_the_bot_builds_another_factory_when_its_favourite_is_disabled(plugin):
    game = script(parameters="PREFER_BOTS:1 OPENING_MINES:2 PRODUCTION_PACE:1")
    game |= {"NumRestrictions": 1, "RESTRICT": {"Unit0": "bot_lab", "Limit0": 0}}
    game["TEAM1"] |= {"Handicap": 50, "Side": "Slag"}
    with lobby(plugin, variant()) as host:
        bot, _ = host.play(game, 2 * MINUTE)
    assert FACTORIES & set(bot.finished()) in ({"motor_pool"}, {"airfield"}, {"motor_pool", "airfield"})
    assert "mason" in bot.finished()
    assert [bot.hello["unit_types"][kind - 1]["name"] for kind in bot.hello["disabled"]] == ["bot_lab"]
    assert [(team["faction"], team["handicap"], team["name"]) for team in bot.hello["teams"]] == [
        ("", 0, "AdaptiveAAI"),
        ("slag", 0.5, "AdaptiveAAI"),
    ]


@pytest.mark.parametrize("commander", ["alive", "given away"])
def test_a_reloaded_bot_plays_on(plugin, commander):
    give = """
    for _, unit in ipairs(Spring.GetTeamUnits(0)) do
      if UnitDefs[Spring.GetUnitDefID(unit)].name == "commander" then
        Spring.TransferUnit(unit, Spring.GetGaiaTeamID(), true)
        Spring.SetUnitNeutral(unit, true)
        Spring.SetUnitArmored(unit, true, 0)
        Spring.SetTeamResource(0, "ms", 1000) -- the commander was the team's only store
        Spring.SetTeamResource(0, "es", 1000)
        Spring.GiveOrderToUnit(unit, CMD.FIRE_STATE, { 0 }, 0)
      end
    end
    """
    action = (give if commander != "alive" else "") + "Spring.SendCommands('cheat 1', 'aireload 0')"
    with lobby(plugin, variant(at_frame(2 * MINUTE, action))) as host:
        before, _, after = host.play(
            script(parameters="OPENING_MINES:2 POWER_PACE:1 EXPANSION_PACE:1 PRODUCTION_PACE:1"), 4 * MINUTE
        )
    assert before.messages[-1]["result"] == "released"
    assert after.hello["unit_types"] == before.hello["unit_types"]
    new = np.setdiff1d(after.units()["id"], before.units()["id"])
    built = after.units()[np.isin(after.units()["id"], new) & (after.units()["team"] == 0)]
    motions = {after.hello["unit_types"][kind - 1]["motion"] for kind in built["type"]}
    assert len(built) >= 4
    assert motions > {"static"}  # both the builders and the factory are at work


def test_a_saved_match_plays_on(plugin):
    gadget = f"""
    function gadget:GameFrame(frame)
      if frame == {MINUTE} then Spring.SendCommands("save kept") end
      if frame % 30 == 0 then Spring.SendCommands("setmaxspeed {SPEED}", "setminspeed {SPEED}") end -- not saved
      -- No two lobby matches are alike, and in some of them AAI would wait for energy or metal.
      for team = 0, 1 do
        Spring.AddTeamResource(team, "energy", 100)
        Spring.AddTeamResource(team, "metal", 1)
      end
    end
    """
    with lobby(plugin, variant(gadget)) as host:
        host.play(script(), 2 * MINUTE)
        heard = host.play({"SaveFile": "Saves/kept.ssf"}, 3 * MINUTE)
    bot = next(
        bot for bot in heard if bot.hello["type"] == "hello"
    )  # the first engine's last words may be among them
    assert bot.hello["frame"] > MINUTE
    assert len(bot.finished()) > len(bot.finished(1)) + 8


def test_allies_start_apart_on_dry_land_inside_their_box(plugin):
    game = script(teams=4, orders="engine") | {"StartPosType": 2, "MapName": "Flat"}
    for alliance, left in enumerate((0, 0.8)):
        box = {"StartRectLeft": left, "StartRectRight": left + 0.2, "StartRectTop": 0, "StartRectBottom": 1}
        game[f"ALLYTEAM{alliance}"] |= box
    with lobby(plugin, variant(referee=False) | flat_map(saved_metal=255, flooded_rows=75)) as host:
        bot, *_ = host.play(game, 1)
    places = {team: (x, z) for team, x, z in bot.units(1)[["team", "x", "z"]].tolist()}
    assert min(itertools.starmap(math.dist, itertools.combinations(places.values(), 2))) > 300
    for team, (x, z) in places.items():
        assert 50 < x - team % 2 * 0.8 * 2048 < 0.2 * 2048 - 50
        assert 75 * 8 < z < 2048 - 50
    # Without the referee, only the enemies' sight of the two allied commanders is unknown.
    assert sorted(bot.messages[1]["sight"]) == [21, 21, 58, 58]


def test_a_player_who_resigns_loses(plugin):
    game = script(orders="engine") | {"PLAYER0": {"Name": "Host", "Team": 1}}
    del game["AI1"]
    with lobby(plugin, variant(at_frame(200, "Spring.SendCommands('spectator')"), referee=False)) as host:
        (bot,) = host.play(game, 5 * MINUTE)
    assert (bot.hello["teams"][1]["controller"], bot.hello["teams"][1]["name"]) == ("human", "Host")
    assert (bot.messages[-1].get("result"), bot.messages[-1]["frame"] > 200) == ("win", True)


@pytest.mark.parametrize("start_units", ["commander", "king"])
def test_a_shipped_configuration_that_aai_cannot_use_gives_way(plugin, start_units):
    with lobby(plugin, variant()) as host:
        shipped = host.folder / ".spring/AI/Skirmish/AAI/0.9/cfg/mod/VAR.cfg"
        shipped.parent.mkdir(parents=True)
        shipped.write_text(f"SIDES 1\nSTART_UNITS {start_units}\nMAX_SCOUTS 9\nAIR_ONLY_MOD 0\n")
        bot, _ = host.play(script(), MINUTE)
        assert "AAI cannot use its own VAR.cfg" in host.log
    assert bot.hello["defaults"]["MAX_SCOUTS"] == 4
    assert "mine" in bot.finished()


@pytest.mark.parametrize(
    ("gadget", "saved_metal"),
    [
        pytest.param(f"function gadget:GameStart() {PLACE_METAL} end", 0, id="after the commanders"),
        pytest.param(at_frame(30, PLACE_METAL), 0, id="after a second"),
        pytest.param(at_frame(5, PLACE_METAL), 255, id="in place of the saved metal"),
    ],
)
def test_aai_finds_metal_that_lua_places(plugin, gadget, saved_metal):
    game = script() | {"MapName": "Flat"}
    for team in (0, 1):  # the second reads the first's analysis
        game[f"AI{team}"]["OPTIONS"] |= {"analysis": "analysis", "parameters": "OPENING_MINES:3"}
    with lobby(plugin, variant(gadget) | flat_map(saved_metal=saved_metal)) as host:
        bots = host.play(game, MINUTE)
    assert [bot.hello["has_metal"] for bot in bots] == [True, True]
    assert (np.array(bots[0].messages[-1]["income"][::2]) > 6).all()  # the commander alone makes 2


def test_a_map_without_metal_is_reported_and_its_own_builder_is_no_enemy(plugin):
    hermit = (
        "function gadget:GameStart() Spring.CreateUnit('mason', 999, 60, 999, 0, Spring.GetGaiaTeamID()) end"
    )
    with lobby(plugin, variant(hermit) | flat_map(saved_metal=0)) as host:
        bot, _ = host.play(script() | {"MapName": "Flat"}, 1000)
    assert (bot.hello["has_metal"], bot.hello["enemies"], len(bot.hello["teams"])) == (False, [1], 2)
    assert len(bot.messages[-1]["neutral"]) == 15
    assert (bot.units()["team"] == 0).sum() > 1


def test_each_bot_knows_what_the_other_sees(plugin):
    spies = """
    local x, y, z = Spring.GetUnitPosition(Spring.GetTeamUnits(1)[1])
    Spring.CreateUnit("array", Game.mapSizeX / 2, y, Game.mapSizeZ / 2, 0, 0)
    Spring.CreateUnit("runner", x, y, z - 150, 0, 0)
    """
    with lobby(plugin, variant(at_frame(500, spies))) as host:
        bots = host.play(script(), MINUTE)
    ours, theirs = (
        np.frombuffer(b"".join(message["sight"] for message in bot.messages[1:15]), np.uint8) for bot in bots
    )
    # One's own bits come from the engine's AI interface, and the other's from the referee.
    assert (ours & 21).tolist() == (theirs >> 1 & 21).tolist()
    assert (theirs & 21).tolist() == (ours >> 1 & 21).tolist()
    assert {53, 61, 63} <= {*ours.tolist(), *theirs.tolist()}
