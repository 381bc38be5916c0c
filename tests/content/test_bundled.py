import numpy as np
import pytest

from bridge.content.map_description import bundled_terrains
from bridge.content.slagfront.definitions import unit_definitions


@pytest.mark.parametrize("terrain", bundled_terrains(), ids=lambda terrain: terrain.name)
def test_a_map_is_the_same_from_both_starts(terrain):
    heights, metal = terrain.heights(), terrain.metal_map()
    assert np.array_equal(heights, heights.T)
    assert np.array_equal(metal, metal.T)
    assert terrain.starts()[0] == terrain.starts()[1][::-1]
    assert (heights[1::2, 1::2][metal > 0] > 0).all()


def test_divide_has_a_ridge_with_one_pass():
    divide = next(terrain for terrain in bundled_terrains() if terrain.name == "Divide")
    is_low = divide.heights().diagonal() < 100
    assert divide.size == 8
    assert np.count_nonzero(np.diff(is_low)) == 2
    assert is_low[len(is_low) // 2]


def test_every_unit_can_be_reached_from_the_commander():
    units, reached = unit_definitions(), {"commander"}
    for _ in units:
        reached |= {product for name in reached for product in units[name].get("buildoptions", ())}
    assert reached == set(units)


def test_the_bundled_case_base_was_built_from_todays_units(arena):
    built_from = {kind.name: (kind.metal, kind.health) for kind in arena.unit_types}
    assert built_from == {
        name: (unit["buildcostmetal"], unit["maxdamage"]) for name, unit in unit_definitions().items()
    }
