"""What the bot says in the graphical engine's console."""

from collections import Counter
from collections.abc import Mapping

from bridge.matches.seats import AAI
from bridge.matches.spec import MatchSpec
from bridge.printable import one_line
from bridge.service.session import Session
from casebase.domain.clock import clock_time
from casebase.domain.outcomes import Goal
from casebase.domain.recording import Decision
from casebase.features.phases import PHASE_NAMES

_COLOUR_NAMES = ("Blue", "Orange")


def describe(decision: Decision, whose: str = "") -> str:
    moment = f"{clock_time(decision.frame):>6}  {PHASE_NAMES[decision.phase]:<10} {decision.fitness:+4.0f}"
    return f"{moment}  {whose}" + one_line(decision.reason or f"{len(decision.changed)} parameters changed")


def aim(aai: AAI) -> str:
    return f"tie at {aai.target:+g}" if aai.goal == Goal.TIE else aai.goal


def introduction(aai: AAI) -> list[str]:
    return [f"Goal: {aim(aai)}."]


class Captions:
    """A spectator is shown every decision. A human opponent is told only how the bot plays."""

    def __init__(self, spec: MatchSpec, sessions: Mapping[int, Session]) -> None:
        self._spec, self._sessions = spec, sessions
        self._shown: Counter[int] = Counter()

    def __call__(self, session: Session) -> list[str]:
        seat = next(index for index, each in self._sessions.items() if each is session)
        lines = [] if session.observations else introduction(self._spec.served[seat])
        if not self._spec.watched:
            return lines
        lines += [" ".join(describe(made).split()) for made in session.decisions[self._shown[seat] :]]
        self._shown[seat] = len(session.decisions)
        return [f"{_COLOUR_NAMES[seat]}: {line}" for line in lines]
