"""A map's description, and the heights and metal that follow from it."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bridge.content.folders import MAP_DATA

Point = tuple[float, float]

GROUND_LEVEL = 60.0
SQUARES_PER_SIZE = 64
ELMOS_PER_SQUARE = 8


@dataclass(frozen=True)
class Ridge:
    """Raised ground along a line, or a lake when the height is negative."""

    start: Point
    end: Point
    width: float
    height: float


@dataclass(frozen=True)
class Terrain:
    """Mirrored in the main diagonal, because AAI treats x and z alike but not north and south."""

    name: str
    description: str
    size: int
    start: Point
    metal: tuple[Point, ...]
    ridges: tuple[Ridge, ...]

    @classmethod
    def read(cls, path: Path) -> "Terrain":
        fields = tomllib.loads(path.read_text())
        ridges = [Ridge(r["from"], r["to"], r["width"], r["height"]) for r in fields.pop("ridges", [])]
        return cls(**fields, ridges=tuple(ridges))

    @property
    def squares(self) -> int:
        return self.size * SQUARES_PER_SIZE

    def starts(self) -> list[tuple[int, int]]:
        x, z = (round(fraction * self.squares * ELMOS_PER_SQUARE) for fraction in self.start)
        return [(x, z), (z, x)]

    def heights(self) -> NDArray[np.float64]:
        """In elmos, at every corner of a square."""
        steps = np.arange(self.squares + 1) / self.squares
        x, z = np.meshgrid(steps, steps)
        relief = np.zeros_like(x)
        for ridge in self.ridges:
            (x0, z0), dx, dz = ridge.start, ridge.end[0] - ridge.start[0], ridge.end[1] - ridge.start[1]
            along = np.clip(((x - x0) * dx + (z - z0) * dz) / (dx * dx + dz * dz or 1), 0, 1)
            distance = np.sqrt((x - x0 - along * dx) ** 2 + (z - z0 - along * dz) ** 2)
            nearness = np.clip(1 - distance / ridge.width, 0, 1)
            relief += ridge.height * nearness * nearness * (3 - 2 * nearness)
        return GROUND_LEVEL + np.where(abs(relief) >= abs(relief.T), relief, relief.T)

    def metal_map(self) -> NDArray[np.uint8]:
        """One cell for every two squares. A spot is two by two full cells."""
        cells = self.squares // 2
        metal = np.zeros((cells, cells), np.uint8)
        for spot in self.metal:
            x, z = (round(fraction * cells) for fraction in spot)
            metal[z - 1 : z + 1, x - 1 : x + 1] = 255
        return np.maximum(metal, metal.T)


def bundled_terrains() -> list[Terrain]:
    return [Terrain.read(path) for path in sorted(MAP_DATA.glob("*.toml"))]
