"""Gives AAI its policy and its case base."""

import random
from collections.abc import Callable
from pathlib import Path

from bridge.matches.options import MatchOptions
from bridge.matches.policies import BUILT_IN, find_policy, name_of
from bridge.matches.seats import AAI, CALLER, NO_POLICY
from casebase.domain.arena import Arena
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Goal
from casebase.domain.parameters import Strategy
from casebase.formats.casebase_file import BUNDLED, load_casebase
from casebase.formats.paths import user_path
from casebase.formats.settings import load_settings
from casebase.policies.adviser import Adviser
from casebase.policies.base import Context
from casebase.policies.steady import throughout
from casebase.strategies.files import read_strategy

_LARGEST_TARGET = 100


def steered(options: MatchOptions, flag: str = "--") -> AAI:
    """Loads now, not in the middle of a batch, what the options name. `flag` starts their names in errors."""
    goal, target = _aim(options, flag)
    if not options.policy_timeout > 0:
        raise UserError(f"--policy-timeout is {options.policy_timeout}. Give seconds above 0, or inf.")
    name, policy = name_of(options.policy), None
    if isinstance(options.policy, type):
        policy = options.policy
    elif _is_strategy_file(name):
        policy = throughout(read_strategy(user_path(name)), Path(name).stem)
    elif name != CALLER:
        policy = find_policy(name)
    folder = options.casebase or (BUNDLED if policy and policy.needs_casebase else None)
    return AAI(
        name=Path(name).name,
        policy_name=name,
        policy=policy,
        goal=goal,
        target=target,
        casebase=load_casebase(user_path(folder).absolute()) if folder else None,
        settings=load_settings(None if options.settings is None else user_path(options.settings)).spring,
        timeout=options.policy_timeout,
    )


def _aim(options: MatchOptions, flag: str) -> tuple[Goal, float]:
    goal, target = options.goal and str(options.goal).lower(), options.target
    if goal not in (None, *Goal):
        raise UserError(f"{flag}goal is {options.goal!r}. Use win, lose or tie.")
    if target is not None and goal not in (None, Goal.TIE):
        raise UserError(
            f"{flag}target is a fitness to hold, so it needs the goal tie. Leave out {flag}goal {goal}."
        )
    if not abs(target or 0) <= _LARGEST_TARGET:
        raise UserError(
            f"{flag}target is {target}. Give a fitness from -{_LARGEST_TARGET} to {_LARGEST_TARGET}."
        )
    return Goal(goal or (Goal.WIN if target is None else Goal.TIE)), float(target or 0)


def _is_strategy_file(name: str) -> bool:
    if name in (NO_POLICY, CALLER, *BUILT_IN):
        return False
    path = user_path(name)
    if path.suffix == ".py":
        raise UserError(f"{name} is a module. Name the policy in it too, as in {name}:Class.")
    return path.is_file() or (":" not in name and (bool(path.suffix) or len(path.parts) > 1))


def adviser_for(
    aai: AAI,
    arena: Arena,
    defaults: Strategy,
    parameters: Strategy,
    seed: int,
    notify: Callable[[str], None],
    frame: int = 0,
) -> Adviser:
    """`parameters` are those in force at `frame`."""
    casebase = aai.casebase
    if casebase and (notice := casebase.check(arena)):
        notify(notice)
    casebase = casebase and casebase.for_arena(arena)
    context = Context(
        arena, aai.goal, aai.target, dict(defaults), casebase, aai.settings, random.Random(seed)
    )
    return Adviser(aai.policy, context, parameters, frame)
