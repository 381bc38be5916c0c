"""Which matches a comparison plays. A round is one seed and one pair of strategies, in four matches."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bridge.batches.seeds import training_seeds
from bridge.matches.options import MatchOptions
from bridge.matches.planning import checked_field
from bridge.matches.runner import stage_of
from bridge.matches.seats import AAI
from bridge.matches.spec import MatchSpec, duel
from casebase.domain.errors import UserError
from casebase.formats.paths import user_path
from casebase.strategies.files import read_strategy
from casebase.strategies.playbook import ARMIES, PLANS
from casebase.strategies.styles import STYLES

MATCHES_PER_ROUND = 4
USUAL_ARMIES = ("raiders", "assault", "long_range", "artillery", "aircraft", "anti_air")


@dataclass(frozen=True)
class Comparison:
    """As the user gave it. Exactly one of `games`, `maps` and `sides` holds the two candidates."""

    options: MatchOptions
    games: Sequence[str] = ()
    maps: Sequence[str] = ()
    sides: Sequence[str] = ()
    strategies: Sequence[str] = ()
    matches: int = MATCHES_PER_ROUND

    @property
    def subject(self) -> str:
        given = {"game": self.games, "map": self.maps, "side": self.sides}
        repeated = [flag for flag, values in given.items() if len(values) > 1]
        if len(repeated) != 1 or len(given[repeated[0]]) != 2:
            raise UserError(
                "give exactly one of --game, --map and --side twice, as in --game Slagfront --game my-game."
            )
        return repeated[0]

    @property
    def candidates(self) -> Sequence[str]:
        return {"game": self.games, "map": self.maps, "side": self.sides}[self.subject]


@dataclass(frozen=True)
class Fixture:
    spec: MatchSpec
    round: int
    candidates: tuple[int, int]  # for each seat, which of the two it plays for


def contestants(names: Sequence[str]) -> list[AAI]:
    players = [_contestant(name) for name in names or USUAL_ARMIES]
    known = [player.name for player in players]
    if twice := next((name for name in known if known.count(name) > 1), None):
        raise UserError(f"two strategies are named {twice}. Leave one out, or rename its file.")
    return players


def _contestant(name: str) -> AAI:
    key, path = name.casefold(), user_path(name)
    if key == "aai":
        return AAI()
    if key in USUAL_ARMIES:
        return AAI(key, {**PLANS["strike"], **ARMIES[key]})
    if key in STYLES:
        return AAI(key, STYLES[key].parameters)
    if path.is_file() or path.suffix or len(path.parts) > 1:
        return AAI(path.stem, read_strategy(path))
    raise UserError(
        f"no strategy is named {name!r}. Use aai, an army ({', '.join(USUAL_ARMIES)}), "
        f"a style ({', '.join(STYLES)}) or a strategy file."
    )


def pairings(count: int) -> list[tuple[int, int]]:
    """Every pair once, in an order in which all take part about equally often wherever it is cut off."""
    left = [(one, other) for one in range(count) for other in range(one + 1, count)] or [(0, 0)]
    order, turns = [], [0] * count
    while left:
        order.append(pair := min(left, key=lambda pair: turns[pair[0]] + turns[pair[1]]))
        left.remove(pair)
        for each in pair:
            turns[each] += 1
    return order


def plan(comparison: Comparison, players: Sequence[AAI]) -> list[Fixture]:
    """Versions each play the pair from both starts. Factions meet, and swap both strategies and starts."""
    options, subject = comparison.options, comparison.subject
    games, maps = _both(comparison.games, str(options.game)), _both(comparison.maps, str(options.map))
    fields = [
        checked_field(replace(options, game=game, map=map)) for game, map in zip(games, maps, strict=True)
    ]
    stages = [stage_of(field) for field in fields]
    sides = [
        comparison.sides[index % len(comparison.sides)] if comparison.sides else None for index in (0, 1)
    ]
    first, second = (
        (stage.checksums, stage.faction(side)) for stage, side in zip(stages, sides, strict=True)
    )
    if first == second:
        raise UserError(f"both values of --{subject} name the same thing. Give two that differ.")
    training_seeds(options.seed, comparison.matches)  # checks both numbers
    pairs, fixtures = pairings(len(players)), []
    for round, seed in enumerate(training_seeds(options.seed, -(-comparison.matches // MATCHES_PER_ROUND))):
        one, other = (players[index] for index in pairs[round % len(pairs)])
        for ours in (0, 1):
            theirs = 1 - ours if subject == "side" else ours
            for team in (0, 1):
                spec = duel(seed, fields[ours], one, other, team, (sides[ours], sides[theirs]))
                fixtures.append(Fixture(spec, round, (ours, theirs)))
    return fixtures


def _both(given: Sequence[str], usual: str) -> tuple[str, str]:
    return (given[0], given[-1]) if given else (usual, usual)
