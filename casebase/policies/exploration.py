"""For training: switches among the playbook's strategies by chance, so that the effect of a switch is seen."""

from casebase.clock import FRAMES_PER_MINUTE
from casebase.outcomes import Goal
from casebase.policies.base import Choice, Context, Policy, Situation
from casebase.strategies.playbook import PLAYBOOK

# How often each of a plan's strategies is tried for a goal, against the others.
_PLAN_WEIGHTS: dict[Goal, dict[str, float]] = {
    Goal.WIN: {"strike": 1, "mass": 1, "hold": 0.3, "guard": 0.1, "ease": 0.1, "overreach": 0.1},
    Goal.TIE: {"contain": 1.3, "stand": 1, "rest": 0.7},
    Goal.LOSE: {"falter": 6, "ease": 1},
}
_FIRST_SWITCH_MINUTES, _STRETCH_MINUTES = (1.5, 5.0), (4.0, 10.0)
_GUIDED_SHARE = 0.7


class Explore(Policy):
    """With a case base, most choices go to a strategy that is promising or uncertain there."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._next_switch = 0.0
        self._guide = None
        if context.casebase:
            from casebase.policies.pooled import Pooled

            self._guide = Pooled(context)

    def decide(self, situation: Situation) -> Choice | None:
        if self._guide:
            self._guide.follow(situation)
        if situation.frame < self._next_switch:
            return None
        source = self.context.random
        stretch = _STRETCH_MINUTES if self._next_switch else _FIRST_SWITCH_MINUTES
        self._next_switch = situation.frame + source.uniform(*stretch) * FRAMES_PER_MINUTE
        if self._guide and source.random() < _GUIDED_SHARE:
            return self._guide.gamble(situation)
        weights = [_PLAN_WEIGHTS[self.context.goal].get(name.split()[0], 0) for name in PLAYBOOK]
        (name,) = source.choices(list(PLAYBOOK), weights)
        return Choice(PLAYBOOK[name], f"trying {name}")
