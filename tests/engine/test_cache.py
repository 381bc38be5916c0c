import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from bridge.engine.cache import cached_folder, damaged_folders, discard_damaged_folders, working_folder


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("SPRING_CBR_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def fill(folder):
    (folder / "sub").mkdir()
    (folder / "sub" / "data").write_text("right")
    (folder / "program").touch(0o755)
    (folder / "link").symlink_to("sub")


def change_unseen_by_stat(folder):
    before = (folder / "sub" / "data").stat()
    (folder / "sub" / "data").write_text("wrong")
    os.utime(folder / "sub" / "data", ns=(before.st_atime_ns, before.st_mtime_ns))


def redirect_link(folder):
    (folder / "link").unlink()
    (folder / "link").symlink_to("program")


def replace_by_file(folder):
    shutil.rmtree(folder)
    folder.touch()


DAMAGE = {
    "'sub/data' is missing": lambda folder: (folder / "sub" / "data").unlink(),
    "'sub' is missing, and 1 more": lambda folder: shutil.rmtree(folder / "sub"),
    "'sub/data' has changed": change_unseen_by_stat,
    "'sub/extra' has been added": lambda folder: (folder / "sub" / "extra").touch(),
    "'program' has changed": lambda folder: (folder / "program").chmod(0o644),
    "'link' has changed": redirect_link,
    "'pipe' has been added": lambda folder: os.mkfifo(folder / "pipe"),
    "it cannot be read (Not a directory)": replace_by_file,
    "its checksums cannot be read": lambda folder: folder.with_suffix(".seal").write_text("[1"),
}


@pytest.mark.parametrize("words", DAMAGE)
def test_damage_is_named_and_then_mended(words):
    folder = cached_folder("kind/key", fill)
    DAMAGE[words](folder)
    assert list(damaged_folders()) == [(folder, words)]
    assert cached_folder("kind/key", fill) == folder
    assert sorted(path.name for path in folder.iterdir()) == ["link", "program", "sub"]
    assert {path.name: path.read_text() for path in (folder / "link").iterdir()} == {"data": "right"}
    assert os.access(folder / "program", os.X_OK)


def test_rivals_fill_a_folder_once():
    drafts = []
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: cached_folder("kind/key", drafts.append), range(8)))
    assert len(drafts) == 1


def test_a_failed_fill_leaves_nothing_that_passes_for_whole():
    with pytest.raises(ZeroDivisionError):
        cached_folder("kind/key", lambda folder: (folder / "half").touch() or 1 / 0)
    assert not (cached_folder("kind/key", fill) / "half").exists()


def test_mending_leaves_what_a_link_points_to(tmp_path):
    (theirs := tmp_path / "game.sdd").mkdir()
    (theirs / "modinfo.lua").touch()
    folder = cached_folder("links/key", lambda folder: (folder / "game.sdd").symlink_to(theirs))
    (theirs / "edit.lua").touch()
    assert not list(damaged_folders())
    (folder / "extra").touch()
    discard_damaged_folders()
    assert not folder.exists()
    assert len(list(theirs.iterdir())) == 2


def test_a_build_tree_is_kept_until_it_is_damaged(root):
    tree = root / "build" / "key"
    for kept in ([], ["main.o"]):
        with working_folder(tree):
            assert [path.name for path in tree.iterdir()] == kept
            (tree / "main.o").write_text("code")
    (tree / "main.o").write_text("co")
    with working_folder(tree):
        assert not list(tree.iterdir())


def test_doctor_names_damage_of_each_kind_and_leaves_it(cli):
    kinds = ["build", "bundled", "links", "plugin", "rehearsed", "source", "stages"]
    for kind in kinds:
        (cached_folder(f"{kind}/key", fill) / "program").unlink()
    parts = json.loads(cli("doctor", "--json", status=1).stdout)["parts"]
    damaged = {part["part"]: part["detail"] for part in parts if part["status"] == "damaged"}
    assert list(damaged) == [f"Cache: {kind}" for kind in kinds]
    assert all("'program' is missing" in detail for detail in damaged.values())
    assert len(list(damaged_folders())) == len(kinds)
