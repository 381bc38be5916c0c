"""Runs the engine and the service side by side until the match ends, and says how it ended."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from bridge.engine.process import EngineProcess
from bridge.matches.spec import MatchSpec
from bridge.service.listener import Listener
from bridge.service.session import Session
from casebase.domain.clock import OBSERVATION_INTERVAL
from casebase.domain.outcomes import Outcome


@dataclass(frozen=True)
class Deadlines:
    """In seconds of wall time."""

    loading: float = 180
    stalled_clock: float = 60
    leaving: float = 20  # for an engine that is to write its caches as it exits
    last_words: float = 3  # for the shim's last message, or the engine's stack trace


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    frames: int
    detail: str = ""


class Watch:
    def __init__(self, spec: MatchSpec, engine: EngineProcess, session: Callable[[], Session | None]) -> None:
        self._spec, self._engine, self._session = spec, engine, session

    def until_the_end(
        self, listener: Listener, deadlines: Deadlines, on_frame: Callable[[int], None], *, await_exit: bool
    ) -> Verdict:
        engine, spec = self._engine, self._spec
        listener.wake_on(engine.output)
        frame, moved_at, over_at = -1, time.monotonic(), None
        while not engine.has_exited:
            listener.serve_once(0.2)
            engine.read_output()
            now, session = time.monotonic(), self._session()
            if session and session.frame > frame:
                frame, moved_at = session.frame, now
                on_frame(frame)
            if engine.log.result or engine.log.crash:
                over_at = over_at or now
                said_all = not spec.service or (session and session.result and not engine.log.crash)
                is_leaving = await_exit and not engine.log.crash
                waited = now - over_at > (deadlines.leaving if is_leaving else deadlines.last_words)
                if not spec.opponent.human and (waited or (said_all and not await_exit)):
                    break
            elif fault := self._fault(session, now - moved_at, deadlines):
                return self._failed(fault)
        return self._verdict()

    def _fault(self, session: Session | None, still_for: float, deadlines: Deadlines) -> str:
        log, spec = self._engine.log, self._spec
        if log.failure:
            return log.failure
        if session is None:
            late = spec.service and still_for > deadlines.loading
            return f"the engine was still loading after {deadlines.loading:g} s" if late else ""
        if not session.hello.has_enemy:
            return "the game gave the opponent no start unit"
        if session.observations > 2 and not log.referee_ready:
            return "the game did not load the referee, so its LuaRules are missing or broken"
        if session.frame > spec.field.last_frame + 20 * OBSERVATION_INTERVAL and not session.result:
            return "the game's rules stopped running"
        if still_for > deadlines.stalled_clock and not spec.opponent.human:
            return f"the game's clock stood still for {deadlines.stalled_clock:g} s"
        return ""

    def _verdict(self) -> Verdict:
        log, session = self._engine.log, self._session()
        if log.result is None and self._human_left():
            if session and session.observations:
                return Verdict(Outcome.TIMEOUT, session.frame, "you left before the end, so it was cut short")
            return self._failed("the window was closed before the match began")
        if log.result is None:
            return self._failed("the engine " + ("crashed" if log.crash else self._engine.exit_status()))
        if self._spec.service and not (session and session.observations and session.hello.has_enemy):
            return self._failed("the game ended before both sides had a unit")
        if log.result.timed_out:
            return Verdict(Outcome.TIMEOUT, log.result.frame)
        if log.result.winner is None:
            return Verdict(Outcome.DRAW, log.result.frame)
        return Verdict(
            Outcome.WIN if log.result.winner == self._spec.team else Outcome.LOSS, log.result.frame
        )

    def _human_left(self) -> bool:
        return self._spec.opponent.human and not self._engine.log.crash and self._engine.quit_normally()

    def _failed(self, cause: str) -> Verdict:
        session, log = self._session(), self._engine.log
        started = bool(session and session.observations and session.hello.has_enemy and log.referee_ready)
        detail = cause + (f". The engine said: {log.relevant_error}" if log.relevant_error else "")
        outcome = Outcome.CRASH if started and not log.failure else Outcome.NOT_STARTED
        return Verdict(outcome, max(session.frame, 0) if session else 0, detail)
