"""From `--goal`, `--target`, `--difficulty` and `--play-out` to what a policy is to achieve."""

import math
from typing import NamedTuple

from bridge.defaults import DEFAULT_PLAY_OUT, DIFFICULTIES
from bridge.matches.options import MatchOptions
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Goal

_LARGEST_TARGET = 100
_FITNESS_PER_LEVEL = 0.4  # so that difficulties run from a target of -20 to one of +20


class Aim(NamedTuple):
    goal: Goal
    target: float
    play_out: float


def checked_aim(options: MatchOptions, flag: str = "--") -> Aim:
    """`flag` starts the options' names in errors."""
    goal, target, play_out = options.goal and str(options.goal).lower(), options.target, options.play_out
    if goal not in (None, *Goal):
        raise UserError(f"{flag}goal is {options.goal!r}. Use win, lose or tie.")
    if options.difficulty is not None:
        if target is not None or goal not in (None, Goal.TIE):
            raise UserError(
                "--difficulty sets the goal and the target itself. Leave out --goal and --target."
            )
        target = round(_FITNESS_PER_LEVEL * (_level(options.difficulty) - DIFFICULTIES["normal"]), 3)
        play_out = DEFAULT_PLAY_OUT if play_out is None else play_out
    if target is not None and goal not in (None, Goal.TIE):
        raise UserError(
            f"{flag}target is a fitness to hold, so it needs the goal tie. Leave out {flag}goal {goal}."
        )
    if not abs(target or 0) <= _LARGEST_TARGET:
        raise UserError(
            f"{flag}target is {target}. Give a fitness from -{_LARGEST_TARGET} to {_LARGEST_TARGET}."
        )
    chosen = Goal(goal or (Goal.WIN if target is None else Goal.TIE))
    if play_out is not None and chosen != Goal.TIE:
        raise UserError(
            "--play-out ends a game that is held level. Add --difficulty, --target or --goal tie."
        )
    if play_out is not None and not play_out >= 0:
        raise UserError(f"--play-out is {play_out}. Give game minutes from 0, or inf for never.")
    return Aim(chosen, float(target or 0), math.inf if play_out is None else float(play_out))


def _level(difficulty: str | float) -> float:
    try:
        level = float(DIFFICULTIES.get(str(difficulty).strip().lower(), difficulty))
    except ValueError:
        level = math.nan
    if not 0 <= level <= 100:
        raise UserError(
            f"--difficulty is {difficulty!r}. Use {', '.join(DIFFICULTIES)}, or a number from 0 to 100."
        )
    return level
