"""The budgets of a held game, in positions that are set up by hand."""

import random
from dataclasses import replace

import numpy as np
import pytest

from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.observations import UNIT, Observations, Sight
from casebase.domain.outcomes import Goal
from casebase.domain.parameters import DEFAULT_STRATEGY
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


def test_it_may_have_more_the_further_it_is_short_of_its_target():
    for budget in ("ARMY_BUDGET", "BASE_BUDGET"):
        far, short, level = (held(0, against_lancers(fitness))[budget] for fitness in (-80, -40, 0))
        assert far > short > level
    lower, level, higher = (held(target, against_lancers(0))["ARMY_BUDGET"] for target in (-20, 0, 20))
    assert lower < level < higher


def test_one_bad_moment_counts_for_less_than_a_bad_minute():
    def after(*fitnesses):
        return held(0, *(against_lancers(each, 8 + step / 4) for step, each in enumerate(fitnesses)))

    assert after(0, 0, 0, 0, -80)["ARMY_BUDGET"] < after(*[-80] * 5)["ARMY_BUDGET"]


def test_no_lead_leaves_it_with_a_smaller_army_than_the_enemys():
    assert held(0, position({"lancer": 9}, {"lancer": 30}, fitness=90))["ARMY_BUDGET"] > 30 * cost("lancer")


@pytest.mark.parametrize(("theirs", "fitness", "attacks"), [(2, -10, True), (2, 10, False), (5, -10, False)])
def test_it_attacks_only_when_behind_with_the_far_larger_army(theirs, fitness, attacks):
    played = held(0, position({"lancer": 6}, {"lancer": theirs}, fitness=fitness))
    assert (played["ATTACK_MINUTE"] == 0, played["COMMANDER_PRIORITY"]) == (attacks, -1)


def test_it_keeps_the_chosen_army_and_fights_at_range():
    played = held(0, against_lancers(0), strategy=ARTILLERY)
    assert played["PREFER_ARTILLERY"] == 1
    assert all(played[name] > ARTILLERY[name] for name in ("RANGE_WORTH", "SQUAD_DISTANCE"))


@pytest.mark.parametrize(("flag", "builds_up"), [(Sight.OURS, False), (Sight.OURS_KNOWN, True)])
def test_a_fresh_look_at_the_commander_outweighs_the_estimate(flag, builds_up):
    commander = np.array([(1, NAMES.index("commander") + 1, ENEMY, 100, 100, 0, 0)], UNIT)
    level = against_lancers(0)
    view = replace(Observations.single(level.frame, commander, np.zeros(4)), sight=np.array([flag], np.uint8))
    gloomy = replace(level, observation=view, estimate=Estimate(-90, np.array([50, 50]), np.empty(0)))
    budget = held(0, gloomy)["ARMY_BUDGET"]
    assert (budget > held(0, level)["ARMY_BUDGET"]) == builds_up
    assert budget < 20 * cost("lancer")  # the estimate of their army is not believed so late


def test_from_the_play_out_it_plays_its_strategy_as_it_is():
    assert held(0, against_lancers(0), against_lancers(0, minute=21)) == DEFAULT_STRATEGY
