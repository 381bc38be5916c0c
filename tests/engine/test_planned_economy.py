"""What planned builders and factories do in the real engine, against an opponent that leaves them alone."""

import pytest

import spring_cbr
from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.parameters import UNTRAINED_PLANNER
from tests.engine import measures as m
from tests.engine.stage import Stage, pay

pytestmark = pytest.mark.engine

IN_PEACE = UNTRAINED_PLANNER | {"ATTACK_MINUTE": 120}
RICH = pay(100, 600)
WITHIN_A_FACTORY = 50  # elmos from its centre
SWITCH = 80 / 60  # the minute


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    return Stage(tmp_path_factory.mktemp("stage"), ["", RICH])


def test_a_switch_from_raiders_to_artillery_is_carried_out(stage):
    class Switching(spring_cbr.Policy):
        def decide(self, situation):
            switched = situation.frame >= SWITCH * FRAMES_PER_MINUTE
            return IN_PEACE | {"PREFER_RAIDERS": int(not switched), "PREFER_ARTILLERY": int(switched)}

    match = stage.play(Switching, minutes=8)
    assert m.share("role == 'artillery'", after=3)(match) >= 0.7
    new_factory_stands = match.own("factory").groupby("type_id").minute.min().nsmallest(2).iloc[1]
    walkers = match.own(*m.ARMY).query("motion == 'bot' and finished")
    assert walkers.groupby("unit").minute.min().between(SWITCH, new_factory_stands).any()


def test_left_alone_with_a_liking_for_technology_it_upgrades_mines_and_army(stage):
    match = stage.play(IN_PEACE | {"PREFER_TECHNOLOGY": 1}, minutes=15)
    assert match.own("extractor").query("level > 1").unit.nunique() >= 3
    assert match.own(*m.ARMY).query("level > 1").unit.nunique() >= 3


def test_a_builder_without_a_job_leaves_the_factory(stage):
    match = stage.play(IN_PEACE | {"INCOME_PER_BUILDER": 2, "BUILDER_REACH": 0.2}, minutes=7)
    builders = match.own("builder", "commander")
    pairs = builders.merge(match.own("factory"), on="frame", suffixes=("", "_factory"))
    inside = pairs.query(f"(x - x_factory) ** 2 + (z - z_factory) ** 2 < {WITHIN_A_FACTORY**2}")
    assert builders.unit.nunique() >= 6
    assert (inside.unit.value_counts() <= 1).all()  # the observation in which it was finished


def test_no_gun_that_reaches_the_enemy_is_built_while_its_commander_is_spared(stage):
    """The cheapest tower is limited to eight, so further ones have to be of another kind."""
    towers = IN_PEACE | {"TOWER_SHARE": 0.6, "BASE_BUDGET": 100_000, "PREFER_TECHNOLOGY": -1}
    free, sparing = (
        stage.play(towers | {"COMMANDER_PRIORITY": each}, 6, RICH).begun("defence") for each in (0, -1)
    )
    assert (free.range > free.from_enemy / 2).any()
    assert len(sparing) >= 8
    assert (sparing.range < sparing.from_enemy / 2).all()


def test_an_army_stops_growing_at_its_budget(stage):
    match = stage.play(IN_PEACE | {"ARMY_BUDGET": 1500}, minutes=5)
    army, last_fighter = match.begun(*m.ARMY, "scout"), match.begun(*m.ARMY).index[-1]
    # Scouts count towards the budget, but it does not stop them.
    assert army.cost.loc[:last_fighter].iloc[:-1].sum() < 1500 <= army.cost.sum()
