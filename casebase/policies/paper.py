"""The paper's action selection, B1 to B4, and two variants of it."""

import random
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arrays import Floats, Indices
from casebase.domain.clock import OBSERVATION_INTERVAL
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Goal
from casebase.domain.parameters import AAI_SETTINGS, PARAMETERS, Parameter
from casebase.features.fitness import FEATURE_NAMES, TIE_BAND
from casebase.features.summary import ENEMY, OWN, SIDES, Lead
from casebase.formats.settings import SpringSettings
from casebase.models.history import FITNESS_STEP, UNKNOWN_STRATEGY, History, positions
from casebase.models.retrieval import nearest, weighted_distances
from casebase.policies.base import Choice, Context, Policy, Situation
from casebase.strategies.draws import PAPER_VALUES

if TYPE_CHECKING:
    from casebase.models.casebase import CaseBase

SHORTLIST = 64  # observations from the nearest clusters that B3 compares exactly


class Selected(NamedTuple):
    game: int
    side: int
    step: int
    strategy: int
    best: list[tuple[int, int]]  # B2's games, each with its side


class Selection:
    """Follows one match. Each stored game is two cases, one from each side, in the order [game, side].

    `usable` says which cases may be chosen. `source` draws the order in which they win ties, for the whole match.
    """

    def __init__(
        self,
        history: History,
        settings: SpringSettings,
        usable: NDArray[np.bool_] | None = None,
        source: random.Random | None = None,
    ) -> None:
        self._history, self._settings = history, settings
        self._weights = np.array([settings.feature_weights[name] for name in FEATURE_NAMES])
        self._final = Lead(history.fitness_at(int(history.lengths.max())))
        self._step, self._then, self._now = 0, Lead(np.zeros(len(history.lengths))), 0.0
        # [game, side]: the difference in fitness so far.
        self._accumulated = np.where(_known_cases(history) if usable is None else usable, 0.0, np.inf)
        lots = [source.random() if source else case for case in range(self._accumulated.size)]
        self._order = np.argsort(lots, kind="stable")
        history.clusters  # noqa: B018  Worked out now, so that no decision waits for it.

    def leave_out(self, game: int) -> None:
        self._accumulated[game] = np.inf

    def follow(self, first_step: int, fitness: Floats) -> None:
        """Takes this match's fitness at consecutive time steps."""
        stored = self._history.fitness_at(first_step + np.arange(len(fitness))[:, None])
        self._accumulated[:, OWN] += np.abs(stored - fitness[:, None]).sum(axis=0)
        self._accumulated[:, ENEMY] += np.abs(stored + fitness[:, None]).sum(axis=0)
        self._step, self._then, self._now = first_step + len(fitness) - 1, Lead(stored[-1]), fitness[-1]

    def select(self, goal: Goal, target: float, phase: int, features: Floats) -> Selected:
        games, sides = np.divmod(self._best_for(goal, target, self._most_similar_games()), len(SIDES))
        history = self._history
        which, steps, rows = self._observations_of(games)
        views = sides[which]

        # B3. The enemy's view of an observation is the mirror image of ours, and so is its place among the clusters.
        own_clusters = history.cluster_of(Lead(positions(np.array(phase, np.uint8), features)).seen_by_both())
        shortlist = np.sort(nearest(np.abs(history.clusters[rows] - own_clusters[views]) * 1.0, SHORTLIST))
        seen = Lead(history.features[rows[shortlist]].astype(np.float64)).seen_by(views[shortlist, None])
        phase_gap = np.abs(history.phases[rows[shortlist]].astype(int) - phase)
        found = shortlist[((1 + phase_gap) * weighted_distances(features, seen, self._weights)).argmin()]

        return Selected(
            int(games[which[found]]),
            int(views[found]),
            int(steps[found]),
            int(history.played[rows[found], views[found]]),
            list(zip(games.tolist(), sides.tolist(), strict=True)),
        )

    def _most_similar_games(self) -> Indices:
        """B1. Like B2, it returns its cases in the order in which they win ties."""
        accumulated = self._accumulated.ravel()[self._order]
        places = np.sort(nearest(accumulated, self._settings.similar_games))
        return self._order[places[np.isfinite(accumulated[places])]]

    def _best_for(self, goal: Goal, target: float, cases: Indices) -> Indices:
        """B2. Each game's fitness is compensated for how this match differs from it now."""
        games, sides = np.divmod(cases, len(SIDES))
        compensation = self._now - self._then[games].seen_by(sides)
        if goal == Goal.TIE:
            # Not by the final fitness, which is also near 0 in a short game that ends with a surprise.
            which, steps, rows = self._observations_of(games)
            fitness = Lead(np.asarray(self._history.fitness_steps[rows] * FITNESS_STEP)).seen_by(sides[which])
            is_held = (steps >= self._step) & (np.abs(fitness + compensation[which] - target) <= TIE_BAND)
            merit = np.bincount(which, is_held).astype(np.float64)
        else:
            final = self._final[games].seen_by(sides) + compensation
            merit = final if goal == Goal.WIN else -final
        return cases[np.sort(nearest(-merit, self._settings.best_games))]

    def _observations_of(self, games: Indices) -> tuple[Indices, Indices, Indices]:
        """For each: its game's place in `games`, its time step, and its row in the history."""
        lengths = self._history.lengths[games]
        which = np.arange(len(games)).repeat(lengths)
        steps = np.arange(len(which)) - (lengths.cumsum() - lengths)[which]
        return which, steps, self._history.starts[games][which] + steps


