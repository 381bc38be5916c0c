"""A maker's own tables and map descriptions."""

import csv
import re
import zipfile

import pytest

from bridge.content.edited import copy_bundled_game, game_from_tables
from bridge.content.lookup import find_content
from bridge.content.map_description import read_terrain
from bridge.content.slagfront.archive import game_files
from bridge.content.slagfront.tables import read_tables
from bridge.match.runner import content_of, play_match
from bridge.match.spec import Scenario, duel
from casebase.domain.errors import UserError

CRATER = """name = "Crater"
size = 4
start = [0.8, 0.2]
metal = [[0.84, 0.16], [0.6, 0.3]]
[[ridges]]
from = [0.45, 0.45]
to = [0.55, 0.55]
width = 0.12
height = -160
"""


@pytest.fixture
def copy(tmp_path):
    copy_bundled_game(tmp_path / "copy")
    return tmp_path / "copy"


def change(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, path.read_text(), count=1, flags=re.MULTILINE)
    assert count
    path.write_text(text)


@pytest.mark.parametrize(
    ("table", "pattern", "replacement", "complaint"),
    [
        ("units", r"^(jackal.*)900", r"\g<1>9OO", "health is '9OO'. Give a whole number"),
        ("units", r"^(jackal.*)200", r"\g<1>0", "metal is '0'"),
        ("units", r"^(jackal.*)200", r"\g<1>-", "metal is '-'"),
        ("units", r"^(jackal.*)Jackal", r"\1Wild Dog", "16 cells, and the header has 15"),
        ("units", r"^(jackal.*)raider", r"\1dog", "shape is 'dog'. Give one of commander"),
        ("units", r"^(jackal.*)laser", r"\1lazer", "weapons.txt has no row named lazer.*such as laser"),
        ("units", r"^(jackal.*)bot_lab", r"\1botlab", "no row named botlab.*such as bot_lab"),
        ("units", r"^(jackal.*)bot_lab", r"\1mine", "made by mine, which cannot build"),
        ("units", r"^(jackal.*)105", r"\1-", "A static unit has a dash for speed"),
        ("units", r"^(jackal.*)125", r"\1-", "only some of weapon, dps and range"),
        ("units", r"^(jackal.*)-$", r"\1stealth=yes", "key=number"),
        ("units", r"^jackal", "mason", r"line \d+ is named mason too"),
        ("units", r"^jackal", "../jackal", "lower-case letters"),
        ("units", r"^(name.*)health", r"\1hp", "must name each of these columns.*Add health. Remove 'hp'"),
        ("units", r"^(jackal.*)900", r"\g<1>1,200", "can mean 1200 or 1.2"),
        ("units", r"^(jackal.*)900", r"\g<1>1.000", "can mean 1000 or 1"),
        ("units", r"^(jackal.*)900", r"\g<1>9,5", "Give a whole number"),
        ("units", r"^(jackal.*)-$", r"\1energymake=1,200", "can mean 1200 or 1.2"),
        ("weapons", r"^(laser.*)-$", r"\1# a cell is missing", "cells, and the header has 10"),
        ("weapons", r"^name", "ray BeamLaser 1 8 1 1 1 1 1 1\nname", "above the header"),
        ("weapons", r"^(laser +BeamLaser +)1.0", r"\g<1>nan", "reload is 'nan'"),
        ("weapons", r"^(laser.*8 +)1.0", r"\1-", "dash for light"),
        ("weapons", r"^(flak.*)1.0$", r"\1-", "can aim at nothing"),
    ],
)
def test_a_mistake_in_a_table_is_named_with_its_line(copy, table, pattern, replacement, complaint):
    path = copy / f"{table}.txt"
    text = path.read_text()
    line = text.count("\n", 0, re.search(pattern, text, re.MULTILINE).start()) + 1
    change(path, pattern, replacement)
    with pytest.raises(UserError, match=f"{table}.txt, line {line}: .*{complaint}"):
        find_content(str(copy), "Divide", ())


def test_a_game_needs_both_tables_and_a_commander_that_builds(copy):
    (copy / "units.txt").write_text((copy / "units.txt").read_text().replace("commander,", ""))
    with pytest.raises(UserError, match="nothing that commander makes"):
        read_tables(copy)
    (copy / "weapons.txt").unlink()
    with pytest.raises(UserError, match=r"weapons\.txt does not exist"):
        find_content(str(copy), "Divide", ())


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("size = 4", "size = 5", "size is 5. Give an even number"),
        ("size = 4", "size = 4.0", "size is 4.0"),
        ("size = 4", "size = ", "not valid TOML.*line 2"),
        ("size = 4", "sise = 4", "takes no key 'sise'"),
        ("size = 4", "", "needs size"),
        ('"Crater"', '"Crater;IsHost=0"', "name is"),
        ("[0.8, 0.2]", "[3200, 800]", "start is .* as fractions"),
        ("[0.8, 0.2]", "[0.2, 0.2]", "too close"),
        ("[0.6, 0.3]", "[0.0, 0.3]", "metal spot 2 is"),
        ("[0.6, 0.3]", "[0.5, 0.5]", "metal spot 2 at .* under water"),
        ("to = [0.55, 0.55]", "to = [0.2, 0.8]", "start at .* under water.*mirrored"),
        ("[[0.84, 0.16], [0.6, 0.3]]", "[0.84, 0.16]", "metal spot 1 is 0.84"),
        ("width = 0.12", "width = 0", "width of ridge 1 is 0"),
        ("height = -160", "height = nan", "height of ridge 1 is nan"),
        ("height = -160", 'height = -160\ndescription = "x"', "above the first"),
        ("[[ridges]]", "[ridges]", "Start each ridge"),
        pytest.param("[0.8, 0.2]", "[" * 50_000, "nested too deeply", id="brackets"),
        pytest.param("size", "a." * 50_000 + "size", "too large", id="dotted key"),
        pytest.param("[0.6, 0.3]", "[0.6, 0.3]," * 400_000, "the limit is 4 MB", id="metal"),
    ],
)
def test_a_mistake_in_a_description_is_named(tmp_path, old, new, complaint):
    (path := tmp_path / "crater.toml").write_text(CRATER.replace(old, new))
    with pytest.raises(UserError, match=f"crater.toml.*{complaint}"):
        read_terrain(path)


