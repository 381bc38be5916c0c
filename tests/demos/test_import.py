"""One real lobby match, and what `import` makes of its demo."""

import gzip
import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from bridge.demos.demo_file import read_demo
from bridge.demos.run import import_demos
from bridge.experiments.workers import Resources
from casebase.domain.observations import Sight
from casebase.formats.recording.reader import load_recording
from tests.demos.forged import altered, demo_bytes
from tests.demos.lobby_demo import RULES, host_match, install_game

pytestmark = pytest.mark.engine


@pytest.fixture(scope="module")
def match(command, plugin, tmp_path_factory):
    """The demo, what `serve` recorded, and the data folder with the game."""
    folder = tmp_path_factory.mktemp("lobby")
    demo, recording = host_match(command, plugin, folder)
    return demo, load_recording(recording), folder / "spring"


def run(paths, out, data):
    return import_demos(paths, out, [data], Resources(1), print, lambda *_: None)


def test_a_demo_gives_what_serve_recorded_and_is_replayed_only_once(match, tmp_path):
    demo, served, data = match
    (unpacked := tmp_path / "; a.sdf").write_bytes(gzip.decompress(demo.read_bytes()))
    first = run([unpacked], tmp_path / "out", data)
    (place,) = (tmp_path / "out").glob("*.cbr")
    imported = load_recording(place)

    seen = served.observations
    assert len(seen) == 15
    assert set(seen.neutral.units["side"]) == {1, 2}
    assert ((seen.units["health"] < 100) & (seen.units["built"] == 1)).any()
    enemies = seen.sight[seen.units["side"] == 1] & (Sight.OURS | Sight.OUR_RADAR)
    assert set(enemies) == {0, Sight.OUR_RADAR, Sight.OURS | Sight.OUR_RADAR}
    for ours, theirs in ((imported.observations, seen), (imported.last, served.last)):
        for name in ("frames", "sizes", "units", "income", "stock", "sight"):
            assert np.array_equal(getattr(ours, name), getattr(theirs, name)), name
        assert np.array_equal(ours.neutral.units, theirs.neutral.units)
    assert imported.arena == served.arena
    assert imported.ending == replace(served.ending, detail="a demo")
    seats = [(seat.name, seat.controller, seat.strategies) for seat in imported.seats]
    assert seats == [("AdaptiveAAI", "ai", []), ("Host", "human", [])]

    second = run([unpacked.rename(tmp_path / "renamed.sdf")], tmp_path / "out", data)
    assert [(each.imported, each.reused) for each in (first, second)] == [(1, 0), (1, 1)]
    assert list(second.recordings.values()) == [str(place)]


def test_a_game_that_differs_under_the_same_name_is_noticed(match, tmp_path):
    install_game(tmp_path / "spring", RULES.replace("2200", "2160"))
    # As the engine's own release spells its version, which Debian's build leaves empty.
    altered(read_demo(match[0]), tmp_path / "official.sdfz", engine="106")
    done = run([tmp_path / "official.sdfz"], tmp_path / "out", tmp_path / "spring")
    assert "desynchronises by 0:08" in done.skipped[0].reason
    assert (done.imported, list((tmp_path / "out").glob("*.cbr"))) == (0, [])


def test_skipped_demos_name_what_they_need(match, cli, tmp_path):
    source, _, data = match
    demo, folder = read_demo(source), tmp_path / "demos"
    folder.mkdir()
    altered(demo, folder / "left.sdfz", packets=demo.packets[: len(demo.packets) // 2])
    altered(demo, folder / "unchecked.sdfz", packets=[packet for packet in demo.packets if packet[0] != 33])
    altered(demo, folder / "game.sdfz", script=demo.script.replace(b"Variant 1", b"Variant 2"))
    altered(demo, folder / "map.sdfz", script=demo.script.replace(b"Steppe 1", b"Comet Catcher v3"))
    (folder / "engine.sdf").write_bytes(demo_bytes(engine="105.1.1-2511-g747f18b BAR105"))
    (folder / "torn.sdfz").write_bytes(source.read_bytes()[:-100])
    shutil.copy(folder / "torn.sdfz", folder / "twin.sdfz")

    done = cli("import", "demos", "--out", "out", "--data-dir", data, "--json", status=1)
    assert "nothing was imported" in done.stderr
    result = json.loads(done.stdout)
    reasons = {each["file"]: each["reason"] for each in result["skipped"]}
    assert (result["imported"], len(reasons)) == (0, 7)
    for name, reason in {
        "left.sdfz": "before its match was decided",
        "unchecked.sdfz": "without any checksum",
        "game.sdfz": "needs the game 'Variant 2'.",
        "map.sdfz": "needs the map 'Comet Catcher v3'.",
        "engine.sdf": "needs the engine '105.1.1-2511-g747f18b BAR105'. This is Spring 106,",
        "torn.sdfz": "cut off",
        "twin.sdfz": "duplicate of demos/torn.sdfz",
    }.items():
        assert reason in reasons[f"demos/{name}"]
