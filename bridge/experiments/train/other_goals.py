"""Finds the strategies for losing and for level games."""

import numpy as np

from bridge.experiments.train.budget import Pairing, play_generation
from bridge.experiments.train.fixtures import ROUND, Fixtures
from bridge.experiments.train.roster import member
from bridge.match.spec import OurBot
from casebase.discovery.search import ARMIES, SEED_GROUPS, SPREADS, origin, strategy_at
from casebase.domain.outcomes import Goal
from casebase.models import naming
from casebase.policies.exploration import exploring

_LEVEL_BUDGETS = (1, 2, 4, 8)  # the budget of a level game's army and of its base, in first factories' costs
# A level game can be held only if no commander falls to a stray attack.
_SPARING = {"COMMANDER_PRIORITY": -1.0, "COMMANDER_GUARD": 1.0, "PLANNED_ECONOMY": 1.0}
# A weak opponent cannot finish a match against towers, or against a base that is spread over the map.
_YIELDING = {
    "PREFER_DEFENCES": -1.0,
    "MAX_DEFENCES": 0,
    "MAX_MEX_DISTANCE": 1,
    "COMMANDER_PRIORITY": -1.0,
    "COMMANDER_GUARD": 0.0,
    "ARMY_LIMIT": 5,
    "PLANNED_ECONOMY": 0.0,
    "SQUAD_SHARE": 0.0,
}
# Each is a mistake that people make too.
_WAYS_TO_LOSE: dict[str, dict[str, float]] = {
    "a small army": {},
    "reckless attacks": {"ARMY_LIMIT": 8, "MAX_GROUP_SIZE": 2, "ATTACK_BOLDNESS": 50, "ATTACK_COMMITMENT": 1},
    "the wrong army": {"ARMY_LIMIT": 10, **dict.fromkeys(ARMIES, -1), "PREFER_ANTI_AIR": 1},
}


def add_other_goals(fixtures: Fixtures, purposes: dict[str, Goal]) -> None:
    """Searches for a way to lose, and gives the strongest member budgets for the strengths between.

    Their names go into `purposes` before they play, since the budget may end there.
    """
    roster, budget, search = fixtures.roster, fixtures.budget, fixtures.search(origin(), 2 * SPREADS)
    plain = np.eye(len(roster.names))[roster.members[0]]
    play_generation(search, budget, fixtures.opponents(plain, SEED_GROUPS), -1, _YIELDING)
    losing = [
        member(
            naming.unused(f"loss with {name}", roster.names),
            strategy_at(search.best_guess) | _YIELDING | way,
        )
        for name, way in _WAYS_TO_LOSE.items()
    ]
    strongest = roster.strongest_member().parameters
    factory = budget.matches[0].arena.factory_cost if budget.matches else 0
    level = []
    for strength, size in enumerate(_LEVEL_BUDGETS, 1):
        name = naming.unused(f"level game at strength {strength} of {len(_LEVEL_BUDGETS)}", roster.names)
        budgets = {"ARMY_BUDGET": round(size * factory), "BASE_BUDGET": round((1 + size) * factory)}
        level.append(member(name, {**strongest, **_SPARING, **budgets}))
    purposes |= {each.name: Goal.LOSE for each in losing} | {each.name: Goal.TIE for each in level}
    policy = exploring({each.name: each.parameters for each in (*losing, *level)})
    explorer = OurBot("explore", policy_name="explore", policy=policy)
    budget.play(
        [
            Pairing(explorer, each, seed_group)
            for seed_group, each in enumerate(fixtures.opponents(plain, ROUND))
        ],
        to_the_end=True,
    )
