"""The options of a match, each declared once for the commands and the Python interface. Light to import."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from bridge.defaults import (
    DEFAULT_GAME,
    DEFAULT_MAP,
    DEFAULT_MINUTES,
    DEFAULT_PLAY_OUT,
    DEFAULT_POLICY,
    DEFAULT_POLICY_TIMEOUT,
    DIFFICULTIES,
)

if TYPE_CHECKING:
    from casebase.models.casebase import CaseBase
    from casebase.policies.base import Policy


class LoadedCaseBase(Protocol):
    @property
    def stored(self) -> "CaseBase": ...


PathLike: TypeAlias = str | Path
PolicyLike: TypeAlias = "str | Path | type[Policy] | Mapping[str, float]"

POLICY_HELP = (
    "pooled, paper, paper-held, paper-all, fixed, random, none, unmodelled, a strategy file, "
    "or your own as module:Class or module:Class(name=1)."
)
OPPONENT_HELP = (
    "aai, random, pool, a style such as rush, a strategy file, policy:NAME, "
    "an installed AI such as KAIK, or a Lua AI of the game's such as DAI."
)


@dataclass(frozen=True)
class Flag:
    """How an option looks on the command line. Its flag is its name, unless `spelling` gives another."""

    kind: Any
    metavar: str
    help: str
    spelling: str | None = None


def _option(default: object, kind: object, metavar: str, help: str, spelling: str | None = None) -> Any:
    return field(default=default, metadata={"flag": Flag(kind, metavar, help, spelling)})


_GOALS = "win|lose|tie"


@dataclass(frozen=True)
class MatchOptions:
    """As the user gave them. `bridge.matches.planning` checks them and loads what they name."""

    goal: str | None = _option(None, str, _GOALS, "[default: win, or tie with --target]")
    target: float | None = _option(
        None, float, "F", "The fitness to hold. 0 is level, 10 a two-to-one favourite."
    )
    difficulty: str | float | None = _option(
        None,
        str,
        "LEVEL",
        f"Hold a game at this level, then play it out: {', '.join(DIFFICULTIES)}, or 0 to 100.",
    )
    play_out: float | None = _option(
        None,
        float,
        "M",
        f"The minute at which a held game is played out. [default: {DEFAULT_PLAY_OUT:g} with --difficulty]",
    )
    policy: PolicyLike = _option(DEFAULT_POLICY, str, "NAME|FILE", POLICY_HELP)
    casebase: PathLike | LoadedCaseBase | None = _option(
        None, Path, "DIR", "From `train` or `build`. [default: the one shipped for the game]"
    )
    sight: str | None = _option(
        None, str, "own|all", "What the policy is shown. [default: all, but own when it plays a human to win]"
    )
    memory: PathLike | None = _option(None, Path, "DIR", "Learn from match to match, in this folder.")
    settings: PathLike | None = _option(None, Path, "FILE", "From `calibrate`.")
    policy_timeout: float = _option(
        DEFAULT_POLICY_TIMEOUT, float, "S", "Seconds that your own policy may take for one answer."
    )
    side: str | None = _option(None, str, "FACTION", "Our faction. [default: the game's first]")
    opponent: PolicyLike = _option("aai", str, "NAME|FILE", OPPONENT_HELP)
    opponent_side: str | None = _option(
        None, str, "FACTION", "The opponent's faction. [default: the game's first]"
    )
    opponent_goal: str | None = _option(None, str, _GOALS, "As --goal, for --opponent policy:NAME.")
    opponent_target: float | None = _option(None, float, "F", "As --target, for --opponent policy:NAME.")
    opponent_casebase: PathLike | LoadedCaseBase | None = _option(
        None, Path, "DIR", "For --opponent policy:NAME. [default: the one shipped for the game]"
    )
    seed: int = _option(0, int, "N", "The same seed plays the same matches.")
    team: int = _option(0, int, "0|1", "Our start position.")
    game: PathLike = _option(
        DEFAULT_GAME, str, "NAME|PATH", "A game's name, its .sdd, .sdz or .sd7, or a folder from `copy-game`."
    )
    map: PathLike = _option(
        DEFAULT_MAP,
        str,
        "NAME|PATH",
        "A map's name, archive or .toml description. Bundled: Divide, Steppe, Lakes.",
    )
    data_dirs: Sequence[PathLike] = _option(
        (), list[Path], "DIR", "A Spring data folder to search; may be repeated.", "--data-dir"
    )
    max_minutes: float = _option(DEFAULT_MINUTES, float, "M", "The limit on game time.")
    aai_config: PathLike | None = _option(None, Path, "FILE", "AAI's configuration for the game.")
    speed: float | None = _option(None, float, "X", "Times real time. [default: as fast as is fair]")


STEERING_OPTIONS = (
    "goal",
    "target",
    "difficulty",
    "play_out",
    "policy",
    "casebase",
    "sight",
    "memory",
    "settings",
    "policy_timeout",
)
# A batch picks the start positions itself, and plays as fast as it can.
SINGLE_MATCH_OPTIONS = ("team", "speed")
ENGINE_OPTIONS = ("game", "map", "data_dirs", "aai_config", "side", "opponent_side", "speed")
TRAINING_OPTIONS = (
    "seed",
    "game",
    "data_dirs",
    "aai_config",
    "side",
    "opponent_side",
    "opponent_casebase",
    "policy_timeout",
)
