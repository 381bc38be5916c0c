"""`collect`: fills a folder with recordings."""

import random
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from bridge.experiments.journal import Journal
from bridge.experiments.options import CollectOptions
from bridge.experiments.runner import BatchResult, open_runner, totals
from bridge.experiments.schedules import crossed, rotas_of, scenarios_of, training_seeds
from bridge.match.planning import Rota, factions, steered
from bridge.match.policies import NO_POLICY
from bridge.match.sessions import QUIET, Callbacks
from bridge.match.spec import AAI, MatchSpec, duel
from casebase.domain.errors import UserError
from casebase.formats.recording.reader import SUFFIX
from casebase.paper.draws import WIDE_DRAWS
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
    with open_runner(journal, options, callbacks, len(specs)) as runner:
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
    if options.memory is not None:
        raise UserError(
            "`collect` plays its matches side by side, so it has no memory. Use `evaluate --memory`."
        )
    policy, opponent = _UNDRAWN.get(str(kind), (NO_POLICY, "random"))
    is_opponent_named = bool(options.opponents or options.opponent)
    options = replace(
        options, policy=options.policy or policy, opponent=options.opponent if is_opponent_named else opponent
    )
    scenarios, specs = scenarios_of(options), []
    player, rota = steered(options), Rota.mixed(rotas_of(options, scenarios[0]))
    for index, seed in enumerate(training_seeds(options.seed, options.games)):
        source = random.Random(f"player {seed}")
        ours, theirs = replace(player, parameters=draws.strategy(source) if draws else {}), rota(seed)
        if draws and not is_opponent_named:
            theirs = AAI("wide" if draws == WIDE_DRAWS else "random", draws.strategy(source))
        team, map = divmod(crossed(index, len(rota.members), 2 * len(scenarios)), len(scenarios))
        specs.append(duel(seed, scenarios[map], ours, theirs, team, factions(options)))
    return specs
