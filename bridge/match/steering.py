"""What a user has asked of a seat's policy, checked and loaded. It fits any policy, so it is made only once."""

import math
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from bridge.match.options import (
    DEFAULT_POLICY_TIMEOUT,
    DIFFICULTIES,
    SIGHTS,
    CaseBaseLike,
    OpponentOptions,
    PathLike,
    SteeringOptions,
)
from bridge.match.policies import short_name
from bridge.match.spec import CALLER, OurBot
from casebase.domain.errors import UserError
from casebase.domain.outcomes import AUTO, HARDEST, Aim, Goal
from casebase.domain.recording import SeatRecord
from casebase.formats.casebase_file import load_casebase, shipped_name
from casebase.formats.inputs import user_path
from casebase.formats.memory_file import MemoryFolder
from casebase.formats.settings import SpringSettings, load_settings
from casebase.models.casebase import CaseBase
from casebase.policies.base import Policy

LARGEST_TARGET = 100


@dataclass(frozen=True)
class Wishes:
    """The parts of an aim that the user has named. None leaves a part to its default."""

    goal: Goal | None = None
    target: float | None = None
    difficulty: float | str | None = None
    play_out: float | None = None
    sight: str | None = None

    @property
    def names_a_goal(self) -> bool:
        return (self.goal, self.target, self.difficulty) != (None, None, None)

    def or_as_recorded(self, seat: SeatRecord) -> "Wishes":
        if self.names_a_goal:
            return replace(self, sight=self.sight or seat.sight)
        is_tie, play_out = seat.goal == Goal.TIE, seat.play_out if self.play_out is None else self.play_out
        return Wishes(
            checked_goal(seat.goal),
            seat.target if is_tie else None,
            seat.difficulty,
            play_out if is_tie or seat.difficulty is not None else self.play_out,
            self.sight or seat.sight,
        )

    def aim(
        self, policy: type[Policy] | None = None, *, against_human: bool = False, flag: str = "--"
    ) -> Aim:
        """Refuses wishes that contradict each other. `flag` starts the options' names in errors."""
        goal, has_level = (
            self.goal or (Goal.WIN if self.target is None else Goal.TIE),
            self.difficulty is not None,
        )
        if has_level and (goal != Goal.WIN or self.target is not None):
            raise UserError(
                f"a difficulty plays to win, at that strength. Leave out {flag}goal and {flag}target."
            )
        if self.target is not None and goal != Goal.TIE:
            raise UserError(
                f"{flag}target is a fitness to hold, so it needs the goal tie. Leave out {flag}goal {goal}."
            )
        if self.play_out is not None and goal != Goal.TIE and not has_level:
            raise UserError(
                "--play-out ends a game that is held back. Add --difficulty, --target or --goal tie."
            )
        play_out = (0.0 if has_level else math.inf) if self.play_out is None else self.play_out
        sight = self.sight or usual_sight(policy, goal, against_human=against_human)
        return Aim(goal, self.target or 0.0, play_out, sight, self.difficulty)


def usual_sight(policy: type[Policy] | None, goal: Goal, *, against_human: bool) -> str:
    """No policy looks through the fog to beat a person, unless it is told to."""
    if against_human and goal == Goal.WIN:
        return "own"
    return policy.usual_sight if policy else "all"


