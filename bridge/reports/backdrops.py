"""Paints the backdrop of a match's map. Its heights and metal are not in the recording, so they are looked up."""

import base64
import io
import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from bridge.content.lookup import ask_unitsync, searched_folders
from bridge.content.map_archive import VERSION as MAP_VERSION
from bridge.content.map_description import bundled_terrains
from bridge.engine.cache import cache_root, whole_folder
from bridge.engine.system import ENGINE
from casebase.domain.arena import Arena
from casebase.domain.arrays import Floats
from casebase.domain.observations import ELMOS_PER_SQUARE
from casebase.domain.recording import Recording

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


# Pale and greyish, so that the two armies are the only strong colours.
_WATER = {-100: (176, 200, 214), 0: (203, 220, 228)}
_LAND = {0: (238, 236, 222), 60: (231, 234, 222), 160: (214, 212, 194), 360: (190, 184, 172)}
_UNKNOWN, _TRODDEN, _SAILED = np.array([(216, 217, 212), (238, 240, 229), (203, 220, 228)])
_SKETCH_CELLS = 128  # along the longer side
_MINE_SPACING = 96  # elmos; mines that stood nearer to each other were on one spot


class Backdrops:
    """Paints each map once, for however many matches."""

    def __init__(self, data_folders: Sequence[Path] = ()) -> None:
        self._data_folders = data_folders
        self._painted: dict[object, dict[str, Any] | None] = {}

    def of(self, recording: Recording) -> dict[str, Any]:
        """If the map cannot be found, a sketch of what the match's units show of it."""
        arena, checksum = recording.arena, recording.builds.get("map", "")
        key = arena.map, arena.width, arena.height, checksum
        if key not in self._painted:
            self._painted[key] = None
            if relief := find_relief(arena, checksum, self._data_folders):
                self._painted[key] = {
                    "image": _jpeg(_shaded(relief, arena)),
                    "metal": relief.metal,
                    "isSketch": False,
                }
        ground = self._painted[key] or {"image": _jpeg(_sketch(recording)), "metal": [], "isSketch": True}
        # Some maps have their scripts lay out the metal.
        return ground | {"metal": ground["metal"] or _mines(recording)}


def _shaded(relief: Relief, arena: Arena) -> Floats:
    """Coloured by height and lit from the west."""
    heights = relief.heights

    def coloured(stops: dict[int, tuple[int, int, int]], levels: Floats) -> Floats:
        return np.dstack([np.interp(levels, list(stops), each) for each in np.array(list(stops.values())).T])

    # A map that lies high, or has great mountains, is brought into the range of the colours.
    floor = max(heights.min() - 60, 0)
    land = (heights - floor) / max((heights.max() - floor) / max(_LAND), 1)
    colour = np.where((heights < 0)[..., None], coloured(_WATER, heights), coloured(_LAND, land))
    south, east = np.gradient(np.maximum(heights, 0), arena.width / heights.shape[1])
    return np.asarray(colour * (1 + 0.1 * np.tanh(1.6 * (0.4 * south + east)))[..., None])


def _sketch(recording: Recording) -> Floats:
    """Land where units stood or drove, and water where ships did."""
    from scipy.ndimage import gaussian_filter

    arena, units = recording.arena, recording.observations.units
    size = np.array([arena.height, arena.width])
    cells = np.maximum(_SKETCH_CELLS * size // size.max(), 1)
    picture = np.broadcast_to(_UNKNOWN, (*cells, 3)).astype(float)
    for motions, colour in ((("static", "bot", "vehicle"), _TRODDEN), (("ship",), _SAILED)):
        those = units[np.array([kind.motion in motions for kind in arena.unit_types])[units["type"] - 1]]
        edges = [
            np.linspace(0, side / ELMOS_PER_SQUARE, count + 1)
            for side, count in zip(size, cells, strict=True)
        ]
        visits = np.histogram2d(those["z"], those["x"], edges)[0]
        picture += (colour - picture) * np.tanh(14 * gaussian_filter(visits.clip(0, 1), 2))[..., None]
    return picture


def _mines(recording: Recording) -> list[Spot]:
    arena, units = recording.arena, recording.observations.units
    mines = units[arena.has_role("extractor")[units["type"] - 1]]
    places = np.unique(np.column_stack([mines["x"], mines["z"]]), axis=0).astype(int) * ELMOS_PER_SQUARE
    spots = []
    while len(places):
        x, z = places[0].tolist()
        spots.append((round(x / arena.width, 4), round(z / arena.height, 4)))
        places = places[np.hypot(*(places - places[0]).T) > _MINE_SPACING]
    return spots


def _jpeg(colours: Floats) -> str:
    image = Image.fromarray(colours.clip(0, 255).round().astype(np.uint8))
    image.save(stream := io.BytesIO(), "JPEG", quality=92, subsampling=0, optimize=True)
    return "data:image/jpeg;base64," + base64.b64encode(stream.getvalue()).decode()
