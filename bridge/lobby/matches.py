"""The matches that other programs start: each gets a policy, a recording, and an outcome if it proves one."""

import secrets
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from bridge.engine.system import Notify
from bridge.lobby.ai_options import has_allies, may_resign, opponent_name, player_for
from bridge.lobby.files import original_game
from bridge.lobby.recording_folder import ForgivingFile, new_recording
from bridge.match.advisers import context_for, remember
from bridge.match.options import level_name
from bridge.match.sessions import with_steering
from bridge.match.spec import OurBot
from bridge.match.steering import Wishes
from bridge.match.window import introduction, without_repeats
from bridge.service.dispatcher import Dispatcher
from bridge.service.guard import Guard
from bridge.service.listener import Listener
from bridge.service.protocol import Hello
from bridge.service.session import Session
from casebase.domain.clock import OBSERVATION_INTERVAL, clock_time
from casebase.domain.errors import UserError
from casebase.domain.memory import Memory
from casebase.domain.outcomes import Goal, Outcome
from casebase.domain.recording import RESIGNED, Decision, Recording
from casebase.formats.recording.writer import RecordingWriter
from casebase.policies.adviser import Adviser
from casebase.policies.resignation import Resignation

SILENT_SECONDS = 600.0
_POLL_SECONDS = 0.2
_LAST_MESSAGES = 1000  # taken after a request to stop; a match's result may be among them
_REMEMBERED_COMPLAINTS = 32
_PATIENCE_SECONDS = 0.5  # for a policy's answer, after which the other matches are served
_NO_FLAGS = Wishes()


@dataclass(frozen=True)
class ClosedMatch:
    match: int
    team: int
    outcome: Outcome | None  # None if its end is unknown
    frames: int
    observations: int
    decisions: int
    recording: str | None


@dataclass
class _OpenMatch:
    number: int
    player: OurBot
    file: ForgivingFile | None
    captions: list[str] = field(default_factory=list)  # not yet sent to the screen
    policy_has_failed: bool = False


