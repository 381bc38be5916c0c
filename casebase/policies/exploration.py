"""For training: switches among strategies by chance, so that the effect of a switch is seen."""

import math
from collections.abc import Mapping, Sequence
from itertools import compress

from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.parameters import Strategy
from casebase.models.pooled_cases import EARLY_FRAMES
from casebase.policies.base import Choice, Context, Policy, Situation
from casebase.policies.pooled.policy import suitable_for

_PERIOD_MINUTES = (3.0, 8.0)
_EARLY_SWITCH_CHANCES = (0.65, 0.35)  # at each of EARLY_FRAMES
_STEADY_SHARE = 0.3  # of the matches never switch, which shows what a strategy does on its own


class Explore(Policy):
    """Tries those strategies of the case base's repertoire that are made for the goal, each as often as another."""

    needs_casebase = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._next_switch = 0.0

    def decide(self, situation: Situation) -> Choice | None:
        if situation.frame < self._next_switch:
            return None
        self._next_switch = self._switch_after(situation)
        ((name, strategy),) = self.context.random.choices(self._strategies())
        return Choice(strategy, f"trying {name}", name=name)

    def _strategies(self) -> Sequence[tuple[str, Strategy]]:
        return list(
            compress(self.casebase.repertoire.items(), suitable_for(self.context.goal, self.casebase))
        )

    def _switch_after(self, situation: Situation) -> float:
        source = self.context.random
        if situation.observation is None and source.random() < _STEADY_SHARE:
            return math.inf
        for frame, chance in zip(EARLY_FRAMES, _EARLY_SWITCH_CHANCES, strict=True):
            if frame > situation.frame and source.random() < chance:
                return frame
        return situation.frame + source.uniform(*_PERIOD_MINUTES) * FRAMES_PER_MINUTE


def exploring(strategies: Mapping[str, Strategy]) -> type[Explore]:
    """An explorer that tries these in place of a repertoire."""

    class Among(Explore):
        needs_casebase = False
        arguments = tuple((name, dict(strategy)) for name, strategy in strategies.items())

        def _strategies(self) -> Sequence[tuple[str, Strategy]]:
            return self.arguments

    return Among


def switching(opening: tuple[str, Strategy], frame: int, then: tuple[str, Strategy]) -> type[Policy]:
    class Switching(Policy):
        """Opens with one named strategy, and changes to another at a frame."""

        arguments = (opening, frame, then)

        def decide(self, situation: Situation) -> Choice | None:
            if situation.observation is not None and situation.frame != frame:
                return None
            name, strategy = opening if situation.observation is None else then
            return Choice(strategy, f"trying {name}", name=name)

    return Switching
