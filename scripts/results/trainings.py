"""The trainings behind the shipped case bases, and those that are only measured."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import spring_cbr
from casebase.formats.casebase_file import BUNDLED, FILE_NAME

REPOSITORY = Path(__file__).parents[2]
MAPS = ["Divide", "Steppe", "Lakes", "Citadel", "Strait"]
LAND_MAPS, WALKABLE_MAPS = MAPS[:3], MAPS[:4]
BA_MAPS = ["Divide", "Red Comet", "Steppe", "Green River Confluence"]  # ours and real ones in turn
UNSEEN_MAP = "Frontier"  # no training may use it
METAL_FACTIONS = {"game": "Metal Factions", "side": "aven", "opponent_side": "aven"}
FULL_BUDGET = 1600  # one season and the skills
TRAININGS: dict[str, dict[str, Any]] = {
    "slagfront": {"folder": "slag", "seed": 51, "maps": MAPS, "games": FULL_BUDGET},
    "ba": {
        "folder": "ba",
        "seed": 42,
        "games": FULL_BUDGET,
        "maps": BA_MAPS,
        "game": "ba",
        "max_minutes": 12,
    },
}
# The case bases of the paper's experiment, as `collect` takes them. The method was not tuned on these seeds.
SMALL_DIVIDE = {"game": "ba", "map": "SmallDivide", "max_minutes": 60}
_WIDE: dict[str, Any] = {"folder": "paper", "strategies": "wide", "seed": 32}
COLLECTIONS: dict[str, dict[str, Any]] = {
    "paper": _WIDE | {"games": 200},
    # The same collection, grown larger.
    **{f"paper-{games}": _WIDE | {"games": games} for games in (600, 2000)},
    "paper-again": {"strategies": "wide", "seed": 35, "games": 200},
    "paper-aai": {"strategies": "aai", "seed": 33, "games": 200},
    "paper-ba": {"strategies": "aai", "seed": 34, "games": 200, **SMALL_DIVIDE},
}
SHIPPED = {
    "slagfront": BUNDLED,
    "ba": BUNDLED / "balanced-annihilation",
    "paper-600": BUNDLED / "paper",
    "paper-ba": BUNDLED / "balanced-annihilation" / "paper",
}


@dataclass(frozen=True)
class Site:
    folder: Path
    data_dir: Path | None
    jobs: int | None

    @property
    def data_dirs(self) -> list[Path]:
        return [self.data_dir] if self.data_dir else []

    def casebase(self, name: str) -> Path:
        return SHIPPED.get(name, self.folder / "casebases" / name)


def train(name: str, site: Site) -> None:
    out = site.folder / "casebases" / name
    options = (TRAININGS | COLLECTIONS)[name]
    options = options | {
        "folder": site.folder / options.get("folder", name),
        "data_dirs": site.data_dirs if "game" in options else [],
        "jobs": site.jobs,
    }
    if name in COLLECTIONS:
        spring_cbr.collect(**options)
        spring_cbr.build(options["folder"], out, games=options["games"], fitness="paper")
    else:
        spring_cbr.train(**options, from_scratch=True, out=out)
    if name in SHIPPED:
        SHIPPED[name].mkdir(exist_ok=True)
        shutil.copy(out / FILE_NAME, SHIPPED[name])
