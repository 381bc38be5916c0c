import gzip
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridge.demos.demo_file import UnusableDemo, read_demo
from bridge.demos.run import list_demos
from bridge.demos.setup import Setup
from casebase.domain.errors import UserError
from tests.demos.forged import FRAME, SCRIPT, checksum, demo_bytes

WHOLE = demo_bytes(packets=[FRAME, checksum(0), FRAME])


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("demos") / "demo"

    def read(content):
        path.write_bytes(content)
        return read_demo(path)

    return read


def test_a_demo_reads_alike_packed_or_not(read):
    demo = read(WHOLE)
    assert (demo.engine, demo.setup.game, demo.setup.map, demo.last_frame) == (
        "106",
        "Slagfront 1",
        "Divide 1",
        1,
    )
    assert read(gzip.compress(WHOLE)) == demo


@pytest.mark.parametrize("content", [WHOLE, gzip.compress(WHOLE)], ids=["sdf", "sdfz"])
def test_a_demo_that_is_cut_anywhere_says_so(read, content):
    for size in range(2, len(content)):
        with pytest.raises(UnusableDemo, match="cut off"):
            read(content[:size])


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "it is empty"),
        (b"<html>Not found</html>", "not a Spring demo"),
        (b"\x1f\x8b" + bytes(100), "corrupt"),
        (WHOLE[:16] + b"\4" + demo_bytes(engine="0.82.7")[17:], "needs the engine '0.82.7'"),
        (demo_bytes(script="rubbish"), "no start script"),
    ],
)
def test_what_is_no_usable_demo_is_named(read, content, reason):
    with pytest.raises(UnusableDemo, match=reason):
        read(content)


@given(st.integers(0, len(WHOLE) - 1), st.binary(min_size=1, max_size=4))
def test_damage_is_either_harmless_or_reported(read, place, damage):
    try:
        demo = read(WHOLE[:place] + damage + WHOLE[place + len(damage) :])
    except UnusableDemo:
        return
    assert read(demo.for_replay("extra", "106")).setup.game == "Slagfront 1"


def test_a_replay_adds_its_mutator_and_heeds_only_the_players_checksums(read):
    script = SCRIPT[:-1] + "Mutator0=theirs;GameStartDelay=4;[PLAYER3]{Spectator=1;}}"
    quits = b"\x03\x04\x00\x00"
    copy = read(read(demo_bytes(script, [FRAME, checksum(1), checksum(0), quits])).for_replay("ours", "106"))
    assert (copy.setup.mutators, copy.setup.root.number("gamestartdelay", 9)) == (["theirs", "ours"], 0)
    assert [packet for packet in copy.packets if packet != FRAME] == [checksum(0)]
    assert read(demo_bytes(script, [FRAME, checksum(1)])).witnesses == {1}


def test_a_lobbys_script_is_understood():
    setup = Setup.parse(b"""// [AI9] {
    [Game]
    {
        GAMETYPE = "War; and Peace 2";  /* MapName=wrong; */
        mapname=Two [Hills] {v1};
        NumRestrictions=2;
        [restrict] { Unit0=Nuke; Limit0=0; Unit1=tank; Limit1=5; }
        [player0] { name=Host; spectator=1; }
        [player4] { name=[clan]Ann; team=2; }
        [ai0] { ShortName=KAIK; Team=5; [options] { team=2; } }
        [ai1] { ShortName=Helper; Team=2; }
        [team2] {} [team5] {} [team6] {}
        [modoptions] { link=http://example.invalid/x=1; empty=; }
    }""")
    assert (setup.game, setup.map) == ("War; and Peace 2", "Two [Hills] {v1}")
    assert setup.controllers() == [(True, "[clan]Ann"), (False, "KAIK"), (False, "")]
    assert (setup.playing, setup.disabled) == ({1}, {"nuke"})
    assert setup.options == {"link": "http://example.invalid/x=1", "empty": ""}


def test_folders_are_searched_for_demos_and_a_wrong_path_is_refused(tmp_path):
    with pytest.raises(UserError, match=r"no \.sdfz or \.sdf file"):
        list_demos([tmp_path])
    (tmp_path / "old").mkdir()
    for name in ("a.sdfz", "old/b.SDF", "notes.txt"):
        (tmp_path / name).touch()
    assert list_demos([tmp_path, tmp_path / "a.sdfz"]) == [tmp_path / "a.sdfz", tmp_path / "old/b.SDF"]
    with pytest.raises(UserError, match="does not exist"):
        list_demos([tmp_path, tmp_path / "missing.sdfz"])


@pytest.mark.parametrize(
    ("limit", "value", "reason"),
    [
        ("MAX_BYTES", len(WHOLE) - 1, "unpacks to over"),
        ("MAX_PACKETS", 3, "over 3 packets"),
        ("MAX_SCRIPT_BYTES", len(SCRIPT) - 1, "start script is over"),
        ("MAX_HOURS", 0, "lasts over"),
    ],
)
def test_a_demo_beyond_a_limit_is_refused(read, monkeypatch, limit, value, reason):
    monkeypatch.setattr(f"bridge.demos.demo_file.{limit}", value)
    with pytest.raises(UnusableDemo, match=reason):
        read(gzip.compress(WHOLE))


@pytest.mark.parametrize("opening", [b"[", b"/* ", b"a= "])
def test_a_script_of_unclosed_tokens_is_read_at_once(opening):
    started = time.process_time()
    assert Setup.parse(SCRIPT.encode() + opening * 100_000).game == "Slagfront 1"
    assert time.process_time() - started < 1
