"""Synthetic recordings of the paper's size. They are for timing only, and say nothing about play."""

import random
from pathlib import Path

import numpy as np

from bridge.experiments.result_file import file_in, write_result
from bridge.experiments.results import EvaluationResult
from bridge.experiments.scoring import policy_score
from bridge.experiments.table import MatchRow
from casebase.domain.arena import Arena
from casebase.domain.clock import OBSERVATION_INTERVAL
from casebase.domain.observations import UNIT, Observations
from casebase.domain.outcomes import Outcome
from casebase.domain.recording import Ending, Recording, SeatRecord
from casebase.formats.recording.writer import write_recording as write_whole
from casebase.paper.draws import AAI_DRAWS

_UNITS_PER_GAME = 320  # about 80 at a time


def observations(arena: Arena, length: int, winner: int, source: np.random.Generator) -> Observations:
    """Units appear, drift and die. The winner gets more of them."""
    born = source.integers(1, length, _UNITS_PER_GAME)
    dies = born + source.exponential(length / 3, _UNITS_PER_GAME)
    sides = (source.random(_UNITS_PER_GAME) < 0.42 + 0.16 * winner).astype(int)
    odds = np.where(arena.is_commander, 0, 1 / arena.costs)
    types = source.choice(len(odds), _UNITS_PER_GAME, p=odds / odds.sum()) + 1
    born[:2], dies[:2], sides[:2], types[:2] = 0, length, (0, 1), arena.commanders[0]

    steps = np.arange(length)[:, None]
    step, id = np.nonzero((born <= steps) & (steps < dies))
    units = np.zeros(len(id), UNIT)
    units["id"], units["type"], units["side"], units["health"], units["built"] = (
        id,
        types[id],
        sides[id],
        100,
        1,
    )
    for axis in "xz":
        swing = np.sin(step * source.normal(0, 0.03, _UNITS_PER_GAME)[id]) * arena.is_combat[types[id] - 1]
        units[axis] = source.integers(100, 400, _UNITS_PER_GAME)[id] + 90 * swing
    income = np.round(np.abs(source.normal(0, 1, (length, 2, 2)).cumsum(axis=0))).astype(np.float32)
    return Observations(OBSERVATION_INTERVAL * steps[:, 0], np.bincount(step), units, income)


def write_recording(path: Path, arena: Arena, seed: int, length: int) -> Ending:
    strategies = random.Random(seed)
    whole = observations(arena, length, seed % 2, np.random.default_rng(seed))
    theirs, ours = (AAI_DRAWS.strategy(strategies) for _ in range(2))
    seats = SeatRecord(0, 0, strategies=[(0, ours)]), SeatRecord(1, 1, strategies=[(0, theirs)])
    ending = Ending((Outcome.WIN, Outcome.LOSS)[seed % 2], int(whole.frames[-1]), f"synthetic {seed}", False)
    with path.open("wb") as stream:
        write_whole(stream, Recording(arena, seats, whole, ending, seed))
    return ending


def write_evaluation(folder: Path, arena: Arena, games: int) -> None:
    """Of one policy, with a recording of five game minutes for each match."""
    (folder / "recordings").mkdir(parents=True)
    matches = []
    for number in range(games):
        end = write_recording(path := folder / "recordings" / f"{number}.cbr", arena, number, 72)
        facts = end.verdict, end.frames, end.outcome == Outcome.WIN, None, 0, False, end.digest, str(path)
        matches.append(MatchRow("pooled", number // 2, number % 2, "aai", *facts))
    score = policy_score(matches, 45)
    result = EvaluationResult(
        goal="win",
        target=0,
        opponent="aai",
        game=arena.game,
        map=arena.map,
        max_minutes=45,
        games=games,
        achieved=score.achieved,
        interval=score.interval,
        policies=[score],
        differences=[],
        matches=matches,
    )
    write_result(file_in(folder, result.kind), result, print)
