"""The files of the bundled game's archive."""

from pathlib import Path

from bridge.content.folders import GAME_DATA
from bridge.content.lua import lua_file
from bridge.content.slagfront import models
from bridge.content.slagfront.definitions import armour_classes, footprint, unit_definitions
from bridge.content.slagfront.tables import read_tables
from bridge.engine.cache import source_files
from casebase.domain.errors import UserError

NAME = "Slagfront"
VERSION = "1"  # goes up whenever a match could play differently
FULL_NAME = f"{NAME} {VERSION}"
RULES_FOLDER = "rules"
MAX_RULES_BYTES = 100 << 20


def rule_files(folder: Path) -> dict[str, bytes]:
    """A copy without rules of its own has the bundled ones. Hidden files are an editor's or git's."""
    rules = (folder if (folder / RULES_FOLDER).exists() else GAME_DATA) / RULES_FOLDER
    inside = (path.relative_to(rules) for path in source_files(rules))
    paths = [path for path in inside if not any(part.startswith(".") for part in path.parts)]
    if sum((rules / path).stat().st_size for path in paths) > MAX_RULES_BYTES:
        raise UserError(
            f"{rules} holds over {MAX_RULES_BYTES >> 20} MB. Move out what is no rule, or pack the game yourself."
        )
    return {path.as_posix(): (rules / path).read_bytes() for path in paths}


def game_files(folder: Path = GAME_DATA, version: str = VERSION) -> dict[str, bytes]:
    tables, files = read_tables(folder), rule_files(folder)
    files["modinfo.lua"] = lua_file(
        {
            "name": NAME,
            "shortname": "SLAG",
            "version": version,
            "description": "A small game in the style of Total Annihilation, made for spring-cbr",
            "modtype": 1,
            "depend": ["Spring Cursors"],
        }
    )
    files["units/all.lua"] = lua_file(unit_definitions(tables))
    files["gamedata/armordefs.lua"] = lua_file(armour_classes(tables.units))
    files |= {f"unittextures/{name}": image for name, image in models.textures().items()}
    for unit in tables.units:
        # Dearer mobile units look larger.
        growth = 1 if unit["motion"] == "static" else min(1.5, (int(unit["metal"]) / 200) ** 0.2)
        scale = round(8 * footprint(unit) * growth, 1)
        files[f"objects3d/{unit['name']}.s3o"] = models.model(unit["motion"], unit["shape"], scale)
        title = unit["title"].replace("_", " ")
        files[f"unitpics/{unit['name']}.png"] = models.build_picture(unit["motion"], unit["shape"], title)
    return files
