"""For training: switches among strategies by chance, so that the effect of a switch is seen."""

import math
from collections.abc import Mapping

from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.outcomes import Goal
from casebase.domain.parameters import Strategy
from casebase.models.experience import EARLY_FRAMES
from casebase.policies.base import Choice, Context, Policy, Situation
from casebase.policies.pooled.policy import Pooled
from casebase.strategies.playbook import PLAYS

# How often each of a plan's strategies is tried for a goal, against the others.
_PLAN_WEIGHTS: dict[Goal, dict[str, float]] = {
    Goal.WIN: {"strike": 1, "mass": 0.6},
    Goal.TIE: {"press": 1, "grow": 1, "hold": 1, "rest": 1},
    Goal.LOSE: {"falter": 1, "overreach": 1},
}
_STRETCH_MINUTES = (3.0, 8.0)
_EARLY_SWITCH_CHANCES = (0.65, 0.35)  # at each of EARLY_FRAMES
_STEADY_SHARE = 0.3  # of unguided matches never switch, which shows what a strategy does on its own
_GUIDED_SHARE = 0.85


class Explore(Policy):
    """Tries the playbook. With a case base, most choices go to a strategy that is promising or uncertain there."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._next_switch = 0.0
        self._guide = Pooled(context) if context.casebase else None

    def decide(self, situation: Situation) -> Choice | None:
        if self._guide:
            self._guide.follow(situation)
        if situation.frame < self._next_switch:
            return None
        source = self.context.random
        self._next_switch = self._switch_after(situation)
        if self._guide and source.random() < _GUIDED_SHARE:
            return self._guide.gamble(situation)
        name, strategy = self._pick()
        return Choice(strategy, f"trying {name}", name=name)

    def _pick(self) -> tuple[str, Strategy]:
        weights = [_PLAN_WEIGHTS[self.context.goal].get(play.plan, 0) for play in PLAYS]
        (play,) = self.context.random.choices(PLAYS, weights)
        return play.name, play.strategy

    def _switch_after(self, situation: Situation) -> float:
        source = self.context.random
        if situation.observation is None and not self._guide and source.random() < _STEADY_SHARE:
            return math.inf
        for frame, chance in zip(EARLY_FRAMES, _EARLY_SWITCH_CHANCES, strict=True):
            if frame > situation.frame and (self._guide or source.random() < chance):
                return frame
        return situation.frame + source.uniform(*_STRETCH_MINUTES) * FRAMES_PER_MINUTE


def exploring(strategies: Mapping[str, Strategy]) -> type[Explore]:
    """An explorer that tries these, each as often as any other."""

    class Among(Explore):
        arguments = tuple((name, dict(strategy)) for name, strategy in strategies.items())

        def _pick(self) -> tuple[str, Strategy]:
            return self.context.random.choices(self.arguments)[0]

    return Among
