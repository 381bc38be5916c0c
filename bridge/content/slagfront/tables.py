"""Reads the game's two tables."""

from bridge.content.folders import GAME_DATA

Row = dict[str, str]


def read_table(name: str) -> list[Row]:
    """Rows of a table whose columns are separated by spaces. Cells that hold a dash are left out."""
    lines = (GAME_DATA / name).read_text().splitlines()
    header, *rows = [line.split() for line in lines if line.strip() and not line.startswith("#")]
    return [{key: cell for key, cell in zip(header, row, strict=True) if cell != "-"} for row in rows]
