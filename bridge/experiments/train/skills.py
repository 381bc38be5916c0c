"""Rates the default policy at several skills, so that a difficulty means the same in every game."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from bridge.experiments.rate.ratings import ELO, Ratings, Round
from bridge.experiments.train.budget import MatchBudget, Pairing
from bridge.match.spec import OurBot
from casebase.domain.outcomes import HARDEST, Aim
from casebase.domain.parameters import Strategy
from casebase.formats.casebase_file import pack_casebase, parse_casebase
from casebase.models.casebase import CaseBase
from casebase.policies.pooled.policy import Pooled
from casebase.strategies.styles import STYLES, TRAINING_STYLES

_SKILLS = np.linspace(0, 1, 9)
_MATCHES_PER_MAP, _FEWEST_TURNS, _MOST_TURNS = 24, 3, 9
_BUDGET_PER_TURN = 100


def matches_for_skills(budget: int) -> int:
    """Of a training's budget. A small one has none to spare, and too few would rate nothing."""
    turns = min(budget // _BUDGET_PER_TURN, _MOST_TURNS)
    return _MATCHES_PER_MAP * turns if turns >= _FEWEST_TURNS else 0


def rate_skills(casebase: CaseBase, budget: MatchBudget, matches: int) -> list[float]:
    """The case base has no such ratings yet, so a difficulty is the skill itself."""
    stored = parse_casebase(pack_casebase(casebase))  # with the fingerprint by which a match is reused
    # Against itself a little more skill nearly always wins, which would stretch the ratings.
    others = [OurBot(), *(OurBot(name, strategy) for name, strategy in _yardsticks(casebase).items())]
    players = [*others, *(_at_skill(skill, stored) for skill in _SKILLS.tolist())]
    pairs = list(product(range(len(others)), range(len(others), len(players))))
    turns = list[list[Round]]()
    for _ in range(matches // _MATCHES_PER_MAP):
        due = sorted(
            2 * Ratings(len(players), telling_rounds(turns)).most_telling(pairs, _MATCHES_PER_MAP // 2)
        )
        played = budget.play(
            [
                Pairing(players[ours], players[theirs], seed_group)
                for seed_group, (ours, theirs) in enumerate(due)
            ],
            to_the_end=True,
        )
        turns.append(
            [Round(pair, match.outcome.score, 1) for pair, match in zip(due, played, strict=True) if match]
        )
    ratings = ELO * Ratings(len(players), telling_rounds(turns)).strengths[len(others) :]
    # Each has few matches of its own, so a smooth and rising curve through them all is nearer to the truth.
    curve = np.polynomial.Polynomial.fit(_SKILLS, ratings, 3)
    return list(np.maximum.accumulate(curve(_SKILLS)).round().tolist())


def telling_rounds(turns: Sequence[Sequence[Round]]) -> list[Round]:
    """A turn is on one map. Where few matches can be decided, as across water, the draws would level all ratings."""
    decided = [sum(each.score != 0.5 for each in turn) for turn in turns]
    return [
        each for turn, count in zip(turns, decided, strict=True) if 2 * count >= max(decided) for each in turn
    ]


def _yardsticks(casebase: CaseBase) -> dict[str, Strategy]:
    """AAI's styles are for the low skills, and the league's openings for the high ones."""
    assert casebase.league
    styles = {name: STYLES[name].parameters for name in TRAINING_STYLES}
    repertoire = casebase.repertoire
    return styles | {name: repertoire[name] for name in casebase.league.mixture if name in repertoire}


def _at_skill(skill: float, casebase: CaseBase) -> OurBot:
    aim = Aim(play_out=0, sight=Pooled.usual_sight, difficulty=round(HARDEST * skill))
    return OurBot(
        f"skill {skill:.0%}",
        policy_name="pooled",
        policy=Pooled,
        aim=aim,
        casebase=casebase,
    )
