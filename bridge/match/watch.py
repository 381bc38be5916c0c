"""Runs the engine and the service side by side until the match ends, and says how it ended."""

import math
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from bridge.engine.process import EngineProcess
from bridge.match.sessions import Sessions, Verdict
from bridge.match.spec import OurBot
from bridge.service.listener import Listener
from bridge.service.stopwatch import Stopwatch
from casebase.domain.clock import FRAMES_PER_MINUTE, OBSERVATION_INTERVAL, clock_time, minutes
from casebase.domain.combat import Combat, Death, Harm
from casebase.domain.observations import NO_SIDE
from casebase.domain.outcomes import Outcome
from casebase.domain.recording import ADJUDGED

# A player that has begun nothing by the first is given up on. In a shorter match, the second is long enough.
_IDLE_FRAMES, _LEAST_IDLE_FRAMES = 2 * FRAMES_PER_MINUTE, FRAMES_PER_MINUTE // 2
_SECONDS_TO_REPLAY_A_MINUTE = 30  # at the slowest; for stretches in which our shim reports nothing
_SECONDS_PER_OBSERVATION = OBSERVATION_INTERVAL / 30


@dataclass(frozen=True)
class Deadlines:
    """In seconds of wall time, without pauses."""

    loading: float = 180
    stalled_clock: float = 60
    leaving: float = 20  # for an engine that is to write its caches as it exits
    last_words: float = 3  # for the shim's last message, or the engine's stack trace


