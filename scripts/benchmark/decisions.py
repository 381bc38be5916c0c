"""How long a policy takes to decide."""

import random
import time

import numpy as np

from casebase.domain.parameters import DEFAULT_STRATEGY
from casebase.formats.settings import SpringSettings
from casebase.models.casebase import CaseBase
from casebase.policies.adviser import Adviser
from casebase.policies.base import Context, Policy, Situation
from casebase.policies.paper import Paper
from casebase.policies.pooled.policy import Pooled
from scripts.benchmark import synthetic

_LIVE_MATCHES = 3


class _EagerPaper(Paper):
    __module__ = Paper.__module__  # so that it is run as a built-in policy is

    def is_due(self, situation: Situation) -> bool:
        return True


class _EagerPooled(Pooled):
    __module__ = Pooled.__module__

    def _is_review_due(self, situation: Situation) -> bool:
        return True


def time_decisions(casebase: CaseBase) -> None:
    """With a full retrieval forced at every observation."""
    for name, policy in (("paper", _EagerPaper), ("pooled", _EagerPooled)):
        print(f"A decision of `{name}`, 99th percentile: {_decision_ms(casebase, policy):.2f} ms", flush=True)


def _decision_ms(casebase: CaseBase, policy: type[Policy]) -> float:
    """From an observation to the answer."""
    times = []
    for seed in range(_LIVE_MATCHES):
        context = Context(
            sight=policy.usual_sight,
            arena=casebase.arena,
            defaults=DEFAULT_STRATEGY,
            casebase=casebase,
            settings=SpringSettings(),
            random=random.Random(0),
        )
        adviser = Adviser(policy, context, DEFAULT_STRATEGY)
        adviser.advise(None)
        match = synthetic.observations(casebase.arena, 653, seed % 2, np.random.default_rng(10**7 + seed))
        for observation in (match[step] for step in range(len(match))):
            began = time.perf_counter()
            adviser.advise(observation)
            times.append(time.perf_counter() - began)
    return 1000 * float(np.percentile(times, 99))
