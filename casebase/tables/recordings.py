"""The tables of a recording."""

import numpy as np
import pandas as pd

from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.observations import ELMOS_PER_SQUARE
from casebase.domain.parameters import Strategy
from casebase.domain.recording import Recording, SeatRecord
from casebase.features.fitness import FEATURE_NAMES, win_chance
from casebase.features.situations import BehaviourTracker, column_names, describe
from casebase.features.summary import ENEMY, ENERGY, METAL, OWN, summarise
from casebase.models.casebase import CaseBase
from casebase.tables.armies import adjusted_decisions, armies
from casebase.tables.columns import labels, public_table, time_columns, typed_table

SIDES = ("own", "enemy")
TRUNCATED = "truncated"  # in place of the outcome of a recording that was cut off


@public_table
def observation_table(recording: Recording, casebase: CaseBase | None = None) -> pd.DataFrame:
    """A row for each observation. The fitness and the features are NaN without a case base, or with over two sides."""
    arena, observations = recording.arena, recording.observations
    summary = summarise(arena, observations)
    fitness, features = np.full(len(summary), np.nan), np.full((len(summary), len(FEATURE_NAMES)), np.nan)
    if casebase and recording.sides <= 2:
        fitness, features = casebase.for_arena(arena).fitness_function.assess(summary)
    stock = np.full_like(observations.income, np.nan) if observations.stock is None else observations.stock
    of_each_side: dict[str, np.ndarray] = {
        "units": summary.counts.sum(axis=2, dtype=np.int64),
        "combat_units": summary.counts[..., arena.is_combat].sum(axis=2, dtype=np.int64),
        "value": summary.counts @ arena.investment,
        "metal_income": observations.income[..., METAL],
        "energy_income": observations.income[..., ENERGY],
        "metal_stored": stock[..., METAL],
        "energy_stored": stock[..., ENERGY],
        "cells": summary.footprint.astype(np.int64),
        "commander_health": np.round(100 * summary.commander).astype(np.int64),
    }
    return pd.DataFrame(
        {
            **time_columns(summary.frames),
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


@public_table
def unit_table(recording: Recording) -> pd.DataFrame:
    """A row for each unit in each observation. Positions are in elmos."""
    observations, kinds = recording.observations, recording.arena.unit_types
    units = observations.units
    kind = units["type"].astype(np.intp) - 1
    # An earlier release recorded only the side, which tells the player if it has just one.
    by_side = np.array([recording.team_of_side(side) for side in (OWN, ENEMY)], float)
    players = pd.Series(by_side[units["side"]] if observations.teams is None else observations.teams)
    return pd.DataFrame(
        {
            "frame": observations.frames[observations.owners],
            "unit": units["id"].astype(np.int32),
            "side": labels(SIDES, units["side"]),
            "type": labels([each.name for each in kinds], kind),
            "type_id": units["type"].astype(np.int16),
            "role": labels([each.role for each in kinds], kind),
            "health": units["health"].astype(np.int16),
            "finished": units["built"] > 0,
            **{axis: units[axis].astype(np.int32) * ELMOS_PER_SQUARE for axis in "xz"},
            "player": players.astype("Int16"),
        }
    )


@public_table
def player_table(recording: Recording) -> pd.DataFrame:
    """A row for each player. `player` is the number of its team, as in the other tables."""
    rows = (vars(seat) | {"player": seat.team, "side": side} for side, seat in _seats_by_side(recording))
    return typed_table(rows, player=int, side=str, name=str, controller=str, faction=str, policy=str)


def _seats_by_side(recording: Recording) -> list[tuple[str, SeatRecord]]:
    own, enemy = SIDES
    seats = {own: [recording.ours], enemy: recording.enemies, "ally": recording.allies}
    return [(side, seat) for side in seats for seat in seats[side]]


@public_table
def opponent_table(recording: Recording, casebase: CaseBase | None = None) -> pd.DataFrame:
    """A row for each observation and kind of opponent; none without a model, or with over two sides."""
    frames, names, styles = recording.observations.frames, list[str](), list[str]()
    memberships = np.empty((len(frames), 0))
    if casebase and recording.sides <= 2:
        casebase.check(recording.arena)
        model = casebase.opponents
        traits = BehaviourTracker(recording.arena).traits(summarise(recording.arena, recording.observations))
        names, styles = model.strategies, model.play_styles
        memberships = model.memberships(frames, traits[:, ENEMY])
    strategy = np.tile(np.arange(len(names)), len(frames))
    return pd.DataFrame(
        {
            **time_columns(frames.repeat(len(names))),
            "play_style": labels(styles, strategy),
            "strategy": labels(names, strategy),
            "membership": memberships.ravel(),
        }
    )


@public_table
def situation_table(recording: Recording, casebase: CaseBase | None = None) -> pd.DataFrame:
    """A row for each observation, as `pooled` describes it with full sight; none without a case base or a duel."""
    frames, names = recording.observations.frames[:0], column_names([])
    rows = np.empty((0, len(names)))
    if casebase and recording.sides <= 2:
        summary, names = summarise(recording.arena, recording.observations), casebase.situation_columns
        fitness = casebase.for_arena(recording.arena).fitness_function.assess(summary).fitness
        frames, traits = summary.frames, BehaviourTracker(recording.arena).traits(summary)
        rows = describe(
            recording.arena, frames, fitness, traits, casebase.opponents.memberships(frames, traits[:, ENEMY])
        )
    return pd.DataFrame(time_columns(frames) | dict(zip(names, rows.T, strict=True)))


@public_table
def decision_table(recording: Recording) -> pd.DataFrame:
    """A row for each decision, with the fitness that the policy saw and how far it was carried out."""
    adjusted = adjusted_decisions(recording)
    results = {
        number: {
            "asked": army.description,
            "begun": None if army.begun is None else army.begun.total(),
            "carried_out": army.carried_out,
        }
        for number, army in armies(recording).items()
    }
    rows = (
        vars(made)
        | {"decision": number, "changes": len(made.changed), "adjusts": adjusted.get(number)}
        | results.get(number, {})
        for number, made in enumerate(recording.decisions, 1)
    )
    table = typed_table(
        rows,
        **{"decision": int, "frame": int, "phase": int, "fitness": float, "changes": int, "reason": str},
        **{"adjusts": int, "asked": str, "begun": int, "carried_out": float},
    )
    if recording.sides > 2:
        table["fitness"] = np.nan
    table.insert(2, "minute", table["frame"].astype(float) / FRAMES_PER_MINUTE)
    return table


@public_table
def prospect_table(recording: Recording) -> pd.DataFrame:
    """A row for each strategy that our policy weighed in each review, whether or not it then switched."""
    rows = (
        {"frame": review.frame, "strategy": name, "prospect": prospect, "chosen": name == review.chosen}
        for review in recording.ours.reviews
        for name, prospect in review.prospects.items()
    )
    return typed_table(rows, frame=int, strategy=str, prospect=float, chosen=bool).astype({"chosen": bool})


@public_table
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


@public_table
def cited_case_table(recording: Recording) -> pd.DataFrame:
    """A row for each case behind each decision. `side`, `frame`, `outcome` and `digest` are of the stored game."""
    rows = (
        {**case, "decision": number}
        for number, made in enumerate(recording.decisions, 1)
        for case in made.cases
    )
    return typed_table(
        rows, decision=int, game=str, side=int, frame=int, weight=float, outcome=str, digest=str, branch=str
    )


@public_table
def strategy_table(recording: Recording) -> pd.DataFrame:
    """A row for each parameter of each strategy that was in force: ours, and each other team's that is known."""
    rows = (
        {"side": side, "frame": frame, "parameter": name, "value": value, "team": seat.team}
        for side, seat in _seats_by_side(recording)
        # Of two strategies reported at one frame, only the later was ever played.
        for frame, strategy in dict(seat.strategies).items()
        for name, value in strategy.items()
    )
    return typed_table(rows, side=str, frame=int, parameter=str, value=float, team=int)


@public_table
def outcome_table(recording: Recording) -> pd.DataFrame:
    """One row: how the match was arranged, and how it ended."""
    seen = {"outcome": TRUNCATED, "frames": recording.observations.frames.max(initial=0)}
    row = {
        "game": recording.arena.game,
        "map": recording.arena.map,
        "seed": recording.seed,
        **vars(recording.ours),
        "opponent": " and ".join(seat.name for seat in recording.enemies),
        "allies": " and ".join(seat.name for seat in recording.allies),
        **(vars(ending) | {"outcome": ending.verdict} if (ending := recording.ending) else seen),
        "observations": len(recording.observations),
        "decisions": len(recording.decisions),
    }
    return typed_table(
        [row],
        **{"game": str, "map": str, "seed": int, "team": int, "goal": str, "target": float, "policy": str},
        **{"opponent": str, "outcome": str, "frames": int, "observations": int, "decisions": int},
        **{"digest": str, "reproducible": bool, "detail": str, "allies": str},
    )
