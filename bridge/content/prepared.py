"""A game and a map, laid out and ready for any number of matches."""

import base64
import itertools
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bridge.content.lookup import Content, ask_unitsync
from bridge.content.overlay import overlay_archive
from bridge.engine.cache import archives_stamp, cached_folder, fingerprint
from bridge.engine.engines import SPRING, Engine
from bridge.engine.plugin import SOURCES
from casebase.domain.errors import UserError
from casebase.domain.recording import DEALT

Position = tuple[float, float]
# In place of a faction: the seed gives one. Some games list it among their factions, for a lobby to resolve.
RANDOM = "random"


@dataclass(frozen=True)
class PreparedContent:
    key: str  # changes whenever an archive does
    game: str
    map: str
    folders: tuple[Path, ...]
    size: Position
    starts: tuple[Position, ...]  # the even ones are one side's; the first two are a duel's
    options: dict[str, str]  # the game's own defaults, which a lobby would send
    choices: dict[str, list[str]]  # the values that an option can have; none if it is free
    numbers: list[str]  # the options that are numbers
    factions: tuple[str, ...]
    lua_ais: tuple[str, ...]
    checksums: dict[str, str]  # of the game's and the map's files
    start_units: dict[str, str] = field(default_factory=dict)  # the name of each faction's
    engine: Engine = SPRING

    def faction(self, wanted: str | None, draw: int | None = None) -> str:
        """Its name in the game, or nothing if the start script is to leave it open."""
        if wanted is None:
            return self.factions[0] if self.factions else ""
        drawn = RANDOM if draw is None or not self.factions else self.factions[draw % len(self.factions)]
        known = {DEALT: "", RANDOM: drawn, **{name.casefold(): name for name in self.factions}}
        if wanted.casefold() not in known:
            raise UserError(
                f"{self.game} has no faction {wanted!r}. Use one of {', '.join([*self.factions, RANDOM, DEALT])}."
            )
        return known[wanted.casefold()]


def prepare_content(content: Content, *, headless: bool) -> PreparedContent:
    here = Path(__file__).parent
    code = sorted([*(SOURCES / "lua").glob("*.lua"), *here.glob("*.lua"), *here.glob("*.py")])
    key = fingerprint(repr((content, headless)), *code, archives_stamp(content.folders))

    def fill(folder: Path) -> None:
        short_name = ask_unitsync(content.folders, engine=content.engine)["games"][content.game][1]
        details = ask_unitsync(content.folders, content.game, content.map, engine=content.engine)
        entry_points = {path: base64.b64decode(code) for path, code in details["entry_points"].items()}
        (folder / "games").mkdir()
        overlay = overlay_archive(content.game, short_name, entry_points, headless=headless)
        (folder / "games" / "spring-cbr-overlay.sdz").write_bytes(overlay)
        (folder / "details.json").write_text(json.dumps(details))

    folder = cached_folder(f"stages/{key}", fill)
    details = json.loads((folder / "details.json").read_text())
    width, height = details["size"]
    heights = {
        (x, z): above_water
        for (x, z), above_water in zip(details["starts"], details["heights"], strict=True)
        if 0 < x < width and 0 < z < height
    }
    dry = [start for start in heights if heights[start] >= 0]
    return PreparedContent(
        key,
        content.game,
        content.map,
        (folder, *content.folders),
        (width, height),
        paired_starts(dry if len(dry) >= 2 else [*heights], width, height),
        details["options"],
        details["choices"],
        details["numbers"],
        tuple(name for name in details["factions"] if name.casefold() != RANDOM),
        tuple(details["lua_ais"]),
        details["checksums"],
        {
            faction.lower(): unit.lower()
            for faction, unit in zip(details["factions"], details["start_units"], strict=True)
            if faction.casefold() != RANDOM
        },
        content.engine,
    )


def paired_starts(starts: Sequence[Position], width: float, height: float) -> tuple[Position, ...]:
    """Those of a duel, and then for each side in turn the free one that is nearest to its first."""
    paired = [*opposite_starts(starts, width, height)]
    while pairs := [*itertools.permutations([start for start in starts if start not in paired], 2)]:
        paired += min(pairs, key=lambda pair: sum(map(math.dist, pair, paired)))
    return tuple(paired)


def opposite_starts(starts: Sequence[Position], width: float, height: float) -> tuple[Position, Position]:
    """The two that lie furthest apart; opposite corners if the map has no two."""
    if len(starts) < 2:
        return (0.8 * width, 0.2 * height), (0.2 * width, 0.8 * height)
    return max(itertools.combinations(starts, 2), key=lambda pair: math.dist(*pair))
