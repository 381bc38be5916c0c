import numpy as np
import pytest

from casebase.calibration.search import cross_validated_search


def search(scores, **options):
    baseline, *others = scores
    return cross_validated_search(baseline, others, lambda name: np.array(scores[name]), **options)


def test_a_real_gain_is_found_with_its_interval():
    result = search({"paper": [1, 2, 3, 4], "worse": [0, 0, 0, 0], "better": [2, 5, 4, 7]}, folds=2)
    assert (result.best, result.baseline_score, result.gain) == ("better", 2.5, 2)
    assert result.gain_interval == pytest.approx((2 - 1.837, 2 + 1.837), abs=0.001)


def test_a_fold_has_no_say_in_its_own_candidate():
    # Each rival beats the baseline over all items, but only by luck in one fold.
    result = search({"paper": [1, 1, 1, 1], "even": [3, 0, 3, 0], "odd": [0, 3, 0, 3]}, folds=2)
    assert (result.best, result.gain) == ("paper", -1)


def test_the_baseline_wins_a_tie():
    assert search({"paper": [1, 2, 3], "same": [1, 2, 3]}).best == "paper"


@pytest.mark.parametrize("scores", [[1.0], [1.0, np.nan]])
def test_unusable_scores_are_refused(scores):
    with pytest.raises(ValueError, match="finite scores for two or more"):
        search({"paper": scores, "other": scores})
