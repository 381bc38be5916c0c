"""Gives a seat's policy its context, once the game is known: its case base, and what it remembers."""

import random
from dataclasses import replace

from bridge.engine.system import Notify
from bridge.match.spec import Controller, MatchSpec, OurBot
from casebase.domain.arena import Arena
from casebase.domain.errors import UserError
from casebase.domain.memory import Encounter
from casebase.domain.observations import Observations
from casebase.domain.outcomes import AUTO, Outcome
from casebase.domain.parameters import Strategy, changes, is_liking
from casebase.domain.recording import Decision, SeatRecord
from casebase.formats.casebase_file import SHIPPED, shipped_for
from casebase.models.casebase import CaseBase
from casebase.models.naming import unused
from casebase.models.sight_model import FEWEST_MATCHES
from casebase.policies.adviser import Adviser
from casebase.policies.base import Choice, Context, Situation

_UNTOLD = SeatRecord(team=0, ally=0)


def seat_adviser(
    spec: MatchSpec,
    seat: int,
    arena: Arena,
    defaults: Strategy,
    parameters: Strategy,
    notify: Notify = lambda message: None,
    told: SeatRecord = _UNTOLD,
) -> Adviser:
    our_bot, enemy = spec.served[seat], spec.seats[1 - spec.side_of(seat)].controller
    name = enemy.name
    if our_bot.memory and (mark := _fingerprint(enemy)):
        # Two opponents with one name, such as two files, get an entry each.
        known = {each.fingerprint: each.opponent for each in our_bot.memory.encounters() if each.fingerprint}
        name = known.get(mark) or unused(name, [*known.values()])
    context = context_for(
        our_bot,
        arena,
        defaults,
        spec.policy_seed(seat),
        name + spec.scenario.rules.bonus_mark,
        notify,
        has_allies=len(spec.seats) > 2,
        told=told,
    )
    if spec.branch and our_bot.is_led:
        return Adviser(None, context, spec.branch.strategies(seat)[-1][1])
    return (
        _TakingOver(spec, seat, context, parameters)
        if spec.branch
        else Adviser(our_bot.policy, context, parameters)
    )


class _TakingOver(Adviser):
    """Up to a branch, the policy follows the match as if it were in charge, but its answers have no effect.

    From there it plays the strategy that it would have by then. So the recorded policy is in the state that it had.
    """

    def __init__(self, spec: MatchSpec, seat: int, context: Context, parameters: Strategy) -> None:
        assert spec.branch
        super().__init__(spec.served[seat].policy, context, parameters)
        self._branch_frame, self._seed = spec.branch.frame, spec.branch_seed(f"policy {seat}")
        self._recorded: Strategy | None = spec.branch.strategies(seat)[-1][
            1
        ]  # until the policy has taken over
        self._wanted = Decision(0, 0, None, parameters, {}, "the parameters that the match began with")
        self._situation: Situation | None = None

    def situation(self, observation: Observations | None) -> Situation:
        self._situation = super().situation(observation)
        return self._situation

    def advise(self, observation: Observations | Outcome | None) -> Decision | None:
        if self._recorded is None or isinstance(observation, Outcome):
            return super().advise(observation)
        is_due = observation is not None and observation.frames[0] >= self._branch_frame
        if is_due and self._seed is not None:
            self.context.random.seed(self._seed)
        self._wanted = (decision := super().advise(observation)) or self._wanted
        if not is_due:
            self.reviews.clear()  # the continuation inherits the recorded ones
            return None
        no_likings = dict.fromkeys(filter(is_liking, self._recorded), 0.0)
        changed, self._recorded = changes(self._recorded, {**no_likings, **self._wanted.parameters}), None
        if decision or not changed:
            return decision and replace(decision, changed=changed)
        choice = Choice(
            {}, f"takes over with {self._wanted.reason}", self._wanted.cases, self._wanted.strategy
        )
        taking_over = self.decision(self._situation or self.situation(observation), choice)
        return taking_over and replace(taking_over, changed=changed)


def context_for(
    our_bot: OurBot,
    arena: Arena,
    defaults: Strategy,
    seed: int,
    opponent: str,
    notify: Notify,
    *,
    has_allies: bool = False,
    told: SeatRecord = _UNTOLD,
) -> Context:
    """`opponent` is the name under which a memory knows the enemy, and `told` what the shim says of its seat."""
    remembered = our_bot.memory.encounters() if our_bot.memory else ()
    return Context(
        **vars(our_bot.aim),
        arena=arena,
        defaults=dict(defaults),
        casebase=_casebase_for(our_bot, arena, notify) if our_bot.casebase else None,
        settings=our_bot.settings,
        random=random.Random(seed),
        has_allies=has_allies,
        faction=told.faction.lower(),
        team=told.team,
        opponent=opponent if our_bot.memory else "",
        memory=tuple(
            replace(each, seed=None)
            for each in remembered
            if (each.game, each.policy) == (arena.game, our_bot.name)
        ),
    )


def remember_duel(spec: MatchSpec, adviser: Adviser, outcome: Outcome) -> None:
    remember(spec.ours, adviser, outcome, spec.seed, _fingerprint(spec.theirs))


def remember(
    our_bot: OurBot, adviser: Adviser, outcome: Outcome, seed: int | None = None, mark: str = ""
) -> None:
    """Call it outside the policy's guard, since a full disk is no fault of the policy."""
    if our_bot.memory and adviser.note is not None:
        game, opponent = adviser.context.arena.game, adviser.context.opponent
        our_bot.memory.keep(Encounter(game, our_bot.name, opponent, outcome.value, adviser.note, seed, mark))


def shipped_casebase(arena: Arena, name: str = SHIPPED) -> CaseBase:
    if casebase := shipped_for(arena, name):
        return casebase
    command = "train" if name == SHIPPED else "reproduce"
    raise UserError(
        f"spring-cbr ships no case base for the units of {arena.game}. "
        f"Run `{command}`, or `collect` and `build`, for this game and pass --casebase, or use --policy none."
    )


def resolved(casebase: CaseBase | str, arena: Arena) -> CaseBase:
    """The name of a shipped case base stands for the one that fits the arena."""
    return shipped_casebase(arena, casebase) if isinstance(casebase, str) else casebase


def _casebase_for(our_bot: OurBot, arena: Arena, notify: Notify) -> CaseBase:
    casebase = resolved(our_bot.casebase or SHIPPED, arena)
    notices = [
        *casebase.check(arena).splitlines(),
        our_bot.policy.notice_about(casebase) if our_bot.policy else "",
    ]
    if our_bot.aim.sight == "own" and casebase.sight is None:
        notices.append(
            "Notice: the case base has not learned to estimate what is unseen, so it judges by the seen alone. "
            f"Build it from at least {FEWEST_MATCHES} new recordings to change that."
        )
    if our_bot.aim.difficulty == AUTO and not our_bot.memory:
        notices.append(
            "Notice: without a memory, the difficulty auto plays every match as a first one. "
            "Only our seat can have one, in a duel of `play`, `evaluate` or a lobby."
        )
    for notice in filter(None, notices):
        notify(notice)
    return casebase.for_arena(arena)


def _fingerprint(enemy: Controller) -> str:
    """Empty where the name says who it is."""
    return enemy.fingerprint if isinstance(enemy, OurBot) and not enemy.style else ""
