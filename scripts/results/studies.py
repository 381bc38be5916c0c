"""What is measured. The numbers of matches and the time limits are fixed here, before any is played."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import permutations, product
from typing import Any

from bridge.match.options import DIFFICULTIES
from scripts.results.ablations import Unfiltered
from scripts.results.searches import COUNTER, FOLDER, VARIED
from scripts.results.trainings import MAPS

Options = dict[str, Any]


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


def _policies(**games: int) -> list[Arm]:
    names = {name: name.replace("_", "-") for name in games}
    return [Arm(names[name], count, {"policy": names[name]}) for name, count in games.items()]


def _against(*opponents: object) -> list[Options]:
    return [{"opponent": each} for each in opponents]


_FACTIONS = [{"side": ours, "opponent_side": theirs} for ours, theirs in product(("arm", "core"), repeat=2)]
_ON_THREE_MAPS = [{"map": name, **factions} for factions in _FACTIONS for name in MAPS]
# The rule that holds a game level was tuned against other opponents than these.
_WEAK_TO_STRONG = _against(
    "random",
    "technology",
    *(
        FOLDER / f"{name}.toml"
        for name in ("early-aircraft", "late-long-range", "late-raiders", "early-mixed")
    ),
)
_RIVALS = FOLDER / "rivals"
_ALL_RIVALS = _against(*sorted(_RIVALS.glob("*.toml")))
# The army that answers either loses to the other.
_TWO_PLANS = [_RIVALS / f"rush-with-{army}.toml" for army in ("raiders", "long-range")]
ROUNDS_BEFORE_CHANGE = 5

STUDIES = {
    "dai": Study(
        "DAI", _policies(pooled=100, fixed=24, none=8), {"game": "ba", "opponent": "DAI"}, _ON_THREE_MAPS
    ),
    "simple": Study(
        "SimpleAI, kept out of training",
        _policies(pooled=100, fixed=24, none=8),
        {"game": "ba", "opponent": "SimpleAI"},
        _ON_THREE_MAPS,
    ),
    "ba-aai": Study("Default AAI", _policies(pooled=100, fixed=16), {"game": "ba"}, _FACTIONS),
    "quicksilver": Study(
        "Default AAI on Quicksilver, kept out of training",
        _policies(pooled=40, fixed=8),
        {"game": "ba", "map": "Quicksilver Remake"},
        _FACTIONS,
    ),
    "styles": Study(
        "The eight frozen styles", _policies(pooled=208, fixed=48, paper_all=16), {"opponent": "pool"}
    ),
    "varied": Study(
        "Twelve opponents from a separate search",
        [
            *_policies(pooled=216, fixed=216),
            Arm("pooled, own sight", 72, {"sight": "own"}),
            *_policies(paper_all=24),
        ],
        settings=_against(*VARIED),
    ),
    "rivals": Study(
        "Seven strategies of another league",
        [*_policies(pooled=112, fixed=112), Arm("pooled, own sight", 112, {"sight": "own"})],
        settings=_ALL_RIVALS,
    ),
    "rules": Study(
        "Seven strategies of another league",
        [
            *_policies(pooled=168),
            Arm("without the rule on commanders", 168, {"policy": Unfiltered}),
        ],
        settings=_ALL_RIVALS,
        first_seed=800,
    ),
    "counter": Study(
        "The best counter of a fresh search", _policies(pooled=200, fixed=100), {"opponent": COUNTER}
    ),
    "rapid": Study("Default AAI", [Arm("pooled, after 300 matches", 200, {"casebase": "300"})]),
    "lose": Study(
        "Default AAI",
        [*_policies(pooled=40, none=10), Arm("without the rule on commanders", 40, {"policy": Unfiltered})],
        {"goal": "lose"},
    ),
    "level": Study("Six opponents", _policies(pooled=48, fixed=12), {"goal": "tie"}, _WEAK_TO_STRONG, 600),
    "level-aai": Study("Default AAI", _policies(pooled=20, none=10), {"goal": "tie"}, first_seed=200),
    "level-ba": Study(
        "SimpleAI on Balanced Annihilation, to minute 20",
        _policies(pooled=40, none=8),
        {"game": "ba", "opponent": "SimpleAI", "goal": "tie", "max_minutes": 20},
        _FACTIONS,
    ),
    "difficulty": Study(
        "Six opponents",
        [Arm(level, 24, {"difficulty": level}) for level in DIFFICULTIES],
        settings=_WEAK_TO_STRONG,
        first_seed=700,
    ),
    # The first two are the rivals that beat the bot most often.
    "memory": Study(
        "The hardest opponents",
        [Arm("with memory", 180, {"series": 15}), Arm("without", 120)],
        settings=_against(
            *(_RIVALS / f"{plan}-with-artillery-and-assault.toml" for plan in ("push", "rush")), COUNTER
        ),
        first_seed=400,
    ),
    "change": Study(
        "A change of plan",
        [Arm("with memory", 120, {"series": 15})],
        settings=[{"opponent": first, "then": second} for first, second in permutations(_TWO_PLANS)],
        first_seed=500,
    ),
}
