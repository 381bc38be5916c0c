"""The backdrop of a match's map."""

import base64
import io
import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from bridge.content.bundled import zipped
from bridge.content.lookup import ask_unitsync
from bridge.content.map_archive import map_files
from bridge.content.terrain import Ridge, Terrain
from bridge.engine.cache import cached_folder
from bridge.reports.backdrops import Backdrops
from casebase.domain.observations import UNIT, Observations


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("SPRING_CBR_CACHE", str(tmp_path / "cache"))


def on(recording, name, width, height):
    return replace(recording, arena=replace(recording.arena, map=name, width=width, height=height))


def colour_at(ground, across, down):
    image = Image.open(io.BytesIO(base64.b64decode(ground["image"].partition(",")[2])))
    return np.array(image.getpixel((int(across * image.width), int(down * image.height))))


def test_a_bundled_map_is_known_by_its_name_and_size(recording):
    assert not Backdrops().of(on(recording, "Lakes 1", 5120, 5120))["isSketch"]
    assert Backdrops().of(on(recording, "Lakes 1", 4096, 4096))["isSketch"]


def test_an_unknown_map_is_sketched_from_the_units(recording):
    mine = next(kind.id for kind in recording.arena.unit_types if kind.role == "extractor")
    units = np.array([(id, mine, 0, 100, 1, x, 64) for id, x in enumerate((384, 386))], UNIT)
    seen = Observations.single(0, units, np.zeros(4, np.float32))
    ground = Backdrops().of(replace(on(recording, "Elsewhere", 4096, 2048), observations=seen))
    assert ground["metal"] == [(0.75, 0.25)]
    assert colour_at(ground, 0.75, 0.25).sum() > colour_at(ground, 0.25, 0.75).sum() + 20


@pytest.mark.engine
def test_another_map_is_read_from_its_archive_or_from_an_earlier_match(recording, tmp_path):
    pond = Terrain("Pond", "", 2, (0.8, 0.2), ((0.25, 0.75),), (Ridge((0.3, 0.3), (0.3, 0.3), 0.2, -150),))
    (data := tmp_path / "data" / "maps").mkdir(parents=True)
    (data / "pond.sdz").write_bytes(zipped(map_files(pond)))
    match = replace(on(recording, "Pond 1", 1024, 1024), builds={"map": "c0ffee"})
    ground = Backdrops([data.parent]).of(match)
    assert sorted(ground["metal"]) == [(0.25, 0.75), (0.75, 0.25)]
    (red, _, blue), (dry_red, _, dry_blue) = colour_at(ground, 0.3, 0.3), colour_at(ground, 0.7, 0.7)
    assert blue > red
    assert dry_blue < dry_red

    details = {"relief": ask_unitsync((data.parent,), "Pond 1"), "checksums": {"map": "c0ffee"}}
    cached_folder("stages/one", lambda folder: (folder / "details.json").write_text(json.dumps(details)))
    assert Backdrops().of(match) == ground
    assert Backdrops().of(replace(match, builds={"map": "edited"}))["isSketch"]
