"""Plays a comparison's matches into a folder, and works out its result."""

import json
import re
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path

from bridge.batches.batch import Batch, Progress
from bridge.batches.executors import Resources
from bridge.batches.journal import Journal
from bridge.comparisons import measures
from bridge.comparisons.measures import Measure, Meeting
from bridge.comparisons.schedule import Comparison, contestants, plan
from bridge.comparisons.showings import Showing, showings
from bridge.engine.system import Notify
from bridge.matches.runner import stage_of
from casebase.formats.outputs import check_replaceable
from casebase.formats.storage import write_atomically

VERSION = 1
FILE_NAME = "comparison.json"


@dataclass(frozen=True)
class Candidate:
    name: str  # as the user gave it
    game: str
    map: str
    faction: str


@dataclass(frozen=True)
class ComparisonResult:
    version: int
    subject: str  # game, map or side
    candidates: list[Candidate]
    games: int
    reused: int
    max_minutes: float
    overall: list[Measure]
    strategies: list[Measure]  # the share of its matches that each won
    dominant: list[list[str]]
    meetings: list[Meeting]
    units: list[Measure]
    roles: list[Measure]


def compare(
    comparison: Comparison, folder: Path, resources: Resources, notify: Notify, on_progress: Progress
) -> ComparisonResult:
    players = contestants(comparison.strategies)
    fixtures = plan(comparison, players)
    candidates = []
    for index, name in enumerate(comparison.candidates):
        spec = next(fixture.spec for fixture in fixtures if fixture.candidates[0] == index)
        stage = stage_of(spec.field)
        candidates.append(Candidate(name, stage.game, stage.map, stage.faction(spec.seats[0].faction)))

    journal, shown, reused = Journal(folder, folder / "recordings"), list[Showing](), 0
    with journal.exclusive(notify):
        check_replaceable(folder / FILE_NAME, "a comparison", _is_comparison)
        batch = Batch(
            [each.spec for each in fixtures], journal, lambda spec: f"{spec.seed}-{spec.team}", notify
        )
        with closing(batch.run(resources, on_progress)) as matches:
            for match in matches:
                shown += showings(fixtures[match.index], match)
                reused += match.reused
        strategies = measures.strategy_wins(shown, [player.name for player in players])
        result = ComparisonResult(
            version=VERSION,
            subject=comparison.subject,
            candidates=candidates,
            games=len(fixtures),
            reused=reused,
            max_minutes=fixtures[0].spec.field.max_minutes,
            overall=measures.overall(shown, head_to_head=comparison.subject == "side"),
            strategies=strategies,
            dominant=measures.dominant(strategies),
            meetings=measures.meetings(shown),
            units=measures.built(shown, lambda showing: showing.units),
            roles=measures.built(shown, lambda showing: showing.roles),
        )
        write_atomically(folder / FILE_NAME, json.dumps(asdict(result)).encode())
    return result


def _is_comparison(path: Path) -> bool:
    return bool(re.match(rb'\s*\{\s*"version":\s*\d+,\s*"subject":', path.read_bytes()))
