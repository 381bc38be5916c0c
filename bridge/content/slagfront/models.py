"""Unit models made of tapered boxes, in the engine's S3O format, with their texture and build pictures."""

import io
import struct
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

# The texture is a row of swatches; the engine paints the team's colour where alpha is set.
TEAM, STEEL, DARK, GLOW = range(4)
_SWATCHES = np.array([(90, 90, 90, 255), (175, 180, 188, 0), (52, 55, 62, 0), (60, 110, 200, 0)], np.uint8)


class Box(NamedTuple):
    """In units of half the footprint. `taper` is the size of the top against the bottom."""

    paint: int
    centre: tuple[float, float]  # x, z
    floor: float
    size: tuple[float, float, float]
    taper: float = 1.0


def _pair(paint: int, x: float, z: float, floor: float, size: tuple[float, float, float]) -> list[Box]:
    return [Box(paint, (side * x, z), floor, size) for side in (-1, 1)]


_LEGS = _pair(DARK, 0.35, 0, 0, (0.35, 0.7, 0.5))
_TRACKS = [*_pair(DARK, 0.65, 0, 0, (0.45, 0.45, 1.9)), Box(STEEL, (0, 0), 0.2, (1.2, 0.5, 1.7), 0.85)]
_SLAB = [Box(DARK, (0, 0), 0, (1.9, 0.15, 1.9))]
_FUSELAGE = [Box(STEEL, (0, 0), 0.2, (0.45, 0.4, 2.2), 0.7), Box(TEAM, (0, -0.9), 0.5, (0.1, 0.5, 0.4))]
_CHASSIS = {"bot": _LEGS, "vehicle": _TRACKS, "static": _SLAB, "air": _FUSELAGE}
_TORSO = Box(TEAM, (0, 0), 0.7, (1.0, 0.55, 0.9), 0.75)
_TOPS = {
    "commander": [
        Box(TEAM, (0, 0), 0.7, (1.2, 1.2, 0.9), 1.3),
        Box(GLOW, (0, 0.1), 1.9, (0.6, 0.5, 0.6), 0.7),
        *_pair(STEEL, 0.95, 0.4, 1.3, (0.35, 0.35, 1.4)),
    ],
    "builder": [_TORSO, Box(GLOW, (0, 0.5), 1.25, (0.3, 0.3, 1.2))],
    "scout": [Box(TEAM, (0, 0), 0.7, (0.7, 0.3, 0.9), 0.5), Box(STEEL, (0, -0.2), 1, (0.08, 0.7, 0.08))],
    "raider": [_TORSO, *_pair(STEEL, 0.6, 0.45, 0.9, (0.18, 0.18, 1.0))],
    "launcher": [_TORSO, *_pair(STEEL, 0.55, 0, 1.2, (0.45, 0.45, 1.1))],
    "tank": [_TORSO, Box(DARK, (0, 0.9), 0.9, (0.22, 0.22, 1.2))],
    "howitzer": [_TORSO, Box(DARK, (0, 0.8), 1.25, (0.3, 0.3, 2.0))],
    "fighter": [Box(TEAM, (0, -0.2), 0.3, (2.0, 0.12, 0.7), 0.8)],
    "bomber": [Box(TEAM, (0, 0), 0.3, (3.0, 0.15, 0.9)), *_pair(DARK, 0.8, 0, 0.1, (0.3, 0.3, 1.1))],
    "gunship": [Box(TEAM, (0, 0.2), 0.3, (1.6, 0.2, 0.5)), *_pair(DARK, 0.9, 0.2, 0.4, (0.7, 0.15, 0.7))],
    "mine": [Box(STEEL, (0, 0), 0.15, (1.2, 0.6, 1.2), 0.5), Box(TEAM, (0, 0), 0.75, (1.5, 0.15, 0.4))],
    "solar": [Box(TEAM, (0, 0), 0.15, (0.3, 0.45, 1.7)), *_pair(GLOW, 0.55, 0, 0.35, (0.7, 0.08, 1.7))],
    "reactor": [Box(STEEL, (0, 0), 0.15, (1.6, 1.0, 1.6), 0.6), Box(TEAM, (0, 0), 1.15, (0.8, 0.25, 0.8))],
    "depot": [*_pair(STEEL, 0.45, 0, 0.15, (0.75, 0.8, 1.6)), Box(TEAM, (0, 0), 0.95, (1.7, 0.1, 0.6))],
    "mast": [Box(STEEL, (0, 0), 0.15, (0.8, 2.2, 0.8), 0.3), Box(TEAM, (0, 0.2), 2.3, (1.5, 0.5, 0.3))],
    "tower": [
        Box(STEEL, (0, 0), 0.15, (1.3, 1.5, 1.3), 0.6),
        Box(TEAM, (0, 0), 1.65, (1.1, 0.6, 1.1), 0.8),
        Box(DARK, (0, 0.9), 1.85, (0.22, 0.22, 1.2)),
    ],
    "factory": [
        *_pair(STEEL, 0.8, 0, 0.15, (0.3, 0.6, 1.8)),
        *_pair(TEAM, 0.8, 0, 0.75, (0.34, 0.08, 1.8)),
        Box(TEAM, (0, -0.7), 0.75, (1.9, 0.12, 0.4)),
    ],
}
MOTIONS, SHAPES = tuple(_CHASSIS), tuple(_TOPS)
_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))