class Watch:
    def __init__(
        self,
        sessions: Sessions,
        engine: EngineProcess,
        listener: Listener,
        deadlines: Deadlines,
        *,
        await_exit: bool = False,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._sessions, self._spec, self._engine, self._listener = sessions, sessions.spec, engine, listener
        self._deadlines, self._await_exit, self._clock = deadlines, await_exit, clock
        self._frame, self._still = -1, Stopwatch(self._clock)
        self._over: Stopwatch | None = None
        listener.wake_on(engine.output)

    def advance(self) -> Verdict | None:
        engine, session = self._engine, self._sessions.ours
        is_busy = self._listener.serve_once(0.2)
        engine.read_output()
        if session and session.frame > self._frame:
            self._frame, self._still = session.frame, Stopwatch(self._clock)
            self._sessions.callbacks.on_progress(self._frame, self._spec.scenario.last_frame)
        if engine.has_exited:
            return None if is_busy else self._documented(self._verdict())
        if engine.log.result or engine.log.crash:
            return self._documented(self._verdict()) if self._has_said_all() else None
        fault = self._fault()
        return fault and self._documented(fault)

    def deliver(self, client: bytes, payload: bytes) -> None:
        self._listener.send(client, payload)
        self._still = Stopwatch(self._clock)

    def _has_said_all(self) -> bool:
        self._over = self._over or Stopwatch(self._clock)
        if self._spec.has_window:  # whose user may play or look on
            return False
        if self._engine.log.crash:
            return self._over.seconds > self._deadlines.last_words
        if self._await_exit:
            return self._over.seconds > self._deadlines.leaving
        heard = [session for session in self._sessions.by_seat.values() if session.result]
        return len(heard) == len(self._spec.served) or self._over.seconds > self._deadlines.last_words

    def _fault(self) -> Verdict | None:
        log, spec, session, deadlines = self._engine.log, self._spec, self._sessions.ours, self._deadlines
        if cause := self._broken_player():
            return self._failed(cause, never_started=True)
        # Bots analyse the map in the first frame, which belongs to the loading. In a window it may be paused.
        is_loading = session is None or (session.observations < 2 and not spec.has_window)
        replaying = _SECONDS_TO_REPLAY_A_MINUTE * minutes(spec.branch.frame) if spec.branch else 0
        if is_loading and self._still.seconds > deadlines.loading + replaying:
            return (
                self._failed(f"the engine was still loading after {deadlines.loading:g} s")
                if spec.service
                else None
            )
        if session is None:
            return None
        if not session.hello.has_enemy:
            return self._failed("the game gave the opponent no start unit")
        if session.observations > 2 and not log.referee_ready:
            return self._failed("the game did not load the referee, so its LuaRules are missing or broken")
        if session.frame > spec.scenario.last_frame + 20 * OBSERVATION_INTERVAL and not session.result:
            return self._failed("the game's rules stopped running")
        if session.frame >= _IDLE_FRAMES and (idle := self._idle_player()):
            return self._failed(idle, never_started=True)
        patience = deadlines.stalled_clock + _SECONDS_PER_OBSERVATION / (spec.speed or math.inf)
        if session.result == "team_died":  # and its allies play on
            left = minutes(spec.scenario.last_frame - session.frame)
            patience += left * max(_SECONDS_TO_REPLAY_A_MINUTE, 60 / (spec.speed or math.inf))
        if session.observations >= 2 and self._still.seconds > patience and not spec.has_window:
            return self._failed(f"the game's clock stood still for {deadlines.stalled_clock:g} s")
        return None

    def _broken_player(self) -> str:
        log = self._engine.log
        if log.failure or not log.lost_ai:
            return log.failure
        names = sorted({bot.name for bot in self._spec.other_bots}) or [self._spec.opponent_name]
        return f"the engine could not run {' or '.join(names)}: {log.lost_ai}"

    def _idle_player(self) -> str:
        """The observations tell only sides apart, so each side is judged by its first seat."""
        session = self._sessions.ours
        for side, seat in enumerate(self._spec.seats[:2]):
            if session and seat.must_build and session.units_built(side) == 0:
                who = (
                    "the bot"
                    if isinstance(seat.controller, OurBot)
                    else f"the opponent, {seat.controller.name},"
                )
                return (
                    f"{who} built nothing from start position {seat.team} by {clock_time(session.frame)}. "
                    "It may not support this game, "
                    "the game may ignore its orders, or it may have no room there"
                )
        return ""

    def _verdict(self) -> Verdict:
        engine, session = self._engine, self._sessions.ours
        result = engine.log.result
        if cause := self._broken_player():
            return self._failed(cause, never_started=True)
        if result is None and self._spec.has_window and not engine.log.crash and engine.quit_normally():
            if session and session.observations:
                return Verdict(Outcome.TIMEOUT, session.frame, "you left before the end, so it was cut short")
            return self._failed("the window was closed before the match began")
        if result is None:
            # The engine reports its own crashes and fatal errors, so a silent end came from outside.
            failed = self._failed("the engine " + ("crashed" if engine.log.crash else engine.exit_status()))
            return replace(failed, interrupted=not (engine.log.crash or engine.log.fatal))
        if self._spec.branch and session is None:
            return self._failed("the replay ended before the branch, so its seed gives another match here")
        if self._spec.service and not (session and session.observations and session.hello.has_enemy):
            return self._failed("the game ended before both sides had a unit")
        is_telling = result.frame >= _LEAST_IDLE_FRAMES or not (result.timed_out or self._spec.has_human)
        if is_telling and (idle := self._idle_player()):
            ended = "" if result.timed_out else "the game ended, but "
            return self._failed(ended + idle, never_started=True)
        if result.timed_out and session and session.adjudged:
            return Verdict(session.adjudged, result.frame, ADJUDGED)
        if result.timed_out:
            return Verdict(Outcome.TIMEOUT, result.frame)
        if result.winner is None:
            return Verdict(Outcome.DRAW, result.frame)
        return Verdict(
            Outcome.WIN if result.winner == self._spec.seats[0].ally else Outcome.LOSS, result.frame
        )

    def _failed(self, cause: str, *, never_started: bool = False) -> Verdict:
        session, log = self._sessions.ours, self._engine.log
        started = bool(session and session.observations and session.hello.has_enemy and log.referee_ready)
        said = "" if log.lost_ai else log.relevant_error
        outcome = Outcome.CRASH if started and not never_started else Outcome.NOT_STARTED
        return Verdict(
            outcome,
            max(session.frame, 0) if session else 0,
            cause + f". The engine said: {said}" * bool(said),
        )

    def _documented(self, verdict: Verdict) -> Verdict:
        log = self._engine.log
        keeps_log = verdict.outcome.is_failure or self._await_exit or self._spec.scenario.keeps_log
        return replace(
            verdict,
            why_not_reproducible=self._spec.why_not_reproducible or log.not_reproducible,
            log=log.text if keeps_log else "",
            combat=self._combat() if log.result else None,
        )

    def _combat(self) -> Combat:
        log, spec = self._engine.log, self._spec
        sides = {seat.team: spec.side_of(index) for index, seat in enumerate(spec.seats)}
        deaths = [
            Death(frame, unit, kind, sides[team], built, killer, sides.get(killer_team, NO_SIDE), team)
            for frame, unit, kind, team, built, killer, killer_team in log.deaths
            if team in sides
        ]
        harms = Counter[tuple[int, int, int]]()
        for team, kind, victim, damage in log.harms:
            if team in sides:
                harms[sides[team], kind, victim] += damage
        return Combat(deaths, sorted(Harm(*key, damage) for key, damage in harms.items()))
