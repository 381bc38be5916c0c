from dataclasses import replace

import pytest

import spring_cbr
from bridge.match.advisers import seat_adviser, shipped_casebase
from bridge.match.spec import duel
from casebase.domain.errors import UserError
from casebase.formats.casebase_file import BUNDLED, load_casebase
from tests.seats import under


class Variant(spring_cbr.Paper):
    pass


def chosen(arena, policy, **options):
    return seat_adviser(duel(0, ours=under(policy, **options)), 0, arena, {}, {}).context.casebase.matches


@pytest.mark.parametrize(
    ("policy", "folder"),
    [
        ("pooled", BUNDLED),
        ("paper-all", BUNDLED),
        ("paper", BUNDLED / "paper"),
        ("paper-held", BUNDLED / "paper"),
        ("paper-shuffled", BUNDLED / "paper"),
        (Variant, BUNDLED / "paper"),
    ],
)
def test_a_policy_gets_the_shipped_cases_that_it_can_use(arena, policy, folder):
    assert chosen(arena, policy) == load_casebase(folder).matches


def test_the_name_paper_stands_for_its_shipped_case_base(arena):
    papers = load_casebase(BUNDLED / "paper").matches
    assert spring_cbr.load_casebase("paper").stored.matches == papers
    assert chosen(arena, "fixed", casebase="paper") == papers


def test_a_given_case_base_is_not_swapped_for_the_papers(arena, mock_casebase):
    assert chosen(arena, "paper", casebase=mock_casebase) == load_casebase(mock_casebase).matches


def test_the_units_choose_the_case_base_and_not_the_name(arena):
    other = load_casebase(BUNDLED / "balanced-annihilation")
    assert shipped_casebase(replace(other.arena, game=arena.game)).matches == other.matches
    assert shipped_casebase(replace(arena, game=other.arena.game)).matches == load_casebase(BUNDLED).matches
    foreign = tuple(replace(kind, name=f"other {kind.name}") for kind in arena.unit_types)
    with pytest.raises(UserError, match="ships no case base for the units"):
        shipped_casebase(replace(arena, unit_types=foreign))
