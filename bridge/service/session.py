"""One shim's match, as the service sees it."""

import traceback
from collections.abc import Callable
from typing import BinaryIO

import msgpack

from bridge.service.outcome import CommanderWatch, stated_outcome
from bridge.service.protocol import Hello, Refusal, Report
from casebase.domain.observations import Digest, Observations
from casebase.domain.outcomes import Outcome
from casebase.domain.parameters import Strategy
from casebase.domain.recording import Decision, Ending, Setup
from casebase.formats.recording.writer import RecordingWriter
from casebase.policies.adviser import Adviser


class Session:
    def __init__(
        self,
        hello: Hello,
        setup: Setup,
        adviser: Adviser,
        stream: BinaryIO | None = None,
        on_decision: Callable[[Decision], None] = lambda decision: None,
    ) -> None:
        self.hello = hello
        self.adviser = adviser
        self.decisions: list[Decision] = []
        self.latest: Observations | None = None
        self.frame = hello.frame - 1
        self.observations = 0
        self.missed = 0
        self.own_units: set[int] = set()  # every id seen, the commander's too
        self.result: str | None = None  # as the shim's last message gave it
        self.policy_error = ""
        self.commanders = CommanderWatch(hello.arena)
        self._on_decision = on_decision
        self._digest = Digest()
        self._writer = RecordingWriter(stream, hello.arena, setup) if stream else None

    def open(self) -> Strategy:
        """The opening strategy's changes."""
        opening = self._ask(None)
        if self._writer:
            self._writer.add_strategy(self.hello.frame, self.hello.parameters)
        return opening

    def observe(self, report: Report) -> Strategy:
        """The changes to make at the next observation."""
        frame = int(report.observation.frames[0])
        if frame <= self.frame:
            raise Refusal("order", f"frame {frame} does not come after frame {self.frame}")
        self.frame, self.latest, self.missed = frame, report.observation, report.missed
        self.observations += 1
        units = report.observation.units
        self.own_units.update(units["id"][units["side"] == 0].tolist())
        self.commanders.see(report.observation)
        self._digest.add(report.observation)
        if self._writer:
            if report.parameters:
                self._writer.add_strategy(frame, report.parameters)
            self._writer.add_observation(report.observation)
        return self._ask(report.observation)

    @property
    def outcome(self) -> Outcome | None:
        """As far as the shim's messages prove one."""
        return stated_outcome(self.result) or self.commanders.outcome

    def finish(self, outcome: Outcome, frames: int, *, reproducible: bool, detail: str = "") -> Ending:
        ending = Ending(outcome, frames, str(self._digest), reproducible, detail)
        if self._writer:
            self._writer.finish(ending)
        return ending

    def abandon(self) -> None:
        """Keep what was seen of a match whose end is unknown."""
        if self._writer:
            self._writer.flush()

    def _ask(self, observation: Observations | None) -> Strategy:
        try:
            decision = self.adviser.advise(observation)
            if decision and decision.cases:
                msgpack.packb(decision.cases)  # what cannot be stored would later cost a whole block
        except (Exception, SystemExit):
            # A user's policy may fail in any way. The match goes on with the last parameters.
            self.policy_error = traceback.format_exc()
            self.adviser.drop_policy()
            return {}
        if decision is None:
            return {}
        self.decisions.append(decision)
        if self._writer:
            self._writer.add_decision(decision)
        self._on_decision(decision)
        return decision.changed
