"""A match that its caller advances, one observation at a time."""

import atexit
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from types import TracebackType
from typing import Self

from bridge.experiments.branch import OTHER_OPPONENT
from bridge.experiments.jobs import decides_alike
from bridge.match.branching import plan_continuation, recorded_opponent, recorded_scenario, replayable
from bridge.match.options import MatchOptions, PathLike, PolicyLike
from bridge.match.planning import plan_match
from bridge.match.players import our_seat
from bridge.match.runner import CannotStart, live_match
from bridge.match.sessions import MatchResult
from bridge.match.spec import CALLER, MatchSpec, OurBot
from bridge.match.steering import Steering, opposing
from bridge.match.stepping import Answer
from bridge.mock.engine import mock_match
from casebase.domain.errors import UserError
from casebase.domain.observations import Observations
from casebase.formats.inputs import user_path
from casebase.formats.recording.writer import recording_file
from casebase.policies.base import Context, Situation
from spring_cbr.calling import LOGGED, with_keywords
from spring_cbr.commands import optional_path, with_notices


class Match:
    """Takes the options of `play`. Use it in a `with` statement, or call `close`.

    You decide for our seat, unless you name a policy. With `opponent="caller"` you decide for that seat too,
    and `sight` holds for both. With `start`, it goes on from the minute `at` of that recording.
    Raises UserError if the match cannot start.
    """

    @with_keywords
    def __init__(
        self,
        goal: str | None = None,
        *,
        policy: PolicyLike = CALLER,
        options: MatchOptions,
        record: PathLike | None = None,
        mock: bool = False,
        start: PathLike | None = None,
        at: float | None = None,
    ) -> None:
        if (start is None and at is not None) or (start is not None and mock):
            raise UserError(
                "start names a recording of the real engine, and at its minute. Give both, without mock."
            )
        spec = plan_match(options) if start is None else _continuation(user_path(start), at, options)
        with ExitStack() as resources:
            stream = resources.enter_context(recording_file(optional_path(record)))
            self._live = resources.enter_context(
                mock_match(spec, stream, LOGGED) if mock else live_match(spec, stream, LOGGED)
            )
            self._live.begin()
            self.team, self.builds = spec.team, self._live.sessions.builds
            if self._live.result:
                raise CannotStart(self._live.result)
            self._resources: ExitStack | None = resources.pop_all()
        atexit.register(self.close)  # later, too little of Python is left to end an engine with

    @property
    def situation(self) -> Situation | None:
        """What `step` is to answer: first the opening, then each observation. None once the match is over."""
        return None if self.result else self._live.question(0)

    @property
    def opponent_situation(self) -> Situation | None:
        """The same from the opponent's side, if you decide for it."""
        return None if self.result else self._live.question(1)

    @property
    def context(self) -> Context:
        """What a policy would have as `self.context`."""
        return self._live.context(0)

    @property
    def opponent_context(self) -> Context | None:
        """The same for the opponent, if you decide for it."""
        return self._live.context(1) if 1 in self._live.led else None

    @property
    def full_view(self) -> Observations | None:
        """The latest observation from our side, through the fog whatever the sight."""
        return self._live.sessions.ours.latest if self._live.sessions.ours else None

    @property
    def result(self) -> MatchResult | None:
        """None until the match is over."""
        return self._live.result

    def step(self, choice: Answer = None, opponent_choice: Answer = None) -> MatchResult | None:
        """Answers the situation as a policy would, and plays up to the next observation. Returns `result`."""
        if self._resources is None:
            raise UserError("this match is over or closed. Start another.")
        self._live.step(
            {seat: given for seat, given in enumerate((choice, opponent_choice)) if given is not None}
        )
        if self.result:
            self.close()
            with_notices(self.result)
        return self.result

    def close(self) -> None:
        """Ends the engine. The recording of an unfinished match is kept, as far as it goes."""
        resources, self._resources = self._resources, None
        if resources:
            atexit.unregister(self.close)
            resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()


def _continuation(path: Path, at: float | None, options: MatchOptions) -> MatchSpec:
    """The seed 0 keeps the recorded match's random numbers."""
    recording = replayable(path)
    scenario, steering = recorded_scenario(recording, options), Steering.of(options, options.memory)
    theirs = recorded_opponent(recording.theirs, options.opponent, opposing(steering, options), scenario)
    spec = plan_continuation(recording, at, scenario, our_seat(options.policy, steering, scenario), theirs)
    if (
        isinstance(spec.theirs, OurBot)
        and spec.theirs.policy
        and not decides_alike(replace(spec, branch=None), path, [1])
    ):
        raise UserError(OTHER_OPPONENT)
    return spec.reseeded(options.seed)
