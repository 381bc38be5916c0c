"""Wraps the default policy in a memory, answers to the enemy's army, and a level of difficulty or an even game."""

from casebase.domain.outcomes import Goal
from casebase.policies.army.answering import Answering
from casebase.policies.base import Context, Policy
from casebase.policies.difficulty.even_game import EvenGame
from casebase.policies.difficulty.levels import Level
from casebase.policies.memory import Remembering
from casebase.policies.pooled.policy import Pooled


def assembled(kind: type[Policy], context: Context) -> Policy:
    """Any other policy heeds its context by itself."""
    policy = kind(context)
    if not isinstance(policy, Pooled):
        return policy
    wrapped: Policy = Remembering(policy) if context.opponent else policy
    if policy.answers_armies and context.goal != Goal.LOSE and policy.casebase.has_answers:
        wrapped = Answering(wrapped, policy.casebase.exchanges)
    if context.goal == Goal.TIE:
        return EvenGame(wrapped)
    return wrapped if context.difficulty is None else Level(wrapped)