class Lobby:
    def __init__(
        self,
        player: OurBot,
        record: Path | None,
        notify: Notify,
        on_decision: Callable[[int, Decision], None] = lambda match, decision: None,
        on_close: Callable[[ClosedMatch], None] = lambda match: None,
        clock: Callable[[], float] = time.monotonic,
        flags: Wishes = _NO_FLAGS,
    ) -> None:
        """`flags` are the wishes that `player` was made from. They show what was left to the defaults."""
        self._player, self._flags, self._record = player, flags, record
        self._notify, self._on_decision, self._on_close = notify, on_decision, on_close
        self._matches: dict[Session, _OpenMatch] = {}
        self._count = 0
        self._complaints: deque[str] = deque(maxlen=_REMEMBERED_COMPLAINTS)
        self.dispatcher = Dispatcher(
            self._open,
            self._close,
            lambda reason: self._complain(f"Refused a message: {reason}"),
            lambda trace: self._complain(f"A fault, after which the service goes on:\n{trace}"),
            clock,
        )
        self.dispatcher.captions = self._captions

    def serve(
        self, listener: Listener, should_stop: Callable[[], bool], silent_seconds: float = SILENT_SECONDS
    ) -> None:
        """However it ends, what the running matches have shown so far is written out."""
        try:
            while not should_stop():
                listener.serve_once(_POLL_SECONDS)
                self.tend(silent_seconds)
            for _ in range(_LAST_MESSAGES):
                if not listener.serve_once(0):
                    break
        finally:
            self.dispatcher.expire(0)

    def tend(self, silent_seconds: float = SILENT_SECONDS) -> None:
        """The work between messages."""
        for session in self._matches:
            session.guard.watch()
            self._report_policy_error(session)
        self.dispatcher.expire(silent_seconds)

    def _open(self, hello: Hello) -> Session:
        player, resigns = player_for(hello, self._player, self._flags), may_resign(hello)
        self._count += 1
        hello = replace(hello, arena=replace(hello.arena, game=original_game(hello.arena.game)))
        number, arena = self._count, hello.arena

        def tell(message: str) -> None:
            self._notify(f"Match {number}: {message}")

        def cannot_record(error: OSError) -> None:
            tell(
                f"cannot write to {self._record}: {error.strerror}. It plays on, but is not recorded further."
            )

        aim = f"tie at {player.aim.target:+g}" if player.aim.goal == Goal.TIE else player.aim.goal
        if player.aim.difficulty is not None:
            aim += f" at difficulty {level_name(player.aim.difficulty)}"
        tell(f"{arena.game!r} on {arena.map!r}, team {hello.team}, goal {aim}{_joined(hello)}")
        notices: list[str] = []
        player, adviser = _advised(player, hello, notices.append)
        if hello.sides > 2:
            notices.append(
                f"Notice: a match of {hello.sides} sides has no fitness, so none is shown or recorded. The bot steers "
                "as if all its enemies were allied, and takes itself to be further behind than it is"
            )
        elif len(hello.seats) > 2:
            notices.append(
                "Notice: with several teams, it weighs its whole side against all its enemies together"
            )
        for notice in notices:
            tell(notice)
        file = new_recording(self._record, arena.map, hello.team, cannot_record) if self._record else None
        if writer := RecordingWriter(file) if file else None:
            seats = with_steering(hello.seats[0], player), *hello.seats[1:]
            writer.begin(
                Recording(arena, seats, defaults=hello.defaults, disabled=hello.disabled, builds=hello.builds)
            )
        if not hello.has_metal:
            tell(f"AAI finds no metal on {arena.map!r}, so only PLANNED_ECONOMY can build mines")
        guard = Guard(adviser, player.timeout, _PATIENCE_SECONDS)
        session = Session(
            hello, guard, writer, without_repeats(lambda decision: self._on_decision(number, decision))
        )
        session.resignation = Resignation(arena) if resigns else None
        self._matches[session] = _OpenMatch(number, player, file, [*notices, *introduction(adviser)])
        return session

    def _captions(self, session: Session) -> list[str]:
        match = self._matches[session]
        self._report_policy_error(session)
        lines, match.captions = match.captions, []
        return lines

    def _close(self, session: Session) -> None:
        outcome = session.outcome if session.observations else None
        if outcome:
            session.guard.finish(outcome)
            try:
                remember(self._matches[session].player, session.guard.adviser, outcome)
            except UserError as error:
                self._notify(f"Match {self._matches[session].number} is not remembered: {error}")
        session.guard.close()
        self._report_policy_error(session)
        match, frames = self._matches.pop(session), max(session.frame, session.hello.frame)
        if outcome:
            detail = RESIGNED if session.has_resigned else f"a lobby's match{_joined(session.hello)}"
            session.finish(
                outcome, frames, reproducible=False, detail=detail, policy_failed=match.policy_has_failed
            )
        else:
            session.abandon()
        recording = None
        if match.file and session.observations:
            match.file.close()
            recording = str(match.file.path)
        elif match.file:
            match.file.discard()
        counts = session.observations, len(session.decisions)
        self._on_close(ClosedMatch(match.number, session.hello.team, outcome, frames, *counts, recording))

    def _report_policy_error(self, session: Session) -> None:
        match = self._matches[session]
        if session.guard.error and not match.policy_has_failed:
            match.policy_has_failed = True
            match.captions.append("The policy has failed, so this bot no longer adapts.")
            self._notify(
                f"Match {match.number}: the policy failed, and the match goes on with its last parameters:\n"
                + session.guard.error
            )

    def _complain(self, message: str) -> None:
        """A shim that is refused tries again every few seconds, so a recent complaint is not repeated."""
        if message not in self._complaints:
            self._complaints.append(message)
            self._notify(message)


def _advised(player: OurBot, hello: Hello, tell: Notify) -> tuple[OurBot, Adviser]:
    """A match that the case base does not fit is still worth recording: a fitting one is built from those."""

    def adviser(our_bot: OurBot) -> Adviser:
        seed, opponent = secrets.randbits(64), opponent_name(hello)
        context = context_for(
            our_bot,
            hello.arena,
            hello.defaults,
            seed,
            opponent,
            tell,
            has_allies=has_allies(hello),
            told=hello.seats[0],
        )
        return Adviser(
            our_bot.policy, context, hello.parameters, hello.frame, len({seat.ally for seat in hello.seats})
        )

    if player.memory and (cause := _why_not_remembered(hello, player.memory)):
        tell(f"playing without the memory, because {cause}")
        player = replace(player, memory=None)
    try:
        return player, adviser(player)
    except UserError as error:
        tell(f"playing without a policy, because {error}")
        plain = OurBot(aim=player.aim)
        return plain, adviser(plain)


def _why_not_remembered(hello: Hello, memory: Memory) -> str:
    """Only a whole duel on equal terms says what works against an opponent."""
    if _joined(hello):
        return "the bot joined in mid-match"
    try:
        memory.encounters()
    except UserError as error:
        return str(error)
    return Recording(hello.arena, hello.seats, disabled=hello.disabled).unfairness


def _joined(hello: Hello) -> str:
    return f", joined at {clock_time(hello.frame)}" if hello.frame >= OBSERVATION_INTERVAL else ""
