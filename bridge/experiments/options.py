"""What each command that plays many matches takes, beside or in place of a match's options. Light to import."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from bridge.defaults import DEFAULT_GAME, DEFAULT_MAP
from bridge.match.options import (
    DEFAULT_POLICY,
    GAME_HELP,
    MAP_HELP,
    OPPONENT_HELP,
    POLICY_HELP,
    SETUP,
    CaseBaseLike,
    MatchOptions,
    PathLike,
    PolicyLike,
    TeamOptions,
    option,
)

_SETTING = ("seed", "game", "map", *SETUP, "max_minutes", "keep_log", "side", "opponent_side")
_DRAWS_HELP = "wide: every parameter but the planner's. aai: AAI's own 27 settings. A file: the ranges in it."
_RECORDED = "[default: as recorded]"


def _repeated(flag: str, metavar: str, help: str, default: tuple[str, ...] = ()) -> Any:
    return option(default, list[str], metavar, f"{help} May be repeated.", flag)


@dataclass(frozen=True)
class BatchOptions(MatchOptions):
    # A batch picks the start positions itself, and plays as fast as it can.
    left_out: ClassVar[Sequence[str]] = ("team", "speed")

    games: int = option(200, int, "N", "The number of matches.")
    maps: Sequence[PathLike] = _repeated("--map", "NAME|PATH", MAP_HELP + " [default: Divide]")
    opponents: Sequence[PolicyLike] = _repeated("--opponent", "NAME|FILE", OPPONENT_HELP)
    jobs: int | None = option(None, int, "N", "Matches at a time. [default: one for each core]")
    scheduler: str | None = option(None, str, "ADDRESS", "Play on this Dask scheduler's workers.")


@dataclass(frozen=True)
class CollectOptions(BatchOptions):
    policy: "PolicyLike | None" = option(None, str, "NAME|FILE", f"Steers our seat: {POLICY_HELP}")  # type: ignore[assignment]
    opponent: "PolicyLike | None" = option(None, str, "NAME|FILE", OPPONENT_HELP)  # type: ignore[assignment]
    strategies: PathLike | None = option(
        None,
        str,
        "KIND|FILE",
        f"How both sides' strategies are drawn. {_DRAWS_HELP} paper: as `reproduce` draws, which is wide. "
        "explore: we switch among the case base's strategies, against the training styles. "
        "default: AAI as it is. [default: wide, or default with --policy]",
    )


@dataclass(frozen=True)
class EvaluateOptions(BatchOptions, TeamOptions):
    left_out = (*BatchOptions.left_out, "policy")

    games: int = option(200, int, "N", "Matches for each policy.")
    policies: Sequence[PolicyLike] = _repeated(
        "--policy",
        "NAME",
        f"{POLICY_HELP} A single one gets the control none beside it.",
        (DEFAULT_POLICY, "none"),
    )
    out: PathLike = option("evaluation", Path, "DIR", "Keeps the matches and the table.")
    stop_early: bool = option(False, bool, "", "Stop once the first two policies clearly differ.")
    series: int | None = option(None, int, "K", "Play series of K matches, each with a memory of its own.")


@dataclass(frozen=True)
class TrainOptions(BatchOptions):
    only = (*_SETTING, "casebase", "memory", "opponent_casebase", "policy_timeout")

    games: int = option(1000, int, "N", "The whole budget of matches.")
    max_minutes: float = option(15.0, float, "M", "The limit on game time.")
    casebase: CaseBaseLike | None = option(
        None, Path, "DIR", "Extend this one. [default: the one shipped for the game]"
    )
    memory: PathLike | None = option(
        None, Path, "DIR", "Where --opponent memory:NAME is remembered. [default: the lobby's memory]"
    )
    from_scratch: bool = option(False, bool, "", "Start from no known strategy.")
    strategies: Sequence[PolicyLike] = _repeated("--strategy", "FILE", "Start from this strategy.")
    out: PathLike | None = option(None, Path, "DIR", "Where the case base goes. [default: DIR]")


@dataclass(frozen=True)
class CompareOptions(BatchOptions):
    """Exactly one of `versions`, `maps` and `sides` holds the two candidates."""

    only = ("seed", *SETUP, "max_minutes", "keep_log")
    left_out = ("opponents",)

    games: int = option(240, int, "N", "Matches in all, rounded up to a multiple of four.")
    versions: Sequence[PathLike] = _repeated("--game", "NAME|PATH", GAME_HELP + " [default: Slagfront]")
    sides: Sequence[str] = _repeated("--side", "FACTION", "[default: the game's first]")
    strategies: Sequence[str] = _repeated(
        "--strategy",
        "NAME|FILE",
        "aai, an army such as raiders, a style such as rush, or a strategy file. "
        "[default: six armies that attack early]",
    )
    out: PathLike = option("comparison", Path, "DIR", "Keeps the matches and the result.")


@dataclass(frozen=True)
class ReproduceOptions(BatchOptions):
    only = (*_SETTING, "settings", "policy_timeout")  # the paper fixes the rest
    left_out = ("maps", "opponents")

    games: int = option(200, int, "N", "Matches between random strategies, for the case base.")
    trials: int | None = option(
        None, int, "N", "Matches for each goal and policy. [default: 16, or in proportion to --games]"
    )
    parameters: PathLike = option("wide", str, "KIND|FILE", f"How strategies are drawn. {_DRAWS_HELP}")
    policies: Sequence[PolicyLike] = _repeated(
        "--policy", "NAME|FILE", "A method to measure beside the paper's, such as your own module:Class."
    )


@dataclass(frozen=True)
class RateOptions(BatchOptions):
    only = (*_SETTING[:-1], "casebase", "policy_timeout")
    left_out = ("opponents",)

    games: int = option(400, int, "N", "The whole budget of matches, with those that the folder holds.")
    side: str | None = option(None, str, "FACTION", "Every player's faction. [default: the game's first]")
    players: Sequence[PolicyLike] = _repeated("--player", "NAME|FILE", OPPONENT_HELP)


@dataclass(frozen=True)
class BranchOptions(BatchOptions):
    """What the recording tells need not be given again."""

    left_out = (
        *BatchOptions.left_out,
        "policy",
        "memory",
        "side",
        "opponent_side",
        "maps",
        "opponents",
        "opponent_goal",
        "opponent_target",
    )

    at: float | None = option(None, float, "M", "The game minute from which the match is played on.")
    policies: Sequence[PolicyLike] = _repeated(
        "--policy", "NAME|FILE", f"{POLICY_HELP} [default: the recorded one]"
    )
    games: int = option(16, int, "N", "Continuations for each policy.")
    out: PathLike = option("branches", Path, "DIR", "Keeps the continuations and the table.")
    seed: int = option(0, int, "N", "Another seed gives other continuations, but for the first.")
    goal: str | None = option(None, str, "win|lose|tie", _RECORDED)
    game: PathLike = option(DEFAULT_GAME, str, "NAME|PATH", f"Where the match's game is. {_RECORDED}")
    map: PathLike = option(DEFAULT_MAP, str, "NAME|PATH", f"Where its map is. {_RECORDED}")
    opponent: PolicyLike = option("aai", str, "policy:NAME", f"Where the opposing policy is. {_RECORDED}")
    max_minutes: float | None = option(None, float, "M", f"The limit on game time. {_RECORDED}")  # type: ignore[assignment]
