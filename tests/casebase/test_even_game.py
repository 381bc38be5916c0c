"""The budgets of a held game, in positions that are set up by hand."""

import random

import numpy as np

from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.outcomes import Goal
from casebase.domain.parameters import DEFAULT_STRATEGY
from casebase.features.summary import Summary
from casebase.formats.casebase_file import BUNDLED, load_casebase
from casebase.formats.settings import SpringSettings
from casebase.policies.base import Context, Situation
from casebase.policies.difficulty.even_game import EvenGame

CASEBASE = load_casebase(BUNDLED)
NAMES = [kind.name for kind in CASEBASE.arena.unit_types]
BASE = {"commander": 1, "bot_lab": 1, "mine": 7, "solar": 3, "mason": 2}


def position(ours, theirs, minute=8, fitness=0):
    counts = np.array(
        [[[(BASE | side).get(name, 0) for name in NAMES] for side in (ours, theirs)]], np.uint16
    )
    frame, zeros = round(minute * FRAMES_PER_MINUTE), np.zeros((1, 2), np.float32)
    summary = Summary(
        np.array([frame]), np.array([2]), counts, 0 * counts, np.zeros((1, 2, 3)), zeros + 1, zeros, zeros
    )
    return Situation(frame, 2, False, {}, fitness, summary=summary)


def held(target, *situations):
    context = Context(
        arena=CASEBASE.arena,
        goal=Goal.TIE,
        target=target,
        defaults=DEFAULT_STRATEGY,
        casebase=CASEBASE,
        settings=SpringSettings(),
        random=random.Random(0),
        play_out=20,
    )
    controller = EvenGame(context)
    for situation in situations:
        controller.follow(situation)
    return controller.applied_to(DEFAULT_STRATEGY)


def cost(name):
    return CASEBASE.arena.costs[NAMES.index(name)]


def against_lancers(fitness, minute=8):
    return position({"lancer": 6}, {"lancer": 6}, minute, fitness)


def test_it_may_have_more_the_further_it_is_short_of_its_target():
    for budget in ("ARMY_BUDGET", "BASE_BUDGET"):
        far, short, level = (held(0, against_lancers(fitness))[budget] for fitness in (-20, -8, 0))
        assert far > short > level
    assert held(20, against_lancers(0))["ARMY_BUDGET"] > held(0, against_lancers(0))["ARMY_BUDGET"]


def test_a_lasting_lead_lowers_the_budget_and_a_lasting_deficit_raises_it():
    def after(fitness):
        earlier = [against_lancers(fitness, 4 + step / 14) for step in range(56)]
        return held(0, *earlier, against_lancers(0, 9))["ARMY_BUDGET"]

    assert after(15) < after(0) < after(-15)


def test_no_lead_leaves_it_with_a_smaller_army_than_a_small_one_of_the_enemys():
    assert held(0, against_lancers(90))["ARMY_BUDGET"] >= 6 * cost("lancer")


def test_it_attacks_only_when_behind_and_never_goes_for_the_commander():
    played = [held(0, against_lancers(fitness)) for fitness in (-10, 0, 30)]
    assert [each["ATTACK_MINUTE"] == 0 for each in played] == [True, False, False]
    assert all(each["COMMANDER_PRIORITY"] < 0 for each in played)


def test_from_the_play_out_it_plays_its_strategy_as_it_is():
    assert held(0, against_lancers(0), against_lancers(0, minute=21)) == DEFAULT_STRATEGY
