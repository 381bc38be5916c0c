"""The service of one private match: a session for each seat that talks to it, and one recording of them all."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import BinaryIO

from bridge.engine.system import Notify
from bridge.matches.policies import short_name
from bridge.matches.result import MatchResult
from bridge.matches.seats import AAI, LuaAI, Seat, SkirmishAI
from bridge.matches.spec import MatchSpec
from bridge.matches.steering import adviser_for
from bridge.service.dispatcher import Dispatcher
from bridge.service.guard import Guard
from bridge.service.protocol import Hello
from bridge.service.session import LedSession, Session
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Goal, Outcome
from casebase.domain.recording import Decision, Recording, SeatRecord
from casebase.formats.recording.writer import RecordingWriter


@dataclass(frozen=True)
class Audience:
    notify: Notify = lambda message: None
    on_frame: Callable[[int], None] = lambda frame: None
    on_decision: Callable[[Decision], None] = lambda decision: None
    on_opponent_decision: Callable[[Decision], None] = lambda decision: None


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    frames: int
    detail: str = ""
    interrupted: bool = False
    doubt: str = ""  # why the match is not reproducible
    log: str = ""


class Sessions:
    def __init__(
        self,
        spec: MatchSpec,
        record: BinaryIO | None,
        audience: Audience,
        game: str | None = None,
        builds: dict[str, str] | None = None,
    ) -> None:
        """`game` and `builds` replace what the shim says, which knows the game only under its overlay."""
        self.spec, self.audience = spec, audience
        self.by_seat: dict[int, Session] = {}
        self.dispatcher = Dispatcher(self._open, on_refusal=self._note_refusal)
        self._game, self._builds = game, builds or {}
        self._writer = RecordingWriter(record) if record else None
        self._refusal = ""
        self._notices: set[str] = set()

    @property
    def ours(self) -> Session | None:
        return self.by_seat.get(0)

    def check(self) -> None:
        """A shim that was refused would play on unsteered."""
        if self._refusal:
            raise UserError(self._refusal)

    def finish(self, verdict: Verdict) -> MatchResult:
        ours, theirs = self.ours, self.by_seat.get(1)
        if ours is None:
            return MatchResult(
                verdict.outcome,
                verdict.frames,
                detail=verdict.detail,
                log=verdict.log,
                interrupted=verdict.interrupted,
            )
        is_late = any(session.missed for session in self.by_seat.values())
        doubt = verdict.doubt or ("the service answered late" if is_late else "")
        was_left = verdict.outcome == Outcome.TIMEOUT and verdict.frames < self.spec.field.last_frame
        if (
            not was_left or ours.guard.adviser.context.goal == Goal.TIE
        ):  # which still shows what strength suited
            ours.guard.finish(verdict.outcome)
        if theirs:
            theirs.guard.finish(verdict.outcome.for_the_enemy)
        errors = ours.guard.error
        if theirs and theirs.guard.error:
            errors += f"In the opponent's policy:\n{theirs.guard.error}"
        ending = ours.finish(
            verdict.outcome,
            verdict.frames,
            reproducible=not doubt,
            detail=verdict.detail or doubt,
            policy_failed=bool(errors),
        )
        return MatchResult(
            outcome=ending.outcome,
            frames=ending.frames,
            observations=ours.observations,
            digest=ending.digest,
            decisions=ours.decisions,
            fitness=ours.guard.adviser.fitness_history,
            units_built=ending.units_built,
            reproducible=ending.reproducible,
            detail=ending.detail,
            policy_error=errors,
            log=verdict.log,
            opponent_decisions=theirs.decisions if theirs else [],
            interrupted=verdict.interrupted,
        )

    def close(self) -> None:
        """What was seen of an unfinished match is kept."""
        for session in self.by_seat.values():
            session.guard.close()
        if self.ours:
            self.ours.abandon()

    def _open(self, hello: Hello) -> Session:
        spec = self.spec
        seat = next((index for index in spec.served if spec.seats[index].team == hello.team), None)
        if seat is None or seat in self.by_seat:
            raise UserError(f"team {hello.team} has no seat to take; this service plays one match only")
        aai = spec.served[seat]
        hello = replace(hello, arena=replace(hello.arena, game=self._game or hello.arena.game))
        try:
            seed, opponent = spec.policy_seed(seat), spec.seats[1 - seat].controller.name
            adviser = adviser_for(
                aai, hello.arena, hello.defaults, hello.parameters, seed, self._notify_once, opponent=opponent
            )
        except UserError as error:
            whose = "for the opponent, whose case base is named with --opponent-casebase, " * bool(seat)
            raise UserError(f"{whose}{error}") from None
        if not hello.has_metal:
            self._notify_once(f"Notice: AAI finds no metal on {hello.arena.map}, so it will build no mines")
        if seat == 0 and self._writer:
            self._writer.begin(self._header(hello))
        on_decision = self.audience.on_opponent_decision if seat else self.audience.on_decision
        kind = LedSession if aai.is_led else Session
        self.by_seat[seat] = kind(hello, Guard(adviser, aai.timeout), self._writer, on_decision, seat)
        return self.by_seat[seat]

    def _header(self, hello: Hello) -> Recording:
        factions = {seat.team: seat.faction for seat in hello.seats}
        seats = [_described(seat, factions.get(seat.team, "")) for seat in self.spec.seats]
        for index, seat in enumerate(self.spec.seats):
            if isinstance(seat.controller, AAI) and index not in self.spec.served:
                seats[index].strategies.append((0, {**hello.defaults, **seat.controller.parameters}))
        return Recording(
            hello.arena,
            tuple(seats),
            seed=self.spec.seed,
            defaults=hello.defaults,
            disabled=hello.disabled,
            builds=hello.builds | self._builds,
        )

    def _note_refusal(self, reason: str) -> None:
        self._refusal = self._refusal or reason

    def _notify_once(self, notice: str) -> None:
        if notice not in self._notices:
            self._notices.add(notice)
            self.audience.notify(notice)


def _described(seat: Seat, faction: str) -> SeatRecord:
    controller = seat.controller
    record = SeatRecord(seat.team, seat.team, controller.kind, controller.name, faction)
    if isinstance(controller, SkirmishAI | LuaAI):
        return replace(record, style=controller.name)
    return with_steering(record, controller) if isinstance(controller, AAI) else record


def with_steering(record: SeatRecord, aai: AAI) -> SeatRecord:
    return replace(
        record,
        controller=aai.kind,
        name=aai.name,
        policy=short_name(aai.policy_name),  # a recording holds no path
        goal=aai.goal.value,
        target=aai.target,
        style=aai.style,
        play_style=aai.play_style,
    )
