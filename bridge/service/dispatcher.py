"""Routes each message to its match's session. It has no socket, so tests and the mock engine need none."""

import time
import traceback
from collections.abc import Callable
from typing import Any

from bridge.service import protocol
from bridge.service.protocol import Hello, Refusal
from bridge.service.session import Session
from casebase.domain.errors import UserError
from casebase.domain.parameters import Strategy

MAX_MATCHES = 256
SECONDS_TO_LOSE_PLACE = 60  # in a full service, a match that is silent for this long makes way


class Dispatcher:
    """With `on_fault`, an unexpected exception is passed on as a traceback and reaches no other match."""

    def __init__(
        self,
        open_session: Callable[[Hello], Session],
        close_session: Callable[[Session], None] = lambda session: None,
        on_refusal: Callable[[str], None] = lambda reason: None,
        on_fault: Callable[[str], None] | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._open, self._close = open_session, close_session
        self._on_refusal, self._on_fault, self._clock = on_refusal, on_fault, clock
        self.captions: Callable[[Session], list[str]] = lambda session: []  # sent with each answer
        # Whether a newcomer's first message is even answered. None stands for one that cannot be read.
        self.admits: Callable[[dict[str, Any] | None], bool] = lambda fields: True
        # In the order in which they were last heard, the longest silent first.
        self._sessions: dict[bytes, tuple[float, Session]] = {}
        self._unanswered: dict[Session, tuple[bytes, dict[str, Any]]] = {}

    def __len__(self) -> int:
        return len(self._sessions)

    def handle(self, client: bytes, payload: bytes) -> bytes | None:
        fields = None
        try:
            try:
                fields = protocol.unpack(payload)
            except Refusal:
                if client in self._sessions or self.admits(None):
                    raise
            if fields is None or not (client in self._sessions or self.admits(fields)):
                return None
            return self._route(client, fields)
        except UserError as error:
            return self._refuse(fields, Refusal("refused", str(error)))
        except Refusal as refusal:
            return self._refuse(fields, refusal)
        except Exception as error:
            self._contain(error)
            return protocol.refuse(fields, Refusal("internal", "the service failed; see its output"))

    def answer_now(self, session: Session, changes: Strategy) -> tuple[bytes, bytes]:
        """The client and the answer, for a session that put its answer off."""
        client, asked = self._unanswered.pop(session)
        return client, protocol.answer(asked, changes, self.captions(session))

    def expire(self, silent_seconds: float) -> None:
        """Close the matches whose shims have vanished. One that was only paused says hello again."""
        cutoff = self._clock() - silent_seconds
        for client in [client for client, (heard, _) in self._sessions.items() if heard <= cutoff]:
            self._drop(client)

    def _route(self, client: bytes, fields: dict[str, Any]) -> bytes | None:
        if fields["type"] == "hello":
            session = self._admit(client, protocol.read_hello(fields))
            return self._answer(client, fields, session, session.open())
        if client not in self._sessions:
            raise Refusal("unknown_match", "this match has sent no hello")
        _, session = self._sessions.pop(client)
        self._sessions[client] = self._clock(), session
        if fields["type"] == "observation":
            return self._answer(
                client, fields, session, session.observe(protocol.read_report(fields, session.hello))
            )
        session.result, session.last = protocol.read_end(fields, session.hello)
        session.frame = max(session.frame, fields["frame"])
        self._drop(client)
        return None

    def _answer(
        self, client: bytes, asked: dict[str, Any], session: Session, changes: Strategy | None
    ) -> bytes | None:
        if changes is None:
            self._unanswered[session] = client, asked
            return None
        return protocol.answer(
            asked, changes, self.captions(session), resigns=session.has_resigned, stops=bool(session.adjudged)
        )

    def _admit(self, client: bytes, hello: Hello) -> Session:
        if client in self._sessions:
            self._drop(client)
        if len(self) >= MAX_MATCHES:
            self.expire(SECONDS_TO_LOSE_PLACE)
        if len(self) >= MAX_MATCHES:
            raise Refusal("busy", f"this service already has its limit of {MAX_MATCHES} matches")
        session = self._open(hello)
        self._sessions[client] = self._clock(), session
        return session

    def _drop(self, client: bytes) -> None:
        try:
            self._close(self._sessions.pop(client)[1])
        except Exception as error:
            self._contain(error)

    def _contain(self, error: Exception) -> None:
        if self._on_fault is None:
            raise error
        self._on_fault("".join(traceback.format_exception(error)))

    def _refuse(self, fields: dict[str, Any] | None, refusal: Refusal) -> bytes:
        if refusal.code != "unknown_match":
            self._on_refusal(str(refusal))
        return protocol.refuse(fields, refusal)
