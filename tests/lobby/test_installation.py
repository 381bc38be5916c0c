import json
import re
from pathlib import Path

import pytest

from bridge.content.bundled import GAMES, bundled_maps
from bridge.content.edited import copy_bundled_game
from bridge.content.lookup import ask_unitsync
from bridge.engine.plugin import BOT_FOLDER, BOT_NAME
from bridge.lobby import installation
from bridge.lobby.files import ai_options, has_outdated_bot
from bridge.lobby.installation import MANIFEST, install_files, remove_files
from casebase.domain.errors import UserError

BOT = f"{BOT_FOLDER}/bot.so"
FIRST = {BOT: b"bot 1", "games/game.sdz": b"game", "maps/old.sdz": b"old map"}
SECOND = {BOT: b"bot 2", "games/game.sdz": b"game", "maps/new.sdz": b"new map"}


def contents(folder):
    """Folders too, as None."""
    paths = (path for path in folder.rglob("*") if path.name != MANIFEST)
    return {str(path.relative_to(folder)): None if path.is_dir() else path.read_bytes() for path in paths}


def files_in(folder):
    return {name: content for name, content in contents(folder).items() if content is not None}


@pytest.fixture
def spring(tmp_path):
    """A Spring folder with a map and an empty folder of the user's."""
    folder = tmp_path / "my spring é"
    for name in ("maps", "games"):
        (folder / name).mkdir(parents=True)
    (folder / "maps/mine.sd7").write_bytes(b"mine")
    return folder


def test_removing_leaves_the_folder_as_it_was(spring):
    before = contents(spring)
    install_files(spring, FIRST)
    assert files_in(spring) == FIRST | {"maps/mine.sd7": b"mine"}
    (spring / BOT_FOLDER / "team0/cfg").mkdir(parents=True)  # as a match leaves it
    assert sorted(remove_files(spring).removed) == sorted(FIRST)
    assert contents(spring) == before
    assert not (spring / MANIFEST).exists()
    assert remove_files(spring).removed == []


def test_links_are_upgraded_and_removed_like_files(spring):
    before, link = contents(spring), "engine/linux64/debian/spring"
    for target in (Path("/gone/old"), Path("/gone/new")):
        assert install_files(spring, {link: target}).written == [link]
    assert (spring / link).readlink() == target
    assert remove_files(spring).removed == [link]
    assert contents(spring) == before


def test_a_game_that_was_made_ready_outlasts_an_upgrade_but_not_a_removal(spring):
    ready = {"games/spring-cbr-other-lobby.sdz": b"ready"}
    install_files(spring, FIRST | ready)
    install_files(spring, SECOND)
    assert files_in(spring) == SECOND | ready | {"maps/mine.sd7": b"mine"}
    assert sorted(remove_files(spring).removed) == sorted(SECOND | ready)


def test_installing_again_upgrades(spring):
    install_files(spring, FIRST)
    assert install_files(spring, FIRST).written == []
    changes = install_files(spring, SECOND)
    assert (changes.written, changes.removed) == ([BOT, "maps/new.sdz"], ["maps/old.sdz"])
    assert files_in(spring) == SECOND | {"maps/mine.sd7": b"mine"}


@pytest.mark.parametrize(
    "put",
    [lambda path: path.write_bytes(b"theirs"), Path.mkdir, lambda path: path.symlink_to("../maps/mine.sd7")],
    ids=["file", "folder", "link"],
)
def test_something_in_the_way_stops_the_installation_before_any_change(spring, put):
    put(spring / "games/game.sdz")
    before = contents(spring)
    with pytest.raises(UserError, match=r"already has games/game\.sdz.*Move it away"):
        install_files(spring, FIRST)
    assert contents(spring) == before


def test_a_file_that_the_user_changed_is_neither_overwritten_nor_removed(spring):
    install_files(spring, FIRST)
    (spring / BOT).write_bytes(b"patched")
    with pytest.raises(UserError, match="changed since"):
        install_files(spring, SECOND)
    assert remove_files(spring).kept == [BOT]
    assert files_in(spring) == {BOT: b"patched", "maps/mine.sd7": b"mine"}


