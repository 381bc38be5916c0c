"""Which matches a batch plays. The nth is the same whatever their number, so a batch can be extended."""

import math
import random
from collections.abc import Sequence
from dataclasses import replace

from bridge.batches.seeds import training_seeds
from bridge.matches.opponents import opponents
from bridge.matches.options import MatchOptions, PolicyLike
from bridge.matches.planning import checked_field, factions
from bridge.matches.seats import AAI, NO_POLICY
from bridge.matches.spec import MatchSpec, duel
from bridge.matches.steering import steered
from casebase.domain.errors import UserError
from casebase.strategies.draws import random_paper_strategy, random_wide_strategy

# For each value of `--strategies`: our policy, how our parameters are drawn, and the opponent if none is named.
_KINDS = {
    "paper": (NO_POLICY, random_paper_strategy, "random"),
    "wide": (NO_POLICY, random_wide_strategy, "random"),
    "explore": ("explore", None, "training"),
    "default": (NO_POLICY, None, "aai"),
}


def crossed(index: int, opponents: int, maps: int) -> tuple[int, int]:
    """The map and the start position of a match, while the opponents come in turn.

    Taking all three in turn would meet only some of their combinations, so the turn slips by one whenever it
    would repeat itself.
    """
    places = 2 * maps
    slip = index // math.lcm(opponents, places) % math.gcd(opponents, places)
    team, map = divmod((index + slip) % places, maps)
    return map, team


def plan_collection(
    options: MatchOptions,
    games: int,
    strategies: str | None = None,
    maps: Sequence[str] = (),
    policy: "PolicyLike | None" = None,
    opponent: "PolicyLike | None" = None,
) -> list[MatchSpec]:
    """The last three stand for those of `options`, whose defaults here depend on `strategies`."""
    strategies = strategies or ("default" if policy else "paper")
    if strategies not in _KINDS:
        raise UserError(f"--strategies is {strategies!r}. Use one of {', '.join(_KINDS)}.")
    if policy and strategies == "explore":
        raise UserError("--strategies explore is a policy of its own. Leave out --policy.")
    if options.memory is not None:
        raise UserError(
            "`collect` plays its matches side by side, so it has no memory. Use `evaluate --memory`."
        )
    own_policy, draw, usual_opponent = _KINDS[strategies]
    options = replace(options, policy=policy or own_policy, opponent=opponent or usual_opponent)
    fields = [checked_field(replace(options, map=name)) for name in maps or [str(options.map)]]
    player, rota = steered(options), opponents(options, fields[0])
    specs = []
    for index, seed in enumerate(training_seeds(options.seed, games)):
        source = random.Random(f"player {seed}")
        ours, theirs = replace(player, parameters=draw(source) if draw else {}), rota(seed)
        if strategies == "wide" and not opponent:
            theirs = AAI("wide", random_wide_strategy(source))
        map, team = crossed(index, len(rota.members), len(fields))
        specs.append(duel(seed, fields[map], ours, theirs, team, factions(options)))
    return specs
