"""A map's shape, and the heights and metal that follow from it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Point = tuple[float, float]

GROUND_LEVEL = 60.0
LOWEST, HIGHEST = -128.0, 384.0  # the water's surface is at 0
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
    ally_start: Point | None = None  # for two against two

    @property
    def squares(self) -> int:
        return self.size * SQUARES_PER_SIZE

    def starts(self) -> list[tuple[int, int]]:
        """The even ones are one side's, and the odd ones their mirror images."""
        side = self.squares * ELMOS_PER_SQUARE
        ours = [(round(x * side), round(z * side)) for x, z in filter(None, (self.start, self.ally_start))]
        return [start for x, z in ours for start in ((x, z), (z, x))]

    def heights(self) -> NDArray[np.float64]:
        """In elmos, at every corner of a square."""
        steps = np.arange(self.squares + 1) / self.squares
        return self.height_at(*np.meshgrid(steps, steps))

    def height_at(self, x: NDArray[np.float64], z: NDArray[np.float64]) -> NDArray[np.float64]:
        relief, mirrored = self._relief(x, z), self._relief(z, x)
        return GROUND_LEVEL + np.where(abs(relief) >= abs(mirrored), relief, mirrored)

    def _relief(self, x: NDArray[np.float64], z: NDArray[np.float64]) -> NDArray[np.float64]:
        relief = np.zeros_like(x)
        for ridge in self.ridges:
            (x0, z0), dx, dz = ridge.start, ridge.end[0] - ridge.start[0], ridge.end[1] - ridge.start[1]
            along = np.clip(((x - x0) * dx + (z - z0) * dz) / (dx * dx + dz * dz or 1), 0, 1)
            distance = np.sqrt((x - x0 - along * dx) ** 2 + (z - z0 - along * dz) ** 2)
            nearness = np.clip(1 - distance / ridge.width, 0, 1)
            relief += ridge.height * nearness * nearness * (3 - 2 * nearness)
        return relief

    def metal_map(self) -> NDArray[np.uint8]:
        """One cell for every two squares. A spot is two by two full cells."""
        cells = self.squares // 2
        metal = np.zeros((cells, cells), np.uint8)
        for spot in self.metal:
            x, z = (round(fraction * cells) for fraction in spot)
            metal[z - 1 : z + 1, x - 1 : x + 1] = 255
        return np.maximum(metal, metal.T)
