"""A match that is under way, in the real engine or the mock: played to its end, or one observation at a time."""

from collections.abc import Mapping
from typing import Protocol

from bridge.match.advisers import seat_adviser
from bridge.match.sessions import MatchResult, Sessions, Verdict
from bridge.service.session import LedSession
from casebase.domain.errors import UserError
from casebase.domain.parameters import Strategy
from casebase.policies.answers import checked_choice
from casebase.policies.base import Choice, Context, Situation

Answer = Choice | Strategy | None


class Engine(Protocol):
    def advance(self) -> Verdict | None:
        """Passes on at most one message to the sessions. Returns the verdict once the match is over."""

    def deliver(self, client: bytes, payload: bytes) -> None:
        """Sends an answer that was put off."""


class LiveMatch:
    def __init__(self, sessions: Sessions, engine: Engine) -> None:
        self.sessions, self._engine = sessions, engine
        self.result: MatchResult | None = None
        self.led = [seat for seat, our_bot in sessions.spec.served.items() if our_bot.is_led]
        self._early_contexts: dict[int, Context] = {}

    def play_out(self) -> MatchResult:
        if self.led:
            raise UserError("the policy 'caller' needs someone to decide at each step. Use spring_cbr.Match.")
        while self.result is None:
            self._advance()
        return self.result

    def begin(self) -> None:
        """Runs until the first opening is asked for, or up to the branch.

        The engine asks for one seat's opening after the other's.
        """
        branch = self.sessions.spec.branch
        due, first_frame = (len(self.led), branch.frame) if branch else (min(len(self.led), 1), -1)
        while self.result is None and not (
            len(self._questions()) >= due if due else self._has_reached(first_frame)
        ):
            self._advance()

    def _has_reached(self, frame: int) -> bool:
        return self.sessions.ours is not None and self.sessions.ours.frame >= frame

    def question(self, seat: int) -> Situation | None:
        """What a led seat has to answer next. Both have the same before the opening."""
        questions = self._questions()
        return questions.get(seat) or next(iter(questions.values()), None) if seat in self.led else None

    def context(self, seat: int) -> Context:
        """A seat that the engine has not yet asked for its opening has the other's game."""
        sessions, spec = self.sessions.by_seat, self.sessions.spec
        if seat not in sessions and seat not in self._early_contexts:
            hello = sessions[1 - seat].hello
            self._early_contexts[seat] = seat_adviser(
                spec, seat, hello.arena, hello.defaults, {}, told=hello.seats[0]
            ).context
        return self._early_contexts.get(seat) or sessions[seat].guard.adviser.context

    def step(self, answers: Mapping[int, Answer]) -> None:
        """Gives each led seat's answer, and runs until the next observation."""
        # A bad answer is refused before any is given, so that the caller can try again.
        for seat, answer in answers.items():
            if seat not in self.led:
                raise UserError(
                    "that seat is not yours to decide for. Pass 'caller' as its policy or as the opponent."
                )
            checked_choice(answer)
        unanswered, seen = list(self.led), self._observations()
        while self.result is None:
            for seat in [seat for seat in unanswered if seat in self._questions()]:
                session = self.sessions.by_seat[seat]
                assert isinstance(session, LedSession)
                changes = session.answer(answers.get(seat))
                self._engine.deliver(*self.sessions.dispatcher.answer_now(session, changes))
                unanswered.remove(seat)
            if not unanswered and len(self._questions()) == len(self.led) and self._observations() > seen:
                return
            self._advance()

    def _observations(self) -> int:
        return self.sessions.ours.observations if self.sessions.ours else 0

    def _questions(self) -> dict[int, Situation]:
        return {
            seat: session.question
            for seat, session in self.sessions.by_seat.items()
            if isinstance(session, LedSession) and session.question
        }

    def _advance(self) -> None:
        verdict = self._engine.advance()
        self.sessions.check()
        if verdict:
            self.result = self.sessions.finish(verdict)
