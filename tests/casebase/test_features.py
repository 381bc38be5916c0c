from dataclasses import replace

import numpy as np
import pytest

from casebase.domain.observations import UNIT, Observations
from casebase.features.situations import DISCOUNT, TRAIT_NAMES, BehaviourTracker
from casebase.features.summary import Summary, summarise
from casebase.formats.casebase_file import load_casebase
from casebase.formats.recording.reader import load_recording


@pytest.fixture
def field(arena):
    ids = {kind.name: kind.id for kind in arena.unit_types}

    def observe(*units, frame=0):
        """Each unit is (name, side, x, z) in elmos, then perhaps its health and whether it is built."""
        rows = [
            (id, ids[name], side, *(rest or (100, 1)), x // 8, z // 8)
            for id, (name, side, x, z, *rest) in enumerate(units)
        ]
        return Observations.single(frame, np.array(rows, UNIT), np.array([[5, 120], [2, 0]], np.float32))

    return observe


def test_a_summary_of_a_small_field(arena, field):
    seen = field(
        ("commander", 0, 400, 400),
        ("commander", 1, 3000, 3000, 40, 1),
        ("jackal", 0, 3000, 2400),
        ("jackal", 0, 3000, 2410, 50, 0),
        ("mine", 0, 408, 408),
        ("sentry", 1, 500, 500),
    )
    summary = summarise(arena, seen)
    jackal = next(kind for kind in arena.unit_types if kind.name == "jackal")
    assert summary.counts[0].sum(axis=1).tolist() == [3, 2]
    force = jackal.cost / arena.factory_cost
    assert summary.threat[0] == pytest.approx(np.array([[0, force, force], [0, 0, 0]]))
    assert summary.commander[0] == pytest.approx([1, 0.4])
    assert summary.footprint[0].tolist() == [2, 2]
    assert summary.economy[0].tolist() == [7, 2]


def test_phases_follow_the_build_tree_and_never_fall_back(arena, field):
    start = [("commander", 0, 0, 0), ("commander", 1, 99, 99)]
    later = [
        [],
        [("jackal", 1, 9, 9)],
        [("bot_lab", 0, 9, 9)] * 8,
        [("bot_works", 1, 9, 9)],
        [],
        [("gantry", 0, 9, 9)],
    ]
    match = Observations.joined([field(*start, *units, frame=frame) for frame, units in enumerate(later)])
    assert summarise(arena, match).phases.tolist() == [0, 1, 2, 3, 3, 4]


def test_a_live_match_and_its_recording_give_the_same_numbers(mock_recordings, mock_casebase):
    recording = load_recording(mock_recordings / "01.cbr")
    arena, observations = recording.arena, recording.observations
    live, tracker = [], BehaviourTracker(arena)
    for step in range(len(observations)):
        live.append(summarise(arena, observations[step], int(live[-1].phases[0]) if live else 0))
    whole, evaluation = summarise(arena, observations), load_casebase(mock_casebase).fitness_function
    assert Summary.joined(live).phases.tolist() == whole.phases.tolist()
    assert [evaluation.assess(one)[0][0] for one in live] == evaluation.assess(whole)[0].tolist()
    traits = np.concatenate([tracker.traits(one) for one in live])
    assert traits == pytest.approx(BehaviourTracker(arena).traits(whole))


def test_fitness_and_features_change_sign_with_the_side(mock_recordings, mock_casebase):
    recording = load_recording(mock_recordings / "01.cbr")
    ours, units = recording.observations, recording.observations.units.copy()
    units["side"] ^= 1
    theirs = replace(ours, units=units, income=ours.income[:, ::-1])
    assess = load_casebase(mock_casebase).fitness_function.assess
    for own, other in zip(
        *(assess(summarise(recording.arena, view)) for view in (ours, theirs)), strict=True
    ):
        assert own.any()
        assert own == pytest.approx(-other)


def test_older_events_count_for_less(arena, field):
    match = Observations.joined([field(("jackal", 1, 9, 9), frame=frame) for frame in range(11)])
    raiders = BehaviourTracker(arena).traits(summarise(arena, match))[:, 1, TRAIT_NAMES.index("raiders")]
    assert raiders[0] > 0
    assert (raiders[10] / raiders[0]) ** 2 == pytest.approx(DISCOUNT**10)


def test_a_unit_gives_a_plan_away_when_it_is_begun_and_counts_once(arena, field):
    stages = [[], [("bot_lab", 1, 9, 9, 5, 0)], [("bot_lab", 1, 9, 9)]]
    summary = summarise(arena, Observations.joined([field(*u, frame=i) for i, u in enumerate(stages)]))
    assert summary.counts.sum(axis=(1, 2)).tolist() == [0, 0, 1]
    labs = BehaviourTracker(arena).traits(summary)[:, 1, TRAIT_NAMES.index("bot_factories")]
    assert labs[0] == 0
    assert labs[1] > 0
    assert (labs[2] / labs[1]) ** 2 == pytest.approx(DISCOUNT)
