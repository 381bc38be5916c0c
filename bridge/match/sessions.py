"""The service of one private match: a session for each seat that talks to it, their recording, and the result."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, BinaryIO

from bridge.content.prepared import PreparedContent
from bridge.engine.system import Notify
from bridge.match.advisers import remember_duel, seat_adviser
from bridge.match.policies import short_name
from bridge.match.spec import LuaAI, MatchSpec, OurBot, Seat, SkirmishAI
from bridge.service.dispatcher import Dispatcher
from bridge.service.guard import Guard
from bridge.service.protocol import Hello
from bridge.service.session import LedSession, Session
from casebase.discovery.verdicts import Adjudication
from casebase.domain.combat import Combat
from casebase.domain.errors import UserError
from casebase.domain.likings import check_likings
from casebase.domain.outcomes import Outcome
from casebase.domain.recording import RESIGNED, Decision, Recording, SeatRecord
from casebase.formats.recording.writer import RecordingWriter
from casebase.policies.resignation import Resignation


@dataclass(frozen=True)
class MatchResult:
    outcome: Outcome
    frames: int = 0
    observations: int = 0
    digest: str = ""
    decisions: list[Decision] = field(default_factory=list)
    fitness: list[float] = field(default_factory=list)  # at each observation, if there was a case base
    units_built: int = 0  # by our side
    reproducible: bool = False
    detail: str = ""  # why it failed, or why it is not reproducible
    policy_error: str = ""  # the traceback, if a policy raised or hung
    log: str = field(default="", repr=False)  # the engine's output, kept after a failure or on request
    opponent_decisions: list[Decision] = field(default_factory=list)  # if it had a policy
    interrupted: bool = False  # something outside the match ended it, so it says nothing about the players

    @property
    def notices(self) -> list[str]:
        """What its user must know, to judge the outcome."""
        notices = []
        if self.policy_error:
            notices.append(f"A policy failed, so its match is no result:\n{self.policy_error}")
        if not (self.reproducible or self.outcome.is_failure):
            notices.append(f"The match is not reproducible: {self.detail}")
        return notices


@dataclass(frozen=True)
class Callbacks:
    """How a match, or a batch of them, tells its caller what is going on."""

    notify: Notify = lambda message: None
    on_progress: Callable[[int, int], None] = lambda done, total: None  # in frames, or in a batch's matches
    on_decision: Callable[[Decision], None] = lambda decision: None
    on_opponent_decision: Callable[[Decision], None] = lambda decision: None


QUIET = Callbacks()
WHY_OTHER_MATCH = (
    "It is itself a continuation, or it was played on another build (record it again). A recording of an earlier "
    "release does not hold its --aai-config, --roles, --modoption and --start, so give it the same again."
)


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    frames: int
    detail: str = ""
    interrupted: bool = False
    why_not_reproducible: str = ""
    log: str = ""
    combat: Combat | None = None


class Sessions:
    def __init__(
        self,
        spec: MatchSpec,
        record: BinaryIO | None,
        callbacks: Callbacks,
        content: PreparedContent | None = None,
        builds: dict[str, str] | None = None,
    ) -> None:
        """`content` and `builds` replace what the shim says, which knows the game only under its overlay."""
        self.spec, self.callbacks = spec, callbacks
        self.by_seat: dict[int, Session] = {}
        self.dispatcher = Dispatcher(self._open, on_refusal=self._note_refusal)
        self.dispatcher.admits = self._is_awaited
        self._content, self.builds = content, builds or {}
        self._writer = RecordingWriter(record) if record else None
        self._refusal = ""
        self._notices: set[str] = set()

    @property
    def ours(self) -> Session | None:
        return self.by_seat.get(0)

    def check(self) -> None:
        """A shim that was refused would play on unsteered, and a replay that has gone astray would mislead."""
        if self._refusal:
            raise UserError(self._refusal)
        branch, ours = self.spec.branch, self.ours
        if branch and ours and ours.frame == branch.frame and str(ours.digest) != branch.digest:
            raise UserError(
                f"the match cannot be replayed: its seed gives another match here. {WHY_OTHER_MATCH}"
            )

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
        chance = verdict.why_not_reproducible or ("the service answered late" if is_late else "")
        was_left = verdict.outcome == Outcome.TIMEOUT and verdict.frames < self.spec.scenario.last_frame
        if not was_left:
            ours.guard.finish(verdict.outcome)
        errors = ours.guard.error
        for seat in sorted(self.by_seat)[1:]:
            guard, is_enemy = self.by_seat[seat].guard, self.spec.side_of(seat)
            guard.finish(verdict.outcome.for_the_enemy if is_enemy else verdict.outcome)
            errors += guard.error and f"In the {'opponent' if is_enemy else 'ally'}'s policy:\n{guard.error}"
        ending = ours.finish(
            verdict.outcome,
            verdict.frames,
            reproducible=not chance,
            detail=verdict.detail or (RESIGNED if ours.has_resigned else chance),
            policy_failed=bool(errors),
            combat=verdict.combat,
        )
        if ending.is_result:
            remember_duel(self.spec, ours.guard.adviser, ending.outcome)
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

    def _is_awaited(self, message: dict[str, Any] | None) -> bool:
        """Anything but the hello of a seat that is still free is no shim's, and must not end the match."""
        free = [self.spec.seats[seat].team for seat in self.spec.served if seat not in self.by_seat]
        return message is not None and message["type"] == "hello" and message.get("team") in free

    def _open(self, hello: Hello) -> Session:
        spec = self.spec
        seat = next((index for index in spec.served if spec.seats[index].team == hello.team), None)
        if seat is None or seat in self.by_seat:
            raise UserError(f"team {hello.team} has no seat to take; this service plays one match only")
        our_bot = spec.served[seat]
        if self._content:
            hello = replace(hello, arena=replace(hello.arena, game=self._content.game))
        self._check_strategies(hello)
        try:
            adviser = seat_adviser(
                spec,
                seat,
                hello.arena,
                hello.defaults,
                hello.parameters,
                self._notify_once,
                hello.seats[0],
            )
        except UserError as error:
            whose = "for the opponent, whose case base is named with --opponent-casebase, " * spec.side_of(
                seat
            )
            raise UserError(f"{whose}{error}") from None
        if not hello.has_metal:
            self._notify_once(
                f"Notice: AAI finds no metal on {hello.arena.map}, so only PLANNED_ECONOMY can build mines"
            )
        if self._writer:
            for decision in spec.earlier_decisions(seat):
                self._writer.add_decision(seat, decision)
            for review in spec.earlier_reviews(seat):
                self._writer.add_review(seat, review)
            if seat == 0:
                self._writer.begin(self._header(hello))
        shown = {0: self.callbacks.on_decision, 1: self.callbacks.on_opponent_decision}
        on_decision = shown.get(seat, QUIET.on_decision)
        kind = LedSession if our_bot.is_led else Session
        self.by_seat[seat] = kind(hello, Guard(adviser, our_bot.timeout), self._writer, on_decision, seat)
        if spec.has_human and spec.side_of(seat) == 0:
            self.by_seat[seat].resignation = Resignation(hello.arena)
        if spec.judge and seat == 0:
            self.by_seat[seat].adjudication = Adjudication(spec.judge, hello.arena)
        if isinstance(session := self.by_seat[seat], LedSession) and spec.branch:
            session.first_question = spec.branch.frame
        return session

    def _check_strategies(self, hello: Hello) -> None:
        for each in (seat.controller for seat in self.spec.seats):
            if isinstance(each, OurBot):
                try:
                    check_likings(getattr(each.policy, "held_strategy", each.parameters), hello.arena)
                except ValueError as error:
                    raise UserError(f"in the strategy of {each.name}, {error}") from None

    def _header(self, hello: Hello) -> Recording:
        told = {seat.team: seat for seat in hello.seats}
        seats = [
            _described(seat, told.get(seat.team, SeatRecord(seat.team, seat.ally)))
            for seat in self.spec.seats
        ]
        for index, seat in enumerate(self.spec.seats):
            if isinstance(seat.controller, OurBot) and index not in self.spec.served:
                seats[index].strategies.append((0, {**hello.defaults, **seat.controller.parameters}))
        return Recording(
            hello.arena,
            tuple(seats),
            seed=self.spec.seed,
            defaults=hello.defaults,
            disabled=hello.disabled,
            builds=hello.builds | self.builds,
            max_minutes=self.spec.scenario.max_minutes,
            rules=self.spec.scenario.rules,
            start_units=self._content.start_units if self._content else {},
        )

    def _note_refusal(self, reason: str) -> None:
        self._refusal = self._refusal or reason

    def _notify_once(self, notice: str) -> None:
        if notice not in self._notices:
            self._notices.add(notice)
            self.callbacks.notify(notice)


def _described(seat: Seat, told: SeatRecord) -> SeatRecord:
    """`told` is what the shim has said of that team."""
    controller = seat.controller
    record = SeatRecord(seat.team, seat.ally, controller.kind, controller.name, told.faction, told.handicap)
    if isinstance(controller, SkirmishAI | LuaAI):
        return replace(record, style=controller.name)
    return with_steering(record, controller) if isinstance(controller, OurBot) else record


def with_steering(record: SeatRecord, our_bot: OurBot) -> SeatRecord:
    return replace(
        record,
        controller=our_bot.kind,
        name=our_bot.name,
        policy=short_name(our_bot.policy_name),  # a recording holds no path
        **vars(our_bot.aim),
        style=our_bot.style,
        play_style=our_bot.play_style,
    )
