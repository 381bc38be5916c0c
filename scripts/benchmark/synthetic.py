"""Synthetic recordings of the paper's size. They are for timing only, and say nothing about play."""

import random
from pathlib import Path

import numpy as np

from casebase.domain.arena import Arena
from casebase.domain.clock import OBSERVATION_INTERVAL
from casebase.domain.observations import UNIT, Observations
from casebase.domain.outcomes import Outcome
from casebase.domain.recording import Ending, Setup
from casebase.formats.recording.writer import OBSERVATIONS_PER_BLOCK, RecordingWriter
from casebase.strategies.draws import random_paper_strategy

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


def write_recording(path: Path, arena: Arena, seed: int, length: int) -> None:
    strategies = random.Random(seed)
    whole = observations(arena, length, seed % 2, np.random.default_rng(seed))
    cuts = np.concatenate([[0], np.cumsum(whole.sizes)])
    with path.open("wb") as stream:
        setup = Setup(seed, opponent="synthetic", opponent_parameters=random_paper_strategy(strategies))
        writer = RecordingWriter(stream, arena, setup)
        writer.add_strategy(0, random_paper_strategy(strategies))
        for start in range(0, length, OBSERVATIONS_PER_BLOCK):
            rows = slice(start, min(start + OBSERVATIONS_PER_BLOCK, length))
            units = whole.units[cuts[rows.start] : cuts[rows.stop]]
            writer.add_observation(
                Observations(whole.frames[rows], whole.sizes[rows], units, whole.income[rows])
            )
            writer.flush()
        writer.finish(
            Ending((Outcome.WIN, Outcome.LOSS)[seed % 2], int(whole.frames[-1]), f"synthetic {seed}", False)
        )
