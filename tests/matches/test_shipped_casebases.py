import pytest

from bridge.matches.options import MatchOptions
from bridge.matches.steering import steered
from casebase.formats.casebase_file import BUNDLED, load_casebase


@pytest.mark.parametrize(
    ("policy", "folder"),
    [
        ("pooled", BUNDLED),
        ("paper-all", BUNDLED),
        ("paper", BUNDLED / "paper"),
        ("paper-held", BUNDLED / "paper"),
    ],
)
def test_a_policy_gets_the_shipped_cases_that_it_can_use(policy, folder):
    assert steered(MatchOptions(policy=policy)).casebase.matches == load_casebase(folder).matches


def test_a_given_case_base_is_not_swapped_for_the_papers():
    chosen = steered(MatchOptions(policy="paper", casebase=BUNDLED)).casebase
    assert chosen.matches == load_casebase(BUNDLED).matches != load_casebase(BUNDLED / "paper").matches
