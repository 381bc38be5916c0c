from dataclasses import replace

import numpy as np
import pytest

from bridge.match.advisers import seat_adviser
from bridge.match.spec import duel
from casebase.domain.observations import UNIT, Observations, Sight
from casebase.domain.parameters import DEFAULT_STRATEGY
from casebase.features.own_sight import OwnSight, SeenTracker, as_seen, with_commander_assumed
from casebase.features.summary import summarise
from casebase.formats.casebase_file import pack_casebase, parse_casebase
from casebase.formats.intake import list_files, training_match
from casebase.formats.recording.reader import load_recording
from casebase.models.build import build_casebase
from tests.seats import under

KNOWN = Sight.OURS_KNOWN | Sight.THEIRS_KNOWN


def fogged(recording):
    """Of the enemy's units, only every third can be seen."""
    units = recording.observations.units
    is_seen = (units["side"] == 0) | (units["id"] % 3 == 0)
    sight = (KNOWN | is_seen * Sight.OURS).astype(np.uint8)
    return replace(recording, observations=replace(recording.observations, sight=sight))


@pytest.fixture(scope="module")
def recordings(mock_recordings):
    return [fogged(load_recording(path)) for path in list_files([mock_recordings])]


@pytest.fixture(scope="module")
def casebase(recordings):
    return parse_casebase(
        pack_casebase(build_casebase([training_match(each, "m") for each in recordings[1:]]))
    )


def scrambled(observation, source):
    """Whatever we cannot see is changed, or gone."""
    units, sight = observation.units.copy(), observation.sight.copy()
    is_hidden = sight & Sight.OURS == 0
    for column, most in (("type", 20), ("x", 400), ("z", 400), ("health", 100)):
        units[column][is_hidden] = source.integers(1, most, is_hidden.sum())
    sight |= source.choice([0, Sight.THEIRS, Sight.THEIR_RADAR], len(sight)).astype(np.uint8)
    kept = ~is_hidden | (source.random(len(units)) < 0.5)
    income, stock = observation.income.copy(), observation.stock.copy()
    income[:, 1], stock[:, 1] = source.random((2, 2)) * 99
    return Observations(observation.frames, np.array([kept.sum()]), units[kept], income, sight[kept], stock)


@pytest.mark.parametrize("goal", ["win", "tie"])
def test_changing_what_is_unseen_cannot_change_a_decision(recordings, casebase, goal):
    def followed(sight, change):
        player, seen = (
            replace(under("pooled", goal, sight=sight), casebase=casebase),
            recordings[0].observations,
        )
        adviser = seat_adviser(duel(1, ours=player), 0, casebase.arena, DEFAULT_STRATEGY, DEFAULT_STRATEGY)
        steps = [None, *(change(seen[step]) for step in range(len(seen)))]
        return [adviser.advise(step) for step in steps], adviser.fitness_history

    source = np.random.default_rng(0)
    for sight, is_blind in (("own", True), ("all", False)):
        plain, changed = (
            followed(sight, lambda each: each),
            followed(sight, lambda each: scrambled(each, source)),
        )
        assert any(plain[0])
        assert (plain == changed) == is_blind


def test_the_estimate_is_nearer_to_the_full_view_than_the_seen_alone(recordings, casebase):
    arena, observations = recordings[0].arena, recordings[0].observations
    truth = casebase.fitness_function.assess(summarise(arena, observations)).fitness.clip(-60, 60)
    seen = with_commander_assumed(summarise(arena, as_seen(arena, observations)))
    naive = casebase.fitness_function.assess(seen).fitness
    estimated = casebase.sight.predict(seen.frames, SeenTracker(arena).clues(seen, naive))[:, 0]
    assert np.abs(estimated - truth).mean() < 0.7 * np.abs(naive - truth).mean()


def test_a_unit_is_remembered_until_it_could_have_left_or_its_place_is_seen_empty(arena):
    arena = replace(arena, unit_types=tuple(replace(kind, sight=400) for kind in arena.unit_types))
    mine, raider = (
        next(kind.id for kind in arena.unit_types if kind.role == role) for role in ("extractor", "raider")
    )
    sight = OwnSight(arena)

    def known(frame, scout_at, is_seen):
        rows = [
            (1, raider, 0, 100, 1, scout_at, 0),
            (2, mine, 1, 100, 1, 300, 0),
            (3, raider, 1, 100, 1, 300 + frame, 0),
        ]
        flags = np.array([KNOWN | Sight.OURS, *[KNOWN | is_seen * Sight.OURS] * 2], np.uint8)
        full = replace(Observations.single(frame, np.array(rows, UNIT), np.ones(4, np.float32)), sight=flags)
        view = sight.view(full)
        assert view.income.tolist() == [[[1, 1], [0, 0]]]
        return dict(zip(view.units["id"].tolist()[1:], view.units["x"].tolist()[1:], strict=True))

    assert known(0, 0, False) == {}
    assert known(10, 290, True) == {2: 300, 3: 310}
    assert known(900, 0, False) == {2: 300, 3: 310}
    assert known(2000, 0, False) == {2: 300}
    assert known(2100, 290, False) == {}


def test_an_enemy_decoy_and_hidden_health_deceive_the_team(recordings):
    arena = recordings[0].arena
    first, second, *rest = arena.unit_types
    kinds = (replace(first, hides_health=True), replace(second, disguise=first.id), *rest)
    units = np.array(
        [
            (1, 1, 0, 30, 1, 9, 9),
            (2, 2, 0, 30, 1, 9, 9),
            (3, 1, 1, 30, 1, 9, 9),
            (4, 2, 1, 30, 1, 9, 9),
            (5, 3, 1, 30, 1, 9, 9),
        ],
        UNIT,
    )
    observation = replace(
        Observations.single(0, units, np.zeros(4, np.float32)), sight=np.full(5, KNOWN | Sight.OURS, np.uint8)
    )
    seen = OwnSight(replace(arena, unit_types=kinds)).view(observation).units
    assert seen[["type", "health"]].tolist() == [(1, 30), (2, 30), (1, 100), (1, 100), (3, 30)]
