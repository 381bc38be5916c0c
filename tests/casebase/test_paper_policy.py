import random
from dataclasses import replace
from operator import itemgetter

import numpy as np
import pytest

import spring_cbr
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Goal
from casebase.domain.parameters import DEFAULT_STRATEGY, PLANNER_PARAMETERS
from casebase.formats.casebase_file import BUNDLED, load_casebase, save_casebase
from casebase.formats.recording.reader import load_recording
from casebase.formats.settings import PAPER_FEATURE_WEIGHTS
from casebase.paper.criterion import GoalCriterion
from casebase.paper.index import FITNESS_STEP
from casebase.paper.selection import SHORTLIST, Selection, game_and_side
from casebase.policies.paper import Paper, PaperAll, PaperHeld
from spring_cbr import play_mock

WEIGHTS = [1, 1, 1, 1, 0.5]


def slow_selection(index, credits, so_far, phase, features, n, m):
    """B1 to B3 in plain loops."""
    cases, lots = [], random.Random(1)
    for game in range(len(index.lengths)):
        for side, sign in ((0, 1), (1, -1)):
            course = [sign * FITNESS_STEP * value for value in index.fitness_steps[index.rows(game)].tolist()]
            then = [course[min(step, len(course) - 1)] for step in range(len(so_far))]
            gap = sum(abs(a - b) for a, b in zip(then, so_far, strict=True))
            miss = -credits[2 * game + side]
            cases.append(
                {"game": game, "side": side, "sign": sign, "gap": gap, "miss": miss, "lot": lots.random()}
            )
    similar = sorted(cases, key=itemgetter("gap", "lot"))[: n if so_far else None]
    best = sorted(sorted(similar, key=itemgetter("miss", "lot"))[:m], key=itemgetter("lot"))

    def cluster(phase, features):
        return np.abs(index.centres - (1 + phase) * np.dot(WEIGHTS, features)).argmin()

    candidates = []
    for case in best:
        rows = index.rows(case["game"])
        own = cluster(phase, case["sign"] * features)
        for step, (then, seen) in enumerate(
            zip(index.phases[rows].tolist(), index.features[rows], strict=True)
        ):
            distance = (1 + abs(then - phase)) * np.dot(WEIGHTS, np.abs(case["sign"] * seen - features))
            candidates.append((abs(cluster(then, seen) - own), len(candidates), distance, case, step))
    shortlist = sorted(candidates, key=lambda c: c[:2])[:SHORTLIST]
    *_, case, step = min(shortlist, key=lambda c: (c[2], c[1]))
    return case["game"], case["side"], step, [(case["game"], case["side"]) for case in best]


@pytest.mark.parametrize(("n", "m"), [(50, 5), (7, 2)])
@pytest.mark.parametrize("steps", [0, 20, 400])
def test_selection_agrees_with_a_slow_version(mock_casebase, n, m, steps):
    index, source = load_casebase(mock_casebase).index, np.random.default_rng(steps)
    so_far = (source.integers(-16, 17, steps).cumsum() / 8).tolist()
    phase, features = min(steps, 2), source.normal(size=5)
    selection = Selection(index, index.tells_strategy, random.Random(1))
    for step, fitness in enumerate(so_far):
        selection.follow(step, np.array([fitness]))
    credits = source.integers(0, 9, index.tells_strategy.size) / 8
    best = selection.best_games(selection.similar_games(n), m, lambda *_: credits)
    case, step = selection.similar_observation(best, phase, features, PAPER_FEATURE_WEIGHTS)
    found = (*game_and_side(case), step, [*map(game_and_side, best)])
    assert found == slow_selection(index, credits, so_far, phase, features, n, m)


@pytest.mark.parametrize(("goal", "outcome"), [("win", "win"), ("lose", "loss")])
def test_it_copies_the_settings_of_a_side_that_met_the_goal(mock_recordings, mock_casebase, goal, outcome):
    opening = play_mock(goal, policy="paper", casebase=mock_casebase, max_minutes=1).decisions[0]
    case = opening.cases[0]
    stored = load_recording(mock_recordings / case["game"])
    played = stored.seats[case["side"]].strategies[0][1]
    assert case["outcome"] == outcome
    assert (stored.ending.outcome == outcome) == (case["side"] == 0)
    assert all(opening.parameters[name] == played[name] for name in played)


@pytest.mark.parametrize("goal", ["win", "lose"])
def test_with_its_shipped_cases_it_sets_all_that_the_cited_side_played(goal):
    opening = play_mock(goal, policy="paper", max_minutes=1).decisions[0]
    case, casebase = opening.cases[0], spring_cbr.load_casebase("paper")
    stored = casebase.strategies().merge(casebase.games()[["game", "digest"]], on="game")
    stored = stored[(stored["digest"] == case["digest"]) & (stored["side"] == case["side"])]
    assert opening.parameters == dict(zip(stored["parameter"], stored["value"], strict=True))
    assert all(opening.parameters[each.name] == DEFAULT_STRATEGY[each.name] for each in PLANNER_PARAMETERS)


