"""Tidy DataFrames of a recording and of a case base. docs/reports.md describes their columns.

A table has the same columns and types whatever it holds, so tables of several matches can be concatenated.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from casebase.domain.clock import FRAMES_PER_MINUTE, OBSERVATION_INTERVAL
from casebase.domain.observations import ELMOS_PER_SQUARE
from casebase.domain.parameters import Strategy
from casebase.domain.recording import Recording
from casebase.features.fitness import FEATURE_NAMES, win_chance
from casebase.features.situations import ConductTracker
from casebase.features.summary import ENEMY, ENERGY, METAL, summarise
from casebase.models.casebase import CaseBase
from casebase.models.history import FITNESS_STEP, positions

SIDES = ("own", "enemy")
TRUNCATED = "truncated"  # in place of the outcome of a recording that was cut off


def observation_table(recording: Recording, casebase: CaseBase | None = None) -> pd.DataFrame:
    """A row for each observation. The fitness and the features are NaN without a case base, or with over two sides."""
    arena, observations = recording.arena, recording.observations
    summary = summarise(arena, observations)
    fitness, features = np.full(len(summary), np.nan), np.full((len(summary), len(FEATURE_NAMES)), np.nan)
    if casebase and recording.sides <= 2:
        fitness, features = casebase.for_arena(arena).fitness_function.assess(summary)
    of_each_side: dict[str, np.ndarray] = {
        "units": summary.counts.sum(axis=2, dtype=np.int64),
        "combat_units": summary.counts[..., arena.is_combat].sum(axis=2, dtype=np.int64),
        "value": summary.counts @ arena.investment,
        "metal_income": observations.income[..., METAL],
        "energy_income": observations.income[..., ENERGY],
        "cells": summary.footprint.astype(np.int64),
        "commander_health": np.round(100 * summary.commander).astype(np.int64),
    }
    return pd.DataFrame(
        {
            **_time(summary.frames),
            "phase": summary.phases.astype(np.int64),
            "fitness": fitness,
            "win_chance": win_chance(fitness),
            **dict(zip(FEATURE_NAMES, features.T, strict=True)),
            **{
                f"{side}_{name}": values[:, index]
                for name, values in of_each_side.items()
                for index, side in enumerate(SIDES)
            },
        }
    )


def unit_table(recording: Recording) -> pd.DataFrame:
    """A row for each unit in each observation. Positions are in elmos."""
    observations, kinds = recording.observations, recording.arena.unit_types
    units = observations.units
    kind = units["type"].astype(np.intp) - 1
    return pd.DataFrame(
        {
            "frame": observations.frames[observations.owners],
            "unit": units["id"].astype(np.int32),
            "side": _labels(SIDES, units["side"]),
            "type": _labels([each.name for each in kinds], kind),
            "role": _labels([each.role for each in kinds], kind),
            "health": units["health"].astype(np.int16),
            "finished": units["built"] > 0,
            **{axis: units[axis].astype(np.int32) * ELMOS_PER_SQUARE for axis in "xz"},
        }
    )


def opponent_table(recording: Recording, casebase: CaseBase | None = None) -> pd.DataFrame:
    """A row for each observation and kind of opponent; none without a model, or with over two sides."""
    frames, names, styles = recording.observations.frames, list[str](), list[str]()
    memberships = np.empty((len(frames), 0))
    if casebase and recording.sides <= 2:
        casebase.check(recording.arena)
        model = casebase.opponents
        traits = ConductTracker(recording.arena).traits(summarise(recording.arena, recording.observations))
        names, styles = model.strategies, model.play_styles
        memberships = model.memberships(frames, traits[:, ENEMY])
    strategy = np.tile(np.arange(len(names)), len(frames))
    return pd.DataFrame(
        {
            **_time(frames.repeat(len(names))),
            "play_style": _labels(styles, strategy),
            "strategy": _labels(names, strategy),
            "membership": memberships.ravel(),
        }
    )


def decision_table(recording: Recording) -> pd.DataFrame:
    """A row for each decision, with the fitness that the policy saw."""
    rows = (
        vars(made) | {"decision": number, "changes": len(made.changed)}
        for number, made in enumerate(recording.decisions, 1)
    )
    table = typed_table(rows, decision=int, frame=int, phase=int, fitness=float, changes=int, reason=str)
    if recording.sides > 2:
        table["fitness"] = np.nan
    table.insert(2, "minute", table["frame"].astype(float) / FRAMES_PER_MINUTE)
    return table


def prospect_table(recording: Recording) -> pd.DataFrame:
    """A row for each strategy that our policy weighed in each review, whether or not it then switched."""
    rows = (
        {"frame": review.frame, "strategy": name, "prospect": prospect, "chosen": name == review.chosen}
        for review in recording.ours.reviews
        for name, prospect in review.prospects.items()
    )
    return typed_table(rows, frame=int, strategy=str, prospect=float, chosen=bool).astype({"chosen": bool})


def change_table(recording: Recording) -> pd.DataFrame:
    """A row for each parameter that a decision changed."""
    before: Strategy = recording.strategies[0][1] if recording.strategies else {}
    rows = []
    for number, made in enumerate(recording.decisions, 1):
        when = {"decision": number, "frame": made.frame}
        rows += [
            when | {"parameter": name, "before": before.get(name), "after": value}
            for name, value in made.changed.items()
        ]
        before = made.parameters
    return typed_table(rows, decision=int, frame=int, parameter=str, before=float, after=float)


def cited_case_table(recording: Recording) -> pd.DataFrame:
    """A row for each case behind each decision. `side`, `frame` and `outcome` are of the stored game."""
    rows = (
        {**case, "decision": number}
        for number, made in enumerate(recording.decisions, 1)
        for case in made.cases
    )
    return typed_table(rows, decision=int, game=str, side=int, frame=int, weight=float, outcome=str)


def strategy_table(recording: Recording) -> pd.DataFrame:
    """A row for each parameter of each strategy that was in force: ours, and the enemy's if it is known."""
    # Of two strategies reported at one frame, only the later was ever played.
    played = [
        (side, frame, strategy)
        for side, seat in zip(SIDES, (recording.ours, recording.theirs), strict=True)
        for frame, strategy in dict(seat.strategies).items()
    ]
    rows = (
        {"side": side, "frame": frame, "parameter": name, "value": value}
        for side, frame, strategy in played
        for name, value in strategy.items()
    )
    return typed_table(rows, side=str, frame=int, parameter=str, value=float)


