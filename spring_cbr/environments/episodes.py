"""One match after another, as both libraries' environments play them. Lists have an entry for each agent."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from bridge.content.relief import find_relief
from bridge.engine.loaded import close_idle_engines
from bridge.match.advisers import shipped_casebase
from bridge.match.options import MatchOptions, PathLike, PolicyLike
from bridge.match.planning import plan_match
from bridge.match.runner import CannotStart, keep_log, prepare
from bridge.match.spec import CALLER, MatchSpec
from bridge.match.steering import Steering
from bridge.mock.engine import mock_arena
from casebase.domain.clock import FRAMES_PER_MINUTE, OBSERVATION_INTERVAL
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Goal, Outcome
from casebase.domain.parameters import Strategy, changes
from casebase.features.summary import summarise
from casebase.formats.casebase_file import SHIPPED
from casebase.formats.inputs import user_path
from casebase.formats.storage import cannot_write
from casebase.models.casebase import CaseBase
from casebase.policies.base import Choice, Context, Situation
from spring_cbr.calling import warn, with_keywords
from spring_cbr.environments.actions import ActionsLike, Menu, actions_for, unmet_likings
from spring_cbr.environments.picture import picture
from spring_cbr.environments.planes import Planes
from spring_cbr.environments.rewards import Earnings
from spring_cbr.environments.senses import Senses, features, lead
from spring_cbr.stepping import Match

METADATA = {"render_modes": ["rgb_array"], "render_fps": 4}
_SECONDS_PER_OBSERVATION = 60 * OBSERVATION_INTERVAL / FRAMES_PER_MINUTE
_NUMBER = int, float, np.integer, np.floating
_DRAWN_SEEDS = 1 << 31  # far below those of `evaluate`, which so stay fresh
_FOR_ONE_EPISODE = ("team", "map", "side", "opponent_side", "max_minutes", "opponent", "start", "at")
_ALTERNATE = "alternate"


class MatchFailed(RuntimeError):
    """The engine crashed, or the opponent's policy did. The episode has no result; `reset` starts another."""


class Transition(NamedTuple):
    observation: Any
    reward: float
    terminated: bool
    truncated: bool
    info: dict[str, Any]


class RecordingFiles:
    """A file for each episode: match.cbr, then match-2.cbr, and so on."""

    def __init__(self, first: Path) -> None:
        if first.is_dir():
            raise UserError(f"record is the folder {first}. Name a file, such as {first / 'match.cbr'}.")
        self._first = first.absolute()
        self._numbers: Iterator[int] = count(1)

    def reserve(self) -> Path:
        """Creates it empty, so that environments which run side by side never take the same name."""
        first = self._first
        try:
            first.parent.mkdir(parents=True, exist_ok=True)
            while True:
                number = next(self._numbers)
                path = first if number == 1 else first.with_name(f"{first.stem}-{number}{first.suffix}")
                with suppress(FileExistsError):
                    path.touch(exist_ok=False)
                    return path
        except OSError as error:
            raise cannot_write(first, error) from error


