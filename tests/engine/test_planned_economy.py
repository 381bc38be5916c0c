"""What planned builders and factories do in the real engine, against an opponent that leaves them alone."""

import numpy as np
import pytest

import spring_cbr

pytestmark = pytest.mark.engine

IN_PEACE = {"PLANNED_ECONOMY": 1, "SQUAD_SHARE": 1, "ATTACK_MINUTE": 120}
HARMLESS = {"ATTACK_MINUTE": 120, "ARMY_LIMIT": 5}
WITHIN_A_FACTORY = 50  # elmos from its centre


@pytest.fixture
def built(tmp_path):
    def play(parameters, minutes):
        record = tmp_path / "match.cbr"
        spring_cbr.play(
            policy=IN_PEACE | parameters, opponent=HARMLESS, record=record, max_minutes=minutes, seed=1
        )
        return spring_cbr.load_recording(record).units().query("finished and side == 'own'")

    return play


def test_a_builder_without_a_job_leaves_the_factory(built):
    units = built({"INCOME_PER_BUILDER": 2, "BUILDER_REACH": 0.2}, minutes=7)
    builders, factories = (units[units.role == role] for role in ("builder", "factory"))
    pairs = builders.merge(factories, on="frame", suffixes=("", "_factory"))
    inside = pairs[np.hypot(pairs.x - pairs.x_factory, pairs.z - pairs.z_factory) < WITHIN_A_FACTORY]
    assert builders.unit.nunique() >= 6
    assert inside[inside.duplicated("unit")].empty


def test_no_long_gun_is_built_while_the_commander_is_spared(built):
    """Sentries are limited to eight, so further towers have to be of another kind."""
    towers = {"TOWER_SHARE": 0.6, "BASE_BUDGET": 100_000, "PREFER_TECHNOLOGY": -1}
    free, sparing = (set(built(towers | {"COMMANDER_PRIORITY": each}, minutes=9).type) for each in (0, -1))
    assert "long_gun" in free
    assert "sentry" in sparing
    assert "long_gun" not in sparing


def test_an_army_stops_growing_at_its_budget(built):
    def army(budget):
        units = built({"ARMY_BUDGET": budget}, minutes=5)
        return units[units.role.isin(["raider", "assault", "long_range", "artillery"])].unit.nunique()

    assert 0 < army(1000) < army(100_000) / 2