def test_the_shuffled_control_plays_another_stored_strategy_than_the_cited_cases(mock_casebase):
    casebase = spring_cbr.load_casebase(mock_casebase)
    stored = casebase.strategies().merge(casebase.games()[["game", "digest"]], on="game")
    stored = stored.query("parameter == 'HEALTH_PER_BOMBER'").set_index(["digest", "side"])["value"]
    differing = 0
    for seed in range(6):
        opening = play_mock(
            policy="paper-shuffled", casebase=mock_casebase, max_minutes=0.2, seed=seed
        ).decisions[0]
        played, cited = opening.parameters["HEALTH_PER_BOMBER"], opening.cases[0]
        assert played in set(stored)
        differing += played != stored[cited["digest"], cited["side"]]
    assert differing >= 5


def test_each_step_can_be_replaced(mock_casebase):
    class Own(spring_cbr.Paper):
        def is_due(self, situation):
            return situation.frame in (254, 381)

        def similar_games(self, situation):
            return [6, 7, 9] if situation.frame == 254 else []

        def best_games(self, situation, cases):
            assert all(self.future(case)[0] == situation.fitness for case in cases)
            return cases[1:]

        def similar_observation(self, situation, cases):
            return cases[-1], 5

    (decision,) = play_mock(policy=Own, casebase=mock_casebase, max_minutes=1).decisions
    cited = [(case["game"], case["side"], case["frame"]) for case in decision.cases]
    assert cited == [("04.cbr", 1, 635), ("03.cbr", 1, 254)]


def test_it_decides_at_the_start_and_at_each_phase_transition(mock_casebase):
    decisions = play_mock(policy="paper", casebase=mock_casebase, max_minutes=20).decisions
    phases = [decision.phase for decision in decisions]
    assert decisions[0].frame == 0
    assert phases == sorted(set(phases))
    assert phases[:3] == [0, 1, 2]


@pytest.mark.parametrize("goal", Goal)
def test_the_opening_varies_with_the_seed(mock_casebase, goal):
    casebase = load_casebase(mock_casebase)
    index = casebase.index
    criterion = GoalCriterion(index, index.tells_strategy, casebase.scores, goal)

    def opening(seed):
        selection = Selection(index, index.tells_strategy, random.Random(seed))
        best = selection.best_games(selection.similar_games(20), 5, criterion.credits)
        return selection.similar_observation(best, 0, np.zeros(5), PAPER_FEATURE_WEIGHTS)

    assert len({opening(seed) for seed in range(40)}) >= 5
    assert opening(3) == opening(3)


def test_the_held_variant_opens_alike_and_never_switches(mock_casebase):
    switching, held = (
        play_mock(policy=kind, casebase=mock_casebase, max_minutes=4, seed=5).decisions
        for kind in (Paper, PaperHeld)
    )
    assert len(switching) > 1
    assert held == switching[:1]


def steered_but_for(folder, plain, out):
    """A copy of the case base in which all other cases set TOWER_SHARE after their first observation."""
    casebase = load_casebase(folder)
    index = casebase.index
    steered = index.strategies.copy()
    steered[:, casebase.parameter_names.index("TOWER_SHARE")] = 0.5
    played = index.played + np.int32(len(steered))
    played[index.starts] = index.played[index.starts]
    for game, side in plain:
        played[index.rows(game), side] = index.played[index.rows(game), side]
    index = replace(index, strategies=np.vstack([index.strategies, steered]), played=played)
    save_casebase(replace(casebase, index=index), out)
    return load_casebase(out)


def test_it_cites_only_cases_that_it_can_copy_in_full(mock_casebase, tmp_path):
    casebase = steered_but_for(mock_casebase, [(2, 1), (7, 0)], tmp_path)
    decisions = play_mock(policy="paper", casebase=tmp_path, max_minutes=4).decisions
    cited = {(case["game"], case["side"]) for decision in decisions for case in decision.cases}
    assert cited == {("02.cbr", 1), ("07.cbr", 0)}
    assert "46 of the 48 sides" in Paper.notice_about(casebase)
    assert not Paper.notice_about(load_casebase(mock_casebase))


@pytest.mark.parametrize("folder", [BUNDLED, BUNDLED / "balanced-annihilation"])
def test_it_refuses_a_trained_case_base_whose_only_plain_cases_are_of_default_aai(folder):
    assert Paper.usable_views(load_casebase(folder)).any()
    with pytest.raises(UserError, match="nothing to choose among"):
        Paper.notice_about(load_casebase(folder))


def test_without_such_a_case_it_refuses_and_only_the_variant_with_all_parameters_acts(
    mock_casebase, tmp_path
):
    casebase = steered_but_for(mock_casebase, [], tmp_path)
    with pytest.raises(UserError, match="spring-cbr reproduce"):
        play_mock(policy="paper", casebase=tmp_path, max_minutes=4)

    decisions = play_mock(policy=PaperAll, casebase=tmp_path, max_minutes=4).decisions
    assert 0.5 in [made.parameters["TOWER_SHARE"] for made in decisions]
    assert not PaperAll.notice_about(casebase)
