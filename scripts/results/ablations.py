"""`pooled` without a rule that it has, as an arm of a study."""

from casebase.policies.base import Context
from casebase.policies.pooled.policy import Pooled


class Unfiltered(Pooled):
    """May choose any strategy, whatever it does about the two commanders."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.options[:] = True
