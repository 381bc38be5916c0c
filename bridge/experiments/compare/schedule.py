"""Which matches a comparison plays, and its result. A round is one seed and one pair of strategies, in four matches."""

from collections.abc import Sequence
from dataclasses import replace

from bridge.experiments.batch import Batch
from bridge.experiments.compare import measures
from bridge.experiments.compare.verdict import verdict
from bridge.experiments.journal import Journal
from bridge.experiments.options import CompareOptions
from bridge.experiments.result_file import check_result_file, file_in, write_result
from bridge.experiments.results import Candidate, ComparisonResult
from bridge.experiments.runner import open_runner, totals
from bridge.experiments.table import row_of
from bridge.match.options import PathLike
from bridge.match.planning import scenario_at
from bridge.match.players import named_strategy
from bridge.match.runner import content_of
from bridge.match.sessions import QUIET, Callbacks
from bridge.match.spec import MatchSpec, OurBot, Scenario, duel
from bridge.match.steering import Steering
from bridge.printable import as_text
from casebase.domain.errors import UserError
from casebase.formats.inputs import user_path
from casebase.strategies.styles import ARMIES

_MATCHES_PER_ROUND = 4


def compare(options: CompareOptions, callbacks: Callbacks = QUIET) -> ComparisonResult:
    (subject, names), batch, folder = _subject(options), Batch.of(options), user_path(options.out)
    games, maps, sides = _both(options.versions), _both(options.maps), _both(options.sides)
    scenarios = [scenario_at(game, map, options) for game, map in zip(games, maps, strict=True)]
    players, head_to_head = contestants(options.strategies, scenarios[0]), subject == "side"
    contents = [content_of(each) for each in scenarios]
    candidates = [
        Candidate(name, content.game, content.map, content.faction(side))
        for name, content, side in zip(names, contents, sides, strict=True)
    ]
    if (contents[0].checksums, candidates[0].faction) == (contents[1].checksums, candidates[1].faction):
        raise UserError(f"both values of --{subject} name the same thing. Give two that differ.")
    planned, file = (
        plan(batch, scenarios, sides, players, head_to_head=head_to_head),
        file_in(folder, "comparison"),
    )
    with open_runner(Journal(folder), batch.resources, callbacks, len(planned)) as runner:
        check_result_file(file, ComparisonResult.kind)
        finished = runner.play_all([spec for spec, _ in planned])
        matches = [
            replace(
                row_of(spec, match, candidates[ours].game, candidates[ours].map),
                policy=spec.ours.name,
                round=match.index // _MATCHES_PER_ROUND + 1,
                candidate=ours,
            )
            for (spec, ours), match in zip(planned, finished, strict=True)
        ]
        seen = [
            each
            for row, match in zip(matches, finished, strict=True)
            for each in measures.side_results(row, match.recording, head_to_head=head_to_head)
        ]
        overall = measures.overall(seen, head_to_head=head_to_head)
        strategies = measures.strategy_wins(seen, [player.name for player in players])
        said, more = verdict(
            overall[:1] if head_to_head else strategies, names, len(matches), head_to_head=head_to_head
        )
        result = ComparisonResult(
            subject=subject,
            candidates=candidates,
            games=len(planned),
            max_minutes=scenarios[0].max_minutes,
            rules=scenarios[0].rules,
            verdict=said,
            more_games=more,
            overall=overall,
            strategies=strategies,
            dominant=measures.dominant(strategies),
            meetings=measures.meetings(seen),
            units=measures.built(seen, lambda side: side.units),
            roles=measures.built(seen, lambda side: side.roles),
            units_per_minute=measures.built(seen, lambda side: side.units, per_minute=True),
            roles_per_minute=measures.built(seen, lambda side: side.roles, per_minute=True),
            matches=matches,
            **totals(finished),
        )
        write_result(file, result, runner.notify)
    return result


def _subject(options: CompareOptions) -> tuple[str, list[str]]:
    given = {"game": options.versions, "map": options.maps, "side": options.sides}
    match [(flag, values) for flag, values in given.items() if len(values) > 1]:
        case [(flag, [_, _] as values)]:
            return flag, [*map(as_text, values)]
    raise UserError(
        "give exactly one of --game, --map and --side twice, as in --game Slagfront --game my-game."
    )


def _both(values: Sequence[PathLike]) -> list[str | None]:
    """The first candidate's value and the second's. None leaves it to the default."""
    return [str(values[0]), str(values[-1])] if values else [None, None]


def contestants(names: Sequence[str], scenario: Scenario) -> list[OurBot]:
    players = [OurBot(*named_strategy(name, Steering(), scenario)) for name in names or ARMIES]
    known = [player.name for player in players]
    if twice := next((name for name in known if known.count(name) > 1), None):
        raise UserError(f"two strategies are named {twice}. Leave one out, or rename its file.")
    return players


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
    batch: Batch,
    scenarios: Sequence[Scenario],
    sides: Sequence[str | None],
    players: Sequence[OurBot],
    *,
    head_to_head: bool,
) -> list[tuple[MatchSpec, int]]:
    """Each match, with the candidate that our seat plays for. Each candidate has a scenario and a faction.

    Versions each play the pair from both starts. Factions meet, and swap both strategies and starts.
    """
    pairs, planned = pairings(len(players)), []
    for round, seed in enumerate(batch.training_seeds[: -(-batch.games // _MATCHES_PER_ROUND)]):
        one, other = (players[index] for index in pairs[round % len(pairs)])
        for ours in (0, 1):
            factions = sides[ours], sides[1 - ours if head_to_head else ours]
            planned += [(duel(seed, scenarios[ours], one, other, team, factions), ours) for team in (0, 1)]
    return planned