def outcome_table(recording: Recording) -> pd.DataFrame:
    """One row: how the match was arranged, and how it ended."""
    seen = {"outcome": TRUNCATED, "frames": recording.observations.frames.max(initial=0)}
    row = {
        "game": recording.arena.game,
        "map": recording.arena.map,
        "seed": recording.seed,
        **vars(recording.ours),
        "opponent": recording.theirs.name,
        **(vars(ending) | {"outcome": ending.verdict} if (ending := recording.ending) else seen),
        "observations": len(recording.observations),
        "decisions": len(recording.decisions),
    }
    return typed_table(
        [row],
        **{"game": str, "map": str, "seed": int, "team": int, "goal": str, "target": float, "policy": str},
        **{"opponent": str, "outcome": str, "frames": int, "observations": int, "decisions": int},
        **{"digest": str, "reproducible": bool, "detail": str},
    )


def game_table(casebase: CaseBase) -> pd.DataFrame:
    """A row for each stored game, as side 0 saw it. Names may repeat; the number in `game` does not."""
    history = casebase.history
    rows = ({"game": number, **vars(match)} for number, match in enumerate(casebase.matches))
    table = typed_table(rows, game=int, name=str, map=str, seed=int, opponent=str, outcome=str, digest=str)
    return table.assign(
        observations=history.lengths,
        minutes=(history.lengths - 1) * OBSERVATION_INTERVAL / FRAMES_PER_MINUTE,
        final_fitness=history.fitness_at(int(history.lengths.max())),
        style=pd.array([match.style for match in casebase.matches], dtype="string"),
        play_style=pd.array([match.play_style for match in casebase.matches], dtype="string"),
    )


