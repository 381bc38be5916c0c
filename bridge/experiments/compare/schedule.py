"""Which matches a comparison plays, and its result. A round is one seed and one pair of strategies, in four matches."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bridge.experiments.compare import measures
from bridge.experiments.compare.measures import Measure, Meeting
from bridge.experiments.journal import Journal
from bridge.experiments.options import CompareOptions
from bridge.experiments.runner import BatchResult, check_result_file, open_runner, totals, write_result
from bridge.experiments.schedules import training_seeds
from bridge.match.options import MatchOptions
from bridge.match.planning import STRATEGY_PREFIX, checked_scenario, named_strategy
from bridge.match.runner import content_of
from bridge.match.sessions import QUIET, Callbacks
from bridge.match.spec import AAI, MatchSpec, duel
from casebase.domain.errors import UserError
from casebase.formats.inputs import user_path
from casebase.strategies.styles import ARMIES, STYLES

VERSION = 1
FILE_NAME = "comparison.json"
_MATCHES_PER_ROUND = 4


@dataclass(frozen=True)
class Candidate:
    name: str  # as the user gave it
    game: str
    map: str
    faction: str


@dataclass(frozen=True)
class ComparisonResult(BatchResult):
    version: int
    subject: str  # game, map or side
    candidates: list[Candidate]
    games: int
    max_minutes: float
    overall: list[Measure]
    strategies: list[Measure]  # the share of its matches that each won
    dominant: list[list[str]]
    meetings: list[Meeting]
    units: list[Measure]
    roles: list[Measure]


def compare(options: CompareOptions, callbacks: Callbacks = QUIET) -> ComparisonResult:
    subject, names = _subject(options)
    players, folder = contestants(options.strategies, _version(options, 0)), user_path(options.out)
    versions = [_version(options, which) for which in (0, -1)]
    contents = [content_of(checked_scenario(each)) for each in versions]
    candidates = [
        Candidate(str(name), content.game, content.map, content.faction(version.side))
        for name, content, version in zip(names, contents, versions, strict=True)
    ]
    if (contents[0].checksums, candidates[0].faction) == (contents[1].checksums, candidates[1].faction):
        raise UserError(f"both values of --{subject} name the same thing. Give two that differ.")
    planned = plan(versions, players, head_to_head=subject == "side")
    with open_runner(Journal(folder), options, callbacks, len(planned)) as runner:
        check_result_file(folder / FILE_NAME, "a comparison", "subject")
        finished = runner.play_all([spec for spec, _ in planned])
        sides = [
            each
            for (spec, plays_for), match in zip(planned, finished, strict=True)
            for each in measures.side_results(spec, match, match.index // _MATCHES_PER_ROUND, plays_for)
        ]
        strategies = measures.strategy_wins(sides, [player.name for player in players])
        result = ComparisonResult(
            version=VERSION,
            subject=subject,
            candidates=candidates,
            games=len(planned),
            max_minutes=float(options.max_minutes),
            overall=measures.overall(sides, head_to_head=subject == "side"),
            strategies=strategies,
            dominant=measures.dominant(strategies),
            meetings=measures.meetings(sides),
            units=measures.built(sides, lambda side: side.units),
            roles=measures.built(sides, lambda side: side.roles),
            **totals(finished),
        )
        write_result(folder / FILE_NAME, result)
    return result


def _subject(options: CompareOptions) -> tuple[str, Sequence[object]]:
    given = {"game": options.versions, "map": options.maps, "side": options.sides}
    match [(flag, values) for flag, values in given.items() if len(values) > 1]:
        case [(flag, [_, _] as values)]:
            return flag, values
    raise UserError(
        "give exactly one of --game, --map and --side twice, as in --game Slagfront --game my-game."
    )


def _version(options: CompareOptions, which: int) -> CompareOptions:
    """The options of the first candidate's matches, or of the last's."""
    return replace(
        options,
        game=(options.versions or [options.game])[which],
        map=(options.maps or [options.map])[which],
        side=options.sides[which] if options.sides else None,
    )


def contestants(names: Sequence[str], options: MatchOptions | None = None) -> list[AAI]:
    players = [_contestant(name, options or MatchOptions()) for name in names or ARMIES]
    known = [player.name for player in players]
    if twice := next((name for name in known if known.count(name) > 1), None):
        raise UserError(f"two strategies are named {twice}. Leave one out, or rename its file.")
    return players


def _contestant(name: str, options: MatchOptions) -> AAI:
    key, path = name.casefold(), user_path(name)
    if key == "aai":
        return AAI()
    if key in ARMIES:
        return AAI(key, ARMIES[key])
    if key in STYLES:
        return AAI(key, STYLES[key].parameters)
    if path.is_file() or path.suffix or len(path.parts) > 1 or key.startswith(STRATEGY_PREFIX):
        return AAI(*named_strategy(name, options))
    raise UserError(
        f"no strategy is named {name!r}. Use aai, an army ({', '.join(ARMIES)}), "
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


def plan(
    versions: Sequence[CompareOptions], players: Sequence[AAI], *, head_to_head: bool
) -> list[tuple[MatchSpec, tuple[int, int]]]:
    """Each match, with the candidate that each seat plays for.

    Versions each play the pair from both starts. Factions meet, and swap both strategies and starts.
    """
    options, scenarios = versions[0], [checked_scenario(each) for each in versions]
    seeds = training_seeds(options.seed, options.games)[: -(-options.games // _MATCHES_PER_ROUND)]
    pairs, planned = pairings(len(players)), []
    for round, seed in enumerate(seeds):
        one, other = (players[index] for index in pairs[round % len(pairs)])
        for ours in (0, 1):
            theirs = 1 - ours if head_to_head else ours
            factions = versions[ours].side, versions[theirs].side
            planned += [
                (duel(seed, scenarios[ours], one, other, team, factions), (ours, theirs)) for team in (0, 1)
            ]
    return planned
