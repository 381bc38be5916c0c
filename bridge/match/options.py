"""The options of a match, in groups from which each command composes its own. Light to import.

Each is declared once, and its flag and its Python argument follow. They hold what the user typed, which `planning`
and `players` check.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import Field, dataclass, field, fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeVar

from bridge.defaults import DEFAULT_GAME, DEFAULT_MAP

if TYPE_CHECKING:
    from casebase.models.casebase import CaseBase
    from casebase.policies.base import Policy

DEFAULT_MINUTES = 45.0
DEFAULT_POLICY = "pooled"
DEFAULT_POLICY_TIMEOUT = 30.0  # seconds
DIFFICULTIES = {"beginner": 0, "easy": 25, "normal": 50, "hard": 75, "expert": 100}
SIGHTS = ("own", "all")


class LoadedCaseBase(Protocol):
    @property
    def stored(self) -> "CaseBase": ...


PathLike: TypeAlias = str | Path
PolicyLike: TypeAlias = "str | Path | type[Policy] | Mapping[str, float]"
CaseBaseLike: TypeAlias = PathLike | LoadedCaseBase
Result = TypeVar("Result")

POLICY_HELP = (
    "pooled, pooled-held, paper, paper-held, paper-shuffled, paper-all, fixed, random, none, cases-only, table-only, "
    "untrained, unmodelled, level:NAME, a style such as rush, a strategy file, strategy:NAME, "
    "or your own as module:Class or module:Class(name=1)."
)
OPPONENT_HELP = (
    "aai, random, pool, a style such as rush, a strategy file, strategy:NAME, policy:NAME, level:NAME, "
    "an installed AI such as KAIK, or a Lua AI of the game's such as DAI."
)
GAME_HELP = "A game's name, its .sdd, .sdz or .sd7, or a folder from `copy-game`."
MAP_HELP = (
    "A map's name, archive or .toml description. Bundled: Divide, Steppe, Lakes, Citadel, Frontier, Strait."
)
ENGINE_HELP = "The folder of a Recoil engine. [default: $SPRING_CBR_ENGINE, or Debian's Spring]"
GOALS, SHIPPED_HELP = "win|lose|tie", "[default: the one shipped for the game]"


def option(default: object, kind: object, metavar: str, help: str, flag: str | None = None) -> Any:
    """`kind` is the type that the command line reads. The flag is the option's name, unless one is given."""
    return field(default=default, metadata={"kind": kind, "metavar": metavar, "help": help, "flag": flag})


def repeated(flag: str, metavar: str, help: str, default: tuple[str, ...] = ()) -> Any:
    return option(default, list[str], metavar, f"{help} May be repeated.", flag)


@dataclass(frozen=True, kw_only=True)
class DataOptions:
    data_dirs: Sequence[PathLike] = option(
        (), list[Path], "DIR", "A Spring data folder to search; may be repeated.", "--data-dir"
    )


@dataclass(frozen=True, kw_only=True)
class RulesOptions(DataOptions):
    engine: PathLike | None = option(None, Path, "DIR", ENGINE_HELP)
    aai_config: PathLike | None = option(None, Path, "FILE", "AAI's configuration for the game.")
    roles: PathLike | None = option(None, Path, "FILE", "Overrules the roles that `units` lists.")
    modoptions: Sequence[str] | Mapping[str, object] = repeated(
        "--modoption", "NAME=VALUE", "One of the game's own options."
    )
    starts: Sequence[str | tuple[float, float]] = option(
        (),
        list[str],
        "X,Z",
        "A start position in elmos; give one for each player, the sides in turn. [default: the map's furthest apart]",
        "--start",
    )


@dataclass(frozen=True, kw_only=True)
class PlaceOptions:
    game: PathLike | None = option(None, str, "NAME|PATH", f"{GAME_HELP} [default: {DEFAULT_GAME}]")
    map: PathLike | None = option(None, str, "NAME|PATH", f"{MAP_HELP} [default: {DEFAULT_MAP}]")


@dataclass(frozen=True, kw_only=True)
class LimitOptions:
    max_minutes: float | None = option(
        None, float, "M", f"The limit on game time. [default: {DEFAULT_MINUTES:g}]"
    )


@dataclass(frozen=True, kw_only=True)
class EngineOptions(RulesOptions, LimitOptions):
    opponent_bonus: float = option(
        0.0, float, "PERCENT", "Raises the opponents' income, as a lobby's bonus does."
    )
    keep_log: bool = option(False, bool, "", "Keep the engine's log of each match.")


@dataclass(frozen=True, kw_only=True)
class ScenarioOptions(EngineOptions, PlaceOptions):
    pass


@dataclass(frozen=True, kw_only=True)
class FactionOptions:
    side: str | None = option(None, str, "FACTION", "Our faction, or random. [default: the game's first]")
    opponent_side: str | None = option(
        None, str, "FACTION", "Their faction, or random. [default: the game's first]"
    )

    @property
    def factions(self) -> tuple[str | None, str | None]:
        return self.side, self.opponent_side


