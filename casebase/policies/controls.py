"""Policies to measure the others against."""

import numpy as np

from casebase.experience import DRIFT, END, LOSS, WIN
from casebase.outcomes import Goal
from casebase.policies.base import Choice, Policy, Situation
from casebase.strategies.draws import random_paper_strategy


class RandomSwitches(Policy):
    """Switches when `paper` does, but to a random strategy."""

    def decide(self, situation: Situation) -> Choice | None:
        return (
            Choice(random_paper_strategy(self.context.random), "at random") if situation.new_phase else None
        )


class Fixed(Policy):
    """Plays one strategy throughout: the one that the case base rates best for the goal, over all its cases."""

    needs_casebase = True

    def decide(self, situation: Situation) -> Choice | None:
        if situation.observation is not None:
            return None
        experience = self.casebase.experience
        # Judged from the opening cases, whose outcomes cover the whole match.
        opening = experience.frames == experience.frames[0]
        situation_then = np.append(1, experience.points[opening].mean(axis=0))
        expected = situation_then @ experience.effects
        for strategy in range(len(expected)):
            surprises = experience.surprises[opening & (experience.strategies == strategy)].astype(float)
            expected[strategy] += surprises.sum(axis=0) / (len(surprises) + 20)
        worth = {
            Goal.WIN: expected[:, WIN],
            Goal.LOSE: expected[:, LOSS],
            Goal.TIE: -np.abs(expected[:, WIN] - expected[:, LOSS])
            - np.abs(expected[:, DRIFT])
            - expected[:, END],
        }[self.context.goal]
        best = int((worth - experience.doubt).argmax())
        return Choice(
            self.casebase.strategy(experience.repertoire[best]), f"{experience.names[best]}, throughout"
        )
