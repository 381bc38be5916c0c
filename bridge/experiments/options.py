"""The options of each command that plays many matches. Light to import."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bridge.defaults import DEFAULT_GAME, DEFAULT_MAP
from bridge.match.options import (
    DEFAULT_POLICY,
    GAME_HELP,
    GOALS,
    MAP_HELP,
    OPPONENT_HELP,
    POLICY_HELP,
    CaseBaseLike,
    EngineOptions,
    FactionOptions,
    MemoryOptions,
    OpponentOptions,
    PathLike,
    PolicyLike,
    ScenarioOptions,
    SteeringOptions,
    TeamOptions,
    TimeoutOptions,
    option,
    repeated,
)

_DRAWS_HELP = "wide: every parameter but the planner's. aai: AAI's own 27 settings. A file: the ranges in it."
_RECORDED = "[default: as recorded]"


@dataclass(frozen=True, kw_only=True)
class JobsOptions:
    jobs: int | None = option(None, int, "N", "Matches at a time. [default: one for each core]")


@dataclass(frozen=True, kw_only=True)
class BatchOptions(JobsOptions):
    games: int = option(200, int, "N", "The number of matches.")
    seed: int | None = option(None, int, "N", "The same seed plays the same matches. [default: 0]")
    scheduler: str | None = option(None, str, "ADDRESS", "Play on this Dask scheduler's workers.")


@dataclass(frozen=True, kw_only=True)
class MapsOptions(ScenarioOptions):
    maps: Sequence[PathLike] = repeated("--map", "NAME|PATH", f"{MAP_HELP} [default: {DEFAULT_MAP}]")


@dataclass(frozen=True, kw_only=True)
class CollectOptions(MapsOptions, FactionOptions, OpponentOptions, SteeringOptions, BatchOptions):
    strategies: PathLike | None = option(
        None,
        str,
        "KIND|FILE",
        f"How both sides' strategies are drawn. {_DRAWS_HELP} paper: as `reproduce` draws, which is wide. "
        "explore: we switch among the case base's strategies, against the training styles. "
        "default: AAI as it is. [default: wide, or default with --policy]",
    )
    policy: "PolicyLike | None" = option(None, str, "NAME|FILE", f"Steers our seat: {POLICY_HELP}")
    opponents: Sequence[PolicyLike] = repeated("--opponent", "NAME|FILE", OPPONENT_HELP)


@dataclass(frozen=True, kw_only=True)
class EvaluateOptions(MapsOptions, FactionOptions, TeamOptions, MemoryOptions, SteeringOptions, BatchOptions):
    games: int = option(200, int, "N", "Matches for each policy.")
    policies: Sequence[PolicyLike] = repeated(
        "--policy",
        "NAME",
        f"{POLICY_HELP} A single one gets the control none beside it.",
        (DEFAULT_POLICY, "none"),
    )
    out: PathLike = option("evaluation", Path, "DIR", "Keeps the matches and the table.")
    stop_early: bool = option(False, bool, "", "Stop once the first two policies clearly differ.")
    series: int | None = option(None, int, "K", "Play series of K matches, each with a memory of its own.")


@dataclass(frozen=True, kw_only=True)
class TrainOptions(MapsOptions, FactionOptions, TimeoutOptions, BatchOptions):
    games: int = option(1000, int, "N", "The whole budget of matches.")
    max_minutes: float | None = option(15.0, float, "M", "The limit on game time.")
    casebase: CaseBaseLike | None = option(
        None, Path, "DIR", "Extend this one. [default: the one shipped for the game]"
    )
    opponents: Sequence[PolicyLike] = repeated("--opponent", "NAME|FILE", OPPONENT_HELP)
    opponent_casebase: CaseBaseLike | None = option(
        None, Path, "DIR", "For --opponent policy:NAME. [default: the one shipped for the game]"
    )
    memory: PathLike | None = option(
        None, Path, "DIR", "Where --opponent memory:NAME is remembered. [default: the lobby's memory]"
    )
    from_scratch: bool = option(False, bool, "", "Start from no known strategy.")
    strategies: Sequence[PolicyLike] = repeated("--strategy", "FILE", "Start from this strategy.")
    out: PathLike | None = option(None, Path, "DIR", "Where the case base goes. [default: DIR]")


@dataclass(frozen=True, kw_only=True)
class CompareOptions(EngineOptions, BatchOptions):
    """Exactly one of `versions`, `maps` and `sides` holds the two candidates."""

    games: int = option(240, int, "N", "Matches in all, rounded up to a multiple of four.")
    versions: Sequence[PathLike] = repeated("--game", "NAME|PATH", f"{GAME_HELP} [default: {DEFAULT_GAME}]")
    maps: Sequence[PathLike] = repeated("--map", "NAME|PATH", f"{MAP_HELP} [default: {DEFAULT_MAP}]")
    sides: Sequence[str] = repeated("--side", "FACTION", "[default: the game's first]")
    strategies: Sequence[str] = repeated(
        "--strategy",
        "NAME|FILE",
        "aai, an army such as raiders, a style such as rush, or a strategy file. "
        "[default: six armies that attack early]",
    )
    out: PathLike = option("comparison", Path, "DIR", "Keeps the matches and the result.")


@dataclass(frozen=True, kw_only=True)
class ReproduceOptions(ScenarioOptions, FactionOptions, TimeoutOptions, BatchOptions):
    games: int = option(200, int, "N", "Matches between random strategies, for the case base.")
    trials: int | None = option(
        None, int, "N", "Matches for each goal and policy. [default: 16, or in proportion to --games]"
    )
    parameters: PathLike = option("wide", str, "KIND|FILE", f"How strategies are drawn. {_DRAWS_HELP}")
    policies: Sequence[PolicyLike] = repeated(
        "--policy", "NAME|FILE", "A method to measure beside the paper's, such as your own module:Class."
    )
    settings: PathLike | None = option(
        None, Path, "FILE", "From `calibrate`, for the methods and their controls."
    )


@dataclass(frozen=True, kw_only=True)
class RateOptions(MapsOptions, TimeoutOptions, BatchOptions):
    """What a folder was set up with need not be given again."""

    games: int = option(400, int, "N", "The whole budget of matches, with those that the folder holds.")
    players: Sequence[PolicyLike] = repeated("--player", "NAME|FILE", OPPONENT_HELP)
    casebase: CaseBaseLike | None = option(
        None, Path, "DIR", "For every player who needs one. [default: the one shipped for the game]"
    )
    side: str | None = option(None, str, "FACTION", "Every player's faction. [default: the game's first]")


@dataclass(frozen=True, kw_only=True)
class BranchOptions(ScenarioOptions, SteeringOptions, BatchOptions):
    """What the recording tells need not be given again."""

    games: int = option(16, int, "N", "Continuations for each policy.")
    seed: int | None = option(
        None, int, "N", "Another seed gives other continuations, but for the first. [default: 0]"
    )
    at: float | None = option(None, float, "M", "The game minute from which the match is played on.")
    policies: Sequence[PolicyLike] = repeated(
        "--policy", "NAME|FILE", f"{POLICY_HELP} [default: the recorded one]"
    )
    out: PathLike = option("branches", Path, "DIR", "Keeps the continuations and the table.")
    goal: str | None = option(None, str, GOALS, _RECORDED)
    game: PathLike | None = option(None, str, "NAME|PATH", f"Where the match's game is. {_RECORDED}")
    map: PathLike | None = option(None, str, "NAME|PATH", f"Where its map is. {_RECORDED}")
    max_minutes: float | None = option(None, float, "M", f"The limit on game time. {_RECORDED}")
    opponent: "PolicyLike | None" = option(
        None, str, "policy:NAME", f"Where the opposing policy is. {_RECORDED}"
    )
    opponent_casebase: CaseBaseLike | None = option(
        None, Path, "DIR", "For the opposing policy. [default: the one shipped for the game]"
    )
