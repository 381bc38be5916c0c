"""Gives a player its policy and its case base."""

import random
from pathlib import Path

from bridge.engine.system import Notify
from bridge.matches.spec import Player
from bridge.service.protocol import Hello
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Goal
from casebase.formats.casebase_file import BUNDLED, load_casebase
from casebase.formats.settings import load_settings
from casebase.policies.adviser import Adviser
from casebase.policies.base import Context
from casebase.policies.registry import find_policy

_LARGEST_TARGET = 100


def checked_player(
    policy: str, goal: Goal | str | None, target: float | None, casebase: Path | None, settings: Path | None
) -> Player:
    """Finds out now, not in the middle of a batch, whether the policy and the case base can be loaded."""
    if goal not in (None, *Goal):
        raise UserError(f"the goal is {goal!r}. Use win, lose or tie.")
    if target is not None and goal not in (None, Goal.TIE):
        raise UserError(f"--target is a fitness to hold, so it needs the goal tie. Leave out --goal {goal}.")
    if not abs(target or 0) <= _LARGEST_TARGET:
        raise UserError(f"--target is {target}. Give a fitness from -{_LARGEST_TARGET} to {_LARGEST_TARGET}.")
    kind = find_policy(policy)
    if casebase is None and kind and kind.needs_casebase:
        casebase = BUNDLED
    if casebase:
        casebase = casebase.expanduser().absolute()
        load_casebase(casebase)
    chosen = Goal(goal or (Goal.WIN if target is None else Goal.TIE))
    return Player(policy, chosen, float(target or 0), casebase, load_settings(settings).spring)


def adviser_for(player: Player, hello: Hello, seed: int, notify: Notify) -> Adviser:
    arena = hello.arena
    casebase = load_casebase(player.casebase) if player.casebase else None
    if casebase and (notice := casebase.check(arena)):
        notify(notice)
    casebase = casebase.for_arena(arena) if casebase else None
    context = Context(
        arena, player.goal, player.target, hello.defaults, casebase, player.settings, random.Random(seed)
    )
    return Adviser(find_policy(player.policy), context, hello.parameters, hello.frame)
