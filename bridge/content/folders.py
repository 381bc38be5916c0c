"""Where the bundled game's and maps' data lies.

In a clone these are links to the top-level folders, which are no packages: users have a `game.py` of their own."""

from pathlib import Path

GAME_DATA = Path(__file__).parent / "data" / "game"
MAP_DATA = Path(__file__).parent / "data" / "maps"


GRID_FILES = tuple(MAP_DATA / "grids" / f"grid{number}.txt" for number in (1, 2, 3))
