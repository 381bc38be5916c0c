"""A difficulty is a rating, which the bot meets with less skill."""

import random
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import spring_cbr
from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.memory import Encounter
from casebase.domain.observations import UNIT
from casebase.features.summary import METAL, OWN, summarise
from casebase.formats.casebase_file import BUNDLED, load_casebase
from casebase.formats.recording.reader import load_recording
from casebase.policies.difficulty.levels import base_budget, next_difficulty, rating_of, skill_of

LEVELS = (0, 25, 50, 75, 100)


def rated(*ratings):
    casebase = load_casebase(BUNDLED)
    return casebase.with_league(replace(casebase.league, skill_ratings=list(ratings)))


def test_the_levels_lie_evenly_from_below_plain_aai_to_the_best():
    casebase = rated(-600, 0, 700, 850)
    assert [rating_of(level, casebase) for level in LEVELS] == [-150, 100, 350, 600, 850]
    assert skill_of(0, casebase) == pytest.approx(0.25)
    assert skill_of(50, casebase) == pytest.approx(0.5)


def test_expert_is_all_of_its_skill_even_where_less_rated_as_high():
    assert skill_of(100, rated(0, 500, 500)) == 1


def test_beginner_has_no_skill_even_where_more_rated_as_low():
    assert skill_of(0, rated(100, 100, 500)) == 0


def test_without_ratings_the_difficulty_is_the_skill():
    assert (rating_of(25, rated()), skill_of(25, rated())) == (None, 0.25)


def test_the_shipped_levels_are_far_apart_and_begin_below_plain_aai():
    ratings = [rating_of(level, load_casebase(BUNDLED)) for level in LEVELS]
    assert ratings[0] <= 0
    assert all(higher - lower >= 150 for lower, higher in pairwise(ratings))


def last_parameters(**options):
    return spring_cbr.play_mock(max_minutes=4, **options).decisions[-1].parameters


def test_a_higher_level_may_have_more_and_attacks_sooner():
    played = [last_parameters(difficulty=level) for level in LEVELS]
    for lower, higher in pairwise(played):
        assert lower["ARMY_BUDGET"] < higher["ARMY_BUDGET"]
        assert lower["ATTACK_MINUTE"] > higher["ATTACK_MINUTE"]
    assert played[-1] == last_parameters()


def test_the_base_may_grow_by_the_missing_mines_and_no_more():
    arena = load_casebase(BUNDLED).arena
    ids = {kind.name: kind.id for kind in arena.unit_types}
    units = np.zeros(5, UNIT)
    units["type"] = [ids[name] for name in ("commander", "mine", "mason", "sentry", "jackal")]
    mine, mason = 88, 132
    assert base_budget(arena, units, most_mines=1) == 0
    # The planner orders while its base costs less than the budget.
    assert mason + 2 * mine < base_budget(arena, units, most_mines=3) <= mason + 3 * mine


def forces(difficulty, folder):
    """Its mines and its stored metal at each observation from minute 3 on, against an opponent who stays at home."""
    path = folder / f"{difficulty}.cbr"
    passive = {"name": "passive", "ATTACK_MINUTE": 120}
    spring_cbr.play(difficulty=difficulty, opponent=passive, play_out=9, max_minutes=6, seed=4, record=path)
    recording = load_recording(path)
    seen = recording.observations
    mines = summarise(recording.arena, seen).counts[:, OWN] @ recording.arena.has_role("extractor")
    is_late = seen.frames > 3 * FRAMES_PER_MINUTE
    return mines[is_late], seen.stock[is_late, OWN, METAL]


@pytest.mark.engine
def test_a_lower_level_takes_fewer_mines_and_spends_what_they_give(tmp_path):
    (fewest, _), (some, stored), (most, _) = (forces(level, tmp_path) for level in (0, 50, 100))
    assert 1 <= fewest.max() < some.max() < most.max()
    assert stored.mean() < 250  # a quarter of what it can store


def test_it_spares_the_commander_until_the_play_out():
    priorities = [
        last_parameters(difficulty="expert", play_out=each)["COMMANDER_PRIORITY"] for each in (9, 2)
    ]
    assert priorities[0] < 0 <= priorities[1]


def series(strengths, seed):
    """Against an opponent whose strength is a difficulty. 100 of those are taken to be 1,000 Elo."""
    source, met = random.Random(seed), []
    for strength in strengths:
        level = next_difficulty(met)
        wins = source.random() < 1 / (1 + 10 ** ((strength - level) / 40))
        met.append(Encounter("game", "pooled", "Ann", "win" if wins else "loss", {"auto": level}))
    return met


@pytest.mark.parametrize("strength", [10, 40, 70])
def test_auto_soon_wins_about_half(strength):
    later = [each.outcome == "win" for seed in range(20) for each in series([strength] * 20, seed)[5:]]
    assert 0.4 < sum(later) / len(later) < 0.6


def test_auto_follows_a_player_who_improves():
    levels = [series([20] * 20 + [70] * 20, seed)[-1].note["auto"] for seed in range(20)]
    assert sum(levels) / len(levels) == pytest.approx(70, abs=10)


def test_auto_starts_from_what_the_memory_holds(tmp_path):
    def first_reason():
        return spring_cbr.play_mock(difficulty="auto", memory=tmp_path, max_minutes=0.2).decisions[0].reason

    assert "at difficulty 50" in first_reason()
    memory = tmp_path / "memory.json"
    memory.write_text(memory.read_text().replace('"timeout"', '"win"'))
    assert "at difficulty 25" in first_reason()
