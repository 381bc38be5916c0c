"""Paints the backdrop of a match's map."""

import base64
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from bridge.content.relief import Relief, Spot, find_relief
from casebase.domain.arena import Arena
from casebase.domain.arrays import Floats
from casebase.domain.observations import ELMOS_PER_SQUARE
from casebase.domain.recording import Recording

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
