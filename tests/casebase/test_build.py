import errno
import json
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from casebase.domain.errors import UserError
from casebase.formats.casebase_file import BUNDLED, FILE_NAME, load_casebase, save_casebase
from casebase.formats.intake import list_files, take_in
from casebase.formats.recording.blocks import SIGNATURE
from casebase.formats.recording.reader import load_recording
from casebase.formats.recording.writer import write_recording
from casebase.models.build import build_casebase
from spring_cbr import play_mock
from tests.seats import under

EARLIER = (BUNDLED / FILE_NAME).read_bytes()[:1000]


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


def edition(path, source, checksum="", game="Slagfront 1", policy_failed=False, **facts):
    recording = load_recording(source)
    kinds = tuple(
        replace(kind, **{"damage": 10, "sight": 300, **facts}) for kind in recording.arena.unit_types
    )
    with path.open("wb") as stream:
        arena, ending = (
            replace(recording.arena, game=game, unit_types=kinds),
            replace(recording.ending, digest=path.name, policy_failed=policy_failed),
        )
        write_recording(stream, replace(recording, arena=arena, builds={"game": checksum}, ending=ending))


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        ({"damage": 20}, r"another version of Slagfront 1 .* such as \w+ in damage"),
        ({"game": "Slagfront edit-1"}, "another game"),
        ({"range": 7}, "in range"),
        ({"checksum": "b" * 16}, "the game's files differ"),
        ({"policy_failed": True}, "ended as policy_failed"),
    ],
)
def test_build_skips_and_names_an_edited_game_and_a_failed_policy(mock_recordings, tmp_path, edit, reason):
    editions = {
        "edited": edit,
        "from a lobby": {"checksum": "c" * 8},
        "played": {"checksum": "a" * 16},
        "played too": {"checksum": "a" * 16},
        "version 1": {"damage": 0, "sight": 0},
    }
    for name, changes in editions.items():
        edition(tmp_path / name, mock_recordings / "00.cbr", **changes)
    for _ in ("decoded", "cached"):
        intake = take_in(list_files([tmp_path]), tmp_path / ".summaries")
        assert [match.name for match in intake.matches] == list(editions)[1:]
        (skipped,) = intake.skipped
        assert skipped.file.endswith("edited")
        assert re.search(reason, skipped.reason)


def test_the_game_of_a_case_base_to_extend_comes_before_the_majority(mock_recordings, tmp_path):
    for name, damage in {"edited": 20, "edited too": 20, "original": 10}.items():
        edition(tmp_path / name, mock_recordings / "00.cbr", damage=damage)
    intake = take_in(list_files([tmp_path]), None, like=load_recording(tmp_path / "original").arena)
    assert [match.name for match in intake.matches] == ["original"]


def test_build_skips_and_names_what_was_no_fair_duel(mock_recordings, tmp_path):
    fair = load_recording(mock_recordings / "00.cbr")
    ours, theirs = fair.seats
    unfair = {
        "3 teams": replace(fair, seats=(ours, theirs, replace(theirs, team=2, ally=2))),
        "disabled": replace(fair, disabled=(1,)),
        "handicap": replace(fair, seats=(ours, replace(theirs, handicap=1.0))),
    }
    for name, recording in {**unfair, "fair": fair}.items():
        with (tmp_path / name).open("wb") as stream:
            write_recording(stream, recording)
    intake = take_in(list_files([tmp_path]), None)
    assert [match.name for match in intake.matches] == ["fair"]
    for skipped, name in zip(intake.skipped, unfair, strict=True):
        assert skipped.file.endswith(name)
        assert name in skipped.reason


@pytest.mark.parametrize("policy", ["pooled", "fixed", "explore"])
def test_a_recording_names_the_strategies_that_its_policy_chose(policy, tmp_path):
    decisions = play_mock(policy=policy, record=tmp_path / "match.cbr").decisions
    (match,) = take_in([tmp_path / "match.cbr"], None).matches
    assert all(made.strategy for made in decisions)
    assert decisions[0].strategy in decisions[0].reason
    assert {period.name for period in match.sides[0].periods} - {""} == {made.strategy for made in decisions}


def test_odd_names_and_links_among_the_recordings_do_no_harm(mock_recordings, tmp_path):
    shutil.copy(mock_recordings / "00.cbr", tmp_path / "caf\udce9.cbr")
    (tmp_path / "loop.cbr").symlink_to("loop.cbr")
    intake = take_in(list_files([tmp_path], tmp_path / FILE_NAME), tmp_path / ".summaries")
    assert [match.name for match in intake.matches] == ["caf?.cbr"]
    assert [skipped.file for skipped in intake.skipped] == [str(tmp_path / "loop.cbr")]


def test_someone_elses_arrays_are_not_replaced_by_a_case_base(mock_casebase, tmp_path):
    np.savez(tmp_path / FILE_NAME, mine=[7])
    with pytest.raises(UserError, match="is not a case base"):
        save_casebase(load_casebase(mock_casebase), tmp_path)
    assert np.load(tmp_path / FILE_NAME)["mine"] == [7]


def test_too_few_decided_games_says_how_many_are_needed(matches):
    games = [game for game in matches if game.outcome == "win"]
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
    (tmp_path / FILE_NAME).write_bytes(EARLIER)

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(UserError, match="No space left"):
        save_casebase(load_casebase(mock_casebase), tmp_path)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [EARLIER]


def test_a_kill_while_saving_leaves_the_old_case_base(mock_recordings, command, tmp_path):
    (tmp_path / FILE_NAME).write_bytes(EARLIER)
    dying = "import os; os.fsync = lambda _: os.kill(os.getpid(), 9); " + command[-1]
    run = subprocess.run([*command[:-1], dying, "build", mock_recordings, "--out", tmp_path], check=False)
    assert run.returncode == -9
    assert (tmp_path / FILE_NAME).read_bytes() == EARLIER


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
