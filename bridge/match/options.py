"""The options of a match. Each is declared once, and its flag and its Python argument follow. Light to import."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import Field, dataclass, field, fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, TypeAlias, TypeVar

from bridge.defaults import DEFAULT_GAME, DEFAULT_MAP
from casebase.domain.errors import UserError
from casebase.domain.outcomes import AUTO, HARDEST, Aim, Goal

if TYPE_CHECKING:
    from casebase.models.casebase import CaseBase
    from casebase.policies.base import Policy

DEFAULT_MINUTES = 45.0
DEFAULT_POLICY = "pooled"
DEFAULT_POLICY_TIMEOUT = 30.0  # seconds
DIFFICULTIES = {"beginner": 0, "easy": 25, "normal": 50, "hard": 75, "expert": 100}
SIGHTS = ("own", "all")
_LARGEST_TARGET = 100


class LoadedCaseBase(Protocol):
    @property
    def stored(self) -> "CaseBase": ...


PathLike: TypeAlias = str | Path
PolicyLike: TypeAlias = "str | Path | type[Policy] | Mapping[str, float]"
CaseBaseLike: TypeAlias = PathLike | LoadedCaseBase
Result = TypeVar("Result")

POLICY_HELP = (
    "pooled, pooled-held, paper, paper-held, paper-shuffled, paper-all, fixed, random, none, unmodelled, "
    "a strategy file, strategy:NAME, or your own as module:Class or module:Class(name=1)."
)
OPPONENT_HELP = (
    "aai, random, pool, a style such as rush, a strategy file, strategy:NAME, policy:NAME, level:NAME, "
    "an installed AI such as KAIK, or a Lua AI of the game's such as DAI."
)
GAME_HELP = "A game's name, its .sdd, .sdz or .sd7, or a folder from `copy-game`."
MAP_HELP = (
    "A map's name, archive or .toml description. Bundled: Divide, Steppe, Lakes, Citadel, Frontier, Strait."
)
# The options that say how the game is set up, whoever plays it.
SETUP = ("data_dirs", "aai_config", "roles", "modoptions", "starts")
_GOALS, _SHIPPED = "win|lose|tie", "[default: the one shipped for the game]"


def option(default: object, kind: object, metavar: str, help: str, flag: str | None = None) -> Any:
    """`kind` is the type that the command line reads. The flag is the option's name, unless one is given."""
    return field(default=default, metadata={"kind": kind, "metavar": metavar, "help": help, "flag": flag})


@dataclass(frozen=True)
class MatchOptions:
    """As the user gave them. `planning` checks them and loads what they name.

    A command that takes more options, or fewer, has a subclass.
    """

    left_out: ClassVar[Sequence[str]] = ()
    only: ClassVar[Sequence[str]] = ()  # of the options below

    goal: str | None = option(None, str, _GOALS, "[default: win, or tie with --target]")
    target: float | None = option(
        None, float, "F", "The fitness to hold. 0 is level, 10 a two-to-one favourite."
    )
    difficulty: str | float | None = option(
        None,
        str,
        "LEVEL",
        f"Play at this strength: {', '.join(DIFFICULTIES)}, 0 to 100, or auto to follow the opponent.",
    )
    play_out: float | None = option(
        None,
        float,
        "M",
        "Until this minute, hold a tie or, with --difficulty, spare the enemy's commander.",
    )
    sight: str | None = option(
        None,
        str,
        "own|all",
        "What the policy is shown. [default: own for pooled and against a human, else all]",
    )
    policy: PolicyLike = option(DEFAULT_POLICY, str, "NAME|FILE", POLICY_HELP)
    casebase: CaseBaseLike | None = option(None, Path, "DIR", f"From `train` or `build`. {_SHIPPED}")
    memory: PathLike | None = option(None, Path, "DIR", "Learn from match to match, in this folder.")
    settings: PathLike | None = option(None, Path, "FILE", "From `calibrate`.")
    policy_timeout: float = option(
        DEFAULT_POLICY_TIMEOUT, float, "S", "Seconds that your own policy may take for one answer."
    )
    side: str | None = option(None, str, "FACTION", "Our faction, or random. [default: the game's first]")
    opponent: PolicyLike = option("aai", str, "NAME|FILE", OPPONENT_HELP)
    opponent_side: str | None = option(
        None, str, "FACTION", "Their faction, or random. [default: the game's first]"
    )
    opponent_goal: str | None = option(None, str, _GOALS, "As --goal, for --opponent policy:NAME.")
    opponent_target: float | None = option(None, float, "F", "As --target, for --opponent policy:NAME.")
    opponent_casebase: CaseBaseLike | None = option(
        None, Path, "DIR", f"For --opponent policy:NAME. {_SHIPPED}"
    )
    seed: int = option(0, int, "N", "The same seed plays the same matches.")
    team: int = option(0, int, "N", "Our start position: 0 or 1, or with one --ally 0 to 3.")
    game: PathLike = option(DEFAULT_GAME, str, "NAME|PATH", GAME_HELP)
    map: PathLike = option(DEFAULT_MAP, str, "NAME|PATH", MAP_HELP)
    data_dirs: Sequence[PathLike] = option(
        (), list[Path], "DIR", "A Spring data folder to search; may be repeated.", "--data-dir"
    )
    max_minutes: float = option(DEFAULT_MINUTES, float, "M", "The limit on game time.")
    aai_config: PathLike | None = option(None, Path, "FILE", "AAI's configuration for the game.")
    roles: PathLike | None = option(None, Path, "FILE", "Overrules the roles that `units` lists.")
    modoptions: Sequence[str] | Mapping[str, object] = option(
        (), list[str], "NAME=VALUE", "One of the game's own options; may be repeated.", "--modoption"
    )
    starts: Sequence[str | tuple[float, float]] = option(
        (),
        list[str],
        "X,Z",
        "A start position in elmos; give one for each player, the sides in turn. [default: the map's furthest apart]",
        "--start",
    )
    keep_log: bool = option(False, bool, "", "Keep the engine's log of each match.")
    speed: float | None = option(None, float, "X", "Times real time. [default: as fast as is fair]")

    @classmethod
    def offered(cls) -> list[Field[Any]]:
        hidden = {each.name for each in fields(MatchOptions) if cls.only} - {*cls.only} | {*cls.left_out}
        return [each for each in fields(cls) if each.name not in hidden]


