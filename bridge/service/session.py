"""One shim's match, as the service sees it."""

from collections.abc import Callable
from dataclasses import replace

from bridge.service.guard import Guard
from bridge.service.protocol import Hello, Refusal, Report
from casebase.discovery.verdicts import Adjudication
from casebase.domain.arena import Arena
from casebase.domain.combat import Combat
from casebase.domain.observations import Digest, Observations
from casebase.domain.outcomes import Outcome
from casebase.domain.parameters import Strategy
from casebase.domain.recording import Decision, Ending
from casebase.formats.recording.writer import RecordingWriter
from casebase.policies.base import Choice, Situation
from casebase.policies.resignation import Resignation


class Session:
    """Several sessions of one match share a writer. That of seat 0 records the observations."""

    def __init__(
        self,
        hello: Hello,
        guard: Guard,
        writer: RecordingWriter | None = None,
        on_decision: Callable[[Decision], None] = lambda decision: None,
        seat: int = 0,
    ) -> None:
        self.hello, self.guard = hello, guard
        self.decisions: list[Decision] = []
        self.frame = hello.frame - 1
        self.observations = 0
        self.missed = 0
        self.result: str | None = None  # as the shim's last message gave it
        self.latest: Observations | None = None
        self.last: Observations | None = None  # the field at the match's last frame
        self.resignation: Resignation | None = None  # only against a person
        self.has_resigned = False
        self.adjudication: Adjudication | None = None  # only in a training
        self._commanders = CommanderWatch(hello.arena)
        self._units_seen: tuple[set[int], set[int]] = set(), set()
        self._start_units = 0, 0
        self._writer, self._seat, self._on_decision = writer, seat, on_decision
        self._written_reviews = 0
        self.digest = Digest()

    def open(self) -> Strategy | None:
        """The opening strategy's changes."""
        if self._writer:
            self._writer.add_strategy(self._seat, self.hello.frame, self.hello.parameters)
        return self._ask(None)

    def observe(self, report: Report) -> Strategy | None:
        """The changes to make at the next observation."""
        observation = report.observation
        frame = int(observation.frames[0])
        if frame <= self.frame:
            raise Refusal("order", f"frame {frame} does not come after frame {self.frame}")
        self.frame, self.missed = frame, report.missed
        self.observations, self.latest = self.observations + 1, observation
        if self._writer and report.parameters:
            self._writer.add_strategy(self._seat, frame, report.parameters)
        if self._seat == 0:
            self._follow(observation)
        if self.adjudication:
            self.adjudication.see(observation)
        if self.resignation and self.resignation.is_due(observation) and not report.ally_fights:
            self.has_resigned = True
        return self._ask(observation)

    @property
    def outcome(self) -> Outcome | None:
        """As far as the shim's messages prove one."""
        return stated_outcome(self.result) or (
            Outcome.LOSS if self.has_resigned else self._commanders.outcome
        )

    @property
    def adjudged(self) -> Outcome | None:
        return self.adjudication.outcome if self.adjudication else None

    def units_built(self, side: int = 0) -> int:
        return len(self._units_seen[side]) - self._start_units[side]

    def finish(
        self,
        outcome: Outcome,
        frames: int,
        *,
        reproducible: bool,
        detail: str,
        policy_failed: bool,
        combat: Combat | None = None,
    ) -> Ending:
        ending = Ending(
            outcome, frames, str(self.digest), reproducible, detail, self.units_built(), policy_failed
        )
        if self._writer:
            self._writer.finish(ending, self.last, combat)
        return ending

    def abandon(self) -> None:
        """Keep what was seen of a match whose end is unknown."""
        if self._writer:
            self._writer.flush()

    def _follow(self, observation: Observations) -> None:
        ours, theirs = self._units_seen
        for id, side in zip(
            observation.units["id"].tolist(), observation.units["side"].tolist(), strict=True
        ):
            (theirs if side else ours).add(id)
        if self.observations == 1:
            self._start_units = len(ours), len(theirs)
        self._commanders.see(observation)
        self.digest.add(observation)
        if self._writer:
            self._writer.add_observation(observation)

    def _ask(self, observation: Observations | None) -> Strategy | None:
        decisions = self.guard.ask(observation)
        if self._writer:
            for review in self.guard.adviser.reviews[self._written_reviews :]:
                self._writer.add_review(self._seat, review)
                self._written_reviews += 1
        return self._apply(decisions)

    def _apply(self, decisions: list[Decision]) -> Strategy:
        changed: dict[str, float] = {}
        for decision in decisions:
            if self.hello.sides > 2:  # a fitness compares two sides
                decision = replace(decision, fitness=None)
            self.decisions.append(decision)
            if self._writer:
                self._writer.add_decision(self._seat, decision)
            self._on_decision(decision)
            changed |= decision.changed
        return changed


class LedSession(Session):
    """Has no policy: it puts each answer off until the match's caller gives one."""

    question: Situation | None = None
    first_question = 0  # the frame; what comes before it is only followed

    def answer(self, choice: Choice | Strategy | None) -> Strategy:
        assert self.question
        decision = self.guard.adviser.decision(self.question, choice)
        self.question = None
        return self._apply([decision] if decision else [])

    def _ask(self, observation: Observations | None) -> Strategy | None:
        situation = self.guard.adviser.situation(observation)
        if situation.frame < self.first_question:
            return {}
        self.question = situation
        return None


# `released` is not among them: the engine also releases a bot when it crashes, or when its host leaves.
_STATED = {
    "win": Outcome.WIN,
    "loss": Outcome.LOSS,
    "draw": Outcome.DRAW,
    "timeout": Outcome.TIMEOUT,
    "team_died": Outcome.LOSS,
}


def stated_outcome(result: str | None) -> Outcome | None:
    return _STATED.get(result or "")


class CommanderWatch:
    """The side that was seen without a commander while the other still had one has lost."""

    def __init__(self, arena: Arena) -> None:
        self.outcome: Outcome | None = None
        self._is_commander = arena.is_commander
        # In some games a side never has one, and that is no defeat.
        self._both_had_one = False

    def see(self, observation: Observations) -> None:
        units = observation.units
        led = set(units["side"][self._is_commander[units["type"] - 1]].tolist())
        if len(led) == 2:
            self._both_had_one, self.outcome = True, None
        elif led and self._both_had_one and self.outcome is None:
            self.outcome = Outcome.WIN if 0 in led else Outcome.LOSS
