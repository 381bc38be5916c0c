"""Which of AAI and the planner plays."""

import pytest

pytestmark = pytest.mark.shim

PLANNED = "PLANNED_ECONOMY:1 SQUAD_SHARE:1"
COMMANDER, BUILD_MINE = 10, -2


def test_the_planner_plays_without_aai(engine):
    engine.join(service="none", parameters=PLANNED, seed=1, stand_in="fails")
    engine.run(60)
    assert engine.orders()[0] == (COMMANDER, BUILD_MINE)
    assert engine.log() == []


def test_where_aai_cannot_start_the_planner_takes_its_place_in_a_lobby(engine):
    engine.join(service="none", stand_in="fails")
    engine.run(60)
    assert engine.orders()[0] == (COMMANDER, BUILD_MINE)
    assert engine.log() == ["AAI cannot play this game, so the planner plays alone"]


def test_but_not_in_a_measured_match(engine):
    engine.join(service="none", seed=1, stand_in="fails")
    engine.run(60)
    assert engine.orders() == []
    assert engine.log() == ["failure: AAI cannot play this game"]


def test_aai_leaves_while_the_planner_leads_everything_and_comes_back_for_a_share(engine, service, opened):
    service.reply(0, PLANNED_ECONOMY=1, SQUAD_SHARE=1)
    engine.run(254)
    service.expect("observation", 127)
    service.reply(127, SQUAD_SHARE=0.5)
    service.expect("observation", 254)
    assert [line for line in engine.log() if "first turn" in line] == ["first turn 0", "first turn 254"]
    assert engine.orders()