@dataclass(frozen=True)
class Steering:
    """Its files are loaded already, so that editing them cannot change a run that has begun."""

    wishes: Wishes = field(default_factory=Wishes)
    casebase: CaseBase | str | None = None
    settings: SpringSettings = field(default_factory=SpringSettings)
    memory: MemoryFolder | None = None
    timeout: float = DEFAULT_POLICY_TIMEOUT
    against_human: bool = False
    flag: str = "--"  # starts the options' names in errors
    ours: "Steering | None" = None  # if this is an opponent's

    def __post_init__(self) -> None:
        if not self.timeout > 0:
            raise UserError(f"--policy-timeout is {self.timeout}. Give seconds above 0, or inf.")

    @classmethod
    def of(
        cls, options: SteeringOptions, memory: PathLike | None = None, *, against_human: bool = False
    ) -> "Steering":
        if options.play_out is not None and not options.play_out >= 0:
            raise UserError(f"--play-out is {options.play_out}. Give game minutes from 0, or inf for never.")
        if (sight := options.sight and str(options.sight).lower()) not in (None, *SIGHTS):
            raise UserError(f"--sight is {options.sight!r}. Use own or all.")
        wishes = Wishes(
            checked_goal(options.goal),
            checked_target(options.target),
            None if options.difficulty is None else checked_level(options.difficulty),
            None if options.play_out is None else float(options.play_out),
            sight,
        )
        folder = None if memory is None else MemoryFolder(user_path(memory).absolute())
        if folder:
            folder.encounters()  # refuses a damaged one
        casebase, settings = loaded_casebase(options.casebase), loaded_settings(options.settings)
        return cls(wishes, casebase, settings, folder, options.policy_timeout, against_human)

    def for_opponents(
        self, casebase: CaseBaseLike | None, goal: str | None = None, target: float | None = None
    ) -> "Steering":
        flag = "--opponent-"
        wishes = Wishes(checked_goal(goal, flag), checked_target(target, flag))
        return Steering(wishes, loaded_casebase(casebase), timeout=self.timeout, flag=flag, ours=self)

    def for_allies(self) -> "Steering":
        """They play to win, from our case base."""
        return Steering(casebase=self.casebase, timeout=self.timeout)

    def wishing(self, wishes: Wishes) -> "Steering":
        return replace(self, wishes=wishes)

    def seat(self, name: str, policy: type[Policy] | None) -> OurBot:
        """AAI under that policy."""
        aim = self.wishes.aim(policy, against_human=self.against_human, flag=self.flag)
        if name == CALLER and self.ours and self.ours.wishes.sight:  # one caller decides for both seats
            aim = replace(aim, sight=self.ours.wishes.sight)
        if aim.difficulty is not None and not (policy and policy.knows_difficulty):
            raise UserError(
                f"the policy {short_name(name)} has no levels of difficulty. Use pooled, or give --goal or --target."
            )
        casebase = self.casebase or (policy.default_casebase if policy and policy.needs_casebase else None)
        if policy and isinstance(casebase, CaseBase):
            policy.notice_about(casebase)  # refuses one that it cannot play from
        return OurBot(
            name=short_name(name),
            policy_name=name,
            policy=policy,
            aim=aim,
            casebase=casebase,
            settings=self.settings,
            timeout=self.timeout,
            memory=self.memory,
        )


def opposing(ours: Steering, options: OpponentOptions) -> Steering:
    return ours.for_opponents(options.opponent_casebase, options.opponent_goal, options.opponent_target)


def checked_goal(goal: str | None, flag: str = "--") -> Goal | None:
    if goal and str(goal).lower() not in tuple(Goal):
        raise UserError(f"{flag}goal is {goal!r}. Use win, lose or tie.")
    return Goal(str(goal).lower()) if goal else None


def checked_target(target: float | None, flag: str = "--") -> float | None:
    if not abs(target or 0) <= LARGEST_TARGET:
        raise UserError(
            f"{flag}target is {target}. Give a fitness from -{LARGEST_TARGET} to {LARGEST_TARGET}."
        )
    return None if target is None else float(target)


def checked_level(difficulty: str | float, what: str = "--difficulty") -> float | str:
    if (name := str(difficulty).strip().lower()) == AUTO:
        return AUTO
    try:
        level = float(DIFFICULTIES.get(name, difficulty))
    except ValueError:
        level = math.nan
    if not 0 <= level <= HARDEST:
        raise UserError(
            f"{what} is {difficulty!r}. Use {', '.join(DIFFICULTIES)}, a number from 0 to 100, or auto."
        )
    return level


def loaded_casebase(given: CaseBaseLike | None) -> CaseBase | str | None:
    """The name of a shipped one stays a name, since the game's units decide which it stands for."""
    if (name := shipped_name(given)) or given is None:
        return name
    if isinstance(given, str | PurePath):
        return load_casebase(user_path(given).absolute())
    if not isinstance(getattr(given, "stored", None), CaseBase):
        raise UserError(f"{given!r:.60} is no case base. Give its folder, or what `load_casebase` returned.")
    return given.stored


def loaded_settings(given: PathLike | None) -> SpringSettings:
    return load_settings(None if given is None else user_path(given)).spring
