"""How a lobby's bot plays: by its AI options, else by the service's flags, else by who its opponent is."""

import math
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from bridge.match.options import DIFFICULTIES, SIGHTS
from bridge.match.spec import OurBot
from bridge.match.steering import Wishes, checked_level, usual_sight
from bridge.service.protocol import Hello, Refusal
from casebase.domain.errors import UserError
from casebase.domain.outcomes import AUTO, Aim, Goal
from casebase.domain.recording import ControllerKind, SeatRecord


def player_for(hello: Hello, usual: OurBot, flags: Wishes) -> OurBot:
    """`usual` is what the service's `flags` make."""
    memory = None if _one_of(hello, "memory", ("on", "off")) == "off" else usual.memory
    has_levels = bool(usual.policy and usual.policy.knows_difficulty)
    aim = _aim(hello, usual.aim, flags) or _unset_aim(hello, has_levels)
    if aim.difficulty is not None and not has_levels:
        raise Refusal(
            "option", "the service's policy has no levels of difficulty. Set the difficulty to auto"
        )
    sight = (
        usual.aim.sight
        if flags.sight
        else usual_sight(usual.policy, aim.goal, against_human=_meets_human(hello))
    )
    sight = _one_of(hello, "sight", SIGHTS) or sight
    return replace(usual, aim=replace(aim, sight=sight), memory=memory)


def may_resign(hello: Hello) -> bool:
    """Not while enemies may yet destroy each other, and not for a person who shares the bot's team."""
    is_allowed = _one_of(hello, "resign", ("on", "off")) != "off"
    is_alone_in_charge = hello.seats[0].controller != ControllerKind.HUMAN
    return is_allowed and _meets_human(hello) and hello.sides == 2 and is_alone_in_charge


def _meets_human(hello: Hello) -> bool:
    return any(seat.controller == ControllerKind.HUMAN for seat in _enemies(hello))


def opponent_name(hello: Hello) -> str:
    return " and ".join(sorted(seat.name for seat in _enemies(hello)))


def _enemies(hello: Hello) -> list[SeatRecord]:
    return [seat for seat in hello.seats if seat.ally != hello.seats[0].ally]


def has_allies(hello: Hello) -> bool:
    return len(hello.seats) - len(_enemies(hello)) > 1


def _unset_aim(hello: Hello, has_levels: bool) -> Aim:
    """It finds its opponents' level, but does not hold back as somebody's ally."""
    if has_allies(hello) or not has_levels:
        return Aim()
    return Wishes(difficulty=AUTO, play_out=_minutes(hello)).aim()


def _aim(hello: Hello, usual: Aim, flags: Wishes) -> Aim | None:
    """None if nobody has set one."""
    minutes = _minutes(hello)
    for key in ("strength", "difficulty"):
        if key in hello.options:
            play_out = flags.play_out if minutes is None else minutes
            with suppress(UserError):
                return Wishes(difficulty=checked_level(hello.options[key]), play_out=play_out).aim()
            raise _invalid(hello, key, f"{', '.join(DIFFICULTIES)}, a number from 0 to 100")
    if (hello.goal, hello.target) == (None, None):
        if (usual.goal, usual.difficulty, flags.goal) == (Goal.WIN, None, None):
            return None
        if usual.difficulty is not None:
            return replace(usual, play_out=usual.play_out if minutes is None else minutes)
    # As on the command line, a target alone means a tie.
    goal = hello.goal or (usual.goal if hello.target is None else Goal.TIE)
    if goal != Goal.TIE:
        return Aim(goal)
    target = usual.target if hello.target is None else hello.target
    play_out = flags.play_out if minutes is None else minutes
    return Aim(goal, target, math.inf if play_out is None else play_out)


def _minutes(hello: Hello) -> float | None:
    if "play_out" not in hello.options:
        return None
    with suppress(ValueError):
        if (minutes := float(hello.options["play_out"])) >= 0:
            return minutes
    raise _invalid(hello, "play_out", "game minutes from 0, inf for never")


def _one_of(hello: Hello, key: str, values: Collection[str]) -> str | None:
    if key in hello.options and hello.options[key] not in values:
        raise _invalid(hello, key, ", ".join(values))
    return hello.options.get(key)


def _invalid(hello: Hello, key: str, valid: str) -> Refusal:
    return Refusal("option", f"the AI option {key} is {hello.options[key][:40]!r}. Use {valid}, or auto")
