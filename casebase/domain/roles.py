"""The roles that the bot gives unit types, and which units can fill each. shim/roles.cpp hands them out."""

from casebase.domain.arena import TOWER_ROLES, Arena, UnitType

_GROUND_ARMY = ("raider", "assault", "long_range", "artillery", "anti_air")
_AIR_ARMY = ("fighter", "bomber", "gunship")
_OF_BUILDINGS = ("factory", "assistant", "extractor", *TOWER_ROLES, "power", "radar")
ROLES = ("support", "builder", "scout", "transport", *_GROUND_ARMY, *_AIR_ARMY, *_OF_BUILDINGS)


def why_unfit(kind: UnitType, role: str, arena: Arena) -> str:
    """What keeps the type from filling the role, or nothing."""
    moves, flies = kind.motion != "static", kind.motion == "air"
    makes_units = any(each.id in kind.builds and each.motion != "static" for each in arena.unit_types)
    if role in _OF_BUILDINGS and moves:
        return "it moves"
    if role not in ("support", *_OF_BUILDINGS) and not moves:
        return "it is a building"
    if role in (*_GROUND_ARMY, *_AIR_ARMY) and flies != (role in _AIR_ARMY):
        return "it flies" if flies else "it does not fly"
    if role in (*_GROUND_ARMY, *_AIR_ARMY, *TOWER_ROLES) and not (kind.damage or kind.range):
        return "it has no weapon"
    if kind.id in arena.commanders and role != ("builder" if moves else "factory"):
        return "a side starts with it"
    can_build = {"builder": kind.builds, "factory": makes_units, "assistant": kind.build_power}
    return "" if can_build.get(role, True) else "it does not build what that role needs"
