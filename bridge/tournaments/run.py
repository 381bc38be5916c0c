"""Plays several policies on the same fresh seeds, with the sides swapped in pairs."""

import json
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path

from bridge.batches.batch import Resources, exclusive, play_batch
from bridge.batches.journal import Journal, match_name
from bridge.batches.seeds import evaluation_seeds, training_seeds
from bridge.content.lookup import find_content
from bridge.engine.system import Notify
from bridge.matches.opponents import opponents
from bridge.matches.players import checked_player
from bridge.matches.spec import Field, MatchSpec, Player
from bridge.tournaments import scoring
from bridge.tournaments.scoring import Difference, PolicyScore, ScoredMatch
from bridge.tournaments.statistics import Interval, is_decisive
from casebase.domain.clock import minutes
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Goal, Outcome
from casebase.features.summary import summarise
from casebase.formats.casebase_file import BUNDLED, load_casebase
from casebase.formats.recording.reader import load_recording
from casebase.formats.storage import write_atomically

VERSION = 1
FILE_NAME = "evaluation.json"
_BLIND_CONTROLS = ("none", "random")


@dataclass(frozen=True)
class Trial:
    """What is to be measured. The first policy is the one under test."""

    policies: Sequence[str]
    goal: Goal | str | None
    target: float | None
    opponent: str
    field: Field
    games: int  # for each policy
    seed: int
    casebase: Path | None = None
    settings: Path | None = None
    stop_early: bool = False


@dataclass(frozen=True)
class EvaluationResult:
    """`games`, `achieved` and `interval` are the first policy's."""

    version: int
    goal: str
    target: float
    opponent: str
    game: str
    map: str
    max_minutes: float
    games: int
    achieved: int
    interval: Interval
    stopped_early: bool
    policies: list[PolicyScore]
    differences: list[Difference]
    matches: list[ScoredMatch]


def evaluate(
    trial: Trial, folder: Path, resources: Resources, notify: Notify, on_progress: Callable[[int, int], None]
) -> EvaluationResult:
    players = [
        checked_player(policy, trial.goal, trial.target, trial.casebase, trial.settings)
        for policy in dict.fromkeys(trial.policies)
    ]
    if trial.stop_early and len(players) < 2:
        raise UserError("--stop-early compares the first two policies. Name a second with --policy.")
    rounds = _plan(trial, players)
    with exclusive(folder, notify):
        journal = Journal(folder)
        tally = _Tally(trial, players[0], rounds, journal)
        missing = [spec for row in rounds for spec in row if not journal.get(match_name(spec))]
        total, errors = len(rounds) * len(players), set()
        on_progress(total - len(missing), total)
        with closing(play_batch([] if tally.is_settled() else missing, resources, notify)) as batch:
            for count, played in enumerate(batch, 1):
                journal.add(played)
                if (error := played.result.policy_error) and error not in errors:
                    errors.add(error)
                    notify(f"{played.spec.player.policy} failed; its match went on without it:\n{error}")
                if played.result.outcome.is_failure:
                    notify(f"Seed {played.spec.seed}: {played.result.outcome}: {played.result.detail}")
                on_progress(total - len(missing) + count, total)
                if tally.is_settled():
                    break
        result = tally.result()
        write_atomically(folder / FILE_NAME, json.dumps(asdict(result)).encode())
    return result


def _plan(trial: Trial, players: list[Player]) -> list[list[MatchSpec]]:
    """A round is one seed and one side, for every policy."""
    training_seeds(trial.seed, trial.games)  # checks both numbers
    seeds, rival = (
        evaluation_seeds(trial.seed, (trial.games + 1) // 2),
        opponents(trial.opponent, trial.field),
    )
    for player in players:
        if player.casebase and any(
            game.seed in seeds for game in load_casebase(player.casebase).games if game.seed
        ):
            raise UserError("the case base has learned from these very matches. Choose another --seed.")
    # These controls play alike whatever the goal, so evaluations in one folder share their matches.
    players = [Player(player.policy) if player.policy in _BLIND_CONTROLS else player for player in players]
    rounds = [(seed, team) for seed in seeds for team in (0, 1)][: trial.games]
    return [[MatchSpec(seed, trial.field, p, rival(seed), team) for p in players] for seed, team in rounds]


class _Tally:
    """Scores rounds in their order, so that where an evaluation stops does not depend on which ended first."""

    def __init__(self, trial: Trial, player: Player, rounds: list[list[MatchSpec]], journal: Journal) -> None:
        self._trial, self._rounds, self._journal = trial, rounds, journal
        self._player = player
        self._scored: list[list[ScoredMatch]] = [[] for _ in rounds[0]]
        self._decided = False

    def is_settled(self) -> bool:
        while not self._decided and (done := len(self._scored[0])) < len(self._rounds):
            if not all(self._journal.get(match_name(spec)) for spec in self._rounds[done]):
                return False
            for column, spec in zip(self._scored, self._rounds[done], strict=True):
                column.append(self._score(spec))
            if self._trial.stop_early and done % 2 == 1:
                bound = self._trial.field.max_minutes if self._player.goal == Goal.TIE else 1
                self._decided = is_decisive([gap / bound for gap in scoring.paired_gaps(*self._scored[:2])])
        return True

    def _score(self, spec: MatchSpec) -> ScoredMatch:
        name, goal = match_name(spec), self._player.goal
        entry = {key: value for key, value in (self._journal.get(name) or {}).items() if key != "name"}
        held = (
            None if goal != Goal.TIE else 0 if Outcome(entry["outcome"]).is_failure else self._tie_time(name)
        )
        return ScoredMatch(
            policy=spec.player.policy,
            seed=spec.seed,
            team=spec.team,
            opponent=spec.opponent.name,
            achieved=scoring.is_achieved(goal, entry["outcome"], in_band_at_end=held == entry["frames"]),
            tie_minutes=None if held is None else round(minutes(held), 2),
            **entry,
        )

    def _tie_time(self, name: str) -> int:
        recording = load_recording(self._journal.recording(name))
        casebase = load_casebase(self._player.casebase or BUNDLED)
        function = casebase.for_arena(recording.arena).fitness_function
        fitness, _ = function.assess(summarise(recording.arena, recording.observations))
        last_frame = recording.ending.frames if recording.ending else 0
        return scoring.tie_time(
            recording.observations.frames.tolist(), fitness, self._player.target, last_frame
        )

    def result(self) -> EvaluationResult:
        field, (ours, *others) = self._trial.field, self._scored
        content = find_content(field.game, field.map, field.data_folders)
        scores = [scoring.policy_score(column, field.max_minutes) for column in self._scored]
        return EvaluationResult(
            VERSION,
            self._player.goal.value,
            self._player.target,
            self._trial.opponent,
            content.game,
            content.map,
            field.max_minutes,
            scores[0].games,
            scores[0].achieved,
            scores[0].interval,
            len(ours) < len(self._rounds),
            scores,
            [scoring.difference(ours, theirs, field.max_minutes) for theirs in others],
            [match for column in self._scored for match in column],
        )
