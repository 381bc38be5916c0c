"""What stays fixed during a match: the game, its unit types and the map."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import msgpack
import numpy as np
from numpy.typing import NDArray

MAX_UNIT_TYPES = 10_000
MAX_MAP_SIDE = 1 << 17

COMBAT_ROLES = ("raider", "assault", "long_range", "artillery", "anti_air", "fighter", "bomber", "gunship")
TOWER_ROLES = ("defence", "air_defence")
ENERGY_PER_METAL = 60  # AAI's own rate of exchange


@dataclass(frozen=True)
class UnitType:
    id: int
    name: str
    title: str
    role: str
    motion: str
    level: int
    metal: float
    energy: float
    health: float
    speed: float
    range: float
    builds: tuple[int, ...] = ()
    # A file of version 1 does not tell these, and they are then 0.
    damage: float = 0.0  # a second, of all its weapons
    build_time: float = 0.0
    build_power: float = 0.0
    sight: float = 0.0
    # What its enemies see of it. A file before version 4 does not tell these.
    hides_health: bool = False
    disguise: int = 0  # the type that they take it for, if that is another

    @property
    def cost(self) -> float:
        return self.metal + self.energy / ENERGY_PER_METAL


class MapTraits(NamedTuple):
    distance: float  # elmos between the starts
    metal: float  # places for a mine
    water: float  # the share of the way's width that is deep, where that is largest


@dataclass(frozen=True)
class Arena:
    """Arrays over unit types have one entry for each type, so type `id` is at `id - 1`."""

    game: str
    map: str
    width: int
    height: int
    unit_types: tuple[UnitType, ...]
    commanders: tuple[int, ...]
    map_traits: MapTraits | None = None  # a demo and a recording before version 3 do not tell them

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> "Arena":
        """Raises ValueError, KeyError or TypeError for fields that describe no arena."""
        if not 0 < len(fields["unit_types"]) <= MAX_UNIT_TYPES:
            raise ValueError(f"a game has 1 to {MAX_UNIT_TYPES} unit types")
        types = tuple(map(_unit_type, fields["unit_types"]))
        commanders = tuple(map(int, fields["commanders"]))
        traits = fields.get("map_traits")
        arena = cls(
            str(fields["game"]),
            str(fields["map"]),
            int(fields["width"]),
            int(fields["height"]),
            types,
            commanders,
            MapTraits(*(max(_finite(traits[key]), 0) for key in MapTraits._fields)) if traits else None,
        )
        known = range(1, len(types) + 1)
        if [kind.id for kind in types] != list(known):
            raise ValueError("unit type ids must run from 1, in order")
        if not all(id in known for id in (*commanders, *(kind.disguise or 1 for kind in types))):
            raise ValueError("a commander or a disguise is of an unknown unit type")
        if not (0 < arena.width <= MAX_MAP_SIDE and 0 < arena.height <= MAX_MAP_SIDE):
            raise ValueError(f"a map's sides are 1 to {MAX_MAP_SIDE} elmos")
        return arena

    def to_fields(self) -> dict[str, Any]:
        """Under the names that the protocol and the stored formats use."""
        return {
            "game": self.game,
            "map": self.map,
            "width": self.width,
            "height": self.height,
            "unit_types": [_unit_fields(kind) for kind in self.unit_types],
            "commanders": list(self.commanders),
            "map_traits": self.map_traits and self.map_traits._asdict(),
        }

    @cached_property
    def packed(self) -> bytes:
        return bytes(msgpack.packb(self.to_fields()))

    @cached_property
    def rules(self) -> str:
        """Equal for two arenas that number their unit types alike, and give them the same costs and health."""
        facts = [
            (kind.name, round(kind.metal), round(kind.energy), round(kind.health)) for kind in self.unit_types
        ]
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]

    @cached_property
    def costs(self) -> NDArray[np.float64]:
        return np.array([kind.cost for kind in self.unit_types])

    @cached_property
    def levels(self) -> NDArray[np.int64]:
        return np.array([kind.level for kind in self.unit_types])

    @cached_property
    def is_commander(self) -> NDArray[np.bool_]:
        return np.array([kind.id in self.commanders for kind in self.unit_types])

    @cached_property
    def is_combat(self) -> NDArray[np.bool_]:
        return self.has_role(*COMBAT_ROLES)

    @cached_property
    def is_factory(self) -> NDArray[np.bool_]:
        return self.has_role("factory")

    @cached_property
    def investment(self) -> NDArray[np.float64]:
        """Costs, leaving out the commander, which nobody paid for."""
        return np.where(self.is_commander, 0, self.costs)

    @cached_property
    def factory_cost(self) -> float:
        """A first factory's cost: the yardstick that makes amounts comparable between games."""
        first = self.costs[self.is_factory & (self.levels == 1)]
        return max(float(np.median(first if len(first) else self.costs)), 1.0)

    def has_role(self, *roles: str) -> NDArray[np.bool_]:
        return np.array([kind.role in roles for kind in self.unit_types])


@lru_cache(16)
def unpack_arena(packed: bytes) -> Arena:
    """Thousands of matches share a few arenas, and with them the arrays that each works out once."""
    return Arena.from_fields(msgpack.unpackb(packed))


def _unit_fields(kind: UnitType) -> dict[str, Any]:
    return {key: getattr(kind, key) for key in _UNIT_FIELDS} | {"builds": list(kind.builds)}


def _unit_type(fields: Mapping[str, Any]) -> UnitType:
    given = {
        "damage": 0,
        "build_time": 0,
        "build_power": 0,
        "sight": 0,
        "hides_health": False,
        "disguise": 0,
        **fields,
    }
    return UnitType(**{key: read(given[key]) for key, read in _UNIT_FIELDS.items()})


def _finite(value: float) -> float:
    if not abs(number := float(value)) < 1e12:
        raise ValueError("a unit type or the map has a number that is not finite")
    return number


# A unit type's stored names, each with how its value is read.
_UNIT_FIELDS: dict[str, Callable[[Any], Any]] = {
    "id": int,
    **dict.fromkeys(("name", "title", "role", "motion"), str),
    "level": lambda level: min(max(int(level), 0), 100),
    **dict.fromkeys(("metal", "energy", "health", "speed", "range"), _finite),
    "builds": lambda ids: tuple(map(int, ids)),
    **dict.fromkeys(("damage", "build_time", "build_power", "sight"), _finite),
    "hides_health": bool,
    "disguise": int,
}
