"""The bundled game and maps as a Spring data folder."""

import io
import zipfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import game
import maps
from bridge.engine.cache import cached_folder, fingerprint, source_files
from game.archive import FULL_NAME, NAME, game_files
from maps.archive import VERSION, map_files
from maps.terrain import bundled_terrains

GAMES = {FULL_NAME: [NAME]}


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def bundled_maps() -> list[str]:
    return [f"{terrain.name} {VERSION}" for terrain in bundled_terrains()]


@cache
def bundled_folder() -> Path:
    sources = [path for package in (game, maps) for path in source_files(Path(package.__path__[0]))]
    return cached_folder(
        "bundled/" + fingerprint(*(path for path in sources if "grid" not in path.parent.name)), _fill
    )


def _fill(folder: Path) -> None:
    for kind in ("games", "maps"):
        (folder / kind).mkdir()
    (folder / "games" / f"{NAME.lower()}.sdz").write_bytes(zipped(game_files()))
    for terrain in bundled_terrains():
        (folder / "maps" / f"spring-cbr-{terrain.name.lower()}.sdz").write_bytes(zipped(map_files(terrain)))
