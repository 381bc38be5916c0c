"""Scenes for the bundled game, played in the real engine. They name roles, never unit types."""

import zlib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

import spring_cbr
from bridge.content.bundled import GAMES, zipped
from bridge.content.lua import lua_file, to_lua
from bridge.match.spec import duel
from bridge.mock.engine import mock_arena
from casebase.domain.clock import FRAMES_PER_MINUTE
from tests.engine.measures import distance

_HEAP = {"object": "depot.s3o", "metal": 900, "reclaimable": True, "reclaimtime": 600, "blocking": False}


@cache
def _types():
    return mock_arena(duel(0)).unit_types


def _cue(kind, **fields):
    return f"scene.{kind}{to_lua(fields)}\n"


def give(role, count=1, *, most=None, making=None, **details):
    """Of the role's cheapest type, or the one with the `most` of a trait. stage.lua reads the details."""
    types = [
        each
        for each in _types()
        if each.role == role and making in (None, *(_types()[id - 1].role for id in each.builds))
    ]
    chosen = max(types, key=lambda each: getattr(each, most) if most else -each.cost)
    usual = {"team": 0, "depth": 0, "aside": 150, "spacing": 70, "second": 0, "every": 0}
    return _cue("give", type=chosen.name, count=count, **usual | details)


def enemy(role, count=1, *, depth=1, **details):
    return give(role, count, depth=depth, team=1, **details)


def strike(second, damage=1):
    return _cue("strike", second=second, damage=damage)


def pay(metal, energy=0):
    """Each second."""
    return _cue("pay", m=metal, e=energy)


def pave(radius):
    return _cue("pave", radius=radius)


def wreck(depth, aside=0):
    return _cue("wreck", depth=depth, aside=aside)


_SIGN_OF_LIFE = enemy("support", aside=-200, second=5)  # a match ends if a side builds nothing
RICH = pay(100, 600)
REVEALED = _cue("reveal")
IDLE = _cue("flag", name="idle") + give("support", aside=-120, second=5)  # builders finish nothing
BARREN = _cue("flag", name="barren")  # factories finish nothing


class Stage:
    """One game holds all scenes, since a new game takes longer to prepare than a match to play."""

    def __init__(self, folder, scenes):
        self._game, self._record = folder / "stage.sdz", folder / "match.cbr"
        script = Path(__file__).with_suffix(".lua").read_text()
        for scene in sorted(set(scenes)):
            key = duel(_seed(scene)).draw("game")
            script += f"scenes[{key}] = function()\n{_SIGN_OF_LIFE}{scene}end\n"
        info = {"name": "Stage", "version": "1", "shortname": "STAGE", "modtype": 1, "depend": list(GAMES)}
        files = {
            "modinfo.lua": lua_file(info),
            "luaai.lua": lua_file([{"name": "Idle", "desc": "Gives no orders"}]),
            "features/heap.lua": lua_file({"heap": _HEAP}),
            "luarules/gadgets/stage.lua": script.encode(),
        }
        self._game.write_bytes(zipped(files))

    def play(self, policy, minutes, scene=""):
        options = {"game": self._game, "opponent": "Idle", "seed": _seed(scene)}
        result = spring_cbr.play(policy=policy, max_minutes=minutes, record=self._record, **options)
        assert result.outcome == "timeout", result.detail
        return Match(spring_cbr.load_recording(self._record))


def _seed(scene):
    return 1 + zlib.crc32(scene.encode()) % 1_000_000


@dataclass
class Match:
    recording: spring_cbr.Recording

    @cached_property
    def units(self):
        """With each type's traits, and each unit's `minute` and `depth`. A commander has a role of its own."""
        units, arena = self.recording.units(), self.recording.stored.arena
        for trait in ("motion", "level", "cost", "speed", "range", "health"):
            values = np.array([getattr(each, trait) for each in arena.unit_types])
            units["bulk" if trait == "health" else trait] = values[units.type_id - 1]
        units["role"] = np.where(units.type_id.isin(arena.commanders), "commander", units.role)
        units["minute"] = units.frame / FRAMES_PER_MINUTE
        ours, theirs = (
            units[(units.role == "commander") & (units.side == side)] for side in ("own", "enemy")
        )
        units["from_home"], units["from_enemy"] = (
            distance(units, ours.iloc[0]),
            distance(units, theirs.iloc[0]),
        )
        units["depth"] = units.from_home / (units.from_home + units.from_enemy)
        return units

    def own(self, *roles):
        """A row for each finished unit in each observation."""
        return self.units[(self.units.side == "own") & self.units.finished & self.units.role.isin(roles)]

    def enemy(self, *roles):
        return self.units[(self.units.side == "enemy") & self.units.role.isin(roles)]

    def begun(self, *roles):
        """A row for each unit, from when it was first seen."""
        units = self.units
        return units[(units.side == "own") & units.role.isin(roles)].drop_duplicates(["unit", "type_id"])
