"""The paper's method as a policy, with its controls. The steps themselves are in casebase/paper/."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arrays import Floats, Indices
from casebase.domain.clock import OBSERVATION_INTERVAL
from casebase.domain.errors import UserError
from casebase.domain.parameters import AAI_SETTINGS, PARAMETERS, STEERING_PARAMETERS, Parameter
from casebase.features.fitness import FEATURE_NAMES
from casebase.formats.casebase_file import SHIPPED, SHIPPED_PAPER
from casebase.paper.criterion import GoalCriterion
from casebase.paper.draws import NAMED_DRAWS, Draws
from casebase.paper.index import GameIndex
from casebase.paper.selection import Selection, game_and_side
from casebase.policies.base import Choice, Context, Policy, Situation

if TYPE_CHECKING:
    from casebase.models.casebase import CaseBase


def is_moment_of_selection(situation: Situation) -> bool:
    return situation.new_phase


class Paper(Policy):
    """Copies the parameters of a stored game that resembles this match and met the goal.

    A subclass may replace `is_due`, `similar_games`, `best_games` and `similar_observation`. A view is a stored
    game as one side saw it, and has the number 2 * game + side.
    """

    needs_casebase = True
    default_casebase = SHIPPED_PAPER
    action: ClassVar[Sequence[Parameter]] = AAI_SETTINGS + STEERING_PARAMETERS

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        usable = self.usable_views(self.casebase)
        index = self._index(usable)
        self._selection = Selection(index, usable, context.random)
        self._criterion = GoalCriterion(index, usable, self.casebase.scores, context.goal, context.target)

    def _index(self, usable: NDArray[np.bool_]) -> GameIndex:
        return self.casebase.index

    def is_due(self, situation: Situation) -> bool:
        """Whether to select a strategy now."""
        return is_moment_of_selection(situation)

    def similar_games(self, situation: Situation) -> Indices:
        """B1: the views whose fitness has differed least from this match's so far."""
        return self._selection.similar_games(self.context.settings.similar_games)

    def best_games(self, situation: Situation, views: Indices) -> Indices:
        """B2: those of the views that best meet the goal."""
        return self._selection.best_games(views, self.context.settings.best_games, self._criterion.credits)

    def similar_observation(self, situation: Situation, views: Indices) -> tuple[int, int]:
        """B3: the view and the time step of their observation that is most like the present one."""
        features = np.zeros(len(FEATURE_NAMES)) if situation.features is None else situation.features
        weights = self.context.settings.feature_weights
        return self._selection.similar_observation(views, situation.phase, features, weights)

    def future(self, view: int) -> Floats:
        """The view's fitness from now to its end, shifted so that it starts from this match's."""
        return self._selection.future(view)

    def decide(self, situation: Situation) -> Choice | None:
        if situation.features is not None:
            self._selection.follow(situation.frame // OBSERVATION_INTERVAL, np.array([situation.fitness]))
        if not self.is_due(situation):
            return None
        # A subclass's step may give a plain list, or no view at all.
        if not len(similar := np.asarray(self.similar_games(situation), np.intp)):
            return None
        if not len(best := np.asarray(self.best_games(situation, similar), np.intp)):
            return None
        view, step = self.similar_observation(situation, best)
        stored = self.casebase.strategy(self._selection.action(view, step))
        chosen = self.casebase.cite(*game_and_side(view), int(step) * OBSERVATION_INTERVAL, 1.0)
        others = [
            self.casebase.cite(*game_and_side(each), situation.frame, 0.0) for each in best[best != view]
        ]
        reason = f"it plays as side {chosen['side']} did in {chosen['game']}, which was a {chosen['outcome']}"
        return Choice({each.name: stored[each.name] for each in self.action}, reason, [chosen, *others])

    @classmethod
    def usable_views(cls, casebase: "CaseBase") -> NDArray[np.bool_]:
        """[game, side]. A side that ever used the planner owes its result to an action that we cannot copy."""
        index, names = casebase.index, casebase.parameter_names
        others = [place for place, name in enumerate(names) if PARAMETERS[name] not in cls.action]
        defaults = [PARAMETERS[names[place]].default for place in others]
        is_within = np.asarray(np.isclose(index.strategies[:, others], defaults).all(axis=1))
        return index.tells_strategy & np.logical_and.reduceat(is_within[index.played], index.starts)

    @classmethod
    def notice_about(cls, casebase: "CaseBase") -> str:
        index, is_usable = casebase.index, cls.usable_views(casebase)
        usable, known = is_usable.sum(), index.tells_strategy.sum()
        # A trained case base has usable views too, but they may all be of plain AAI.
        has_choice = len(np.unique(index.played[is_usable.repeat(index.lengths, axis=0)])) > 1
        if usable == known:
            return (
                ""
                if has_choice
                else "Notice: all stored matches played one strategy, so there is none to switch to."
            )
        if not has_choice:
            raise UserError(
                "the paper's method has nothing to choose among in this case base: the sides that did without the "
                "planner all played one strategy, or there are none. Make them with `spring-cbr reproduce DIR`, "
                "or with `collect` and `build`, for this game and pass --casebase. Or use --policy paper-all."
            )
        return (
            f"Notice: {known - usable} of the {known} sides in the case base's matches played through the planner, "
            f"so the paper's method chooses among the other {usable}. "
            "Use the policy paper-all, or a case base from `reproduce`."
        )


class PaperAll(Paper):
    """Sets the planner's parameters too, so it can use every view of a trained case base."""

    default_casebase = SHIPPED
    action = tuple(PARAMETERS.values())


class PaperHeld(Paper):
    """Opens as `Paper` does on the same seed, and never switches."""

    def is_due(self, situation: Situation) -> bool:
        return situation.observation is None


class PaperShuffled(Paper):
    """Takes the same steps, after the strategies have been shuffled among the views for this match."""

    def _index(self, usable: NDArray[np.bool_]) -> GameIndex:
        index, views = self.casebase.index, np.flatnonzero(usable)
        lenders = views[np.argsort([self.context.random.random() for _ in views])]
        played = index.played.copy()
        for view, lender in zip(views.tolist(), lenders.tolist(), strict=True):
            (game, side), (lenders_game, lenders_side) = game_and_side(view), game_and_side(lender)
            lent = index.played[index.rows(lenders_game), lenders_side]
            played[index.rows(game), side] = lent.take(np.arange(index.lengths[game]), mode="clip")
        return replace(index, played=played)


class RandomSwitches(Policy):
    """Switches when `Paper` does, but to a strategy that is drawn as those of its stored games are."""

    def __init__(self, context: Context, parameters: str | Draws = "wide") -> None:
        super().__init__(context)
        if not isinstance(parameters, Draws) and parameters not in NAMED_DRAWS:
            raise UserError(f"the parameters are {parameters!r}. Use {' or '.join(NAMED_DRAWS)}.")
        self._draws = parameters if isinstance(parameters, Draws) else NAMED_DRAWS[parameters]

    def decide(self, situation: Situation) -> Choice | None:
        is_due = is_moment_of_selection(situation)
        return Choice(self._draws.strategy(self.context.random), "at random") if is_due else None
