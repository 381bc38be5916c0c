from dataclasses import replace

import numpy as np
import pytest

from casebase.discovery.kinds import army_of, changes_of_army, variants
from casebase.discovery.payoffs import Payoffs, adjudged, maximin, payoff, robust_mixture, trial_score
from casebase.discovery.search import Search, point_of, strategy_at
from casebase.discovery.verdicts import learn_judge
from casebase.domain.outcomes import Outcome
from casebase.models import naming
from casebase.strategies.styles import STYLES

# Rock, paper, scissors in which paper wins double, and a fourth that loses to all.
CYCLE = np.array([[0, -1, 0.5, 1], [1, 0, -0.5, 1], [-0.5, 0.5, 0, 1], [-1, -1, -1, 0]])


def test_the_mixture_cannot_be_exploited():
    assert maximin(CYCLE) == pytest.approx([0.25, 0.25, 0.5, 0])
    assert robust_mixture(CYCLE, np.full((4, 4), 0.05)) == pytest.approx([0.25, 0.25, 0.5, 0], abs=0.03)


def test_a_narrow_lead_from_few_matches_does_not_take_the_whole_mixture():
    table = np.array([[0, 0.1], [-0.1, 0]])
    assert maximin(table).tolist() == [1, 0]
    assert 0.2 < robust_mixture(table, 0.4 * (1 - np.eye(2)))[1] < 0.5


def test_a_pair_that_never_met_is_judged_by_its_other_matches_and_one_that_did_by_its_own():
    payoffs = Payoffs()
    for _ in range(20):
        payoffs.add(0, 1, 1)
        payoffs.add(1, 2, 1)
    assert payoffs.estimates(3)[0, 2] > 0.5
    for _ in range(20):
        payoffs.add(2, 0, 1)
    assert payoffs.estimates(3)[0, 2] == -payoffs.estimates(3)[2, 0] < -0.9


def test_the_search_climbs_although_some_heats_are_far_harder_than_others():
    search, noise = Search(np.full(20, 0.5), np.full(20, 0.3), seed=1), np.random.default_rng(0)
    for _ in range(7):
        points = search.ask()
        search.tell(points[..., 0] - points[..., 1] + noise.normal(0, 10, (len(points), 1)))
    assert (search.best_guess[0] > 1, search.best_guess[1] < 0) == (True, True)
    assert np.median(np.abs(search.best_guess[2:] - 0.5)) < 0.05


def test_a_strategy_is_the_point_that_it_maps_to():
    rush = STYLES["rush"].parameters
    assert strategy_at(point_of(rush)).items() >= rush.items()


def test_a_timeout_is_judged_by_the_lead(matches):
    won = next(match for match in matches if match.winner == 0)
    cut_short = replace(won, outcome=Outcome.TIMEOUT)
    level = replace(cut_short, summary=won.summary[:2])
    assert 0.2 < payoff(cut_short) < payoff(won) == 1
    assert trial_score(won, 45) > trial_score(cut_short, 45) > trial_score(level, 45)
    assert [adjudged(match).winner for match in (cut_short, level)] == [0, None]
    assert adjudged(cut_short).outcome == "timeout"


def test_a_name_is_never_given_twice():
    assert naming.Description("raiders", "rush", "").name(["rush with raiders"]) == "rush with raiders 2"


def test_a_strategy_that_suits_one_faction_is_rated_higher_with_that_one():
    payoffs = Payoffs()
    for _ in range(20):
        payoffs.add(0, 1, 1, ("north", "north"))
        payoffs.add(0, 1, -1, ("south", "south"))
    assert payoffs.factions == ["north", "south"]
    assert payoffs.estimates_as("north", 2)[0, 1] > 0.5 > -0.5 > payoffs.estimates_as("south", 2)[0, 1]


def test_the_search_tries_mixed_armies_and_changes_of_army():
    assert "raiders and long-range" in map(army_of, variants({}))
    for change in changes_of_army({"MAX_SCOUTS": 2}, 5, np.random.default_rng(0)):
        assert army_of(change.opening) != army_of(change.then)
        assert change.opening["MAX_SCOUTS"] == change.then["MAX_SCOUTS"] == 2


def test_no_judge_is_trusted_where_leaders_often_lose(matches):
    decided = [match for match in matches if match.winner is not None]
    judge = learn_judge(decided)
    assert {judge.is_right_about(match) for match in decided} - {None} == {True}
    sure = next(match for match in decided if judge.is_right_about(match))
    upset = replace(sure, outcome=sure.outcome.for_the_enemy)
    assert judge.is_right_about(upset) is False
    wary = learn_judge([*decided, upset])
    assert wary is None or wary.is_right_about(upset) is None
