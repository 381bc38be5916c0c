"""The commands as functions. Their keyword arguments are the options."""

from collections.abc import Sequence
from pathlib import Path

from bridge.experiments import branch as branching
from bridge.experiments import build as building
from bridge.experiments import collect as collecting
from bridge.experiments import evaluate as evaluating
from bridge.experiments.options import (
    BranchOptions,
    CollectOptions,
    EvaluateOptions,
    RateOptions,
    ReproduceOptions,
    TrainOptions,
)
from bridge.experiments.rate import schedule as rating
from bridge.experiments.reproduce import schedule as reproducing
from bridge.experiments.results import BranchResult, EvaluationResult, RatingResult
from bridge.experiments.train import schedule as training
from bridge.match.options import CaseBaseLike, MockOptions, PathLike, PlayOptions, listed
from bridge.match.planning import plan_match
from bridge.match.runner import play_match
from bridge.match.sessions import MatchResult
from bridge.mock.engine import play_mock_match
from casebase.formats.inputs import user_path
from casebase.formats.recording.writer import recording_file
from spring_cbr.calling import LOGGED, naming_keywords, warn, with_keywords, with_progress
from spring_cbr.data import CaseBase, load_casebase


def optional_path(given: PathLike | None) -> Path | None:
    return None if given is None else user_path(given)


def with_notices(result: MatchResult) -> MatchResult:
    for notice in result.notices:
        warn(notice)
    return result


@with_keywords
def play(goal: str | None = None, *, options: PlayOptions, record: PathLike | None = None) -> MatchResult:
    """One match in the real engine. A policy's exception is in the result's `policy_error`."""
    spec = plan_match(options)
    with recording_file(optional_path(record)) as stream:
        return with_notices(play_match(spec, stream, LOGGED))


@with_keywords
def play_mock(
    goal: str | None = None, *, options: MockOptions, record: PathLike | None = None
) -> MatchResult:
    """One match in the mock engine, for tests. If the policy raises, so does this, with its traceback."""
    spec = plan_match(options)
    with recording_file(optional_path(record)) as stream:
        result = play_mock_match(spec, stream, LOGGED)
    if result.policy_error:
        raise RuntimeError(f"the policy failed:\n{result.policy_error}")
    return result


@with_keywords
def evaluate(goal: str | None = None, *, options: EvaluateOptions) -> EvaluationResult:
    """`games` matches for each policy, on the same seeds. It resumes from the folder `out`."""
    with with_progress() as callbacks:
        return evaluating.evaluate(options, callbacks)


@with_keywords
def rate(folder: PathLike, *, options: RateOptions) -> RatingResult:
    """Rates `players`, and those that `folder` knows, within a budget of `games` matches."""
    with with_progress() as callbacks:
        return rating.rate(user_path(folder), options, callbacks)


@with_keywords
def branch(recording: PathLike, *, options: BranchOptions) -> BranchResult:
    """Plays a recorded match on from the minute `at`, `games` times with each of `policies`."""
    with with_progress() as callbacks:
        return branching.branch(user_path(recording), options, callbacks)


@with_keywords
def collect(folder: PathLike, *, options: CollectOptions) -> collecting.Collected:
    """Plays `games` matches, and keeps a recording of each in `folder`. It resumes from that folder."""
    with with_progress() as callbacks:
        return collecting.collect(user_path(folder), options, callbacks)


@with_keywords
def train(folder: PathLike, *, options: TrainOptions) -> training.TrainingResult:
    """Finds strategies within a budget of `games` matches, and writes a case base to `out`, or else to `folder`."""
    with with_progress() as callbacks:
        return training.train(user_path(folder), options, callbacks)


@with_keywords
def reproduce(folder: PathLike, *, options: ReproduceOptions) -> reproducing.ReproductionResult:
    """Builds a case base from `games` matches as the paper did, and plays `trials` for each goal and policy."""
    with with_progress() as callbacks:
        return reproducing.reproduce(user_path(folder), options, callbacks)


@naming_keywords
def build(
    folders: PathLike | Sequence[PathLike],
    out: PathLike = "my-casebase",
    *,
    games: int | None = None,
    extend: CaseBaseLike | None = None,
    fitness: str | None = None,
) -> CaseBase:
    """Writes a case base to the folder `out`, from all the recordings or the first `games`. It needs no engine.

    With `extend`, the matches are added to that case base, or to the game's own if it is "shipped".
    With `fitness="paper"`, it is the case base that `reproduce` makes of the same recordings.
    """
    with with_progress("files") as callbacks:
        building.build([*map(user_path, listed(folders))], user_path(out), games, extend, fitness, callbacks)
    return load_casebase(out)
