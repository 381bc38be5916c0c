"""Plays a training's matches within its budget."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

from bridge.batches.batch import Batch, Progress
from bridge.batches.executors import Resources
from bridge.batches.journal import Journal
from bridge.batches.seeds import training_seeds
from bridge.engine.system import Notify
from bridge.matches.seats import AAI, Controller
from bridge.matches.spec import Field, duel
from casebase.discovery.scores import adjudged
from casebase.formats.intake import take_in
from casebase.models.training_match import TrainingMatch

Factions = tuple[str | None, str | None]


class BudgetSpent(Exception):
    pass


@dataclass(frozen=True)
class Pairing:
    ours: AAI
    theirs: Controller
    heat: int  # the pairings of one heat share their seed and their start positions


class Fixtures:
    """Nothing here depends on the budget but where it stops, so a larger one continues the same training."""

    def __init__(
        self,
        journal: Journal,
        fields: Sequence[Field],
        factions: Sequence[Factions],
        seed: int,
        budget: int,
        resources: Resources,
        notify: Notify,
        on_progress: Progress,
    ) -> None:
        self.matches: list[TrainingMatch] = []
        self.started = self.reused = 0
        self._journal, self._resources, self._notify, self._on_progress = (
            journal,
            resources,
            notify,
            on_progress,
        )
        self._seeds, self._heats, self._last_first = training_seeds(seed, budget), 0, 0
        self._grounds, self._rounds = [(field, pair) for pair, field in product(factions, fields)], 0
        self._limit = fields[0].max_minutes

    def minutes(self, *, is_trial: bool) -> float:
        """A search's matches are shorter, since it judges by the lead."""
        return self._limit * 2 / 3 if is_trial else self._limit

    def repeat_heats(self) -> None:
        """Gives the next call of `play` the map, factions and seeds of the last."""
        self._heats, self._rounds = self._last_first, self._rounds - 1

    def play(self, pairings: Sequence[Pairing], *, is_trial: bool = False) -> list[TrainingMatch | None]:
        """None stands for a match that gave no result. Raises BudgetSpent after playing what the budget allows.

        One call keeps to one map and one pair of factions, so that its matches share a loaded engine.
        """
        field, factions = self._grounds[self._rounds % len(self._grounds)]
        field = replace(field, max_minutes=self.minutes(is_trial=is_trial))
        first, before = self._heats, self.started
        specs = [
            duel(
                self._seeds[first + each.heat],
                field,
                each.ours,
                each.theirs,
                (first + each.heat) % 2,
                factions,
            )
            for each in pairings[: len(self._seeds) - before]
        ]
        played: list[TrainingMatch | None] = [None] * len(specs)
        batch = Batch(
            specs, self._journal, lambda spec: f"{spec.seed:08}", self._notify, announces_reuse=False
        )
        for match in batch.run(
            self._resources, lambda done, _: self._on_progress(before + done, len(self._seeds))
        ):
            self.reused += match.reused
            for usable in take_in([match.recording] if match.recording else [], None).matches:
                played[match.index] = replace(adjudged(usable), is_trial=is_trial)
        self.matches += filter(None, played)
        self.started += len(specs)
        self._heats += 1 + max((each.heat for each in pairings), default=-1)
        self._last_first, self._rounds = first, self._rounds + 1
        if len(specs) < len(pairings):
            raise BudgetSpent
        return played
