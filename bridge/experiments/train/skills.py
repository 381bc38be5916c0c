"""Rates the default policy at several skills, so that a difficulty means the same in every game."""

from itertools import combinations

import numpy as np

from bridge.experiments.rate.ratings import ELO, Ratings, Round
from bridge.experiments.train.budget import MatchBudget, Pairing
from bridge.match.spec import AAI
from casebase.domain.outcomes import HARDEST, Aim
from casebase.formats.casebase_file import pack_casebase, parse_casebase
from casebase.models.casebase import CaseBase
from casebase.policies.pooled.policy import Pooled

_SKILLS = np.linspace(0, 1, 6)
_MATCHES_PER_MAP, _FEWEST_TURNS, _MOST_TURNS = 24, 3, 5
_BUDGET_PER_TURN = 100


def matches_for_skills(budget: int) -> int:
    """Of a training's budget. A small one has none to spare, and too few would rate nothing."""
    turns = min(budget // _BUDGET_PER_TURN, _MOST_TURNS)
    return _MATCHES_PER_MAP * turns if turns >= _FEWEST_TURNS else 0


def rate_skills(casebase: CaseBase, budget: MatchBudget, matches: int) -> list[float]:
    """The case base has no such ratings yet, so a difficulty is the skill itself."""
    stored = parse_casebase(pack_casebase(casebase))  # with the fingerprint by which a match is reused
    players = [AAI(), *(_at_skill(skill, stored) for skill in _SKILLS.tolist())]
    pairs, rounds = list(combinations(range(len(players)), 2)), list[Round]()
    for _ in range(matches // _MATCHES_PER_MAP):
        due = sorted(2 * Ratings(len(players), rounds).most_telling(pairs, _MATCHES_PER_MAP // 2))
        played = budget.play(
            [Pairing(players[ours], players[theirs], heat) for heat, (ours, theirs) in enumerate(due)]
        )
        rounds += [
            Round(pair, match.outcome.score, 1) for pair, match in zip(due, played, strict=True) if match
        ]
    # Each has few matches of its own, so a smooth and rising curve through them all is nearer to the truth.
    curve = np.polynomial.Polynomial.fit(_SKILLS, ELO * Ratings(len(players), rounds).strengths[1:], 2)
    return list(np.maximum.accumulate(curve(_SKILLS)).round().tolist())


def _at_skill(skill: float, casebase: CaseBase) -> AAI:
    aim = Aim(play_out=0, sight=Pooled.usual_sight, difficulty=round(HARDEST * skill))
    return AAI(
        f"skill {skill:.0%}",
        policy_name="pooled",
        policy=Pooled,
        aim=aim,
        casebase=casebase,
        needs_casebase=True,
    )
