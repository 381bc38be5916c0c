"""How long a policy takes to decide."""

import random
import time
from dataclasses import replace

import numpy as np

from casebase.domain.outcomes import Goal
from casebase.domain.parameters import DEFAULT_STRATEGY, Strategy
from casebase.formats.settings import SpringSettings
from casebase.models.casebase import CaseBase
from casebase.policies.adviser import Adviser
from casebase.policies.base import Choice, Context, Policy, Situation
from casebase.policies.paper import Paper
from casebase.policies.pooled import Pooled
from scripts.benchmark import synthetic

_LIVE_MATCHES = 3


def time_decisions(casebase: CaseBase) -> None:
    for policy in (Paper, Pooled):
        milliseconds = _decision_ms(casebase, policy)
        print(
            f"A decision of `{policy.__name__.lower()}`, 99th percentile: {milliseconds:.2f} ms", flush=True
        )


def _decision_ms(casebase: CaseBase, policy: type[Policy]) -> float:
    """From an observation to the answer, with a full retrieval forced at every one."""

    class Eager(Policy):
        def __init__(self, context: Context) -> None:
            self._policy = policy(context)

        def decide(self, situation: Situation) -> Choice | Strategy | None:
            return self._policy.decide(replace(situation, new_phase=True))

    times = []
    for seed in range(_LIVE_MATCHES):
        context = Context(
            casebase.arena, Goal.WIN, 0, DEFAULT_STRATEGY, casebase, SpringSettings(), random.Random(0)
        )
        adviser = Adviser(Eager, context, DEFAULT_STRATEGY)
        adviser.advise(None)
        match = synthetic.observations(casebase.arena, 653, seed % 2, np.random.default_rng(10**7 + seed))
        for observation in (match[step] for step in range(len(match))):
            began = time.perf_counter()
            adviser.advise(observation)
            times.append(time.perf_counter() - began)
    return 1000 * float(np.percentile(times, 99))
