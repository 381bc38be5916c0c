"""The files of a map's archive: its description in Lua, its heights (SMF) and its ground tiles (SMT)."""

import struct
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from game.lua import lua_file
from maps.terrain import GROUND_LEVEL, Terrain

VERSION = "1"  # goes up whenever a match could play differently
_LOWEST, _HIGHEST = -128.0, 384.0
_SHADES = 24
_TILE_BLOCKS, _MINIMAP_MIPS = 85, 9


def map_files(terrain: Terrain) -> dict[str, bytes]:
    stem = terrain.name.lower()
    info = {
        "name": terrain.name,
        "version": VERSION,
        "description": terrain.description,
        "mapfile": f"maps/{stem}.smf",
        "modtype": 3,
        "depend": ["Map Helper v1"],
        "notdeformable": True,
        "gravity": 130,
        "maxmetal": 2,
        "extractorradius": 60,
        "teams": {team: {"startpos": {"x": x, "z": z}} for team, (x, z) in enumerate(terrain.starts())},
    }
    heights, metal = terrain.heights(), terrain.metal_map()
    tiles = _dxt1(_palette()).repeat(_TILE_BLOCKS, axis=0).tobytes()
    return {
        "mapinfo.lua": lua_file(info),
        f"maps/{stem}.smf": smf(heights, metal, f"{stem}.smt"),
        f"maps/{stem}.smt": struct.pack("<16s4i", b"spring tilefile", 1, _SHADES + 1, 32, 1) + tiles,
    }


def _palette() -> NDArray[np.float64]:
    """A colour for each band of height, and a last one for metal."""
    stops: Sequence[float] = [_LOWEST, 0, GROUND_LEVEL, GROUND_LEVEL + 90, _HIGHEST]
    colours = np.array([(40, 60, 80), (150, 140, 100), (92, 116, 66), (118, 104, 84), (205, 205, 200)])
    levels = np.linspace(_LOWEST, _HIGHEST, _SHADES)
    return np.vstack(
        [np.array([np.interp(levels, stops, channel) for channel in colours.T]).T, (190, 200, 215)]
    )


def _dxt1(colours: NDArray[np.float64]) -> NDArray[np.uint16]:
    """A plain block of four by four texels for each colour."""
    red, green, blue = colours.astype(np.uint16).T
    packed = (red >> 3) << 11 | (green >> 2) << 5 | blue >> 3
    return np.stack([packed, packed, 0 * packed, 0 * packed], axis=1).astype("<u2")


def smf(heights: NDArray[np.float64], metal: NDArray[np.uint8], tile_file: str) -> bytes:
    rows, columns = heights.shape[0] - 1, heights.shape[1] - 1
    share = np.clip((heights - _LOWEST) / (_HIGHEST - _LOWEST), 0, 1)
    shades = np.round(share[2::4, 2::4] * (_SHADES - 1)).astype("<i4")
    shades[metal.reshape(rows // 4, 2, columns // 4, 2).any(axis=(1, 3))] = _SHADES
    minimap = b""
    for mip in range(_MINIMAP_MIPS):
        down, across = (np.arange(256 >> mip) * extent // (256 >> mip) for extent in shades.shape)
        minimap += _dxt1(_palette())[shades[np.ix_(down, across)]].tobytes()
    sections = [
        np.round(share * 65535).astype("<u2").tobytes(),
        bytes(metal.size),  # terrain types
        struct.pack("<3i", 1, _SHADES + 1, _SHADES + 1) + tile_file.encode() + b"\0" + shades.tobytes(),
        minimap,
        metal.tobytes(),
        struct.pack("<2i", 0, 0),  # features
    ]
    offsets = 80 + np.cumsum([0, *map(len, sections[:-1])])
    header = (b"spring map file", 1, 1, columns, rows, 8, 8, 32, _LOWEST, _HIGHEST, *offsets, 0)
    return struct.pack("<16s7i2f7i", *header) + b"".join(sections)
