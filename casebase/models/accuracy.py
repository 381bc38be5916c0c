"""How well a fitness function foretells matches that it has not learned from."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from casebase.features.fitness import unit_lead, win_chance
from casebase.features.summary import OWN, Lead
from casebase.features.training_match import TrainingMatch
from casebase.paper.fitness import FitnessFunction, sample_at

FOLDS = 5
_CHECKPOINTS = list(range(5, 101, 5))  # percent of the match
_CHANCE_BINS = 10

Fit = Callable[[Sequence[TrainingMatch]], FitnessFunction]


def held_out_measures(matches: Sequence[TrainingMatch], fit: Fit) -> dict[str, Any]:
    """Cross-validated by match, as a case base stores them.

    `winner` says how often the winner is named; naming neither side counts as half right. `reliability` has a row
    for each phase and tenth of the chance of a win, in which a match counts once.
    """
    right = np.zeros((2, len(_CHECKPOINTS)))
    bins: dict[tuple[int, int], dict[TrainingMatch, float]] = defaultdict(dict)
    decided = [match for match in matches if match.winner is not None]
    for fold in range(FOLDS):
        held_out = decided[fold::FOLDS]
        unseen = set(held_out)
        function = fit([match for match in matches if match not in unseen])
        sample = sample_at(held_out, np.array(_CHECKPOINTS) / 100)
        fitness, winners = function.assess(sample).fitness, np.array([[match.winner] for match in held_out])
        for row, lead in enumerate((fitness, unit_lead(sample) @ matches[0].arena.investment)):
            winners_lead = Lead(lead.reshape(len(held_out), -1).round(6)).seen_by(winners)
            right[row] += (1 + np.sign(winners_lead)).sum(axis=0) / 2
        for row, (phase, chance) in enumerate(
            zip(sample.phases.tolist(), win_chance(fitness).tolist(), strict=True)
        ):
            tenth = min(int(chance * _CHANCE_BINS), _CHANCE_BINS - 1)
            bins[phase, tenth].setdefault(held_out[row // len(_CHECKPOINTS)], chance)
    by_fitness, by_cost = (right / len(decided)).round(4).tolist()
    return {
        "winner": {
            "percent": _CHECKPOINTS,
            "games": len(decided),
            "evaluation": by_fitness,
            "dearer_army": by_cost,
        },
        "reliability": [
            {
                "phase": phase,
                "chance": round(sum(chances.values()) / len(chances), 4),
                "games": len(chances),
                "won": sum(match.winner == OWN for match in chances),
            }
            for (phase, _), chances in sorted(bins.items())
        ],
    }
