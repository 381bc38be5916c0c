"""The three grids of the grid study: reconstructions, chosen by `scripts.choose_grids`."""

from bridge.content.folders import MAP_DATA

GRID_FILES = tuple(MAP_DATA / "grids" / f"grid{number}.txt" for number in (1, 2, 3))
