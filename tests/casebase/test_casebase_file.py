import hashlib
import io
import os
import shutil
import zipfile
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest

from casebase.domain.errors import UserError
from casebase.formats.array_archive import pack_archive, unpack_archive
from casebase.formats.casebase_file import (
    FILE_NAME,
    load_casebase,
    pack_casebase,
    parse_casebase,
    save_casebase,
)
from casebase.models.build import build_casebase

V1 = Path(__file__).parents[1] / "formats" / "v1"


def assert_same(one, other):
    for part in ("arena", "matches", "parameter_names", "measures"):
        assert getattr(one, part) == getattr(other, part)
    for part in ("fitness_function", "index", "opponents", "pooled_cases"):
        for field in fields(getattr(one, part)):
            assert np.array_equal(*(getattr(getattr(base, part), field.name) for base in (one, other)))


@pytest.fixture(scope="module")
def content():
    return pack_casebase(load_casebase(V1))


def test_a_case_base_reads_back_whole(matches, mock_casebase):
    built = build_casebase(matches)
    assert_same(built, load_casebase(mock_casebase))


def test_version_1_keeps_all_that_it_stored():
    casebase, stored = load_casebase(V1), dict(np.load(V1 / FILE_NAME))
    del stored["manifest.json"]
    assert len(stored) == 23
    enemy = casebase.index.played[casebase.index.starts, 1]
    assert np.array_equal(enemy, stored.pop("history.enemy_strategy"))
    for name, array in stored.items():
        part, attribute = (
            name.replace("evaluation.", "fitness_function.")
            .replace("history.", "index.")
            .replace("experience.", "pooled_cases.")
            .split(".")
        )
        if attribute.endswith("_steps"):
            array = array.cumsum(axis=0, dtype="int16")
        if attribute in ("effects", "surprises"):
            array = array[..., :2]
        kept = getattr(getattr(casebase, part), attribute)
        if first_of_the_map := {"situations": 3, "effects": 4}.get(attribute):
            added = range(first_of_the_map, first_of_the_map + 3)
            assert not kept[:, added].any()
            kept = np.delete(kept, added, axis=1)
        assert np.array_equal(kept, array), name
    assert_same(casebase, parse_casebase(pack_casebase(casebase)))


def test_version_1_gets_its_opponents_styles():
    labels = {match.opponent: (match.style, match.play_style) for match in load_casebase(V1).matches}
    assert labels["aai"] == labels["random"] == ("unsteered", "balanced")
    assert (labels["air"], labels["turtle"]) == (("air", "aggressive"), ("turtle", "defensive"))


def test_a_replaced_file_is_loaded_anew_even_with_the_same_date(mock_casebase, tmp_path):
    path = Path(shutil.copy(V1 / FILE_NAME, tmp_path))
    before, date = load_casebase(tmp_path), path.stat().st_mtime_ns
    shutil.copy(mock_casebase / FILE_NAME, path)
    os.utime(path, ns=(date, date))
    after = load_casebase(tmp_path)
    assert (len(before.matches), len(after.matches)) == (12, 24)
    assert before.fingerprint != after.fingerprint == hashlib.sha256(path.read_bytes()).hexdigest()


def test_a_policy_cannot_write_to_a_case_base_that_other_matches_share():
    casebase = load_casebase(V1)
    for array in (
        casebase.fitness_function.unit_weights,
        casebase.pooled_cases.points,
        casebase.index.clusters,
    ):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


def test_a_flipped_bit_is_refused_unless_it_changes_nothing(content):
    """Every bit of the first entry and the end of the zip directory, and a sample of all the others."""
    whole, directory = parse_casebase(content), zipfile.ZipFile(io.BytesIO(content)).start_dir
    bits = [*range(8 * directory, 8 * (directory + 60)), *range(8 * (len(content) - 22), 8 * len(content))]
    bits += np.random.default_rng(0).integers(8 * len(content), size=200).tolist()
    errors = []
    for bit in bits:
        damaged = bytearray(content)
        damaged[bit // 8] ^= 1 << bit % 8
        try:
            assert_same(parse_casebase(bytes(damaged)), whole)
        except UserError as error:
            errors.append(str(error))
    assert len(errors) > len(bits) / 2
    assert all("not a readable case base" in error for error in errors)


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.99])
def test_a_cut_case_base_is_refused(content, tmp_path, share):
    (tmp_path / FILE_NAME).write_bytes(content[: int(share * len(content))])
    with pytest.raises(UserError, match=f"{FILE_NAME} is not a readable case base"):
        load_casebase(tmp_path)


@pytest.mark.parametrize(
    ("name", "edit", "message"),
    [
        ("version", lambda _: 99, r"format 99.*Upgrade"),
        ("version", lambda _: 0, "there is no version 0"),
        ("matches", lambda matches: matches[1:], "history.lengths is not int64 of matches"),
        ("parameter_names", lambda names: ["WARP", *names[1:]], "'WARP', which is not a parameter"),
        ("fitness.unit_weights", lambda weights: weights[1:], "not float64 of unit types"),
        ("fitness.unit_weights", lambda weights: weights * np.nan, "not finite"),
        ("experience.matches", lambda matches: matches + 1, "points beyond the matches"),
    ],
)
def test_parts_that_do_not_fit_together_are_refused(content, name, edit, message):
    archive = unpack_archive(content)
    part = archive.arrays if name in archive.arrays else archive.manifest
    part[name] = edit(part[name])
    with pytest.raises(UserError, match=message):
        parse_casebase(pack_archive(archive))


def test_the_same_case_base_gives_the_same_bytes(content, tmp_path):
    save_casebase(replace(parse_casebase(content), fingerprint=""), tmp_path)
    assert (tmp_path / FILE_NAME).read_bytes() == content
