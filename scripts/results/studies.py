"""What is measured. The numbers of matches and the time limits are fixed here, before any is played."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from bridge.match.options import DIFFICULTIES
from casebase.formats.casebase_file import load_casebase
from scripts.results.eighteen import GROUPS
from scripts.results.searches import COUNTERS, FOLDER, VARIED, counter_to
from scripts.results.trainings import (
    BA_MAPS,
    COLLECTIONS,
    LAND_MAPS,
    MAPS,
    METAL_FACTIONS,
    SHIPPED,
    UNSEEN_MAP,
    WALKABLE_MAPS,
)

Options = dict[str, Any]
_PAPERS = ("paper", "paper-held", "paper-shuffled", "random", "none")


@dataclass(frozen=True)
class Arm:
    label: str
    games: int
    options: Options = field(default_factory=dict)


@dataclass(frozen=True)
class Study:
    """The first arm is the one under test. An arm with fewer matches plays the first of the same seeds."""

    title: str
    arms: Sequence[Arm]
    options: Options = field(default_factory=dict)
    settings: Sequence[Options] = ({},)
    first_seed: int = 100  # of the first setting; no training and no tuning uses these
    judges_economy: bool = False
    # Its control is the best of the arms that play one strategy. In each round, so many go on to so many matches.
    race: Sequence[tuple[int, int]] = ()


def _policies(**games: int) -> list[Arm]:
    return [Arm(name, count, {"policy": name}) for name, count in games.items()]


def _on_both_engines(policy: str) -> list[Arm]:
    """The second arm's engine is that folder of the data folder."""
    return [
        Arm(f"{policy} on Spring", 20, {"policy": policy}),
        Arm(f"{policy} on Recoil", 20, {"policy": policy, "engine": "recoil"}),
    ]


def _held_throughout(shipped: str, games: int) -> list[Arm]:
    """Each strategy that a shipped case base has for winning."""
    purposes = load_casebase(SHIPPED[shipped]).purposes
    return [
        Arm(name, games, {"policy": f"strategy:{name}"}) for name, goal in purposes.items() if goal == "win"
    ]


def opponent_named(name: str) -> object:
    """From its name in a row of results."""
    return EIGHTEEN.get(name.rpartition(":")[2]) or FOLDER / name


def _against(*opponents: object) -> list[Options]:
    return [{"opponent": each} for each in opponents]


def _on(*maps: str) -> list[Options]:
    return [{"map": each} for each in maps]


def _tournament(players: Sequence[object], first_seed: int = 100, **options: object) -> Study:
    """`rate` plays it, and its table has a row for each player."""
    return Study("", [], {"players": players, "max_minutes": 25, **options}, first_seed=first_seed)


def _papers(
    name: str, title: str, games: int, ties: int, policies: Sequence[str] = _PAPERS
) -> dict[str, Study]:
    """A study for each goal. The case base that `paper` plays from also judges the controls' ties."""
    collected = COLLECTIONS[name]
    options = {key: collected[key] for key in ("game", "map", "max_minutes") if key in collected}
    called = {"random": f"random(parameters={collected['strategies']!r})"}
    return {
        f"{name}-{goal}": Study(
            title,
            [Arm(each, count, {"policy": called.get(each, each)}) for each in policies],
            options | {"goal": goal, "casebase": name},
        )
        for goal, count in (("win", games), ("lose", games), ("tie", ties))
    }


UNTRAINED = FOLDER / "untrained.toml"
_LEVELS = [f"level:{name}" for name in list(DIFFICULTIES)[:-1]]
_STRANGERS = [FOLDER / f"{name}.toml" for name in ("early-assault", "late-raiders")]  # to the skills' fit
_FACTIONS = [{"side": ours, "opponent_side": theirs} for ours, theirs in product(("arm", "core"), repeat=2)]
_BA_LAND = [place | pair for place, pair in zip(_on(*LAND_MAPS, "Divide"), _FACTIONS, strict=True)]
# The second has a sea between the starts. No match on the third was watched while the planner was written.
_REAL_MAPS = _on("Red Comet", "Shore to Shore Prime", "Green River Confluence")
_REAL_GROUND = [place | pair for pair in _FACTIONS for place in _REAL_MAPS]
_BA = {"game": "ba", "max_minutes": 25}
_MF = {**METAL_FACTIONS, "max_minutes": 20}
_CURSED = {"game": "The Cursed", "max_minutes": 15}
# The rule that holds a game level was tuned against other opponents than these.
_WEAK_TO_STRONG = _against(
    "rush",
    "swarm",
    "turtle",
    *(path for path in VARIED if path.stem.startswith("early") or path.stem == "greedy-artillery"),
)
_FOR_AUTO = {"aai": "Plain AAI", "policy:paper": "`paper`", UNTRAINED: "The untrained planner"}
EIGHTEEN = {
    each["name"] if isinstance(each, dict) else getattr(each, "__name__", ""): each
    for group in GROUPS.values()
    for each in group
}
_EIGHTEEN: Options = {"opponents": list(EIGHTEEN.values()), "max_minutes": 20}

