"""One generation of a search: each candidate plays one short match."""

from collections.abc import Sequence

import numpy as np

from bridge.matches.seats import AAI, Controller
from bridge.training.fixtures import Fixtures, Pairing
from casebase.discovery import scores
from casebase.discovery.search import HEAT_SIZE, HEATS, Search
from casebase.discovery.space import strategy_at
from casebase.domain.parameters import Strategy

_FAILURE = -2.0  # the promise of a candidate whose match gave no result


def play_generation(
    search: Search,
    fixtures: Fixtures,
    opponents: Sequence[Controller],
    sign: int = 1,
    given: Strategy | None = None,
) -> None:
    """With `sign` -1, the best candidates are the ones that lose most surely.

    There is one opponent for each heat. `given` are parameters that the search may not change.
    """
    pairings = [
        Pairing(AAI("candidate", {**strategy_at(point), **(given or {})}), opponent, heat)
        for heat, (points, opponent) in enumerate(zip(search.ask(), opponents, strict=True))
        for point in points
    ]
    played, limit = fixtures.play(pairings, is_trial=True), fixtures.minutes(is_trial=True)
    promises = np.array([sign * scores.promise(match, limit) if match else _FAILURE for match in played])
    search.tell(promises.reshape(HEATS, HEAT_SIZE))
