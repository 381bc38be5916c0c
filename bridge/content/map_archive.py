"""The files of a map's archive: its description in Lua, its heights (SMF) and its ground tiles (SMT)."""

import struct
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bridge.content.lua import lua_file
from bridge.content.terrain import GROUND_LEVEL, HIGHEST, LOWEST, Terrain

VERSION = "1"  # goes up whenever a match could play differently
_TILE_SQUARES = 4  # along a tile's side
_MINIMAP_MIPS = 9
_METAL_COLOUR = (205, 215, 230)
# The default haze hides the ground when the whole map is in view.
_LOOK = {
    "atmosphere": {"fogstart": 0.95, "fogcolor": [0.12, 0.14, 0.17], "skycolor": [0.12, 0.14, 0.17]},
    "lighting": {
        "sundir": [0.5, 1.0, 0.6],
        "groundambientcolor": [0.55, 0.55, 0.6],
        "grounddiffusecolor": [0.8, 0.78, 0.7],
        "unitambientcolor": [0.55, 0.55, 0.58],
    },
}


def map_files(terrain: Terrain, version: str = VERSION) -> dict[str, bytes]:
    stem = terrain.name.lower()
    info = {
        "name": terrain.name,
        "version": version,
        "description": terrain.description,
        "mapfile": f"maps/{stem}.smf",
        "modtype": 3,
        "depend": ["Map Helper v1"],
        "notdeformable": True,
        "gravity": 130,
        "maxmetal": 2,
        "extractorradius": 60,
        "teams": {team: {"startpos": {"x": x, "z": z}} for team, (x, z) in enumerate(terrain.starts())},
        **_LOOK,
    }
    heights, metal = terrain.heights(), terrain.metal_map()
    return {
        "mapinfo.lua": lua_file(info),
        f"maps/{stem}.smf": smf(heights, metal, f"{stem}.smt"),
        f"maps/{stem}.smt": _smt(_tiled(_ground(heights, metal))[0]),
    }


def _ground(heights: NDArray[np.float64], metal: NDArray[np.uint8]) -> NDArray[np.uint16]:
    """Each square's colour, by its height, in 16 bits."""
    stops: Sequence[float] = [LOWEST, 0, GROUND_LEVEL, GROUND_LEVEL + 90, HIGHEST]
    colours = np.array([(40, 60, 80), (150, 140, 100), (92, 116, 66), (118, 104, 84), (205, 205, 200)])
    middles = (heights[:-1, :-1] + heights[1:, 1:]) / 2
    ground = np.stack([np.interp(middles, stops, channel) for channel in colours.T], axis=-1)
    ground[metal.repeat(2, axis=0).repeat(2, axis=1) > 0] = _METAL_COLOUR
    red, green, blue = np.moveaxis(ground.astype(np.uint16), -1, 0)
    return np.asarray((red >> 3) << 11 | (green >> 2) << 5 | blue >> 3, np.uint16)


def _tiled(ground: NDArray[np.uint16]) -> tuple[NDArray[np.uint16], NDArray[np.intp]]:
    """The different tiles, and which of them lies at each place."""
    side = _TILE_SQUARES
    places = ground.reshape(len(ground) // side, side, -1, side).swapaxes(1, 2).reshape(-1, side, side)
    return np.unique(places, axis=0, return_inverse=True)


def _dxt1(colours: NDArray[np.uint16]) -> NDArray[np.uint16]:
    """A plain block of four by four texels for each colour."""
    return np.stack([colours, colours, 0 * colours, 0 * colours], axis=-1).astype("<u2")


def _smt(tiles: NDArray[np.uint16]) -> bytes:
    """A tile has 32 by 32 texels, and three smaller copies."""
    copies = [tiles.repeat(2, axis=1).repeat(2, axis=2), tiles, tiles[:, ::2, ::2], tiles[:, 2, 2]]
    blocks = _dxt1(np.hstack([copy.reshape(len(tiles), -1) for copy in copies]))
    return struct.pack("<16s4i", b"spring tilefile", 1, len(tiles), 32, 1) + blocks.tobytes()


def smf(heights: NDArray[np.float64], metal: NDArray[np.uint8], tile_file: str) -> bytes:
    rows, columns = heights.shape[0] - 1, heights.shape[1] - 1
    share = np.clip((heights - LOWEST) / (HIGHEST - LOWEST), 0, 1)
    ground = _ground(heights, metal)
    tiles, places = _tiled(ground)
    minimap = b""
    for mip in range(_MINIMAP_MIPS):
        down, across = (np.arange(256 >> mip) * extent // (256 >> mip) for extent in ground.shape)
        minimap += _dxt1(ground[np.ix_(down, across)]).tobytes()
    tile_list = struct.pack("<3i", 1, len(tiles), len(tiles)) + tile_file.encode() + b"\0"
    sections = [
        np.round(share * 65535).astype("<u2").tobytes(),
        bytes(metal.size),  # terrain types
        tile_list + places.astype("<i4").tobytes(),
        minimap,
        metal.tobytes(),
        struct.pack("<2i", 0, 0),  # features
    ]
    offsets = 80 + np.cumsum([0, *map(len, sections[:-1])])
    header = (b"spring map file", 1, 1, columns, rows, 8, 8, 32, LOWEST, HIGHEST, *offsets, 0)
    return struct.pack("<16s7i2f7i", *header) + b"".join(sections)
