import io
from dataclasses import replace

import pandas as pd
import pytest

import spring_cbr
from bridge.reports.exports import export_tables
from bridge.reports.sources import find_source
from casebase.domain.combat import Combat, Death, Harm
from casebase.formats.recording.blocks import UnreadableRecording
from casebase.formats.recording.reader import load_recording, parse_recording
from casebase.formats.recording.writer import write_recording
from tests.formats.test_released_formats import V1


@pytest.fixture
def old():
    return load_recording(V1 / "match.cbr")


def content(recording, combat):
    write_recording(stream := io.BytesIO(), replace(recording, combat=combat))
    return stream.getvalue()


def test_a_folder_is_summed_into_each_types_worth(old, tmp_path):
    hunter, prey, *_ = (
        kind for kind in old.arena.unit_types if kind.id not in old.observations.units["type"]
    )
    deaths = [
        Death(10, 30000, prey.id, 1, 100, hunter.id, 0),
        Death(20, 30001, prey.id, 1, 50, hunter.id, 0),
        Death(30, 30002, hunter.id, 0, 100, hunter.id, 0),  # by friendly fire
    ]
    combat = Combat(deaths, [Harm(0, hunter.id, prey.id, 3 * round(prey.health))])
    (tmp_path / "games").mkdir()
    for name, fought in {"a": combat, "b": combat, "uncounted": None}.items():
        (tmp_path / f"games/{name}.cbr").write_bytes(content(old, fought))
    export_tables(find_source(tmp_path / "games"), tmp_path / "worth.parquet", "worth", None)
    worth = pd.read_parquet(tmp_path / "worth.parquet")
    pd.testing.assert_frame_equal(worth, spring_cbr.load_recordings(tmp_path / "games").worth())
    row = worth.set_index("type").loc[hunter.name]
    assert row[["built", "lost", "kills"]].tolist() == [2, 2, 4]
    assert row["killed_value_per_cost"] == pytest.approx(1.5 * prey.cost / hunter.cost)
    assert row["damaged_value_per_cost"] == pytest.approx(3 * prey.cost / hunter.cost)


@pytest.mark.parametrize(
    "combat",
    [
        Combat([Death(1, 1, 999, 0, 100, 1, 1)], []),
        Combat([Death(1, 1, 1, 0, 100, 1, 3)], []),
        Combat([], [Harm(0, 1, 0, 5)]),
    ],
)
def test_an_unknown_type_or_side_is_refused(old, combat):
    with pytest.raises(UnreadableRecording, match="unknown type or side"):
        parse_recording(content(old, combat))


def test_two_versions_of_a_game_have_a_row_each(old, tmp_path):
    for version in "ab":
        (tmp_path / f"{version}.cbr").write_bytes(
            content(replace(old, builds={"game": version}), Combat([], []))
        )
    worth = spring_cbr.load_recordings(tmp_path).worth().query("type == 'commander'")
    assert worth[["game_checksum", "built"]].to_numpy().tolist() == [["a", 2], ["b", 2]]
