"""What learning takes from the two seats of a match."""

from dataclasses import replace

import pytest

from casebase.domain.outcomes import Goal
from casebase.features.summary import ENEMY, OWN
from casebase.formats.settings import SpringSettings
from casebase.models.build import build_casebase
from casebase.models.training_match import Contender, Stretch, as_vector
from casebase.policies.paper import Selection

EARLY, LATE, THEIRS_EARLY, THEIRS_LATE = (as_vector({"MAX_SCOUTS": scouts}) for scouts in (1, 2, 3, 5))
SWITCH = 3556


def contender(policy, first, second, names=("", "")):
    return Contender(policy, policy, "", "", [Stretch(0, first, names[0]), Stretch(SWITCH, second, names[1])])


@pytest.fixture(scope="module")
def both_steered(matches):
    ours = contender("explore", EARLY, LATE, ("dash", "dig in"))
    theirs = contender("explore", THEIRS_EARLY, THEIRS_LATE, ("lure", "dash"))
    return build_casebase([replace(match, sides=(ours, theirs)) for match in matches])


def test_both_steered_seats_give_cases_of_each_strategy_that_they_played(both_steered):
    experience = both_steered.experience
    played = {
        (side, frame >= SWITCH, tuple(experience.repertoire[strategy]))
        for side, frame, strategy in zip(
            experience.sides, experience.frames, experience.strategies, strict=True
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
        zip(map(tuple, both_steered.experience.repertoire), both_steered.experience.names, strict=True)
    )
    assert names == {EARLY: "dash", LATE: "dig in", THEIRS_EARLY: "lure", THEIRS_LATE: "dash (3)"}


def test_the_papers_method_copies_what_a_steered_enemy_played_at_that_moment(both_steered):
    history, copied = both_steered.history, set()
    for game in range(len(history.lengths)):
        selection = Selection(history, SpringSettings(best_games=1))
        for other in set(range(len(history.lengths))) - {game}:
            selection.leave_out(other)
        for row in (history.rows(game).start, history.rows(game).stop - 1):
            found = selection.select(Goal.WIN, 0, history.phases[row], -history.features[row].astype(float))
            if found.side == ENEMY:
                copied.add((found.step > 0, tuple(history.strategies[found.strategy])))
    assert copied == {(False, THEIRS_EARLY), (True, THEIRS_LATE)}


def test_an_explorers_unsteered_opponent_gives_no_cases(matches):
    exploring = [
        replace(match, sides=(contender("explore", EARLY, LATE), match.opponent)) for match in matches
    ]
    assert set(build_casebase(exploring).experience.sides) == {OWN}
    assert set(build_casebase(matches).experience.sides) == {OWN, ENEMY}


def test_a_strategy_that_was_in_force_only_for_a_moment_is_not_in_the_repertoire(matches):
    fleeting = Contender("mine", "mine", "", "", [Stretch(0, EARLY, "blink"), Stretch(1, LATE, "stay")])
    unknown = Contender("human", "none", "", "", [])
    casebase = build_casebase([replace(match, sides=(fleeting, unknown)) for match in matches])
    assert casebase.experience.names == ["stay"]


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
