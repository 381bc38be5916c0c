"""What every batch shares: its size and its seeds, and how opponents and maps take turns.

The nth match of a schedule is the same whatever their number, so a batch can be extended.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral

from bridge.defaults import DEFAULT_MAP
from bridge.experiments.options import BatchOptions, MapsOptions
from bridge.experiments.workers import Resources
from bridge.match.options import PolicyLike
from bridge.match.planning import scenario_at, scenario_of
from bridge.match.players import Player, distinct_players, our_seat
from bridge.match.spec import OurBot, Scenario
from bridge.match.steering import Steering
from bridge.match.teams import check_steering_is_used
from casebase.domain.errors import UserError
from casebase.models.casebase import CaseBase
from casebase.policies.base import is_built_in

BLOCK, BLOCKS = 100_000, 1 << 32  # a batch's `--seed` picks a block of match seeds
EVALUATION_START = BLOCK * BLOCKS


@dataclass(frozen=True)
class Batch:
    games: int
    seed: int = 0
    resources: Resources = field(default_factory=Resources)

    def __post_init__(self) -> None:
        if not (isinstance(self.seed, Integral) and 0 <= self.seed < BLOCKS):
            raise UserError(f"--seed is {self.seed!r}. Give a whole number from 0 to {BLOCKS - 1}.")
        if not (isinstance(self.games, Integral) and 0 < self.games <= BLOCK):
            raise UserError(
                f"--games is {self.games!r}. Give 1 to {BLOCK}. For more matches, use several seeds."
            )

    @classmethod
    def of(cls, options: BatchOptions) -> "Batch":
        seed = 0 if options.seed is None else options.seed
        return cls(options.games, seed, Resources(options.jobs, options.scheduler))

    @property
    def training_seeds(self) -> range:
        """One for each match."""
        return range(self.seed * BLOCK, self.seed * BLOCK + self.games)

    @property
    def evaluation_seeds(self) -> range:
        """The whole block. No training ever plays them."""
        return range(EVALUATION_START + self.seed * BLOCK, EVALUATION_START + (self.seed + 1) * BLOCK)


def check_unlearned(players: Iterable[object], seeds: range) -> None:
    for each in players:
        if (
            isinstance(each, OurBot)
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


def scenarios_of(options: MapsOptions) -> list[Scenario]:
    if options.maps and options.map not in (None, DEFAULT_MAP):
        raise UserError("both map and maps are given. Name them all in maps.")
    return [scenario_at(options.game, each, options) for each in options.maps] or [scenario_of(options)]


def opponents_in_turn(given: Sequence[PolicyLike], steering: Steering, scenario: Scenario) -> list[Player]:
    """Each once. Two files with one name are told apart by a number."""
    players, names = distinct_players(given, steering, scenario), list[str]()
    check_steering_is_used(steering, players)
    for place, player in enumerate(players):
        if isinstance(first := player.at(0), OurBot) and not first.style:
            names.append(first.name)
            players[place] = replace(
                player, members=[replace(first, name=numbered(first.name, names.count(first.name)))]
            )
    return players


def entrants(policies: Sequence[PolicyLike], steering: Steering, scenario: Scenario) -> list[OurBot]:
    """Each once. Two policies with one name, as a function that makes classes gives, get a row each."""
    if not policies:
        raise UserError("no policy is named. Name at least one, such as pooled.")
    seats, names = list[OurBot](), []
    for given in (each for place, each in enumerate(policies) if each not in policies[:place]):
        our_bot = our_seat(given, steering, scenario)
        if not any(_is_same_entrant(our_bot, other) for other in seats):
            names.append(our_bot.policy_name)
            count = names.count(our_bot.policy_name)
            seats.append(
                replace(
                    our_bot,
                    policy_name=numbered(our_bot.policy_name, count),
                    name=numbered(our_bot.name, count),
                )
            )
    return seats


def _is_same_entrant(one: OurBot, other: OurBot) -> bool:
    """A name that is typed always stands for the same, but Python may pass two classes or dicts of one name."""
    is_same_policy = one.policy is other.policy or (
        one.fingerprint == other.fingerprint and bool(one.policy and is_built_in(one.policy))
    )
    return is_same_policy and one.aim == other.aim


def numbered(name: str, count: int) -> str:
    return f"{name} #{count}" if count > 1 else name