class Episodes:
    @with_keywords
    def __init__(
        self,
        agents: int,
        *,
        actions: ActionsLike = "parameters",
        step_seconds: float = 30,
        units: bool | int = False,
        planes: bool | int = False,
        team: int | str = 0,
        start: PathLike | None = None,
        at: float | None = None,
        shaping: float = 0.0,
        render_mode: str | None = None,
        mock: bool = False,
        record: PathLike | None = None,
        seed: int | None = None,
        policy: PolicyLike = CALLER,
        options: MatchOptions,
    ) -> None:
        if policy != CALLER:
            raise UserError("the agent takes the policy's place. Leave out policy, or use spring_cbr.play.")
        if not (isinstance(step_seconds, _NUMBER) and step_seconds > 0):
            raise UserError(
                f"step_seconds is {step_seconds!r}. Give game seconds above 0, or inf for one step."
            )
        if not (isinstance(shaping, _NUMBER) and math.isfinite(shaping)):
            raise UserError(f"shaping is {shaping!r}. Give a number, such as 1.")
        if render_mode not in (None, "rgb_array"):
            raise UserError(f"render_mode is {render_mode!r}. Use 'rgb_array', or leave it out.")
        self._agents, self._shaping, self._mock, self._first_seed = agents, shaping, mock, seed
        self._stride = max(np.round(step_seconds / _SECONDS_PER_OBSERVATION), 1)
        self._options, spec = self._completed(
            replace(options, seed=0, team=0 if team == _ALTERNATE else cast(int, team))
        )
        self._alternates, self._turn, self._start = team == _ALTERNATE, 0, {"start": start, "at": at}
        self._senses, self._planes = Senses(units), Planes(planes)
        self.actions = actions_for(
            actions, Steering(casebase=spec.ours.casebase), spec.scenario, lambda: self._casebase(spec)
        )
        self._files = None if record is None else RecordingFiles(user_path(record))
        self._match: Match | None = None
        self._file: Path | None = None  # until its match's first step, before which it is not worth keeping
        self._contexts: list[Context] = []
        self._situations: list[Situation] = []

    def _completed(self, options: MatchOptions) -> tuple[MatchOptions, MatchSpec]:
        """Checks the options now, and adds the case base without which a tie could not be measured."""
        if (options.opponent == CALLER) != (self._agents == 2):
            raise UserError(
                "the Gymnasium environment has one agent and an opponent, and PettingZoo's two agents and none. "
                "Use the other one, or leave out opponent."
            )
        seats = (spec := plan_match(options)).served
        for seat, name in enumerate(("casebase", "opponent_casebase")[: self._agents]):
            if seats[seat].aim.goal == Goal.TIE and seats[seat].casebase is None:
                options = replace(options, **dict[str, Any]({name: SHIPPED}))
        if self._shaping and all(seats[seat].aim.goal == Goal.TIE for seat in range(self._agents)):
            raise UserError("shaping rewards a lead, which a tie does not want. Leave it out.")
        if self._shaping and seats[0].aim.sight != "all":
            raise UserError("shaping would reward not looking at the enemy. Leave out shaping, or sight.")
        if options.memory is not None:
            raise UserError("memory keeps a policy's notes, and an agent has none. Leave it out.")
        return options, spec

    def _casebase(self, spec: MatchSpec) -> CaseBase:
        if isinstance(given := spec.ours.casebase or SHIPPED, CaseBase):
            return given
        arena = mock_arena(spec) if self._mock else prepare(spec.scenario, warn).rehearsal.arena
        return shipped_casebase(arena, given)

    def space(self) -> spaces.Space[Any]:
        parts = self._senses.parts() | ({"planes": self._planes.space()} if self._planes.side else {})
        return spaces.Dict(parts) if len(parts) > 1 else parts["features"]

    def state(self) -> NDArray[np.float32]:
        """Our seat's features, without the fog."""
        arena, situation = self.context.arena, self._situations[0]
        if self._match and (seen := self._match.full_view) is not None and self.context.sight != "all":
            summary, casebase = summarise(arena, seen, situation.phase), self.context.casebase
            fitness = float(casebase.fitness_function.assess(summary).fitness[0]) if casebase else math.nan
            situation = replace(
                situation, phase=int(summary.phases[0]), fitness=fitness, observation=seen, summary=summary
            )
        return features(arena, situation)

    def mask(self, seat: int = 0) -> NDArray[np.int8]:
        return self.actions.mask(unmet_likings(self.context.arena, self._situations[seat]))

    def seed_for_reset(self, given: int | None) -> int | None:
        """The option `seed` serves the first `reset`, if that is given none."""
        first, self._first_seed = self._first_seed, None
        seed = first if given is None else given
        if seed is not None and not (isinstance(seed, int | np.integer) and seed >= 0):
            raise UserError(f"the seed is {seed!r}. Give a whole number from 0.")
        return None if seed is None else int(seed)

    def reset(
        self, seed: int | None, generator: np.random.Generator, overrides: Mapping[str, Any]
    ) -> list[Transition]:
        if unknown := [name for name in overrides if name not in _FOR_ONE_EPISODE]:
            raise UserError(
                f"reset cannot change {unknown[0]!r}, only {', '.join(_FOR_ONE_EPISODE)}. "
                "Give other options when you make the environment."
            )
        self._seed = int(generator.integers(_DRAWN_SEEDS)) if seed is None else seed
        self._turn = self._turn + 1 if seed is None else seed  # a seed settles the team too
        changed = {"team": self._turn % 2} if self._alternates else {}
        start = {name: overrides.get(name, usual) for name, usual in self._start.items()}
        changed |= {name: value for name, value in overrides.items() if name not in start}
        options = replace(self._options, seed=self._seed, **dict[str, Any](changed))
        if "opponent" in overrides:
            self._completed(options)
        self._end_match()
        self._file = self._recording = self._files.reserve() if self._files else None
        try:
            given = {each.name: getattr(options, each.name) for each in fields(options)}
            self._match = match = Match(**given, **start, record=self._file, mock=self._mock)
        except CannotStart as failure:
            # A vector environment passes a worker's error on as its class and its text.
            raise UserError(str(failure)) from None
        self._contexts = [match.context, match.opponent_context or match.context][: self._agents]
        self._situations = self._questions(match)
        self._earnings = [
            Earnings(each, self._shaping, first)
            for each, first in zip(self._contexts, self._situations, strict=True)
        ]
        if self._planes.side and not self._mock:  # whose toy war is on flat ground
            if not (
                relief := find_relief(
                    match.context.arena, match.builds["map"], [*map(Path, options.data_dirs)]
                )
            ):
                raise UserError(
                    f"Spring cannot read the ground of {match.context.arena.map}. Leave out planes."
                )
            self._planes.set_ground(relief)
        return self._transitions(match)

    def step(self, actions: Sequence[Any]) -> list[Transition]:
        match = self._match
        if match is None or match.result:
            raise UserError("no episode is under way. Call reset first.")
        answers = [
            _if_new(self.actions.choice(action, context.defaults), situation)
            for action, context, situation in zip(actions, self._contexts, self._situations, strict=True)
        ]
        self._file, passed = None, 0
        # The opening and the first observation both fall on the first frame.
        stride = self._stride + (self._situations[0].observation is None)
        while passed < stride and match.result is None:
            result = match.step(*answers)
            answers, passed = [], passed + 1
            later = self._situations if result else self._questions(match)
            for earnings, earlier in zip(self._earnings, self._situations, strict=True):
                earnings.follow(earlier, result.frames if result else later[0].frame)
            self._situations = later
        self._check(match)
        return self._transitions(match)

    @property
    def context(self) -> Context:
        if not self._contexts:
            raise UserError("the game is not known before the first episode. Call reset first.")
        return self._contexts[0]

    def strategy(self, action: Any) -> Strategy:
        return self.actions.choice(action, self.context.defaults).parameters

    def picture(self) -> NDArray[np.uint8]:
        return picture(self.context.arena, self._situations[0])

    def close(self) -> None:
        self._end_match()
        close_idle_engines()

    def _end_match(self) -> None:
        match, unplayed, self._match, self._file = self._match, self._file, None, None
        if match:
            match.close()
        if unplayed:
            unplayed.unlink(missing_ok=True)

    def _questions(self, match: Match) -> list[Situation]:
        return [each for each in (match.situation, match.opponent_situation) if each]

    def _check(self, match: Match) -> None:
        if (result := match.result) is None:
            return
        if result.outcome.is_failure:
            raise MatchFailed(
                f"the match of seed {self._seed} ended as {result.outcome}: {result.detail}. "
                f"The engine's log is {keep_log(result)}."
            )
        if result.policy_error:
            raise MatchFailed(f"a policy failed in the match of seed {self._seed}:\n{result.policy_error}")

    def _transitions(self, match: Match) -> list[Transition]:
        result, transitions = match.result, []
        for seat, (context, situation) in enumerate(zip(self._contexts, self._situations, strict=True)):
            outcome = (result.outcome.for_the_enemy if seat else result.outcome) if result else None
            info: dict[str, Any] = {
                "seed": self._seed,
                "team": match.team ^ seat,
                # Samplers take `action_mask` to be for a discrete space.
                "action_mask" if isinstance(self.actions, Menu) else "parameter_mask": self.mask(seat),
                "frame": result.frames if result else situation.frame,
                "lead": lead(context.arena, situation),
                **self._senses.remarks(situation),
            }
            if result and outcome:
                info |= {"outcome": outcome.value, "digest": result.digest}
                info |= {"recording": str(self._recording)} if self._recording else {}
            parts = self._senses.observe(context.arena, situation)
            parts |= {"planes": self._planes.observe(context.arena, situation)} if self._planes.side else {}
            observation = parts if len(parts) > 1 else parts["features"]
            reward = self._earnings[seat].collect(situation, outcome)
            is_cut_short = outcome == Outcome.TIMEOUT
            transitions.append(
                Transition(observation, reward, bool(result) and not is_cut_short, is_cut_short, info)
            )
        return transitions


def _if_new(choice: Choice, situation: Situation) -> Choice | None:
    """An action that changes nothing is no decision, so a recording lists only those that mattered."""
    changed = changes(situation.parameters, choice.parameters)
    return replace(choice, parameters=changed) if changed else None