@dataclass(frozen=True, kw_only=True)
class TimeoutOptions:
    policy_timeout: float = option(
        DEFAULT_POLICY_TIMEOUT, float, "S", "Seconds that your own policy may take for one answer."
    )


@dataclass(frozen=True, kw_only=True)
class SteeringOptions(TimeoutOptions):
    """What our seat's policy is to achieve, and what it plays from."""

    goal: str | None = option(None, str, GOALS, "[default: win, or tie with --target]")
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
    casebase: CaseBaseLike | None = option(None, Path, "DIR", f"From `train` or `build`. {SHIPPED_HELP}")
    settings: PathLike | None = option(None, Path, "FILE", "From `calibrate`.")


@dataclass(frozen=True, kw_only=True)
class MemoryOptions:
    memory: PathLike | None = option(None, Path, "DIR", "Learn from match to match, in this folder.")


@dataclass(frozen=True, kw_only=True)
class SeatOptions(MemoryOptions, SteeringOptions):
    """Who plays in our seat."""

    policy: PolicyLike = option(DEFAULT_POLICY, str, "NAME|FILE", POLICY_HELP)


@dataclass(frozen=True, kw_only=True)
class OpponentOptions:
    opponent: "PolicyLike | None" = option(None, str, "NAME|FILE", f"{OPPONENT_HELP} [default: aai]")
    opponent_goal: str | None = option(None, str, GOALS, "As --goal, for --opponent policy:NAME.")
    opponent_target: float | None = option(None, float, "F", "As --target, for --opponent policy:NAME.")
    opponent_casebase: CaseBaseLike | None = option(
        None, Path, "DIR", f"For --opponent policy:NAME. {SHIPPED_HELP}"
    )


@dataclass(frozen=True, kw_only=True)
class TeamOptions(OpponentOptions):
    """Of the commands whose matches may have several players on each side."""

    opponents: Sequence[PolicyLike] = repeated(
        "--opponent", "NAME|FILE", f"{OPPONENT_HELP} With --ally, one or one for each player."
    )
    allies: Sequence[PolicyLike] = repeated(
        "--ally", "NAME|FILE", "A player on our side, named as for --opponent."
    )
    no_team_play: bool = option(False, bool, "", "Our seat plays as if it had no allies.")


@dataclass(frozen=True, kw_only=True)
class MockOptions(LimitOptions, OpponentOptions, SeatOptions):
    """Of a duel on any engine."""

    seed: int = option(0, int, "N", "The same seed plays the same match.")
    team: int = option(0, int, "N", "Our start position: 0 or 1, or with one --ally 0 to 3.")


@dataclass(frozen=True, kw_only=True)
class MatchOptions(ScenarioOptions, FactionOptions, MockOptions):
    """Of a duel on the real engine."""

    speed: float | None = option(None, float, "X", "Times real time. [default: as fast as is fair]")


@dataclass(frozen=True, kw_only=True)
class PlayOptions(TeamOptions, MatchOptions):
    pass


def with_options(
    function: Callable[..., Result],
    parameters_for: Callable[[list[Field[Any]]], list[inspect.Parameter]],
) -> Callable[..., Result]:
    """Spreads the argument `options` out in the function's signature, so that typer and `help` show each option.

    The function gets them gathered again. An option that it declares itself keeps its place and its default there.
    """
    signature = inspect.signature(function)
    kind = signature.parameters["options"].annotation
    declared = {each.name: each for each in fields(kind)}
    spread_out = parameters_for([each for each in declared.values() if each.name not in signature.parameters])
    parameters = [
        new
        for old in signature.parameters.values()
        for new in (spread_out if old.name == "options" else [old])
    ]
    spread = signature.replace(parameters=parameters)
    own_defaults = {name: each.default for name, each in signature.parameters.items() if name in declared}

    @wraps(function)
    def gather(*arguments: Any, **keywords: Any) -> Result:
        try:
            given = own_defaults | spread.bind(*arguments, **keywords).arguments
        except TypeError as error:
            raise TypeError(f"{function.__qualname__}() {error}") from None
        chosen = {
            name: listed(value) if isinstance(each.default, tuple) else value
            for name, each in declared.items()
            if (value := given.get(name)) is not None
        }
        own = {name: value for name, value in given.items() if name in signature.parameters}
        return function(**own, options=kind(**chosen))

    gather.__signature__ = spread  # type: ignore[attr-defined]
    gather.__annotations__ = {
        each.name: each.annotation for each in parameters if each.annotation is not each.empty
    }
    return gather


def listed(given: Any) -> list[Any]:
    """One name in place of a list would otherwise be taken letter by letter, and one strategy key by key."""
    return [given] if isinstance(given, str | type | Path | Mapping) else list(given)


def level_name(difficulty: float | str) -> str:
    if isinstance(difficulty, str):
        return difficulty
    return next((name for name, level in DIFFICULTIES.items() if level == difficulty), f"{difficulty:g}")