def test_files_from_a_windows_editor_are_read(copy):
    (copy / "units.txt").write_text((copy / "units.txt").read_text(), "utf-16", newline="\r\n")
    (copy / "crater.toml").write_text(CRATER, "utf-8-sig", newline="\r\n")
    assert read_tables(copy) == read_tables()
    assert read_terrain(copy / "crater.toml").size == 4


def save_as_a_spreadsheet(path, delimiter, quoting, comma):
    rows = [line.split() for line in path.read_text().splitlines() if not line.startswith("#")]
    with path.open("w", encoding="cp1252", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter, quoting=quoting)
        writer.writerows([["My café's name, and range"], [], [name.upper() for name in rows[0]] + ["", ""]])
        for row in rows[1:]:
            cells = ["" if cell == "-" else cell.removesuffix(".0").replace(".", comma) for cell in row]
            cells[1:2] = [title.replace("_", " ") for title in cells[1:2]]
            writer.writerow([*cells, "", '# 5" dearer; naïve, yes'] if cells else [""] * 17)


@pytest.mark.parametrize("comma", ".,")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_tables_that_a_spreadsheet_saved_are_the_same_game(copy, delimiter, quoting, comma):
    name = game_from_tables(copy).name
    for table in ("units.txt", "weapons.txt"):
        save_as_a_spreadsheet(copy / table, delimiter, quoting, comma)
    assert game_from_tables(copy).name == name


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (" +", "\t\t"),
        ("(?m)(?<=.)$", " # it's 5\" wide"),
        ("(?m)^(.+)$", r'"\1",,'),
        ("Deep_Mine", '"Deep Mine"'),
        (" 2000 ", " 2,00E+03 "),
    ],
)
def test_tabs_comments_and_quotes_change_nothing_in_an_aligned_table(copy, pattern, replacement):
    (copy / "units.txt").write_text(re.sub(pattern, replacement, (copy / "units.txt").read_text()))
    assert read_tables(copy) == read_tables()


def test_a_spreadsheets_error_is_no_comment(copy):
    save_as_a_spreadsheet(copy / "weapons.txt", ";", csv.QUOTE_MINIMAL, ".")
    (copy / "weapons.txt").write_bytes((copy / "weapons.txt").read_bytes().replace(b"0.3", b"#N/A"))
    with pytest.raises(UserError, match="air is '#N/A'"):
        read_tables(copy)


@pytest.mark.parametrize(("rows", "complaint"), [(1000, "at most 1000 rows"), (50_000, "too large")])
def test_a_vast_table_is_refused(copy, rows, complaint):
    with (copy / "weapons.txt").open("a") as table:
        table.writelines(f"gun{number} Cannon 1 8 1 1 1 1 1 1\n" for number in range(rows))
    with pytest.raises(UserError, match=complaint):
        read_tables(copy)


def test_copying_again_keeps_an_edit(copy):
    change(copy / "weapons.txt", "^beam ", "ray  ")
    (copy / "units.txt").unlink()
    with pytest.raises(UserError, match="nothing was written"):
        copy_bundled_game(copy)
    assert "ray  " in (copy / "weapons.txt").read_text()
    assert not (copy / "units.txt").exists()


def test_a_copy_under_the_bundled_games_name_is_not_passed_over(copy, monkeypatch):
    monkeypatch.chdir(copy.rename(copy.with_name("slagfront")).parent)
    with pytest.raises(UserError, match=r"--game \./slagfront"):
        find_content("slagfront", "Divide", ())


@pytest.mark.engine
def test_an_unedited_copy_plays_as_the_bundled_game_and_an_edit_does_not(copy):
    def digest(*content):
        return play_match(duel(3, Scenario(*map(str, content), max_minutes=1))).digest

    bundled = digest("Slagfront", "Steppe")
    assert len(bundled) == 32
    assert digest(copy, copy / "maps/steppe.toml") == bundled
    change(copy / "units.txt", r"^(commander.*) 40 ", r"\1 60 ")
    assert digest(copy, copy / "maps/steppe.toml") not in (bundled, "")


@pytest.mark.engine
def test_any_edit_to_an_archive_changes_what_stored_matches_are_known_by(tmp_path):
    def checksums(files):
        with zipfile.ZipFile(tmp_path / "game.sdz", "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return content_of(Scenario(str(tmp_path / "game.sdz"))).checksums

    files, gadget = game_files(), "luarules/gadgets/commanders.lua"
    before, after = checksums(files), checksums(files | {gadget: files[gadget].replace(b"1000", b"2000")})
    assert before == content_of(Scenario()).checksums
    assert (after["game"] != before["game"], after["map"]) == (True, before["map"])
