"""Prints how often the model names the winner of a staged fight, beside two simpler measures."""

import argparse
import random
import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from bridge.content.overlay import add_on_archive
from bridge.engine.plugin import SOURCES, generated_headers
from bridge.engine.source import spring_source
from bridge.match.runner import play_match, prepare
from bridge.match.spec import OurBot, Scenario, SkirmishAI, duel
from casebase.domain.arena import Arena, UnitType
from casebase.domain.clock import FRAMES_PER_MINUTE

_HERE = Path(__file__).parent
_ROLES = ("raider", "assault", "long_range", "artillery")
_UNITS_A_SIDE, _MOST_UNITS = 10, 32  # of the median cost; at most
_MOST_TOWERS = 4  # games limit their number
_WIDEST_GAP = 1.5  # times the other side's cost
_LONGEST_MINUTES = 1.5
_STAGE_WIDTH, _STAGE_DEPTH = 2000, 1500  # elmos

Troop = tuple[int, UnitType, int]  # a side, a type and a count


def draw_fight(arena: Arena, source: random.Random) -> list[Troop]:
    """One or two types a side, from one level. In every fourth fight, the second side also has towers."""
    ground = [kind for kind in arena.unit_types if kind.role in _ROLES and kind.motion in ("bot", "vehicle")]
    level = source.choice([1, 1, 2])
    kinds = sorted((kind for kind in ground if kind.level == level), key=lambda kind: kind.cost)
    budget = _UNITS_A_SIDE * kinds[len(kinds) // 2].cost
    kinds = [kind for kind in kinds if budget / _MOST_UNITS < kind.cost < budget / 3]
    towers = [
        kind for kind in arena.unit_types if kind.role == "defence" and kind.level and kind.range < 1000
    ]
    towers = [kind for kind in towers if budget / _MOST_UNITS < kind.cost < budget / 3]
    troops = []
    for side in (0, 1):
        cost = budget * _WIDEST_GAP ** (side * source.uniform(-1, 1))
        if side and source.random() < 0.25:
            tower = source.choice(towers)
            count = min(_MOST_TOWERS, round(cost / 2 / tower.cost))
            troops.append((side, tower, count))
            cost -= count * tower.cost
        chosen = source.sample(kinds, source.choice([1, 2]))
        troops += [(side, kind, max(1, round(cost / len(chosen) / kind.cost))) for kind in chosen]
    return troops


def _build_forecaster(data: Path) -> None:
    folder = data / "AI/Skirmish/Forecaster/1"
    folder.mkdir(parents=True)
    info = {"shortName": "Forecaster", "version": "1", "interfaceShortName": "C", "interfaceVersion": "0.1"}
    entries = ", ".join(f'{{ key = "{key}", value = "{value}" }}' for key, value in info.items())
    (folder / "AIInfo.lua").write_text(f"return {{ {entries} }}")
    for name, text in generated_headers().items():
        (folder / name).write_text(text)
    engine = spring_source(print) / "rts"
    includes = [f"-I{each}" for each in (SOURCES, folder, engine, engine / "ExternalAI/Interface")]
    sources = [SOURCES / name for name in ("shim/catalogue.cpp", "shim/roles.cpp", "planner/fight.cpp")]
    command = [
        "g++",
        "-std=c++17",
        "-shared",
        "-fPIC",
        "-DBUILDING_AI",
        *includes,
        _HERE / "forecaster.cpp",
        *sources,
    ]
    subprocess.run([*map(str, command), "-o", str(folder / "libSkirmishAI.so")], check=True)


def _stage_script(arena: Arena, fights: list[list[Troop]]) -> bytes:
    across, down = arena.width // _STAGE_WIDTH, arena.height // _STAGE_DEPTH
    stages = [
        [arena.width * (x + 0.5) / across, arena.height * (z + 0.5) / down]
        for x in range(across)
        for z in range(down)
    ]
    listed = [[[side, kind.id, count] for side, kind, count in fight] for fight in fights]
    script = (_HERE / "stage.lua").read_text()
    for name, value in {
        "FIGHTS": listed,
        "STAGES": stages,
        "LONGEST": _LONGEST_MINUTES * FRAMES_PER_MINUTE,
    }.items():
        script = script.replace(name, str(value).translate(str.maketrans("[]", "{}")))
    return script.encode()


def staged(scenario: Scenario, count: int, seed: int) -> pd.DataFrame:
    """A row for each fight, with the first side's ratio by each measure, and what was left of each side."""
    arena, source = prepare(scenario, print).rehearsal.arena, random.Random(seed)
    fights = [draw_fight(arena, source) for _ in range(count)]
    with TemporaryDirectory() as name:
        data = Path(name)
        _build_forecaster(data)
        info = {"name": "Staged fights", "shortname": "STAGED", "modtype": 1, "depend": [arena.game]}
        gadget = {"luarules/gadgets/staged_fights.lua": _stage_script(arena, fights)}
        (data / "staged.sdz").write_bytes(add_on_archive(info, gadget, headless=False))
        staging = Scenario(
            str(data / "staged.sdz"),
            scenario.map,
            (data, *scenario.data_folders),
            2 + count * _LONGEST_MINUTES,
            keeps_log=True,
        )
        result = play_match(
            duel(seed, staging, OurBot("idle", {"ATTACK_MINUTE": 120}), SkirmishAI("Forecaster", "1"))
        )
    if "staged 1 " not in result.log or "forecast 1 " not in result.log:
        raise SystemExit(f"No fight took place: {result.outcome} {result.detail}\n{result.log[-3000:]}")

    def logged(word: str, *columns: str) -> pd.DataFrame:
        rows = re.findall(rf"{word} (\d+) (\S+) (\S+)", result.log)
        return pd.DataFrame(rows, columns=["fight", *columns]).astype(float).set_index("fight")

    table = logged("forecast", "model", "strength").join(logged("staged", "first_left", "second_left"))
    costs = [
        [sum(kind.cost * n for at, kind, n in fight if at == side) for side in (0, 1)] for fight in fights
    ]
    table["cost"] = [first / second for first, second in costs]
    table["troops"] = [" ".join(f"{side}:{n}x{kind.name}" for side, kind, n in fight) for fight in fights]
    return table


def main() -> None:
    parser = argparse.ArgumentParser("python -m scripts.staged_fights", description=__doc__)
    parser.add_argument("--game", default=Scenario.game)
    parser.add_argument("--map", default="Steppe", help="it must be flat")
    parser.add_argument("--data-dir", type=Path, action="append", default=[])
    parser.add_argument("--fights", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, help="gets a row for each fight, as CSV")
    given = parser.parse_args()
    table = staged(Scenario(given.game, given.map, tuple(given.data_dir)), given.fights, given.seed)
    if given.out:
        table.to_csv(given.out)
    fought = table.dropna()
    for measure in ("model", "strength", "cost"):
        right = (fought[measure] > 1) == (fought["first_left"] > fought["second_left"])
        print(f"{measure}: {right.sum()} of {len(right)} winners named")


main()
