"""What the schedules share: their seeds, and how opponents and maps take turns.

The nth match of a schedule is the same whatever their number, so a batch can be extended.
"""

import math
from collections.abc import Iterable
from dataclasses import replace
from numbers import Integral

from bridge.defaults import DEFAULT_MAP
from bridge.experiments.options import BatchOptions
from bridge.match.options import PolicyLike
from bridge.match.planning import Rota, checked_scenario, each_opponent
from bridge.match.spec import AAI, Controller, Scenario
from casebase.domain.errors import UserError
from casebase.models.casebase import CaseBase

BLOCK, BLOCKS = 100_000, 1 << 32  # a batch's `--seed` picks a block of match seeds
_EVALUATION_START = BLOCK * BLOCKS


def training_seeds(seed: int, count: int) -> range:
    if not (isinstance(seed, Integral) and 0 <= seed < BLOCKS):
        raise UserError(f"--seed is {seed!r}. Give a whole number from 0 to {BLOCKS - 1}.")
    if not (isinstance(count, Integral) and 0 < count <= BLOCK):
        raise UserError(f"--games is {count!r}. Give 1 to {BLOCK}. For more matches, use several seeds.")
    return range(seed * BLOCK, seed * BLOCK + count)


def evaluation_seeds(seed: int, count: int) -> range:
    """No training ever plays them."""
    block = training_seeds(seed, count)
    return range(_EVALUATION_START + block.start, _EVALUATION_START + block.stop)


def check_unlearned(players: Iterable[Controller], seeds: range) -> None:
    for each in players:
        if (
            isinstance(each, AAI)
            and isinstance(each.casebase, CaseBase)
            and any((match.seed or 0) in seeds for match in each.casebase.matches)
        ):
            raise UserError("the case base has learned from these very matches. Choose another --seed.")


def crossed(index: int, opponents: int, places: int) -> int:
    """Which of several places a match has, while the opponents come in turn.

    Taking both in turn would meet only some of their combinations, so the turn slips by one whenever it would
    repeat itself.
    """
    slip = index // math.lcm(opponents, places) % math.gcd(opponents, places)
    return (index + slip) % places


def scenarios_of(options: BatchOptions) -> list[Scenario]:
    if options.maps and options.map != DEFAULT_MAP:
        raise UserError("both map and maps are given. Name them all in maps.")
    return [checked_scenario(replace(options, map=name)) for name in options.maps or [options.map]]


def named_opponents(options: BatchOptions) -> list[PolicyLike]:
    """Each once."""
    if options.opponents and options.opponent not in (None, "aai"):
        raise UserError("both opponent and opponents are given. Name them all in opponents.")
    given = options.opponents or [options.opponent]
    return [each for place, each in enumerate(given) if each not in given[:place]]


def rotas_of(options: BatchOptions, scenario: Scenario) -> list[Rota]:
    """One for each named opponent."""
    rotas, names = [], []
    for rota in each_opponent(named_opponents(options), options, scenario):
        if isinstance(first := rota(0), AAI) and not first.style:  # two files may have one name
            names.append(first.name)
            rota = Rota.of(replace(first, name=numbered(first.name, names.count(first.name))))
        rotas.append(rota)
    return rotas


def numbered(name: str, count: int) -> str:
    return f"{name} #{count}" if count > 1 else name