BUNDLED_GAME = {
    "ladder": _tournament(
        ["pooled", "fixed", UNTRAINED, "paper", *_STRANGERS, *_LEVELS], 140, games=330, maps=WALKABLE_MAPS
    ),
    **{
        f"auto-{place}": Study(
            title,
            [Arm("auto", 40)],
            {"opponent": opponent, "difficulty": "auto", "series": 20, "max_minutes": 30},
            ({}, {}),
            800,
        )
        for place, (opponent, title) in enumerate(_FOR_AUTO.items(), 1)
    },
    "aai": Study("Plain AAI, on five maps", _policies(untrained=20), {"max_minutes": 30}, _on(*MAPS)),
    "adapting": Study(
        "Eighteen opponents",
        [
            *_policies(pooled=288, **{"table-only": 144, "cases-only": 144}),
            *_held_throughout("slagfront", 36),
        ],
        _EIGHTEEN | {"maps": WALKABLE_MAPS, "casebase": "slagfront"},
        first_seed=330,
        race=((2, 144), (1, 288)),
    ),
    "unseen": Study(
        f"The eighteen, on {UNSEEN_MAP}", _policies(pooled=36, fixed=36), _EIGHTEEN | {"map": UNSEEN_MAP}
    ),
    "counter": Study(
        "Its own counter",
        [Arm(policy, 96, {"policy": policy, "opponent": counter_to(policy)}) for policy in COUNTERS],
        {"maps": WALKABLE_MAPS, "max_minutes": 20},
    ),
    "teams": Study(
        "Two untrained planners",
        [Arm("pooled", 40), Arm("pooled, without team play", 40, {"no_team_play": True})],
        {"allies": [UNTRAINED], "opponent": UNTRAINED, "maps": WALKABLE_MAPS, "max_minutes": 20},
    ),
    "lose": Study("Plain AAI", _policies(pooled=20, none=10), {"goal": "lose", "max_minutes": 30}),
    "level": Study(
        "Eight opponents",
        [
            *_policies(pooled=48),
            Arm("fixed budgets", 16, {"policy": "strategy:level game at strength 3 of 4"}),
        ],
        {"goal": "tie", "max_minutes": 21},
        _WEAK_TO_STRONG,
        620,
    ),
    **_papers("paper", "200 matches", 100, 40),
    **_papers("paper-600", "600 matches", 100, 40),
    # "paper-600" is shipped because it did best on the usual seeds, so it plays again on new ones.
    **{
        f"{name}-fresh": replace(study, first_seed=200)
        for name, study in _papers(
            "paper-600", "600 matches, on new seeds", 100, 40, ("paper", "paper-shuffled")
        ).items()
    },
    **_papers("paper-2000", "2,000 matches", 100, 40),
    **_papers("paper-again", "200 other matches", 100, 40),
    **_papers("paper-aai", "200 matches of `aai` draws", 40, 40),
}
OTHER_GAMES = {
    "ba-adapting": Study(
        "The eighteen, in Balanced Annihilation",
        [*_policies(pooled=144), *_held_throughout("ba", 36)],
        _BA | _EIGHTEEN | {"maps": BA_MAPS},
        race=((1, 144),),
    ),
    "ba-ladder": _tournament(["pooled", *_LEVELS], 140, games=160, maps=LAND_MAPS, game="ba"),
    "dai": Study("DAI", _policies(pooled=16, untrained=16), _BA | {"opponent": "DAI"}, _BA_LAND),
    "barb": Study(
        "BARb",
        _policies(pooled=40, untrained=40),
        _BA | {"opponent": "BARb", "max_minutes": 35},
        _REAL_GROUND,
        judges_economy=True,
    ),
    "dai-bonus": Study(
        "DAI with a bonus of 50%",
        _policies(untrained=40),
        _BA | {"opponent": "DAI", "opponent_bonus": 50, "max_minutes": 35},
        _REAL_GROUND,
    ),
    "shard": Study("Shard", _policies(pooled=8, untrained=8), _BA | {"opponent": "Shard"}, _FACTIONS[1:3]),
    "kaik": Study("KAIK", _policies(pooled=8, untrained=8), _BA | {"opponent": "KAIK"}, _FACTIONS[1:3]),
    "engines": Study(
        "Slagfront: the untrained planner",
        _on_both_engines("pooled"),
        {"opponent": UNTRAINED, "max_minutes": 20},
    ),
    "mf": Study(
        "Metal Factions: `MFAI : normal`", _on_both_engines("untrained"), _MF | {"opponent": "MFAI : normal"}
    ),
    "cursed": Study(
        "The Cursed: `Skirmish AI`", _on_both_engines("untrained"), _CURSED | {"opponent": "Skirmish AI"}
    ),
    **_papers("paper-ba", "The same in Balanced Annihilation", 30, 30, ("paper", "none")),
}
STUDIES = BUNDLED_GAME | OTHER_GAMES
