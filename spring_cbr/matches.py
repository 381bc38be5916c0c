"""Playing and evaluating. The arguments are those of the commands of the same names."""

import logging
from collections.abc import Sequence
from pathlib import Path

from bridge.batches.batch import Resources
from bridge.defaults import DEFAULT_GAME, DEFAULT_MAP, DEFAULT_MINUTES, DEFAULT_POLICY
from bridge.matches.opponents import opponents
from bridge.matches.players import checked_player
from bridge.matches.result import MatchResult
from bridge.matches.runner import Audience, play_match
from bridge.matches.spec import Field, MatchSpec
from bridge.mock.engine import play_mock_match
from bridge.tournaments import run
from casebase.formats.recording.writer import recording_file
from casebase.policies.base import Policy
from casebase.policies.registry import name_of

PolicyLike = str | type[Policy]
PathLike = str | Path

_log = logging.getLogger("spring_cbr")


def _path(given: PathLike | None) -> Path | None:
    return None if given is None else Path(given)


def play(
    goal: str | None = None,
    *,
    policy: PolicyLike = DEFAULT_POLICY,
    opponent: PathLike = "aai",
    target: float | None = None,
    seed: int = 0,
    team: int = 0,
    casebase: PathLike | None = None,
    settings: PathLike | None = None,
    record: PathLike | None = None,
    game: PathLike = DEFAULT_GAME,
    map: PathLike = DEFAULT_MAP,
    data_dirs: Sequence[PathLike] = (),
    max_minutes: float = DEFAULT_MINUTES,
    aai_config: PathLike | None = None,
) -> MatchResult:
    """One match in the real engine. A policy's exception is in the result's `policy_error`."""
    field = Field.checked(
        str(game), str(map), [Path(folder) for folder in data_dirs], max_minutes, _path(aai_config)
    )
    player = checked_player(name_of(policy), goal, target, _path(casebase), _path(settings))
    spec = MatchSpec(seed, field, player, opponents(str(opponent), field)(seed), range(2).index(team))
    with recording_file(_path(record)) as stream:
        result = play_match(spec, stream, Audience(_log.info))
    if result.policy_error:
        _log.error("The policy failed:\n%s", result.policy_error)
    return result


def play_mock(
    goal: str | None = None,
    *,
    policy: PolicyLike = DEFAULT_POLICY,
    opponent: PathLike = "aai",
    target: float | None = None,
    seed: int = 0,
    casebase: PathLike | None = None,
    record: PathLike | None = None,
    max_minutes: float = DEFAULT_MINUTES,
) -> MatchResult:
    """One match in the mock engine, for tests. If the policy raises, so does this, with its traceback."""
    field = Field.checked(DEFAULT_GAME, DEFAULT_MAP, (), max_minutes, None)
    player = checked_player(name_of(policy), goal, target, _path(casebase), None)
    with recording_file(_path(record)) as stream:
        result = play_mock_match(
            MatchSpec(seed, field, player, opponents(str(opponent), field)(seed)), stream
        )
    if result.policy_error:
        raise RuntimeError(f"the policy failed:\n{result.policy_error}")
    return result


def evaluate(
    goal: str | None = None,
    *,
    policies: Sequence[PolicyLike] = (DEFAULT_POLICY, "none"),
    opponent: PathLike = "aai",
    target: float | None = None,
    games: int = 200,
    seed: int = 0,
    out: PathLike = "evaluation",
    jobs: int | None = None,
    scheduler: str | None = None,
    stop_early: bool = False,
    casebase: PathLike | None = None,
    settings: PathLike | None = None,
    game: PathLike = DEFAULT_GAME,
    map: PathLike = DEFAULT_MAP,
    data_dirs: Sequence[PathLike] = (),
    max_minutes: float = DEFAULT_MINUTES,
    aai_config: PathLike | None = None,
) -> run.EvaluationResult:
    """`games` matches for each policy, on the same seeds. It resumes from the folder `out`."""
    field = Field.checked(
        str(game), str(map), [Path(folder) for folder in data_dirs], max_minutes, _path(aai_config)
    )
    names = [name_of(policy) for policy in ([policies] if isinstance(policies, str | type) else policies)]
    trial = run.Trial(
        names, goal, target, str(opponent), field, games, seed, _path(casebase), _path(settings), stop_early
    )
    return run.evaluate(trial, Path(out), Resources(jobs, scheduler), _log.warning, lambda done, total: None)
