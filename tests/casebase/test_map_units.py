"""A map may bring unit types of its own. The engine numbers types by name, so the game's own then shift."""

from dataclasses import replace

import numpy as np
import pytest

from bridge.reports.match_page import match_page
from casebase import tables
from casebase.domain.errors import UserError
from casebase.features.unit_types import type_names
from casebase.formats.casebase_file import load_casebase, pack_casebase, parse_casebase
from casebase.formats.intake import list_files, take_in, training_match
from casebase.formats.recording.reader import load_recording
from casebase.models.build import build_casebase


def with_own_unit(arena, map="Beach", name="a_crab"):
    crab = replace(arena.unit_types[0], name=name, role="scout", level=0, builds=())
    shifted = [
        replace(kind, id=kind.id + 1, builds=tuple(id + 1 for id in kind.builds)) for kind in arena.unit_types
    ]
    commanders = tuple(id + 1 for id in arena.commanders)
    return replace(arena, map=map, unit_types=(crab, *shifted), commanders=commanders)


def moved(recording, **names):
    units = recording.observations.units.copy()
    units["type"] += 1
    observations = replace(recording.observations, units=units)
    return replace(recording, arena=with_own_unit(recording.arena, **names), observations=observations)


@pytest.fixture(scope="module")
def recordings(mock_recordings):
    return [load_recording(path) for path in list_files([mock_recordings])]


def test_a_match_on_such_a_map_is_judged_as_on_any_other(recordings, mock_casebase):
    casebase, plain, beach = load_casebase(mock_casebase), recordings[0], moved(recordings[0])
    assert "but not Beach" in casebase.check(beach.arena)
    expected = tables.observation_table(plain, casebase)["fitness"].to_numpy()
    assert np.abs(expected).max() > 10
    assert tables.observation_table(beach, casebase)["fitness"].to_numpy() == pytest.approx(expected)
    page = match_page("beach", beach, casebase)
    assert page.data["judged"]
    assert "has not seen Beach" in page.notices[0]


def test_a_small_patch_is_named_and_another_game_is_refused(mock_casebase):
    casebase = load_casebase(mock_casebase)
    armed = tuple(replace(kind, damage=10, sight=300) for kind in casebase.arena.unit_types)
    casebase = replace(casebase, arena=(arena := replace(casebase.arena, unit_types=armed)))
    first, *others, last = armed
    patches = {
        "a_crab (new)": with_own_unit(arena, map=arena.map),
        f"{last.name} (gone)": replace(arena, unit_types=armed[:-1]),
        f"{first.name} (damage)": replace(arena, unit_types=(replace(first, damage=200), *others, last)),
        f"{last.name} (metal)": replace(arena, game="2", unit_types=(first, *others, replace(last, metal=1))),
    }
    assert casebase.check(arena) == ""
    for named, patched in patches.items():
        assert f"was built: {named}. It still works" in casebase.check(patched)
        assert len(casebase.for_arena(patched).fitness_function.unit_weights) == len(patched.unit_types)
    for change in ({"metal": 7}, {"name": "other"}):
        with pytest.raises(UserError, match="whose units differ"):
            casebase.check(replace(arena, unit_types=tuple(replace(kind, **change) for kind in armed)))


def test_a_case_base_of_several_maps_learns_what_one_of_a_single_map_does(recordings, mock_casebase):
    mixed = [
        (moved(each), each, moved(each, map="Reef", name="an_eel"))[number % 3]
        for number, each in enumerate(recordings)
    ]
    casebase = parse_casebase(pack_casebase(build_casebase([training_match(each, "m") for each in mixed])))
    single = load_casebase(mock_casebase)
    assert set(type_names(casebase.arena)) == {"a_crab", "an_eel", *type_names(single.arena)}
    assert casebase.maps == ["Beach", "Mock", "Reef"]
    assert [casebase.check(each.arena) for each in mixed[:3]] == ["", "", ""]
    weights = casebase.for_arena(single.arena).fitness_function.unit_weights
    assert weights == pytest.approx(single.fitness_function.unit_weights, rel=0.02)


def test_build_takes_in_several_maps_but_not_two_sets_of_units_on_one(recordings, tmp_path, monkeypatch):
    by_content = {
        b"plain": recordings[0],
        b"plain too": recordings[1],
        b"beach": moved(recordings[2]),
        b"edited": moved(recordings[3], map="Mock", name="a_new_tank"),
    }
    for content in by_content:
        (tmp_path / content.decode()).write_bytes(content)
    monkeypatch.setattr("casebase.formats.intake.read_content", lambda path: path.read_bytes())
    monkeypatch.setattr("casebase.formats.intake.parse_recording", by_content.get)
    intake = take_in(list_files([tmp_path]), None)
    assert [match.name for match in intake.matches] == ["beach", "plain", "plain too"]
    assert [skipped.file for skipped in intake.skipped] == [str(tmp_path / "edited")]
