"""Table 1 of Bakkes and Spronck, "Gathering and utilising domain knowledge in commercial computer games"."""

from casebase.calibration.results import Condition, Row, Score

# Training grid, test grid, walkers, repetitions, the mean and deviation of each method, and the best k.
_TABLE_1 = [
    (1, 1, 2, 30, (0.23, 0.27), (0.26, 0.31), (0.17, 0.20), 3),
    (1, 1, 10, 30, (0.55, 0.40), (0.60, 0.39), (0.16, 0.17), 5),
    (1, 1, 50, 30, (0.66, 0.33), (0.70, 0.34), (0.35, 0.37), 3),
    (2, 2, 2, 30, (0.25, 0.21), (0.24, 0.21), (0.18, 0.21), 10),
    (2, 2, 10, 30, (0.50, 0.28), (0.48, 0.29), (0.27, 0.24), 3),
    (2, 2, 50, 30, (0.55, 0.24), (0.55, 0.22), (0.35, 0.26), 3),
    (3, 3, 2, 30, (0.18, 0.17), (0.18, 0.17), (0.12, 0.13), 3),
    (3, 3, 10, 30, (0.38, 0.21), (0.41, 0.26), (0.20, 0.21), 10),
    (3, 3, 50, 30, (0.60, 0.19), (0.61, 0.24), (0.37, 0.26), 25),
    (3, 1, 50, 100, (0.33, 0.29), (0.40, 0.34), (0.33, 0.34), 10),
    (3, 2, 50, 100, (0.43, 0.25), (0.46, 0.27), (0.38, 0.26), 25),
]

PUBLISHED = {
    Condition(train, test, walkers): Row(
        {
            "straightforward": Score(*straightforward, count),
            "situated": Score(*situated, count),
            "knn": Score(*knn, count),
        },
        best_k,
    )
    for train, test, walkers, count, straightforward, situated, knn, best_k in _TABLE_1
}
