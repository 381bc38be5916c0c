"""`collect`: fills a folder with recordings."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bridge.experiments.batch import Batch, crossed, opponents_in_turn, scenarios_of
from bridge.experiments.journal import Journal
from bridge.experiments.options import CollectOptions
from bridge.experiments.runner import BatchResult, open_runner, totals
from bridge.match.planning import named_opponents
from bridge.match.players import Player, our_seat
from bridge.match.policies import NO_POLICY
from bridge.match.sessions import QUIET, Callbacks
from bridge.match.spec import Factions, MatchSpec, OurBot, Scenario, duel
from bridge.match.steering import Steering, opposing
from casebase.domain.errors import UserError
from casebase.formats.recording.reader import SUFFIX
from casebase.paper.draws import WIDE_DRAWS, Draws
from casebase.strategies.ranges import find_draws

# The values of `--strategies` that draw nothing: our policy, and the opponent if none is named.
_UNDRAWN = {"explore": ("explore", "training"), "default": (NO_POLICY, "aai")}


@dataclass(frozen=True)
class Collected(BatchResult):
    games: int  # complete in the folder
    played: int  # by this run
    outcomes: dict[str, int]  # of those played
    frames: int


def collect(folder: Path, options: CollectOptions, callbacks: Callbacks = QUIET) -> Collected:
    """A match that failed is kept apart with its log, and is tried again by the next run."""
    specs, journal = plan_collection(options), Journal(folder, "")
    with open_runner(journal, Batch.of(options).resources, callbacks, len(specs)) as runner:
        finished = runner.play_all(specs)
        ours = {match.recording for match in finished if match.ending.is_result}
        others = sum(
            path not in ours and bool(journal.ending(path.stem)) for path in folder.glob(f"*{SUFFIX}")
        )
    if others:
        callbacks.notify(
            f"{folder} also holds {others} recordings of other runs or versions, which are left as they are"
        )
    played = [match.ending for match in finished if not match.reused]
    outcomes, frames = Counter(each.verdict for each in played), sum(each.frames for each in played)
    return Collected(len(ours) + others, len(played), dict(outcomes), frames, **totals(finished))


def plan_collection(options: CollectOptions) -> list[MatchSpec]:
    kind = options.strategies or ("default" if options.policy else "wide")
    kind, draws = "wide" if kind == "paper" else kind, None
    if kind not in _UNDRAWN:
        draws = find_draws(kind, "--strategies", "wide, aai, explore, default")
    if options.policy and kind == "explore":
        raise UserError("--strategies explore is a policy of its own. Leave out --policy.")
    policy, opponent = _UNDRAWN.get(str(kind), (NO_POLICY, None))
    batch, scenarios, steering = Batch.of(options), scenarios_of(options), Steering.of(options)
    named = (
        named_opponents(options.opponent, options.opponents) if options.opponent or options.opponents else []
    )
    theirs = opponents_in_turn(named or [opponent or "random"], opposing(steering, options), scenarios[0])
    ours = our_seat(options.policy or policy, steering, scenarios[0])
    return collection(
        batch, scenarios, options.factions, ours, Player.taking_turns(theirs), draws, draws_both=not named
    )


def collection(
    batch: Batch,
    scenarios: Sequence[Scenario],
    factions: Factions,
    ours: OurBot,
    theirs: Player,
    draws: Draws | None,
    *,
    draws_both: bool = True,
) -> list[MatchSpec]:
    """With `draws`, our seat starts from a random strategy. If it `draws_both`, so does an AAI in place of `theirs`."""
    specs = []
    for index, seed in enumerate(batch.training_seeds):
        source = random.Random(f"player {seed}")
        own, other = replace(ours, parameters=draws.strategy(source) if draws else {}), theirs.at(seed)
        if draws and draws_both:
            other = OurBot("wide" if draws == WIDE_DRAWS else "random", draws.strategy(source))
        team, map = divmod(crossed(index, len(theirs.members), 2 * len(scenarios)), len(scenarios))
        specs.append(duel(seed, scenarios[map], own, other, team, factions))
    return specs
