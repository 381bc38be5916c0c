"""Routes each message to its match's session. It has no socket, so tests and the mock engine can call it."""

import time
from collections.abc import Callable

from bridge.service import protocol
from bridge.service.protocol import Hello, Refusal
from bridge.service.session import Session
from casebase.errors import UserError

MAX_MATCHES = 256


class Dispatcher:
    def __init__(
        self,
        open_session: Callable[[Hello], Session],
        close_session: Callable[[Session], None] = lambda session: None,
        on_refusal: Callable[[str], None] = lambda reason: None,
    ) -> None:
        self._open, self._close, self._on_refusal = open_session, close_session, on_refusal
        # In the order in which they were last heard, the longest silent first.
        self._sessions: dict[bytes, tuple[float, Session]] = {}

    def __len__(self) -> int:
        return len(self._sessions)

    def handle(self, client: bytes, payload: bytes) -> bytes | None:
        frame = -1
        try:
            fields = protocol.unpack(payload)
            frame = fields["frame"]
            if fields["type"] == "hello":
                return protocol.answer(
                    "welcome", frame, self._admit(client, protocol.read_hello(fields)).open()
                )
            if client not in self._sessions:
                raise Refusal("unknown_match", "this match has sent no hello")
            _, session = self._sessions.pop(client)
            self._sessions[client] = time.monotonic(), session
            if fields["type"] == "end":
                session.result = protocol.read_result(fields)
                session.frame = max(session.frame, frame)
                self._drop(client)
                return None
            return protocol.answer(
                "reply", frame, session.observe(protocol.read_report(fields, session.hello))
            )
        except UserError as error:
            return self._refuse(frame, Refusal("refused", str(error)))
        except Refusal as refusal:
            return self._refuse(frame, refusal)

    def expire(self, silent_seconds: float) -> None:
        """Close the matches whose shims have vanished. One that was only paused says hello again."""
        cutoff = time.monotonic() - silent_seconds
        for client in [client for client, (heard, _) in self._sessions.items() if heard <= cutoff]:
            self._drop(client)

    def _admit(self, client: bytes, hello: Hello) -> Session:
        if client in self._sessions:
            self._drop(client)
        session = self._open(hello)
        if len(self._sessions) >= MAX_MATCHES:
            self._drop(next(iter(self._sessions)))
        self._sessions[client] = time.monotonic(), session
        return session

    def _drop(self, client: bytes) -> None:
        self._close(self._sessions.pop(client)[1])

    def _refuse(self, frame: int, refusal: Refusal) -> bytes:
        if refusal.code != "unknown_match":
            self._on_refusal(str(refusal))
        return protocol.refuse(frame, refusal)
