"""The bundled game and maps as a Spring data folder."""

import io
import zipfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from bridge.content.folders import GAME_DATA, MAP_DATA
from bridge.content.map_archive import VERSION, map_files
from bridge.content.map_description import bundled_terrains
from bridge.content.slagfront.archive import FULL_NAME, NAME, game_files
from bridge.engine.cache import cached_folder, fingerprint, source_files

GAMES = {FULL_NAME: [NAME]}
_GENERATORS = ("lua", "map_archive", "map_description", "terrain")


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


@cache
def bundled_maps() -> list[str]:
    return [f"{terrain.name} {VERSION}" for terrain in bundled_terrains()]


@cache
def generators_build() -> str:
    """The fingerprint of the code that makes archives from tables and descriptions."""
    here = Path(__file__).parent
    return fingerprint(*source_files(here / "slagfront"), *(here / f"{name}.py" for name in _GENERATORS))


@cache
def bundled_folder() -> Path:
    data = [*source_files(GAME_DATA), *sorted(MAP_DATA.glob("*.toml"))]
    return cached_folder("bundled/" + fingerprint(generators_build(), *data), _fill)


def _fill(folder: Path) -> None:
    for kind in ("games", "maps"):
        (folder / kind).mkdir()
    (folder / "games" / f"{NAME.lower()}.sdz").write_bytes(zipped(game_files()))
    for terrain in bundled_terrains():
        (folder / "maps" / f"spring-cbr-{terrain.name.lower()}.sdz").write_bytes(zipped(map_files(terrain)))
