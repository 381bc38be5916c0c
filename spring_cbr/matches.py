"""Playing, evaluating and training. The keyword arguments are the options of the commands of the same names."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import Field, fields, replace
from inspect import Parameter
from pathlib import Path
from typing import Any, TypeVar

from bridge.batches.executors import Resources
from bridge.defaults import DEFAULT_POLICY, TRAINING_GAMES, TRAINING_MINUTES
from bridge.matches.options import (
    ENGINE_OPTIONS,
    SINGLE_MATCH_OPTIONS,
    TRAINING_OPTIONS,
    MatchOptions,
    PathLike,
    PolicyLike,
)
from bridge.matches.planning import plan_match
from bridge.matches.result import MatchResult
from bridge.matches.runner import play_match
from bridge.matches.signatures import with_options
from bridge.mock.engine import play_mock_match
from bridge.printable import paragraph
from bridge.tournaments import run
from bridge.training import run as training
from casebase.formats.paths import user_path
from casebase.formats.recording.writer import recording_file
from spring_cbr.notices import LOGGED, log, warn

Result = TypeVar("Result")


def keywords(without: Collection[str] = ()) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    def parameter(option: Field[Any]) -> Parameter:
        return Parameter(option.name, Parameter.KEYWORD_ONLY, default=option.default, annotation=option.type)

    return lambda function: with_options(function, parameter, without)


def optional_path(given: PathLike | None) -> Path | None:
    return None if given is None else user_path(given)


@keywords()
def play(goal: str | None = None, *, options: MatchOptions, record: PathLike | None = None) -> MatchResult:
    """One match in the real engine. A policy's exception is in the result's `policy_error`."""
    spec = plan_match(replace(options, goal=goal))
    with recording_file(optional_path(record)) as stream:
        result = play_match(spec, stream, LOGGED)
    if result.policy_error:
        log.error(paragraph(f"The policy failed:\n{result.policy_error}"))
    return result


@keywords(without=ENGINE_OPTIONS)
def play_mock(
    goal: str | None = None, *, options: MatchOptions, record: PathLike | None = None
) -> MatchResult:
    """One match in the mock engine, for tests. If the policy raises, so does this, with its traceback."""
    spec = plan_match(replace(options, goal=goal))
    with recording_file(optional_path(record)) as stream:
        result = play_mock_match(spec, stream)
    if result.policy_error:
        raise RuntimeError(f"the policy failed:\n{result.policy_error}")
    return result


@keywords(without=("policy", *SINGLE_MATCH_OPTIONS))
def evaluate(
    goal: str | None = None,
    *,
    policies: Sequence[PolicyLike] = (DEFAULT_POLICY, "none"),
    options: MatchOptions,
    games: int = 200,
    out: PathLike = "evaluation",
    jobs: int | None = None,
    scheduler: str | None = None,
    stop_early: bool = False,
    series: int | None = None,
) -> run.EvaluationResult:
    """`games` matches for each policy, on the same seeds. It resumes from the folder `out`."""
    return run.evaluate(
        run.Tournament(listed(policies), replace(options, goal=goal), games, stop_early, series),
        user_path(out),
        Resources(jobs, scheduler),
        warn,
        lambda done, total: None,
    )


@keywords(without={each.name for each in fields(MatchOptions)} - {*TRAINING_OPTIONS, "casebase"})
def train(
    folder: PathLike,
    *,
    games: int = TRAINING_GAMES,
    opponents: Sequence[PolicyLike] = (),
    from_scratch: bool = False,
    strategies: Sequence[PathLike] = (),
    out: PathLike | None = None,
    maps: Sequence[PathLike] = (),
    max_minutes: float = TRAINING_MINUTES,
    options: MatchOptions,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> training.TrainingResult:
    """Finds strategies within a budget of `games` matches, and writes a case base to `out`, or else to `folder`."""
    options = replace(options, max_minutes=max_minutes)
    return training.train(
        training.Training(options, games, listed(maps), listed(opponents), listed(strategies), from_scratch),
        user_path(folder),
        user_path(folder if out is None else out),
        Resources(jobs, scheduler),
        LOGGED.notify,
        lambda done, total: None,
    )


def listed(given: Any) -> list[Any]:
    """One name in place of a list would otherwise be taken letter by letter, and one strategy key by key."""
    return [given] if isinstance(given, str | type | Path | Mapping) else list(given)
