"""Looks up the heights and the metal of a match's map, which its recording does not hold."""

import base64
import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from bridge.content.lookup import ask_unitsync, searched_folders
from bridge.content.map_archive import VERSION as MAP_VERSION
from bridge.content.map_description import bundled_terrains
from bridge.engine.cache import cache_root, whole_folder
from bridge.engine.system import ENGINE
from casebase.domain.arena import Arena
from casebase.domain.arrays import Floats
from casebase.domain.observations import ELMOS_PER_SQUARE

Spot = tuple[float, float]  # in shares of the map's width and height

_MOST_SPOTS = 500  # more are a field of metal, on which no place is special


@dataclass(frozen=True, eq=False)
class Relief:
    heights: Floats  # [south, east], in elmos above the water
    richness: np.ndarray  # [south, east], in metal

    @cached_property
    def metal(self) -> list[Spot]:
        return _spots(self.richness)


def find_relief(arena: Arena, checksum: str, data_folders: Sequence[Path]) -> Relief | None:
    """Of a map that was played on this machine, of a bundled one, or of one in Spring's data folders."""
    return _played(arena, checksum) or _bundled(arena) or _installed(arena, data_folders)


def _bundled(arena: Arena) -> Relief | None:
    for terrain in bundled_terrains():
        side = terrain.squares * ELMOS_PER_SQUARE
        if (arena.map, arena.width, arena.height) == (f"{terrain.name} {MAP_VERSION}", side, side):
            return Relief(terrain.heights()[1::2, 1::2], terrain.metal_map())
    return None


def _played(arena: Arena, checksum: str) -> Relief | None:
    """The checksum tells apart the drafts of a map that all have one name."""
    for path in sorted(cache_root().glob("stages/*/details.json")):
        if f'"{checksum}"'.encode() in path.read_bytes() and whole_folder(f"stages/{path.parent.name}"):
            details = json.loads(path.read_bytes())
            if details.get("relief", {}).get("map") == arena.map and details["checksums"]["map"] == checksum:
                return _decoded(details["relief"])
    return None


def _installed(arena: Arena, data_folders: Sequence[Path]) -> Relief | None:
    folders = tuple(folder for folder in searched_folders(data_folders) if (folder / "maps").is_dir())
    if folders and ENGINE.locate() and arena.map in ask_unitsync(folders)["maps"]:
        return _decoded(ask_unitsync(folders, arena.map))
    return None


def _decoded(relief: dict[str, Any]) -> Relief | None:
    def layer(name: str, kind: str) -> np.ndarray:
        samples = np.frombuffer(zlib.decompress(base64.b64decode(relief[name]["samples"])), kind)
        return samples.reshape(relief[name]["rows"], -1)

    if not (relief["height"]["rows"] and relief["metal"]["rows"]):  # Spring could not read the map
        return None
    low, high = relief["range"]
    return Relief(low + (high - low) * (layer("height", "u2") / 65536), layer("metal", "u1"))


def _spots(metal: np.ndarray) -> list[Spot]:
    """The middle of each patch of rich ground."""
    from scipy import ndimage

    is_rich = metal > metal.max() // 2
    patches, count = ndimage.label(is_rich, np.ones((3, 3)))
    if count > _MOST_SPOTS or is_rich.mean() > 0.2:
        return []
    middles = np.array(ndimage.center_of_mass(is_rich, patches, range(1, count + 1))).reshape(-1, 2)
    return [(x, z) for z, x in ((middles + 0.5) / metal.shape).round(4).tolist()]
