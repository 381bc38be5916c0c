import numpy as np
import pytest

from casebase.domain.outcomes import Goal
from casebase.domain.parameters import PAPER_PARAMETERS
from casebase.formats.casebase_file import load_casebase
from casebase.formats.recording.reader import load_recording
from casebase.formats.settings import SpringSettings
from casebase.models.history import FITNESS_STEP
from casebase.policies.paper import SHORTLIST, Selection
from spring_cbr import play_mock

WEIGHTS = [1, 1, 1, 1, 0.5]


def slow_selection(history, so_far, phase, features, goal, n, m):
    """B1 to B3 in plain loops."""
    cases = []
    for game in range(len(history.lengths)):
        for side, sign in ((0, 1), (1, -1)):
            index = [
                sign * FITNESS_STEP * value for value in history.fitness_steps[history.rows(game)].tolist()
            ]
            then = [index[min(step, len(index) - 1)] for step in range(len(so_far))]
            gap = sum(abs(a - b) for a, b in zip(then, so_far, strict=True))
            expected = index[-1] + (so_far[-1] - then[-1] if so_far else 0)
            cases.append({"game": game, "side": side, "sign": sign, "gap": gap, "expected": expected})
    nth = sorted(case["gap"] for case in cases)[:n][-1]
    similar = [case for case in cases if case["gap"] <= nth]
    miss = {"win": lambda v: -v, "lose": lambda v: v, "tie": abs}[goal]
    best = sorted(similar, key=lambda case: miss(case["expected"]))[:m]

    def cluster(phase, features):
        return np.abs(history.centres - (1 + phase) * np.dot(WEIGHTS, features)).argmin()

    candidates = []
    for case in best:
        rows = history.rows(case["game"])
        own = cluster(phase, case["sign"] * features)
        for step, (then, seen) in enumerate(
            zip(history.phases[rows].tolist(), history.features[rows], strict=True)
        ):
            distance = (1 + abs(then - phase)) * np.dot(WEIGHTS, np.abs(case["sign"] * seen - features))
            candidates.append((abs(cluster(then, seen) - own), len(candidates), distance, case, step))
    shortlist = sorted(candidates, key=lambda c: c[:2])[:SHORTLIST]
    *_, case, step = min(shortlist, key=lambda c: (c[2], c[1]))
    return case["game"], case["side"], step, [(case["game"], case["side"]) for case in best]


@pytest.mark.parametrize("goal", Goal)
@pytest.mark.parametrize(("n", "m"), [(50, 5), (7, 2)])
@pytest.mark.parametrize("steps", [0, 20, 400])
def test_selection_agrees_with_a_slow_version(mock_casebase, goal, n, m, steps):
    history, source = load_casebase(mock_casebase).history, np.random.default_rng(steps)
    so_far = (source.integers(-16, 17, steps).cumsum() / 8).tolist()
    phase, features = min(steps, 2), source.normal(size=5)
    selection = Selection(history, SpringSettings(similar_games=n, best_games=m))
    for step, fitness in enumerate(so_far):
        selection.follow(step, np.array([fitness]))
    found = selection.select(goal, 0.0, phase, features)
    assert (*found[:3], found.best) == slow_selection(history, so_far, phase, features, goal, n, m)


@pytest.mark.parametrize(("goal", "outcome"), [("win", "win"), ("lose", "loss")])
def test_it_copies_the_27_parameters_of_a_side_that_met_the_goal(
    mock_recordings, mock_casebase, goal, outcome
):
    opening = play_mock(goal, policy="paper", casebase=mock_casebase, max_minutes=1).decisions[0]
    case = opening.cases[0]
    stored = load_recording(mock_recordings / case["game"])
    played = stored.seats[case["side"]].strategies[0][1]
    assert case["outcome"] == outcome
    assert (stored.ending.outcome == outcome) == (case["side"] == 0)
    assert all(opening.parameters[p.name] == played[p.name] for p in PAPER_PARAMETERS)


def test_it_decides_at_the_start_and_at_each_phase_transition(mock_casebase):
    decisions = play_mock(policy="paper", casebase=mock_casebase, max_minutes=20).decisions
    phases = [decision.phase for decision in decisions]
    assert decisions[0].frame == 0
    assert phases == sorted(set(phases))
    assert phases[:3] == [0, 1, 2]
