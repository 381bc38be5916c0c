"""Keeps a policy's faults and hangs from reaching its match, or any other."""

import ctypes
import math
import queue
import sys
import threading
import traceback
from contextlib import suppress

from bridge.service.stopwatch import Stopwatch
from casebase.domain.observations import Observations
from casebase.domain.outcomes import Outcome
from casebase.domain.recording import Decision
from casebase.policies.adviser import Adviser

_TICK = 0.1  # seconds

Question = Observations | Outcome | None


class Guard:
    """After a fault the policy is dropped, `error` says why, and the match goes on with its last parameters.

    A user's policy runs in a thread of its own, and has `deadline` seconds for each answer. An answer that takes
    more than `patience` seconds is handed over with a later observation's.
    """

    def __init__(self, adviser: Adviser, deadline: float, patience: float = math.inf) -> None:
        self.adviser, self.error = adviser, ""
        self._deadline, self._patience = deadline, patience
        self._questions: queue.SimpleQueue[tuple[Question] | None] = queue.SimpleQueue()
        self._answers: queue.SimpleQueue[Decision | str | None] = queue.SimpleQueue()
        self._thread: threading.Thread | None = None
        self._unanswered, self._thinking = 0, Stopwatch()

    def ask(self, observation: Question) -> list[Decision]:
        if self._thread is None and not self.adviser.runs_foreign_code:
            return self._take(self._advise(observation, catching=Exception))
        if self._thread is None:
            self._thread = threading.Thread(target=self._work, name="policy", daemon=True)
            self._thread.start()
        is_behind = self._unanswered > 0
        if not is_behind:
            self._thinking = Stopwatch()
        self._questions.put((observation,))
        self._unanswered += 1
        decisions: list[Decision] = []
        while self._unanswered and not self.error:
            try:
                decisions += self._take(self._answers.get(timeout=0 if is_behind else _TICK))
                self._unanswered, self._thinking = self._unanswered - 1, Stopwatch()
            except queue.Empty:
                self.watch()
                if is_behind or self._thinking.seconds > self._patience:
                    break
        return decisions

    def finish(self, outcome: Outcome) -> None:
        """The policy's end-of-match hook, under the same guard as its decisions."""
        self.ask(outcome)

    def watch(self) -> None:
        """Gives up on an answer that is overdue."""
        thread = self._thread
        if thread and self._unanswered and self._answers.empty() and self._thinking.seconds > self._deadline:
            place = sys._current_frames().get(thread.ident or 0)
            self._take(
                "Traceback (most recent call last):\n"
                + "".join(traceback.format_stack(place, limit=5) if place else ())
                + f"The policy gave no answer in {self._deadline:g} s. If it needs longer, raise --policy-timeout.\n"
            )

    def close(self) -> None:
        thread, self._thread = self._thread, None
        if thread is None:
            return
        self._questions.put(None)
        if self._unanswered:
            # Ends an endless loop, which would otherwise slow every later match. A blocked call stays blocked.
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
            )
        thread.join(_TICK)

    def _work(self) -> None:
        with suppress(SystemExit):
            while question := self._questions.get():
                self._answers.put(self._advise(*question, catching=BaseException))

    def _advise(self, observation: Question, catching: type[BaseException]) -> Decision | str | None:
        try:
            return self.adviser.advise(observation)
        except catching:
            self.adviser.drop_policy()
            return traceback.format_exc()

    def _take(self, answer: Decision | str | None) -> list[Decision]:
        if isinstance(answer, str):
            self.error = self.error or answer
            self.adviser.drop_policy()
            self.close()
        return [answer] if isinstance(answer, Decision) else []
