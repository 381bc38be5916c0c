"""The three grids of the grid study: reconstructions, chosen by `maps.grid_choice`."""

from pathlib import Path

GRID_FILES = tuple(Path(__file__).with_name(f"grid{number}.txt") for number in (1, 2, 3))