@dataclass(frozen=True)
class TeamOptions(MatchOptions):
    """Of the commands whose matches may have several players on each side."""

    opponents: Sequence[PolicyLike] = option(
        (), list[str], "NAME|FILE", f"{OPPONENT_HELP} With --ally, one or one for each player.", "--opponent"
    )
    allies: Sequence[PolicyLike] = option(
        (),
        list[str],
        "NAME|FILE",
        "A player on our side, named as for --opponent. May be repeated.",
        "--ally",
    )
    no_team_play: bool = option(False, bool, "", "Our seat plays as if it had no allies.")


def with_options(
    function: Callable[..., Result],
    parameters_for: Callable[[list[Field[Any]]], list[inspect.Parameter]],
) -> Callable[..., Result]:
    """Spreads the argument `options` out in the function's signature, so that typer and `help` show each option.

    The function gets them gathered again. One that it declares itself is left out.
    """
    signature = inspect.signature(function)
    kind = signature.parameters["options"].annotation
    offered = {each.name: each for each in kind.offered() if each.name not in signature.parameters}
    parameters = [
        new
        for old in signature.parameters.values()
        for new in (parameters_for([*offered.values()]) if old.name == "options" else [old])
    ]
    spread = signature.replace(parameters=parameters)

    @wraps(function)
    def gather(*arguments: Any, **keywords: Any) -> Result:
        try:
            given = spread.bind(*arguments, **keywords).arguments
        except TypeError as error:
            raise TypeError(f"{function.__qualname__}() {error}") from None
        chosen = {
            name: listed(value) if isinstance(each.default, tuple) else value
            for name, each in offered.items()
            if (value := given.pop(name, None)) is not None
        }
        return function(**given, options=kind(**chosen))

    gather.__signature__ = spread  # type: ignore[attr-defined]
    gather.__annotations__ = {
        each.name: each.annotation for each in parameters if each.annotation is not each.empty
    }
    return gather


def listed(given: Any) -> list[Any]:
    """One name in place of a list would otherwise be taken letter by letter, and one strategy key by key."""
    return [given] if isinstance(given, str | type | Path | Mapping) else list(given)


def checked_aim(
    options: MatchOptions,
    flag: str = "--",
    policy: "type[Policy] | None" = None,
    *,
    against_human: bool = False,
) -> Aim:
    """`flag` starts the options' names in errors."""
    goal, target, play_out = options.goal and str(options.goal).lower(), options.target, options.play_out
    if goal not in (None, *Goal):
        raise UserError(f"{flag}goal is {options.goal!r}. Use win, lose or tie.")
    if (difficulty := None if options.difficulty is None else _level(options.difficulty)) is not None:
        if target is not None or goal not in (None, Goal.WIN):
            raise UserError("--difficulty plays to win, at that strength. Leave out --goal and --target.")
        play_out = play_out or 0
    if target is not None and goal not in (None, Goal.TIE):
        raise UserError(
            f"{flag}target is a fitness to hold, so it needs the goal tie. Leave out {flag}goal {goal}."
        )
    if not abs(target or 0) <= _LARGEST_TARGET:
        raise UserError(
            f"{flag}target is {target}. Give a fitness from -{_LARGEST_TARGET} to {_LARGEST_TARGET}."
        )
    chosen = Goal(goal or (Goal.WIN if target is None else Goal.TIE))
    if play_out is not None and chosen != Goal.TIE and difficulty is None:
        raise UserError("--play-out ends a game that is held back. Add --difficulty, --target or --goal tie.")
    if play_out is not None and not play_out >= 0:
        raise UserError(f"--play-out is {play_out}. Give game minutes from 0, or inf for never.")
    sight = str(options.sight or usual_sight(policy, chosen, against_human=against_human)).lower()
    if sight not in SIGHTS:
        raise UserError(f"--sight is {options.sight!r}. Use own or all.")
    return Aim(
        chosen, float(target or 0), math.inf if play_out is None else float(play_out), sight, difficulty
    )


def usual_sight(policy: "type[Policy] | None", goal: Goal, *, against_human: bool) -> str:
    """No policy looks through the fog to beat a person, unless it is told to."""
    if against_human and goal == Goal.WIN:
        return "own"
    return policy.usual_sight if policy else "all"


def _level(difficulty: str | float) -> float | str:
    if str(difficulty).strip().lower() == AUTO:
        return AUTO
    try:
        level = float(DIFFICULTIES.get(str(difficulty).strip().lower(), difficulty))
    except ValueError:
        level = math.nan
    if not 0 <= level <= HARDEST:
        raise UserError(
            f"--difficulty is {difficulty!r}. Use {', '.join(DIFFICULTIES)}, a number from 0 to 100, or auto."
        )
    return level


def level_name(difficulty: float | str) -> str:
    if isinstance(difficulty, str):
        return difficulty
    return next((name for name, level in DIFFICULTIES.items() if level == difficulty), f"{difficulty:g}")