def test_the_users_own_copy_of_our_file_stays_theirs(spring):
    (spring / "games/game.sdz").write_bytes(b"game")
    install_files(spring, FIRST)
    remove_files(spring)
    assert files_in(spring) == {"games/game.sdz": b"game", "maps/mine.sd7": b"mine"}


@pytest.mark.parametrize("writes", range(4))
@pytest.mark.parametrize("then_install", [False, True])
def test_an_upgrade_that_is_cut_off_can_be_finished_or_removed(spring, monkeypatch, writes, then_install):
    before = contents(spring)
    install_files(spring, FIRST)
    allowed = iter([installation.write_atomically] * writes)
    with monkeypatch.context() as patch:
        patch.setattr(installation, "write_atomically", lambda *arguments: next(allowed)(*arguments))
        with pytest.raises(StopIteration):
            install_files(spring, SECOND)
    if then_install:
        install_files(spring, SECOND)
        assert files_in(spring) == SECOND | {"maps/mine.sd7": b"mine"}
    remove_files(spring)
    assert contents(spring) == before


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ("{", "damaged"),
        ("[]", "damaged"),
        (json.dumps({"version": 1, "files": {"maps/../../notes": []}, "folders": []}), "outside"),
        (json.dumps({"version": 2}), "newer"),
    ],
)
def test_a_manifest_that_cannot_be_trusted_removes_nothing(spring, manifest, cause):
    install_files(spring, FIRST)
    (spring / MANIFEST).write_text(manifest)
    with pytest.raises(UserError, match=cause):
        remove_files(spring)
    assert files_in(spring).keys() >= FIRST.keys()


@pytest.mark.engine
@pytest.mark.debians_spring
def test_a_lobby_lists_what_the_command_installs(cli, plugin, tmp_path):
    folder = tmp_path / ".spring"
    cache = str(plugin.folder.parents[1])
    user = {"HOME": str(tmp_path), "SPRING_WRITEDIR": "", "SPRING_CBR_CACHE": cache}
    assert json.loads(cli("install", "--json", **user).stdout)["folder"] == str(folder)

    listed = ask_unitsync((folder,))
    assert listed["bots"][BOT_NAME] == BOT_FOLDER.name
    assert set(listed["games"]) >= set(GAMES)
    assert set(listed["maps"]) >= set(bundled_maps())

    assert cli("install", "--remove", **user).stdout.startswith("Removed")
    assert not list(folder.iterdir())


@pytest.mark.engine
def test_a_game_in_which_the_bot_cannot_start_is_installed_with_a_notice(cli, tmp_path):
    copy_bundled_game(tmp_path / "broken")
    (tmp_path / "broken/rules/luarules/main.lua").write_text("this is no Lua")
    done = cli("install", "--data-dir", "spring", "--game", "broken")
    assert "is installed, but the bot did not start" in done.stderr
    assert list(tmp_path.glob("spring/games/spring-cbr-slagfront-edit-*.sdz"))


@pytest.mark.engine
def test_difficulty_comes_first_in_a_lobby_unless_the_service_is_remote(cli, tmp_path):
    def in_springlobbys_order(*flags):
        cli("install", "--data-dir", "spring", *flags)
        text = (tmp_path / "spring" / BOT_FOLDER / "AIOptions.lua").read_text()
        options = re.findall(r'key = "(\w+)"[^{}]*type = "(\w+)"', text)
        return [key for key, kind in sorted(options, key=lambda each: (each[1] == "list", each[0]))]

    usual = in_springlobbys_order()
    assert usual[0] == "difficulty"
    assert in_springlobbys_order("--remote-service") == ["keys", "service", *usual]


def test_a_bot_of_another_version_is_noticed(tmp_path):
    for content, is_outdated in ((ai_options(False), False), (ai_options(True), False), (b"return {}", True)):
        install_files(tmp_path, {f"{BOT_FOLDER}/AIOptions.lua": content})
        assert has_outdated_bot(tmp_path) == is_outdated
