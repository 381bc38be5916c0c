"""To hold the fitness at a target: the best strategy for a win, which a `Restraint` then holds back."""

from casebase.policies.objectives.win import Win


class Hold(Win):
    is_restrained = True
