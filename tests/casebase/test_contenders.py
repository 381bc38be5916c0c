"""What learning takes from the two seats of a match."""

from dataclasses import replace

import numpy as np
import pytest

from casebase.features.summary import ENEMY, OWN
from casebase.features.training_match import Contender, StrategyPeriod, as_vector
from casebase.formats.settings import PAPER_FEATURE_WEIGHTS
from casebase.models.build import build_casebase
from casebase.paper.selection import Selection

EARLY, LATE, THEIRS_EARLY, THEIRS_LATE = (as_vector({"MAX_SCOUTS": scouts}) for scouts in (1, 2, 3, 5))
SWITCH = 3556


def contender(policy, first, second, names=("", "")):
    return Contender(
        policy, policy, "", "", [StrategyPeriod(0, first, names[0]), StrategyPeriod(SWITCH, second, names[1])]
    )


@pytest.fixture(scope="module")
def both_steered(matches):
    ours = contender("explore", EARLY, LATE, ("dash", "dig in"))
    theirs = contender("explore", THEIRS_EARLY, THEIRS_LATE, ("lure", "dash"))
    return build_casebase([replace(match, sides=(ours, theirs)) for match in matches])


def test_both_steered_seats_give_cases_of_each_strategy_that_they_played(both_steered):
    pooled_cases = both_steered.pooled_cases
    played = {
        (side, frame >= SWITCH, tuple(pooled_cases.repertoire[strategy]))
        for side, frame, strategy in zip(
            pooled_cases.sides, pooled_cases.frames, pooled_cases.strategies, strict=True
        )
    }
    assert played == {
        (OWN, False, EARLY),
        (OWN, True, LATE),
        (ENEMY, False, THEIRS_EARLY),
        (ENEMY, True, THEIRS_LATE),
    }


def test_strategies_have_the_names_that_the_recordings_give_and_no_two_the_same(both_steered):
    names = dict(
        zip(map(tuple, both_steered.pooled_cases.repertoire), both_steered.pooled_cases.names, strict=True)
    )
    assert names == {EARLY: "dash", LATE: "dig in", THEIRS_EARLY: "lure", THEIRS_LATE: "dash (3)"}


def test_the_papers_method_copies_what_a_steered_enemy_played_at_that_moment(both_steered):
    index, copied = both_steered.index, set()
    for game in range(len(index.lengths)):
        selection, case = Selection(index, index.tells_strategy), 2 * game + ENEMY
        for row in (index.rows(game).start, index.rows(game).stop - 1):
            seen = index.phases[row], -index.features[row].astype(float), PAPER_FEATURE_WEIGHTS
            _, step = selection.similar_observation(np.array([case]), *seen)
            copied.add((step > 0, tuple(selection.action(case, step))))
    assert copied == {(False, THEIRS_EARLY), (True, THEIRS_LATE)}


def test_an_explorers_unsteered_opponent_gives_no_cases(matches):
    exploring = [
        replace(match, sides=(contender("explore", EARLY, LATE), match.opponent)) for match in matches
    ]
    assert set(build_casebase(exploring).pooled_cases.sides) == {OWN}
    assert set(build_casebase(matches).pooled_cases.sides) == {OWN, ENEMY}


def test_a_strategy_that_was_in_force_only_for_a_moment_is_not_in_the_repertoire(matches):
    fleeting = Contender(
        "mine", "mine", "", "", [StrategyPeriod(0, EARLY, "blink"), StrategyPeriod(1, LATE, "stay")]
    )
    unknown = Contender("human", "none", "", "", [])
    casebase = build_casebase([replace(match, sides=(fleeting, unknown)) for match in matches])
    assert casebase.pooled_cases.names == ["stay"]


def test_a_case_base_keeps_whatever_styles_the_recordings_name(matches):
    labels = [("KAIK", ""), ("night raid", "sneaky")] * 11 + [("seldom", "shy"), ("", "")]
    casebase = build_casebase(
        [
            replace(
                match, sides=(match.sides[OWN], replace(match.opponent, style=style, play_style=play_style))
            )
            for match, (style, play_style) in zip(matches, labels, strict=True)
        ]
    )
    assert [(match.style, match.play_style) for match in casebase.matches] == labels
