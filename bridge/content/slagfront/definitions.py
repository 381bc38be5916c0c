"""Turns the tables into the engine's unit and weapon definitions. The engine wants lower-case keys."""

from bridge.content.slagfront.table_file import Row
from bridge.content.slagfront.tables import ARMOURS, Tables, read_tables

Definition = dict[str, object]

_WORK_PER_METAL, _ENERGY_PER_METAL = 12, 6
_FOOTPRINTS = {"factory": 6, "reactor": 5, "solar": 4, "mine": 3, "depot": 3}
_MOTIONS: dict[str, Definition] = {
    "static": {"maxslope": 15, "maxwaterdepth": 0, "levelground": False, "activatewhenbuilt": True},
    "bot": {
        "movementclass": "bot2",
        "turnrate": 1100,
        "acceleration": 0.2,
        "brakerate": 0.5,
        "upright": True,
    },
    "vehicle": {"movementclass": "tank2", "turnrate": 650, "acceleration": 0.1, "brakerate": 0.3},
    "air": {"canfly": True, "cruisealt": 130, "turnrate": 700, "acceleration": 0.2, "collide": False},
}
_COLOURS = {"beam": (1, 0.2, 0.2), "laser": (1, 0.9, 0.2), "flak": (0.4, 0.7, 1), "rocket": (0.5, 1, 0.5)}


def footprint(unit: Row) -> int:
    """The side of a unit's square, in steps of 16 elmos."""
    return _FOOTPRINTS.get(unit["shape"], 2)


def unit_definitions(tables: Tables | None = None) -> dict[str, Definition]:
    """Those of the bundled game, unless other tables are given."""
    tables = tables or read_tables()
    weapons = {weapon["name"]: weapon for weapon in tables.weapons}
    makers = {unit["name"]: set(unit.get("made_by", "").split(",")) for unit in tables.units}
    return {unit["name"]: _unit(unit, makers, weapons) for unit in tables.units}


def armour_classes(units: list[Row]) -> dict[str, list[str]]:
    return {armour: [unit["name"] for unit in units if unit["armour"] == armour] for armour in ARMOURS}


def _unit(unit: Row, makers: dict[str, set[str]], weapons: dict[str, Row]) -> Definition:
    metal, side = int(unit["metal"]), footprint(unit)
    definition: Definition = {
        "name": unit["title"].replace("_", " "),
        "objectname": f"{unit['name']}.s3o",
        "buildpic": f"{unit['name']}.png",
        "script": "none.lua",
        "buildcostmetal": metal,
        "buildcostenergy": metal * _ENERGY_PER_METAL,
        "buildtime": metal * _WORK_PER_METAL,
        "maxdamage": int(unit["health"]),
        "idleautoheal": 0,
        "sightdistance": int(unit["sight"]),
        "footprintx": side,
        "footprintz": side,
        "category": "AIR" if unit["motion"] == "air" else "SURFACE",
        "explodeas": "noweapon",
        "shownanospray": False,
        **_MOTIONS[unit["motion"]],
    }
    if "speed" in unit:
        definition |= {"canmove": True, "maxvelocity": round(int(unit["speed"]) / 30, 3)}
    if unit["shape"] == "gunship":
        definition["hoverattack"] = True
    if "work" in unit:
        products = [name for name in makers if unit["name"] in makers[name]]
        definition |= {"builder": True, "workertime": int(unit["work"]), "builddistance": 150}
        definition["buildoptions"] = products
    if unit["motion"] == "static":
        # Without a yard map the engine does not take a unit for a building, and a mine yields nothing.
        definition["yardmap"] = "o" * side * side
    if unit["shape"] == "factory":
        definition |= {"yardmap": "c" * side * side, "canmove": True, "canassist": False}
    if "weapon" in unit:
        weapon = weapons[unit["weapon"]]
        targets = [name for name, armour in (("SURFACE", "light"), ("AIR", "air")) if armour in weapon]
        definition["weapondefs"] = {"gun": _weapon(unit, weapon)}
        definition["weapons"] = [{"def": "gun", "onlytargetcategory": " ".join(targets)}]
        definition["nochasecategory"] = "AIR" if "SURFACE" in targets else "SURFACE"
    for setting in filter(None, unit.get("extra", "").split(",")):
        key, value = setting.split("=")
        definition[key] = float(value)
    return definition


def _weapon(unit: Row, weapon: Row) -> Definition:
    reach, per_shot = int(unit["range"]), int(unit["dps"]) * float(weapon["reload"])
    damage = {armour: round(per_shot * float(weapon.get(armour, 0.01)), 1) for armour in ARMOURS}
    return {
        "name": weapon["name"],
        "weapontype": weapon["kind"],
        "range": reach,
        "reloadtime": float(weapon["reload"]),
        "areaofeffect": int(weapon["blast"]),
        "damage": {"default": per_shot, **damage},
        # Just fast enough to carry a shell to its full range; a rocket flies flat.
        "weaponvelocity": round((reach * 130) ** 0.5 * (1.15 if weapon["name"] == "shell" else 2.4)),
        "turret": weapon["kind"] != "AircraftBomb",
        "beamtime": 0.03,
        "beamttl": 4,
        "thickness": 1.5,
        "rgbcolor": list(_COLOURS.get(weapon["name"], (1, 0.7, 0.3))),
        "impactonly": weapon["kind"] == "BeamLaser",
        "avoidfriendly": False,
        "collidefriendly": False,
        "avoidfeature": False,
        "noselfdamage": True,
        "impulsefactor": 0,
        "cratermult": 0,
        "explosiongenerator": "custom:flash",
    }