def stored_observation_table(casebase: CaseBase) -> pd.DataFrame:
    """A row for each stored observation, as side 0 saw it, with its place among the clusters."""
    history = casebase.history
    game = np.repeat(np.arange(len(history.lengths)), history.lengths)
    return pd.DataFrame(
        {
            "game": game,
            **_time((np.arange(len(game)) - history.starts[game]) * OBSERVATION_INTERVAL),
            "phase": history.phases.astype(np.int64),
            "fitness": history.fitness_steps * FITNESS_STEP,
            **dict(zip(FEATURE_NAMES, history.features.T.astype(np.float64), strict=True)),
            "position": positions(history.phases, history.features),
            "cluster": history.clusters,
        }
    )


def unit_weight_table(casebase: CaseBase) -> pd.DataFrame:
    """A row for each unit type. `weight` is what a lead of one such unit adds to the material in a usual war."""
    kinds, weights = casebase.arena.unit_types, casebase.fitness_function.unit_weights.tolist()
    rows = (
        vars(kind) | {"type": kind.name, "cost": kind.cost, "weight": weight}
        for kind, weight in zip(kinds, weights, strict=True)
    )
    return typed_table(rows, type=str, title=str, role=str, motion=str, level=int, cost=float, weight=float)


def cluster_table(casebase: CaseBase) -> pd.DataFrame:
    """A row for each cluster. `won` and `lost` count its observations by how their games ended."""
    history = casebase.history
    outcomes = np.repeat([match.outcome for match in casebase.matches], history.lengths)
    count = len(history.centres)
    return pd.DataFrame(
        {
            "cluster": np.arange(count),
            "centre": history.centres,
            "observations": np.bincount(history.clusters, minlength=count),
            "won": np.bincount(history.clusters[outcomes == "win"], minlength=count),
            "lost": np.bincount(history.clusters[outcomes == "loss"], minlength=count),
        }
    )


def repertoire_table(casebase: CaseBase) -> pd.DataFrame:
    """A row for each parameter of each strategy that the policy `pooled` chooses among."""
    experience = casebase.experience
    rows = (
        {"strategy": name, "plays": plays, "parameter": parameter, "value": value}
        for name, plays, values in zip(experience.names, experience.plays, experience.repertoire, strict=True)
        for parameter, value in zip(casebase.parameter_names, values, strict=True)
    )
    return typed_table(rows, strategy=str, plays=int, parameter=str, value=float)


def accuracy_table(casebase: CaseBase) -> pd.DataFrame:
    """How often each predictor names the winner of a held-out game, at each `percent` of its length."""
    winner = casebase.measures["winner"]
    rows = (
        {"predictor": predictor, "percent": percent, "games": winner["games"], "accuracy": accuracy}
        for predictor in ("evaluation", "dearer_army")
        for percent, accuracy in zip(winner["percent"], winner[predictor], strict=True)
    )
    return typed_table(rows, predictor=str, percent=int, games=int, accuracy=float)


def recognition_table(casebase: CaseBase) -> pd.DataFrame:
    """How often each level of the opponent model names the opponent of a held-out game, by game minute."""
    rows = (
        row | {"level": level, "accuracy": row[level]}
        for level in ("play_style", "strategy")
        for row in casebase.measures["opponent"]
    )
    return typed_table(rows, level=str, minute=int, games=int, accuracy=float)


def typed_table(rows: Iterable[Mapping[str, Any]], /, **columns: type) -> pd.DataFrame:
    """The named columns, each of str, int, float or bool. A value that is absent or unfit is missing."""
    rows = list(rows)
    dtypes: dict[type, Any] = {str: "string", int: "Int64", float: "float64", bool: "boolean"}
    return pd.DataFrame(
        {
            name: pd.array([_cell(row.get(name), kind) for row in rows], dtype=dtypes[kind])
            for name, kind in columns.items()
        }
    )


def _cell(value: Any, kind: type) -> Any:
    try:
        cell = None if value is None else kind(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return None if isinstance(cell, int) and abs(cell) >> 63 else cell


def _time(frames: np.ndarray) -> dict[str, np.ndarray]:
    return {"frame": frames, "minute": frames / FRAMES_PER_MINUTE}


def _labels(names: Iterable[str], chosen: np.ndarray) -> "pd.Categorical":
    return pd.Categorical(pd.array(list(names), dtype="string")).take(chosen.astype(np.intp))
