from dataclasses import replace

import numpy as np
import pytest

from casebase.domain.errors import UserError
from casebase.features.training_match import Contender, StrategyPeriod, as_vector
from casebase.formats.casebase_file import BUNDLED, load_casebase, pack_casebase, parse_casebase
from casebase.models.build import build_casebase
from casebase.models.extension import extend_casebase
from casebase.models.pooled_cases import WIN


def under(match, name, scouts, outcome):
    ours = Contender(name, name, "", "", [StrategyPeriod(0, as_vector({"MAX_SCOUTS": scouts}), name)])
    return replace(
        match, sides=(ours, replace(match.opponent, periods=[])), outcome=type(match.outcome)(outcome)
    )


def test_old_and_new_cases_are_weighed_together(matches):
    earlier = parse_casebase(
        pack_casebase(build_casebase([under(each, "old", 1, "loss") for each in matches[:12]]))
    )
    added = [under(each, "new", 9, "win") for each in matches[12:]]
    both = parse_casebase(pack_casebase(extend_casebase(earlier, [*added, matches[0]])))
    pooled_cases, index = both.pooled_cases, both.index
    assert [match.digest for match in both.matches] == [match.digest for match in matches]
    assert dict(zip(pooled_cases.names, pooled_cases.plays.tolist(), strict=True)) == {"old": 12, "new": 12}
    old, new = map(pooled_cases.names.index, ("old", "new"))
    assert set(pooled_cases.games[pooled_cases.strategies == new]) == set(range(12, 24))
    prospects = pooled_cases.predict(pooled_cases.points[pooled_cases.openings].mean(axis=0))[:, WIN]
    assert prospects[new] > prospects[old] + 0.1
    scouts = index.strategies[index.own_strategy[index.starts], both.parameter_names.index("MAX_SCOUTS")]
    assert scouts.tolist() == [1] * 12 + [9] * 12
    assert np.array_equal(index.fitness_steps[: len(earlier.index.phases)], earlier.index.fitness_steps)


def test_extending_brings_a_patched_game_up_to_date(matches, mock_casebase):
    earlier, (first, *others) = load_casebase(mock_casebase), matches[0].arena.unit_types
    arena = replace(matches[0].arena, unit_types=(replace(first, metal=first.metal * 2), *others))
    assert first.name in earlier.check(arena)
    assert extend_casebase(earlier, [replace(matches[0], arena=arena, digest="new")]).check(arena) == ""
    with pytest.raises(UserError, match="does not hold already"):
        extend_casebase(earlier, matches)


def test_build_extends_the_shipped_case_base(cli, mock_recordings):
    shipped = len(load_casebase(BUNDLED).matches)
    assert f"{shipped + 24} games" in cli("build", mock_recordings, "--extend", "shipped").stdout
