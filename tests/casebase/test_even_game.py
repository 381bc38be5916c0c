"""The budgets of a held game, in positions that are set up by hand."""

import random
from dataclasses import replace

import numpy as np
import pytest

from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.observations import UNIT, Observations, Sight
from casebase.domain.outcomes import Goal
from casebase.domain.parameters import DEFAULT_STRATEGY, NO_BUDGET
from casebase.features.summary import ENEMY, Summary
from casebase.formats.casebase_file import BUNDLED, load_casebase
from casebase.formats.settings import SpringSettings
from casebase.models.sight_model import Estimate
from casebase.policies.base import Context, Policy, Situation
from casebase.policies.difficulty.even_game import EvenGame

CASEBASE = load_casebase(BUNDLED)
NAMES = [kind.name for kind in CASEBASE.arena.unit_types]
ARTILLERY = DEFAULT_STRATEGY | {"PREFER_ARTILLERY": 1}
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


def held(target, *situations, strategy=DEFAULT_STRATEGY):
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
    controller = EvenGame(Policy(context))
    for situation in situations:
        controller.follow(situation)
    return controller.applied_to(strategy)


def cost(name):
    return CASEBASE.arena.costs[NAMES.index(name)]


def against_lancers(fitness, minute=8):
    return position({"lancer": 6}, {"lancer": 6}, minute, fitness)


def test_it_holds_back_only_when_it_is_clearly_above_its_target():
    for target, fitness, holds in [
        (0, -40, False),
        (0, 5, False),
        (0, 15, True),
        (20, 15, False),
        (-20, 0, True),
    ]:
        played = held(target, against_lancers(fitness))
        assert (played["ARMY_BUDGET"] < NO_BUDGET, played["ATTACK_MINUTE"] > 0) == (holds, holds)
        assert (played["COMMANDER_GUARD"], played["COMMANDER_PRIORITY"]) == (holds, -1)


def test_a_lower_target_leaves_it_a_smaller_margin():
    lower, level, higher = (held(target, against_lancers(60))["ARMY_BUDGET"] for target in (-20, 0, 20))
    assert lower < level < higher


def test_one_bad_moment_counts_for_less_than_a_bad_minute():
    def after(*fitnesses):
        return held(0, *(against_lancers(each, 8 + step / 4) for step, each in enumerate(fitnesses)))

    assert after(30, 30, 30, 30, -20)["ARMY_BUDGET"] < after(*[-20] * 5)["ARMY_BUDGET"]


def test_no_lead_leaves_it_with_a_smaller_army_than_the_enemys():
    assert held(0, position({"lancer": 9}, {"lancer": 30}, fitness=90))["ARMY_BUDGET"] > 30 * cost("lancer")


def test_it_keeps_the_chosen_army_but_not_an_all_in_economy():
    played = held(0, against_lancers(0), strategy=ARTILLERY | {"INCOME_PER_BUILDER": 20})
    assert played["PREFER_ARTILLERY"] == 1
    assert played["INCOME_PER_BUILDER"] == DEFAULT_STRATEGY["INCOME_PER_BUILDER"]


@pytest.mark.parametrize(("flag", "builds_up"), [(Sight.OURS, False), (Sight.OURS_KNOWN, True)])
def test_a_fresh_look_at_the_commander_outweighs_the_estimate(flag, builds_up):
    commander = np.array([(1, NAMES.index("commander") + 1, ENEMY, 100, 100, 0, 0)], UNIT)
    level = position({"lancer": 20}, {"lancer": 6})
    view = replace(Observations.single(level.frame, commander, np.zeros(4)), sight=np.array([flag], np.uint8))
    gloomy = replace(level, observation=view, estimate=Estimate(-90, np.array([50, 50]), np.empty(0)))
    assert (held(0, gloomy)["ARMY_BUDGET"] == NO_BUDGET) == builds_up


def test_from_the_play_out_it_plays_its_strategy_as_it_is():
    assert held(0, against_lancers(0), against_lancers(0, minute=21)) == DEFAULT_STRATEGY
