import errno
import json
import shutil
import subprocess
from dataclasses import replace

import pytest

from casebase.domain.errors import UserError
from casebase.formats.casebase_file import FILE_NAME, load_casebase, save_casebase
from casebase.formats.intake import list_files, take_in
from casebase.formats.recording.blocks import SIGNATURE
from casebase.formats.recording.reader import load_recording
from casebase.formats.recording.writer import write_recording
from casebase.models.build import build_casebase
from tests.seats import under


def rewrite(source, path, arena=lambda arena: arena, **ending):
    recording = load_recording(source)
    with path.open("wb") as stream:
        changed = replace(recording.ending, digest=path.name, **ending)
        write_recording(stream, replace(recording, arena=arena(recording.arena), ending=changed))


def another_game(arena):
    return replace(
        arena, game="Other 2", unit_types=tuple(replace(kind, metal=1) for kind in arena.unit_types)
    )


def test_build_uses_the_good_files_and_names_the_others(cli, mock_recordings, tmp_path):
    folder = shutil.copytree(mock_recordings, tmp_path / "gämes and more")
    good = (folder / "00.cbr").read_bytes()
    (folder / "empty.cbr").touch()
    (folder / "truncated.cbr").write_bytes(good[:-40])
    (folder / "corrupt.cbr").write_bytes(good[:99] + bytes(9) + good[108:])
    (folder / "duplicate.cbr").write_bytes(good)
    (folder / "notes.txt").write_text("hello")
    (folder / "newer.cbr").write_bytes(SIGNATURE + b"\x09\x00")
    rewrite(folder / "00.cbr", folder / "another.cbr", another_game)
    rewrite(folder / "00.cbr", folder / "crash.cbr", outcome="crash")

    built = json.loads(cli("build", folder, "--out", "base", "--json").stdout)

    assert built["games"] == 24
    assert built["clusters"] == built["observations"] // 10
    reasons = {skipped["file"].rpartition("/")[2]: skipped["reason"] for skipped in built["skipped"]}
    assert "not a recording" in reasons.pop("notes.txt")
    assert len(reasons) == 7
    assert all(name.removesuffix(".cbr") in reason for name, reason in reasons.items())


def test_too_few_decided_games_says_how_many_are_needed(mock_recordings):
    games = [game for game in take_in(list_files([mock_recordings]), None).matches if game.outcome == "win"]
    with pytest.raises(UserError, match=r"needs 10 games .* there are 3\. Collect at least 7 more"):
        build_casebase(games[:3])


def test_adding_a_game_decodes_only_that_one(mock_recordings, tmp_path):
    files = list_files([mock_recordings])
    first = take_in(files[:-1], tmp_path)
    second = take_in(files, tmp_path)
    assert (first.decoded, second.decoded) == (23, 1)
    assert second.matches[0].summary.counts.tolist() == first.matches[0].summary.counts.tolist()
    (torn := next(tmp_path.iterdir())).write_bytes(torn.read_bytes()[:50])
    assert take_in(files, tmp_path).decoded == 1


def test_a_full_disk_leaves_the_old_case_base(mock_casebase, tmp_path, monkeypatch):
    (tmp_path / FILE_NAME).write_text("earlier")

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(UserError, match="No space left"):
        save_casebase(load_casebase(mock_casebase), tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_kill_while_saving_leaves_the_old_case_base(mock_recordings, command, tmp_path):
    (tmp_path / FILE_NAME).write_text("earlier")
    dying = "import os; os.fsync = lambda _: os.kill(os.getpid(), 9); " + command[-1]
    run = subprocess.run([*command[:-1], dying, "build", mock_recordings, "--out", tmp_path], check=False)
    assert run.returncode == -9
    assert (tmp_path / FILE_NAME).read_text() == "earlier"


def test_another_game_is_refused_and_another_map_gets_a_notice(mock_casebase):
    casebase = load_casebase(mock_casebase)
    assert casebase.check(casebase.arena) == ""
    assert "not Moon" in casebase.check(replace(casebase.arena, map="Moon"))
    with pytest.raises(UserError, match="differ from those of Other 2"):
        casebase.check(another_game(casebase.arena))


def test_calibrate_writes_settings_that_a_match_accepts(cli, mock_casebase, tmp_path):
    found = json.loads(cli("calibrate", mock_casebase, "--candidates", 5, "--out", "s.toml", "--json").stdout)
    assert found["searches"]["spring"]["trials"] == 24
    # A game that could retrieve itself would be foretold exactly.
    assert 0.5 < found["searches"]["spring"]["baseline"] < 0.999
    settings = under("paper", casebase=mock_casebase, settings=tmp_path / "s.toml").settings
    assert vars(settings) == found["settings"]
