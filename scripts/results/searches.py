"""Finds the opponents that the bundled case base is measured against. They share nothing with its training."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import product
from pathlib import Path

import numpy as np
import tomlkit

from bridge.cli.output import say
from bridge.experiments.batch import Batch
from bridge.experiments.journal import Journal
from bridge.experiments.runner import open_runner
from bridge.experiments.train.budget import MatchBudget, Pairing, play_generation
from bridge.experiments.train.roster import steered
from bridge.experiments.workers import Resources
from bridge.match.players import parse_player
from bridge.match.sessions import Callbacks
from bridge.match.spec import Controller, OurBot, Scenario
from bridge.match.steering import Steering
from casebase.discovery import kinds
from casebase.discovery.payoffs import payoff
from casebase.discovery.search import (
    ARMIES,
    GROUP_SIZE,
    SEED_GROUPS,
    SPREADS,
    Search,
    origin,
    point_of,
    strategy_at,
)
from casebase.domain.arrays import Floats
from casebase.domain.parameters import UNTRAINED_PLANNER, Strategy
from casebase.policies.base import Policy
from casebase.policies.exploration import switching
from scripts.results.trainings import WALKABLE_MAPS

FOLDER = Path(__file__).with_name("opponents")
_ARMIES = {
    "raiders": ["RAIDERS"],
    "assault": ["ASSAULT"],
    "long-range": ["LONG_RANGE"],
    "artillery": ["ARTILLERY", "ASSAULT"],
}
_PLANS = {
    "early": {"ATTACK_MINUTE": 0, "ATTACK_ARMY": 0},
    "late": {"ATTACK_MINUTE": 4},
    "greedy": {"ATTACK_MINUTE": 0, "OPENING_MINES": 5, "INCOME_PER_BUILDER": 5},
}
VARIED = [FOLDER / f"{plan}-{army}.toml" for army, plan in product(_ARMIES, _PLANS)]
COUNTERS = {policy: FOLDER / f"counter-to-{policy}.toml" for policy in ("pooled", "fixed")}
_VARIED_SEED, _COUNTER_SEED = 45, 44
_RIVALS, _GENERATIONS_PER_RIVAL, _COUNTER_GENERATIONS = 3, 3, 4
_MOST_GENERATIONS = 30  # a budget that is more than a search for a counter spends
_CHANGES_TRIED = 24
_RACE = ((2, 8), (6, 3), (12, 1))  # the matches that each plays in a round, and how many go on
_SCENARIOS = [Scenario(map=name, max_minutes=15) for name in WALKABLE_MAPS]


def find_varied(folder: Path, jobs: int | None) -> None:
    """One search meets plain AAI and then its own earlier results. A generation fits it to each army and plan."""
    generations = _RIVALS * _GENERATIONS_PER_RIVAL + len(VARIED) + 1
    with _budget(folder, _VARIED_SEED, generations, _SCENARIOS[:1], jobs) as budget:
        search, rival = Search(origin(), SPREADS, _VARIED_SEED), OurBot()
        for _ in range(_RIVALS):
            for _ in range(_GENERATIONS_PER_RIVAL):
                play_generation(search, budget, [rival] * SEED_GROUPS)
            rival = OurBot("rival", strategy_at(search.best_guess))
        found = []
        for number, (army, plan) in enumerate(product(_ARMIES, _PLANS)):
            likings = dict.fromkeys(ARMIES, -0.5) | {f"PREFER_{role}": 1 for role in _ARMIES[army]}
            given = {**likings, "PREFER_BOTS": 0, "PREFER_VEHICLES": 0, **_PLANS[plan]}
            niche = Search(search.best_guess, SPREADS, number)
            play_generation(niche, budget, [rival] * SEED_GROUPS, given=given)
            found.append({**strategy_at(niche.best_guess), **given})
        for path, strategy in zip(VARIED, found, strict=True):
            _write(path, _with_the_better_tactics(strategy, budget))


def _with_the_better_tactics(strategy: Strategy, budget: MatchBudget) -> Strategy:
    """Squads do not pay for every army, so the strategy plays itself with and without them."""
    squads, groups = ({**strategy, "SQUAD_SHARE": share} for share in (1.0, 0.0))
    played = budget.play(
        [Pairing(OurBot("squads", squads), OurBot("groups", groups), seed_group) for seed_group in range(2)]
    )
    return squads if sum(payoff(match) for match in played if match) >= 0 else groups


def find_counter(policy: str, folder: Path, jobs: int | None) -> None:
    """Every army and plan meets the policy on each map, and a search goes on from the one that did best.

    What that finds then races against versions of itself that change their army once.
    """
    bot = parse_player(policy, Steering(), _SCENARIOS[0]).at(0)
    with _budget(folder, _COUNTER_SEED, _MOST_GENERATIONS, _SCENARIOS, jobs) as budget:
        tried = kinds.variants(UNTRAINED_PLANNER)
        scores = _scores([OurBot("candidate", each) for each in tried], bot, budget, len(_SCENARIOS))
        search = Search(point_of(tried[kinds.ranked(scores)[0]]), SPREADS, _COUNTER_SEED)
        for _ in range(_COUNTER_GENERATIONS):
            play_generation(search, budget, [bot] * SEED_GROUPS)
        steady = strategy_at(search.best_guess)
        changes = kinds.changes_of_army(steady, _CHANGES_TRIED, np.random.default_rng(_COUNTER_SEED))
        plans, totals = [kinds.Change(steady, 0, steady), *changes], np.zeros(len(changes) + 1)
        racing = np.arange(len(plans))
        for trials, kept in _RACE:
            bots = [steered("candidate", "changing", _as_policy(plans[each])) for each in racing]
            totals[racing] += _scores(bots, bot, budget, trials).sum(axis=0)
            racing = racing[np.argsort(-totals[racing], kind="stable")[:kept]]
        _write(COUNTERS[policy], plans[racing[0]]._asdict())


def _scores(candidates: Sequence[OurBot], rival: Controller, budget: MatchBudget, trials: int) -> Floats:
    """[trial, candidate]. Each has its own seed, so that none is chosen for suiting a few of the rival's openings."""
    pairings = [Pairing(each, rival, seed_group) for seed_group, each in enumerate(candidates)]
    return np.array([budget.scores(budget.play(pairings, is_trial=True)) for _ in range(trials)])


def counter_to(policy: str) -> type[Policy]:
    return _as_policy(kinds.Change(**tomllib.loads(COUNTERS[policy].read_text())))


def _as_policy(plan: kinds.Change) -> type[Policy]:
    return switching(("first army", plan.opening), plan.frame, ("second army", plan.then))


@contextmanager
def _budget(
    folder: Path, seed: int, generations: int, scenarios: Sequence[Scenario], jobs: int | None
) -> Iterator[MatchBudget]:
    seeds = Batch(generations * SEED_GROUPS * GROUP_SIZE, seed).training_seeds
    with open_runner(Journal(folder), Resources(jobs), Callbacks(say), len(seeds)) as runner:
        yield MatchBudget(runner, scenarios, [(None, None)], seeds)


def _write(path: Path, found: Mapping[str, object]) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text("# Written by `python -m scripts.results search`.\n" + tomlkit.dumps(found))
