"""What the bot says in the graphical engine's console."""

import math
from collections import Counter
from collections.abc import Mapping

from bridge.matches.spec import MatchSpec
from bridge.printable import one_line
from bridge.service.session import Session
from casebase.domain.clock import clock_time
from casebase.domain.outcomes import Goal
from casebase.domain.recording import Decision
from casebase.features.phases import PHASE_NAMES
from casebase.policies.adviser import Adviser
from casebase.policies.base import Context

_COLOUR_NAMES = ("Blue", "Orange")
_SIGHTS = {"own": "only what its team sees or has seen", "all": "the whole map, when it chooses a strategy"}


def describe(decision: Decision, whose: str = "") -> str:
    moment = f"{clock_time(decision.frame):>6}  {PHASE_NAMES[decision.phase]:<10} {decision.fitness:+4.0f}"
    return f"{moment}  {whose}" + one_line(decision.reason or f"{len(decision.changed)} parameters changed")


def introduction(adviser: Adviser) -> list[str]:
    """How the bot is about to play."""
    context = adviser.context
    if adviser.kind is None:
        return ["No policy steers this bot, so it does not adapt."]
    return [f"Goal: {_goal(context)}.", f"Sight: {_SIGHTS[context.sight]}.", f"Memory: {_memory(context)}."]


def _goal(context: Context) -> str:
    if context.goal != Goal.TIE:
        return context.goal
    side = "ahead" if context.target > 0 else "behind"
    held = f"stay {side}, at a fitness of {context.target:+g}" if context.target else "stay level"
    return held if math.isinf(context.play_out) else f"{held}, and play out from minute {context.play_out:g}"


def _memory(context: Context) -> str:
    if not context.opponent:
        return "off"
    count = sum(each.opponent == context.opponent for each in context.memory)
    return f"{count} earlier match{'es' * (count != 1)} against {context.opponent}"


class Captions:
    """A spectator is shown every decision. A human opponent is told only how the bot plays."""

    def __init__(self, spec: MatchSpec, sessions: Mapping[int, Session]) -> None:
        self._spec, self._sessions = spec, sessions
        self._shown: Counter[int] = Counter()

    def __call__(self, session: Session) -> list[str]:
        if not self._spec.watched:
            return [] if session.observations else introduction(session.guard.adviser)
        seat = next(index for index, each in self._sessions.items() if each is session)
        new, self._shown[seat] = session.decisions[self._shown[seat] :], len(session.decisions)
        return [" ".join(describe(made, f"{_COLOUR_NAMES[seat]}: ").split()) for made in new]
