"""The budgets of a held game, in positions that are set up by hand."""

import random

import numpy as np
import pytest

from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.outcomes import Goal
from casebase.domain.parameters import DEFAULT_STRATEGY
from casebase.features.summary import Summary
from casebase.formats.casebase_file import BUNDLED, load_casebase
from casebase.formats.settings import SpringSettings
from casebase.policies.base import Context, Situation
from casebase.policies.difficulty.controller import DifficultyController

CASEBASE = load_casebase(BUNDLED)
NAMES = [kind.name for kind in CASEBASE.arena.unit_types]
BASE = {"commander": 1, "bot_lab": 1, "mine": 7, "solar": 3, "mason": 2}


def position(ours, theirs, minute=8, begun=None, threat=0):
    counts, unfinished = (
        np.array([[[side.get(name, 0) for name in NAMES] for side in sides]], np.uint16)
        for sides in ((BASE | ours, BASE | theirs), (begun or {}, {}))
    )
    frame, zeros = round(minute * FRAMES_PER_MINUTE), np.zeros((1, 2), np.float32)
    threats = np.array([[[0, 0, 0], [0, 0, threat]]], np.float32)
    summary = Summary(np.array([frame]), np.array([2]), counts, unfinished, threats, zeros + 1, zeros, zeros)
    fitness = float(CASEBASE.fitness_function.assess(summary).fitness[0])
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
    controller = DifficultyController(context, CASEBASE.fitness_function)
    for situation in situations:
        controller.follow(situation)
    return controller.applied_to(DEFAULT_STRATEGY)


def cost(name):
    return CASEBASE.arena.costs[NAMES.index(name)]


@pytest.mark.parametrize("unit", ["jackal", "mortar"])
@pytest.mark.parametrize("target", [-20, 0, 20])
def test_the_budget_is_spent_at_about_the_target_whatever_a_unit_is_worth(unit, target):
    count, theirs = 1, {"lancer": 8}
    while count * cost(unit) < held(target, position({unit: count}, theirs))["ARMY_BUDGET"]:
        count += 1
    assert position({unit: count}, theirs).fitness == pytest.approx(target, abs=12)


def test_what_is_begun_counts_as_built():
    built, begun = (
        position({"lancer": 9}, {"lancer": 4}),
        position({"lancer": 2}, {"lancer": 4}, begun={"lancer": 7}),
    )
    assert held(0, begun)["ARMY_BUDGET"] == pytest.approx(held(0, built)["ARMY_BUDGET"], rel=0.1)


def test_a_lasting_lead_lowers_the_budget_and_a_lasting_deficit_raises_it():
    def after(army):
        earlier = [position({"lancer": army}, {"lancer": 6}, 4 + step / 14) for step in range(56)]
        return held(20, *earlier, position({"lancer": 6}, {"lancer": 6}, 9))["ARMY_BUDGET"]

    assert after(14) < held(20, position({"lancer": 6}, {"lancer": 6}, 9))["ARMY_BUDGET"] < after(3)


def test_an_enemy_near_the_commander_is_matched_in_cost_despite_a_lead():
    calm, alarmed = (held(0, position({"mortar": 5}, {"jackal": 9}, threat=each)) for each in (0, 1))
    assert calm["ARMY_BUDGET"] < 9 * cost("jackal") <= alarmed["ARMY_BUDGET"]


def test_lost_mines_are_replaced_while_the_army_is_short():
    limits = held(0, position({"lancer": 1, "mine": 2}, {"lancer": 12}))
    assert limits["BASE_BUDGET"] >= sum(
        cost(name) * count for name, count in BASE.items() if name != "commander"
    )


def test_it_attacks_when_behind_fortifies_when_level_and_fights_carelessly_when_ahead():
    def stance(army):
        limits = held(0, position({"lancer": army}, {"lancer": 6}))
        return limits["ATTACK_MINUTE"] == 0, limits["TOWER_SHARE"] > 0, limits["SQUAD_DISTANCE"] == 0

    assert [stance(army) for army in (2, 6, 12)] == [
        (True, False, False),
        (False, True, False),
        (False, False, True),
    ]


def test_a_beaten_opponent_is_finished_with_more_than_a_share_of_what_it_has_left():
    beaten = position({"lancer": 6}, {"mine": 0, "solar": 0, "mason": 0}, minute=25)
    assert held(10, beaten)["ARMY_BUDGET"] > 6 * cost("lancer")


def test_an_army_that_cannot_shoot_at_aircraft_does_not_use_up_the_budget():
    exposed, covered = (
        held(0, position(army, {"hornet": 3})) for army in ({"jackal": 6}, {"jackal": 5, "skywatch": 3})
    )
    assert exposed["ARMY_BUDGET"] >= 6 * cost("jackal") + 2 * cost("skywatch")
    assert (exposed["ATTACK_MINUTE"], covered["ATTACK_MINUTE"]) == (0, 120)