def _known_cases(history: History) -> NDArray[np.bool_]:
    """[game, side]. A side whose strategy is unknown has no action to offer."""
    return np.asarray(history.played[history.starts] != UNKNOWN_STRATEGY)


class Paper(Policy):
    """Sets the paper's 27 parameters, at the start and at each phase transition."""

    needs_casebase = True
    # A case base from `collect --opponent random`, or of an earlier release, varies AAI's other settings too.
    action: ClassVar[Sequence[Parameter]] = [
        each for each in PARAMETERS.values() if each.name in PAPER_VALUES or each in AAI_SETTINGS
    ]

    @classmethod
    def usable_cases(cls, casebase: "CaseBase") -> NDArray[np.bool_]:
        """[game, side]. A side that ever set another parameter owes its result to an action that we cannot copy."""
        history, names = casebase.history, casebase.parameter_names
        others = [place for place, name in enumerate(names) if PARAMETERS[name] not in cls.action]
        defaults = [PARAMETERS[names[place]].default for place in others]
        is_within = np.asarray(np.isclose(history.strategies[:, others], defaults).all(axis=1))
        return _known_cases(history) & np.logical_and.reduceat(is_within[history.played], history.starts)

    @classmethod
    def notice_about(cls, casebase: "CaseBase") -> str:
        history, is_usable = casebase.history, cls.usable_cases(casebase)
        usable, known = is_usable.sum(), _known_cases(history).sum()
        # A trained case base has usable cases too, but they are all of default AAI.
        has_choice = len(np.unique(history.played[is_usable.repeat(history.lengths, axis=0)])) > 1
        if usable == known:
            return (
                "" if has_choice else "Notice: all cases played one strategy, so there is none to switch to."
            )
        if not has_choice:
            raise UserError(
                "the paper's method has no cases to choose among in this case base: those that keep to its 27 "
                "parameters are all of one strategy, or there are none. Make them with `spring-cbr reproduce DIR`, "
                "or with `collect` and `build`, for this game and pass --casebase. Or use --policy paper-all."
            )
        return (
            f"Notice: {known - usable} of the case base's {known} cases use parameters beyond the paper's 27, "
            f"so the paper's method chooses among the other {usable}. "
            "Use the policy paper-all, or a case base from `reproduce`."
        )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        usable = self.usable_cases(self.casebase)
        self._selection = Selection(self.casebase.history, context.settings, usable, context.random)

    def decide(self, situation: Situation) -> Choice | None:
        if situation.features is not None:
            self._selection.follow(situation.frame // OBSERVATION_INTERVAL, np.array([situation.fitness]))
        if not situation.new_phase:
            return None
        features = np.zeros(len(FEATURE_NAMES)) if situation.features is None else situation.features
        found = self._selection.select(self.context.goal, self.context.target, situation.phase, features)
        casebase, frame = self.casebase, found.step * OBSERVATION_INTERVAL
        stored = casebase.strategy(casebase.history.strategies[found.strategy])
        chosen = casebase.cite(found.game, found.side, frame, 1.0)
        others = [
            casebase.cite(*case, situation.frame, 0.0)
            for case in found.best
            if case != (found.game, found.side)
        ]
        reason = f"as in {chosen['game']}, side {found.side} ({chosen['outcome']})"
        return Choice({p.name: stored[p.name] for p in self.action}, reason, [chosen, *others])


class PaperHeld(Paper):
    """Opens as `Paper` does on the same seed, and never switches."""

    def decide(self, situation: Situation) -> Choice | None:
        return super().decide(situation) if situation.observation is None else None


class PaperAll(Paper):
    """Sets every parameter, so it can use every case of a trained case base."""

    action = tuple(PARAMETERS.values())
