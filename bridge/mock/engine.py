"""Plays a toy match through the real protocol, service and recorder."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any, BinaryIO

import msgpack

from bridge.match.sessions import QUIET, Callbacks, MatchResult, Sessions, Verdict
from bridge.match.spec import MatchSpec, OurBot
from bridge.match.stepping import LiveMatch
from bridge.mock import shim
from bridge.mock.battle import Battle
from casebase.domain.arena import Arena
from casebase.domain.clock import OBSERVATION_INTERVAL
from casebase.domain.outcomes import Outcome
from casebase.domain.parameters import Strategy
from casebase.formats.casebase_file import BUNDLED, load_casebase
from casebase.models.casebase import CaseBase


def mock_arena(spec: MatchSpec) -> Arena:
    """The units of our case base, or else of the bundled game."""
    given = spec.ours.casebase
    return replace((given if isinstance(given, CaseBase) else load_casebase(BUNDLED)).arena, map="Mock")


class MockEngine:
    """As in the real shim, an answer takes effect at the next observation, and the opening at once."""

    def __init__(self, sessions: Sessions) -> None:
        self._sessions, self._spec = sessions, sessions.spec
        self._answers: dict[bytes, Strategy] = {}
        self._war = self._play()

    def advance(self) -> Verdict | None:
        return next(self._war)

    def deliver(self, client: bytes, payload: bytes) -> None:
        self._answers[client] = msgpack.unpackb(payload).get("parameters", {})

    def _play(self) -> Iterator[Verdict | None]:
        spec, arena = self._spec, mock_arena(self._spec)
        theirs = spec.theirs.parameters if isinstance(spec.theirs, OurBot) else {}
        battle, frame = Battle(arena, spec.seed, (spec.ours.parameters, theirs)), 0
        for seat in spec.served:
            self._send(seat, shim.hello(arena, battle.strategy(seat), team=spec.seats[seat].team))
            yield None
        while frame <= spec.scenario.last_frame and not battle.outcome:
            units = [
                (id, kind, spec.seats[int(side)].team, *rest) for id, kind, side, *rest in battle.units()
            ]
            for seat in spec.served:
                while bytes([seat]) not in self._answers:
                    yield None
                battle.apply(seat, changes := self._answers.pop(bytes([seat])))
                income = battle.income()[2 * seat :] + battle.income()[: 2 * seat]
                self._send(
                    seat, shim.observation(frame, units, income, battle.strategy(seat) if changes else None)
                )
                yield None
            battle.step()
            frame += OBSERVATION_INTERVAL
        outcome, frame = battle.outcome or Outcome.TIMEOUT, min(frame, spec.scenario.last_frame)
        self._send(0, shim.end(frame, outcome))
        yield replace(Verdict(outcome, frame), combat=battle.combat)

    def _send(self, seat: int, message: dict[str, Any]) -> None:
        if reply := self._sessions.dispatcher.handle(bytes([seat]), shim.pack(message)):
            self.deliver(bytes([seat]), reply)


@contextmanager
def mock_match(
    spec: MatchSpec, record: BinaryIO | None = None, callbacks: Callbacks = QUIET
) -> Iterator[LiveMatch]:
    with closing(Sessions(spec, record, callbacks)) as sessions:
        yield LiveMatch(sessions, MockEngine(sessions))


def play_mock_match(
    spec: MatchSpec, record: BinaryIO | None = None, callbacks: Callbacks = QUIET
) -> MatchResult:
    with mock_match(spec, record, callbacks) as match:
        return match.play_out()
