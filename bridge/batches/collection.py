"""Fills a folder with recordings."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from bridge.batches.batch import Resources, exclusive, keep_log, play_batch
from bridge.batches.identity import identity
from bridge.batches.seeds import training_seeds
from bridge.engine.system import Notify
from bridge.matches.opponents import opponents
from bridge.matches.spec import Field, MatchSpec, Opponent, Player
from casebase.domain.errors import UserError
from casebase.formats.recording.blocks import UnreadableRecording
from casebase.formats.recording.reader import SUFFIX, read_ending
from casebase.formats.storage import write_atomically
from casebase.strategies.draws import random_paper_strategy, random_wide_strategy

STRATEGIES = ("paper", "wide", "explore", "default")
FAILED = "failed"


@dataclass(frozen=True)
class Collected:
    games: int  # complete in the folder
    played: int  # by this run
    outcomes: dict[str, int]  # of those played
    frames: int


def plan_collection(
    games: int, seed: int, fields: Sequence[Field], strategies: str, opponent: str | None, player: Player
) -> list[MatchSpec]:
    """The nth match is the same whatever the number of games, so a collection can be extended."""
    if strategies not in STRATEGIES:
        raise UserError(f"--strategies is {strategies!r}. Use one of {', '.join(STRATEGIES)}.")
    rival = opponents(
        opponent or {"explore": "training", "default": "aai"}.get(strategies, "random"), fields[0]
    )
    specs = []
    for index, match_seed in enumerate(training_seeds(seed, games)):
        source = random.Random(f"player {match_seed}")
        ours, theirs = (
            replace(player, policy="explore" if strategies == "explore" else "none"),
            rival(match_seed),
        )
        if strategies == "paper":
            ours = replace(ours, parameters=random_paper_strategy(source))
        elif strategies == "wide":
            ours = replace(ours, parameters=random_wide_strategy(source))
            theirs = theirs if opponent else Opponent("wide", random_wide_strategy(source))
        turn, place = divmod(index, len(fields))
        specs.append(MatchSpec(match_seed, fields[place], ours, theirs, team=turn % 2))
    return specs


def collect(
    folder: Path,
    specs: Sequence[MatchSpec],
    resources: Resources,
    notify: Notify,
    on_progress: Callable[[int, int], None],
) -> Collected:
    """A match that failed is kept apart with its log, and is tried again by the next run."""
    outcomes: Counter[str] = Counter()
    frames = 0
    with exclusive(folder, notify):
        complete = {path.name for path in folder.glob(f"*{SUFFIX}") if _is_complete(path)}
        missing = [spec for spec in specs if _file_name(spec) not in complete]
        on_progress(len(specs) - len(missing), len(specs))
        with closing(play_batch(missing, resources, notify)) as batch:
            for spec, result, recording in batch:
                name = _file_name(spec)
                remains = [folder / FAILED / name, (folder / FAILED / name).with_suffix(".log")]
                if result.outcome.is_failure:
                    notify(
                        f"Seed {spec.seed}: {result.outcome}: {result.detail}. Log: {keep_log(result, remains[1])}"
                    )
                    if recording:
                        write_atomically(remains[0], recording)
                else:
                    write_atomically(folder / name, recording)
                    complete.add(name)
                    for path in remains:
                        path.unlink(missing_ok=True)
                outcomes[result.outcome.value] += 1
                frames += result.frames
                on_progress(len(specs) - len(missing) + outcomes.total(), len(specs))
    return Collected(len(complete), outcomes.total(), dict(outcomes), frames)


def _file_name(spec: MatchSpec) -> str:
    return f"{spec.seed:08}-{identity(spec)}{SUFFIX}"


def _is_complete(path: Path) -> bool:
    try:
        ending = read_ending(path)
    except UnreadableRecording:
        return False
    return ending is not None and not ending.outcome.is_failure
