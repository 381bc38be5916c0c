"""How a match ended: whose commander fell, and whether the goal was met or the difficulty held."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bridge.experiments.scoring import is_achieved, tie_times
from bridge.match.options import level_name
from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.combat import NO_KILLER
from casebase.domain.observations import ELMOS_PER_SQUARE, Observations
from casebase.domain.outcomes import Goal, Outcome
from casebase.domain.parameters import NO_BUDGET
from casebase.domain.recording import Recording
from casebase.features.fitness import TIE_BAND
from casebase.features.situations import army_types
from casebase.features.summary import ENEMY, OWN, summarise
from casebase.models.casebase import CaseBase
from casebase.policies.difficulty.levels import rating_of

_MOSTLY = 0.9
_LOSERS = {Outcome.WIN: (ENEMY,), Outcome.LOSS: (OWN,), Outcome.DRAW: (OWN, ENEMY)}


def last_field(recording: Recording) -> Observations | None:
    """The survivors at the match's last frame. The engine still lists a unit that has just been destroyed."""
    last, ending = recording.last, recording.ending
    if last is None or ending is None or not len(recording.observations):
        return None
    lives = last.units["health"] > 0
    return replace(
        last,
        frames=np.array([max(ending.frames, recording.observations.frames[-1])]),
        sizes=np.array([lives.sum()]),
        units=last.units[lives],
        sight=None if last.sight is None else last.sight[lives],
        teams=None if last.teams is None else last.teams[lives],
    )


def fallen_commanders(recording: Recording) -> list[dict[str, Any]]:
    """When, where and by what each player's last commander was destroyed, the earliest first.

    In a duel only a loser's counts, since a commander may also turn into another unit. A side that resigned has none.
    """
    last = last_field(recording)
    if not (recording.ending and len(recording.observations)):
        return []
    seen = Observations.joined(
        [recording.observations, *([recording.last] if last and recording.last else [])]
    )
    frames = np.append(recording.observations.frames, last.frames if last else [])
    is_commander, owners, fallen = recording.arena.is_commander[seen.units["type"] - 1], seen.owners, []
    losers, sides = _LOSERS.get(recording.ending.outcome, ()), seen.units["side"]
    players = sides if seen.teams is None or len(recording.seats) <= 2 else seen.teams
    for player in losers if players is sides else np.unique(players).tolist():
        (rows,) = np.nonzero(is_commander & (players == player))
        alive = owners[rows[seen.units["health"][rows] > 0]]
        if len(alive) and alive[-1] + 1 < len(frames):
            place = {axis: int(seen.units[axis][rows[-1]]) * ELMOS_PER_SQUARE for axis in "xz"}
            killer = _killer_of(recording, int(seen.units["id"][rows[-1]]), int(frames[alive[-1]]))
            owner = {"side": int(sides[rows[-1]]), "team": None if players is sides else player}
            fallen.append({**owner, "frame": int(frames[alive[-1] + 1]), **place, "killer": killer})
    return sorted(fallen, key=lambda each: each["frame"])


def _killer_of(recording: Recording, unit: int, last_alive: int) -> dict[str, Any] | None:
    """The engine reuses ids, so only a death since the unit was last seen alive is its own."""
    deaths = recording.combat.deaths if recording.combat else []
    death = next((each for each in deaths if each.unit == unit and each.frame >= last_alive), None)
    if death is None or death.killer_type == NO_KILLER:
        return None
    kind = recording.arena.unit_types[death.killer_type - 1]
    return {"title": kind.title, "role": kind.role, "side": death.killer_side}


def goal_verdict(recording: Recording, observations: pd.DataFrame) -> dict[str, Any]:
    """As `evaluate` judges it. `met` is None without a result, and for a tie that no case base can judge.

    For a tie, `level` is the frames within the band, and `held` the last of them.
    """
    ending, ours = recording.ending, recording.ours
    verdict: dict[str, Any] = dict.fromkeys(("met", "level", "held"))
    if ending is None or not ending.is_result or ours.goal not in tuple(Goal):
        return verdict
    if ours.goal == Goal.TIE:
        fitness = observations["fitness"].to_numpy()
        if np.isnan(fitness).all():
            could_be = is_achieved(Goal.TIE, ending.outcome, in_band_at_end=True)
            return verdict | {"met": None if could_be else False}
        times = tie_times(observations["frame"].tolist(), fitness, ours.target, ending.frames)
        verdict["level"], verdict["held"] = times
    is_level_at_end = verdict["held"] == ending.frames
    return verdict | {"met": is_achieved(Goal(ours.goal), ending.outcome, in_band_at_end=is_level_at_end)}


def held_verdict(recording: Recording, observations: pd.DataFrame) -> dict[str, Any] | None:
    """None unless the bot was to hold a tie and then play it out. `kept` is None if it cannot be judged.

    It was kept if no side won before the play-out, and the fitness was within the band for half of the time.
    """
    ours, ending = recording.ours, recording.ending
    if ours.goal != Goal.TIE or math.isinf(until := ours.play_out * FRAMES_PER_MINUTE):
        return None
    misses = (observations["fitness"] - ours.target)[observations["minute"] <= ours.play_out].abs().dropna()
    within = float((misses <= TIE_BAND).mean()) if len(misses) else None
    is_early = bool(ending and ending.outcome in _LOSERS and ending.frames < until)
    kept = None
    if ending and ending.is_result and (is_early or within is not None):
        kept = not is_early and (within or 0) >= 0.5
    return {"until": until, "within": within, "endedEarly": is_early, "kept": kept}


def difficulty_verdict(recording: Recording, casebase: CaseBase | None) -> dict[str, Any] | None:
    """None unless the bot played at a difficulty. It was kept if its army stayed within that level's budget."""
    if (difficulty := recording.ours.difficulty) is None:
        return None
    rating = rating_of(difficulty, casebase) if casebase and not isinstance(difficulty, str) else None
    within = _share_within_budget(recording)
    kept = None if within is None else within >= _MOSTLY
    return {
        "level": level_name(difficulty),
        "rating": None if rating is None else round(rating),
        "within": within,
        "kept": kept,
    }


def _share_within_budget(recording: Recording) -> float | None:
    """Of the observations. None if a partner's army would be counted too."""
    arena, observations, strategies = recording.arena, recording.observations, recording.strategies
    if recording.allies or not (len(observations) and recording.decisions and strategies):
        return None
    summary = summarise(arena, observations)
    in_force = np.searchsorted([frame for frame, _ in strategies], summary.frames, "right") - 1
    budgets = np.array([strategy.get("ARMY_BUDGET", NO_BUDGET) for _, strategy in strategies])[in_force]
    # The planner builds its scouts whatever the budget, and the unit that fills a budget may go beyond it.
    counts, is_budgeted = (
        (summary.counts + summary.unfinished)[:, OWN],
        army_types(arena) & ~arena.has_role("scout"),
    )
    last_unit = arena.costs[is_budgeted & counts.any(axis=0)].max(initial=0)
    return float((counts @ (arena.investment * is_budgeted) <= budgets + last_unit).mean())
