"""Plays a toy match through the real protocol, service and recorder."""

from dataclasses import replace
from typing import Any, BinaryIO

import msgpack

from bridge.matches.players import adviser_for
from bridge.matches.result import MatchResult
from bridge.matches.spec import MatchSpec
from bridge.mock import shim
from bridge.mock.battle import Battle
from bridge.service.dispatcher import Dispatcher
from bridge.service.protocol import Hello
from bridge.service.session import Session
from casebase.domain.arena import Arena
from casebase.domain.clock import OBSERVATION_INTERVAL
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Outcome
from casebase.domain.parameters import Strategy
from casebase.formats.casebase_file import BUNDLED, load_casebase


def mock_arena(spec: MatchSpec) -> Arena:
    """The units of the player's case base, or else of the bundled game."""
    return replace(load_casebase(spec.player.casebase or BUNDLED).arena, map="Mock")


def play_mock_match(spec: MatchSpec, record: BinaryIO | None = None) -> MatchResult:
    """As in the real shim, an answer takes effect at the next observation, and the opening at once."""
    sessions: list[Session] = []

    def open_session(hello: Hello) -> Session:
        adviser = adviser_for(spec.player, hello, spec.draw("policy"), lambda notice: None)
        sessions.append(Session(hello, spec.setup(hello.defaults), adviser, record))
        return sessions[0]

    dispatcher = Dispatcher(open_session)

    def ask(message: dict[str, Any]) -> Strategy:
        reply = msgpack.unpackb(dispatcher.handle(b"mock", shim.pack(message)))
        if reply["type"] == "error":
            raise UserError(reply["reason"])
        return dict(reply["parameters"])

    arena = mock_arena(spec)
    battle = Battle(arena, spec.seed, (spec.player.parameters, spec.opponent.parameters))
    changes, frame = ask(shim.hello(arena, battle.strategy)), 0
    while frame <= spec.field.last_frame and not battle.outcome:
        battle.apply(changes)
        changes = ask(
            shim.observation(frame, battle.units(), battle.income(), battle.strategy if changes else None)
        )
        battle.step()
        frame += OBSERVATION_INTERVAL
    outcome, frame = battle.outcome or Outcome.TIMEOUT, min(frame, spec.field.last_frame)
    dispatcher.handle(b"mock", shim.pack(shim.end(frame, outcome)))
    return MatchResult.of(sessions[0], sessions[0].finish(outcome, frame, reproducible=True))