def _mesh(boxes: list[Box], scale: float) -> tuple[bytes, bytes, int]:
    vertices = []
    for box in boxes:
        width, height, depth = box.size
        corners = scale * np.array(
            [
                (
                    box.centre[0] + x * width * shrink,
                    box.floor + y * height,
                    box.centre[1] + z * depth * shrink,
                )
                for x in (-0.5, 0.5)
                for y, shrink in ((0, 1.0), (1, box.taper))
                for z in (-0.5, 0.5)
            ]
        )
        for face in _FACES:
            quad = corners[list(face)]
            normal = np.cross(quad[1] - quad[0], quad[2] - quad[0])
            vertices += [
                [*point, *normal / np.linalg.norm(normal), (box.paint + 0.5) / 4, 0.5] for point in quad
            ]
    triangles = np.arange(0, len(vertices), 4)[:, None] + np.array([0, 1, 2, 0, 2, 3])
    return np.array(vertices, "<f4").round(4).tobytes(), triangles.astype("<i4").tobytes(), len(vertices)


def model(motion: str, shape: str, scale: float) -> bytes:
    """Three pieces: the body, a top that turns to aim, and the point that shots leave from."""
    height = scale * max(box.floor + box.size[1] for box in _TOPS[shape])
    pieces = [("body", _CHASSIS[motion], 0.0), ("top", _TOPS[shape], 0.0), ("muzzle", [], 0.85 * height)]
    blob = bytearray(52)

    def append(data: bytes) -> int:
        blob.extend(data)
        return len(blob) - len(data)

    child = None
    for name, boxes, lift in reversed(pieces):
        vertices, indexes, count = _mesh(boxes, scale)
        children = (0, 0) if child is None else (1, append(struct.pack("<i", child)))
        geometry = (count, append(vertices), 0, 0, len(indexes) // 4, append(indexes))
        child = append(
            struct.pack("<10i3f", append(name.encode() + b"\0"), *children, *geometry, 0, 0, lift, 0)
        )
    textures = append(b"paint.png\0"), append(b"shine.png\0")
    header = (b"Spring unit", 0, 1.1 * scale, height, 0, height / 2, 0, child, 0, *textures)
    blob[:52] = struct.pack("<12si5f4i", *header)
    return bytes(blob)


def _png(image: Image.Image) -> bytes:
    image.save(content := io.BytesIO(), "png")
    return content.getvalue()


def textures() -> dict[str, bytes]:
    paint = Image.fromarray(np.tile(np.repeat(_SWATCHES, 16, axis=0), (64, 1, 1)))
    return {"paint.png": _png(paint), "shine.png": _png(Image.new("RGBA", (4, 4), (0, 20, 0, 255)))}


def build_picture(motion: str, shape: str, title: str) -> bytes:
    """The unit from above, over its name, since the engine's build menu shows no names."""
    side, zoom = 112, 30
    image = Image.new("RGBA", (side, side), (40, 54, 36, 255))
    for box in sorted(_CHASSIS[motion] + _TOPS[shape], key=lambda box: box.floor + box.size[1]):
        (left, right), (top, bottom) = (
            [round(origin + zoom * (middle + edge * extent / 2)) for edge in (-1, 1)]
            for origin, middle, extent in zip((side / 2, side / 3), box.centre, box.size[::2], strict=True)
        )
        colour = (230, 140, 40) if box.paint == TEAM else _SWATCHES[box.paint, :3].tolist()
        image.paste((*colour, 255), (left, top, right, bottom))
    name, font = "\n".join(title.split()), ImageFont.load_default(19)
    ImageDraw.Draw(image).text(
        (side / 2, side - 2), name, "white", font, anchor="md", spacing=0, align="center"
    )
    return _png(image)
