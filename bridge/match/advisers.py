"""Gives a seat's policy its context, once the game is known: its case base, and what it remembers."""

import random
from dataclasses import replace

from bridge.engine.system import Notify
from bridge.match.spec import AAI, Controller, MatchSpec
from casebase.discovery.naming import unused
from casebase.domain.arena import Arena
from casebase.domain.errors import UserError
from casebase.domain.memory import Encounter
from casebase.domain.outcomes import Outcome
from casebase.domain.parameters import Strategy
from casebase.formats.casebase_file import shipped_for
from casebase.models.casebase import CaseBase
from casebase.policies.adviser import Adviser
from casebase.policies.base import Context


def seat_adviser(
    spec: MatchSpec,
    seat: int,
    arena: Arena,
    defaults: Strategy,
    parameters: Strategy,
    notify: Notify = lambda message: None,
) -> Adviser:
    aai, enemy = spec.served[seat], spec.seats[1 - seat].controller
    name = enemy.name
    if aai.memory and (mark := _fingerprint(enemy)):
        # Two opponents with one name, such as two files, get an entry each.
        known = {each.fingerprint: each.opponent for each in aai.memory.encounters() if each.fingerprint}
        name = known.get(mark) or unused(name, [*known.values()])
    context = context_for(aai, arena, defaults, spec.policy_seed(seat), name, notify)
    return Adviser(aai.policy, context, parameters)


def context_for(
    aai: AAI, arena: Arena, defaults: Strategy, seed: int, opponent: str, notify: Notify
) -> Context:
    """`opponent` is the name under which a memory knows the enemy."""
    remembered = aai.memory.encounters() if aai.memory else ()
    return Context(
        **vars(aai.aim),
        arena=arena,
        defaults=dict(defaults),
        casebase=_casebase_for(aai, arena, notify) if aai.casebase or aai.needs_casebase else None,
        settings=aai.settings,
        random=random.Random(seed),
        opponent=opponent if aai.memory else "",
        memory=tuple(
            replace(each, seed=None)
            for each in remembered
            if (each.game, each.policy) == (arena.game, aai.name)
        ),
    )


def remember_duel(spec: MatchSpec, adviser: Adviser, outcome: Outcome) -> None:
    remember(spec.ours, adviser, outcome, spec.seed, _fingerprint(spec.theirs))


def remember(aai: AAI, adviser: Adviser, outcome: Outcome, seed: int | None = None, mark: str = "") -> None:
    """Call it outside the policy's guard, since a full disk is no fault of the policy."""
    if aai.memory and adviser.note is not None:
        game, opponent = adviser.context.arena.game, adviser.context.opponent
        aai.memory.keep(Encounter(game, aai.name, opponent, outcome.value, adviser.note, seed, mark))


def shipped_casebase(arena: Arena, policy: str = "") -> CaseBase:
    # The paper's method can copy only cases that set its own 27 parameters, which a trained case base lacks.
    if casebase := shipped_for(arena, "paper" if policy in ("paper", "paper-held") else ""):
        return casebase
    raise UserError(
        f"spring-cbr ships no case base for the units of {arena.game}. "
        "Run `train`, or `collect` and `build`, for this game and pass --casebase, or use --policy none."
    )


def _casebase_for(aai: AAI, arena: Arena, notify: Notify) -> CaseBase:
    casebase = aai.casebase or shipped_casebase(arena, aai.policy_name)
    notices = [*casebase.check(arena).splitlines(), aai.policy.notice_about(casebase) if aai.policy else ""]
    if aai.aim.sight == "own" and casebase.sight is None:
        notices.append(
            "Notice: the case base has not learned to estimate what is unseen, so it judges by the seen alone. "
            "Build it from new recordings to change that."
        )
    for notice in filter(None, notices):
        notify(notice)
    return casebase.for_arena(arena)


def _fingerprint(enemy: Controller) -> str:
    """Empty where the name says who it is."""
    return enemy.fingerprint if isinstance(enemy, AAI) and not enemy.style else ""
