"""The files of the bundled game's archive."""

from bridge.content.folders import GAME_DATA
from bridge.content.lua import lua_file
from bridge.content.slagfront import models
from bridge.content.slagfront.definitions import armour_classes, footprint, unit_definitions
from bridge.content.slagfront.tables import read_table

NAME = "Slagfront"
VERSION = "1"  # goes up whenever a match could play differently
FULL_NAME = f"{NAME} {VERSION}"


def game_files() -> dict[str, bytes]:
    rules = GAME_DATA / "rules"
    paths = sorted([*rules.rglob("*.lua"), rules / "menu.txt"])
    files = {path.relative_to(rules).as_posix(): path.read_bytes() for path in paths}
    files["modinfo.lua"] = lua_file(
        {
            "name": NAME,
            "shortname": "SLAG",
            "version": VERSION,
            "description": "A small game in the style of Total Annihilation, made for spring-cbr",
            "modtype": 1,
            "depend": ["Spring Cursors"],
        }
    )
    files["units/all.lua"] = lua_file(unit_definitions())
    files["gamedata/armordefs.lua"] = lua_file(armour_classes())
    files |= {f"unittextures/{name}": image for name, image in models.textures().items()}
    for unit in read_table("units.txt"):
        # Dearer mobile units look larger.
        growth = 1 if unit["motion"] == "static" else min(1.5, (int(unit["metal"]) / 200) ** 0.2)
        scale = round(8 * footprint(unit) * growth, 1)
        files[f"objects3d/{unit['name']}.s3o"] = models.model(unit["motion"], unit["shape"], scale)
        title = unit["title"].replace("_", " ")
        files[f"unitpics/{unit['name']}.png"] = models.build_picture(unit["motion"], unit["shape"], title)
    return files
