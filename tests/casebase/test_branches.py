"""Cases that show what a switch caused, and the policy that rests on them."""

import io
from dataclasses import replace

import numpy as np
import pytest

from bridge.match.spec import OurBot, Scenario, duel
from bridge.mock.engine import play_mock_match
from casebase.discovery.kinds import elites, variants
from casebase.domain.arena import MapTraits
from casebase.domain.outcomes import Outcome
from casebase.domain.parameters import DEFAULT_STRATEGY
from casebase.features.situations import map_columns
from casebase.formats.casebase_file import BUNDLED, load_casebase, save_casebase
from casebase.formats.intake import take_in
from casebase.models.branches import find_controls
from casebase.models.build import build_casebase
from casebase.models.extension import extend_casebase
from casebase.models.naming import Description
from casebase.policies.exploration import switching
from casebase.policies.pooled.policy import Pooled
from casebase.strategies.styles import STYLES
from tests import seats

FRAME = 28 * 127
NAMED = {
    name: (name, {**DEFAULT_STRATEGY, **STYLES[name].parameters}) for name in ("rush", "armour", "siege")
}
RESULTS = {"rush": Outcome.LOSS, "armour": Outcome.WIN, "siege": Outcome.LOSS}


@pytest.fixture(scope="module")
def matches(tmp_path_factory):
    """For each seed a control that holds on to `rush`, and two branches. Only the switch to `armour` wins."""
    folder, paths = tmp_path_factory.mktemp("branches"), []
    for seed in range(10):
        for then in NAMED:
            ours = OurBot("branch", policy_name="branch", policy=switching(NAMED["rush"], FRAME, NAMED[then]))
            play_mock_match(
                duel(seed, Scenario(max_minutes=4), ours, seats.style("turtle")), stream := io.BytesIO()
            )
            paths.append(folder / f"{seed}-{len(paths):02}.cbr")
            paths[-1].write_bytes(stream.getvalue())
    played = take_in(paths, None).matches
    return [
        replace(match, outcome=outcome)
        for match, outcome in zip(played, [*RESULTS.values()] * 10, strict=True)
    ]


def test_a_branch_is_paired_with_the_match_that_went_on_without_its_switch(matches):
    assert find_controls(matches[:6]) == {1: 0, 2: 0, 4: 3, 5: 3}


def test_a_match_that_differed_before_the_switch_is_no_control(matches):
    economy = matches[0].summary.economy.copy()
    economy[5] += 1
    other = replace(matches[0], summary=replace(matches[0].summary, economy=economy))
    assert find_controls([other, matches[1]]) == {}


def test_a_case_says_what_its_switch_gained_also_after_an_extension(matches):
    casebase = extend_casebase(build_casebase(matches[:15]), matches[15:])
    pooled_cases = casebase.pooled_cases
    assert len(pooled_cases.branches) == 20
    for case, origin in zip(pooled_cases.branches, pooled_cases.branched_from, strict=True):
        assert (pooled_cases.frames[case], pooled_cases.names[origin]) == (FRAME, "rush")
        assert pooled_cases.controls[case] == pooled_cases.games[case] // 3 * 3
        pays = pooled_cases.names[pooled_cases.strategies[case]] == "armour"
        assert pooled_cases.gains[case] == pytest.approx(0.9 * pays, abs=0.15)


@pytest.mark.parametrize(("favourite", "switches"), [("armour", True), ("siege", False)])
def test_a_better_prospect_is_followed_only_if_the_branches_bear_it_out(
    matches, favourite, switches, tmp_path
):
    class Hopeful(Pooled):
        def prospects(self, here, cases, weights):
            best = "rush" if self.playing is None else favourite
            return np.array([0.3 + 0.18 * (name == best) for name in self.strategies])

    save_casebase(build_casebase(matches), tmp_path)
    ours = seats.under(Hopeful, casebase=tmp_path)
    _, *later = play_mock_match(duel(99, Scenario(max_minutes=3), ours, seats.style("turtle"))).decisions
    assert [made.strategy for made in later] == [favourite] * switches
    for made in later:
        assert made.frame > FRAME - 30 * 30
        assert [(case["branch"], case["outcome"]) for case in made.cases] == [
            ("switched", "win"),
            ("held on", "loss"),
        ] * 4


def test_the_best_variant_of_every_kind_is_kept_though_others_beat_it():
    armies, plans = np.divmod(np.arange(len(variants({}))), 6)
    seen = [
        Description(f"army {army}", "rush", "", "technology" * int(plan == 1))
        for army, plan in zip(armies, plans, strict=True)
    ]
    scores = np.array([0.5 * (plans == 3) - 0.5 * (plans == 1) - armies])
    assert sorted(elites(seen, scores)) == [1, *range(3, len(seen), 6)]


def test_only_water_that_cuts_the_way_off_sets_a_map_apart():
    arena = load_casebase(BUNDLED).arena
    unknown, lakes, strait = (
        map_columns(replace(arena, map_traits=traits))
        for traits in (None, MapTraits(3000, 16, 0.3), MapTraits(3000, 16, 1))
    )
    assert not unknown.any()
    assert (lakes.max(), strait.max()) == pytest.approx((0, 1), abs=0.01)
