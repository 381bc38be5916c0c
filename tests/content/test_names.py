import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridge.content.lookup import choose_name
from bridge.content.lua import to_lua
from bridge.content.prepared import opposite_starts
from bridge.engine.log import EngineLog
from bridge.engine.start_script import start_script
from casebase.domain.errors import UserError

INSTALLED = {
    "Balanced Annihilation V9.46": ["Balanced Annihilation", "BA"],
    "Balanced Annihilation V15.8.2": ["Balanced Annihilation", "BA"],
    "Comet_Catcher_Redux v3.1": [],
}


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("balanced annihilation", "Balanced Annihilation V15.8.2"),
        ("ba", "Balanced Annihilation V15.8.2"),
        ("BALANCED ANNIHILATION v9.46", "Balanced Annihilation V9.46"),
        ("Balanced Annihilation 9.46", "Balanced Annihilation V9.46"),
        ("comet catcher redux", "Comet_Catcher_Redux v3.1"),
    ],
)
def test_names_match_in_any_case_with_or_without_the_version(typed, found):
    assert choose_name(typed, INSTALLED, "games") == found


def test_an_unknown_name_lists_the_closest_first():
    with pytest.raises(UserError, match="closest: 'Comet_Catcher"):
        choose_name("Comet Cather", INSTALLED, "maps")


@pytest.mark.parametrize(
    "name", ["a;IsHost=0", "a}", "{a", 'a"', "a\nb", "a\rb", "a]]..os.exit()", "[[a", "a\0"]
)
def test_a_name_cannot_extend_a_start_script(name):
    for sections in ({"GAME": {"MapName": name}}, {"GAME": {name: "x"}}):
        with pytest.raises(UserError, match="Rename it"):
            start_script(sections)


@given(st.text())
def test_any_text_stays_one_lua_string(text):
    first, *escaped = to_lua(text)[1:-1].split("\\")
    assert not set(first + "".join(escaped)) & set('"\n\r\0')
    assert (
        first.encode() + b"".join(bytes([int(part[:3])]) + part[3:].encode() for part in escaped)
        == text.encode()
    )


def test_the_furthest_starts_are_taken():
    assert opposite_starts([(10, 10), (20, 10), (900, 400)], 1000, 500) == ((10, 10), (900, 400))
    assert opposite_starts([(10, 10)], 1000, 500) == ((800, 100), (200, 400))


def test_only_the_referee_can_announce_a_result():
    log = EngineLog()
    log.feed(b"[t=1][f=9] <Player> [spring-cbr] result: frame 9 winner 0\n[t=1][f=12] [spring-cbr] res")
    assert log.result is None
    log.feed(b"ult: frame 12 winner 1\n")
    assert (log.result.frame, log.result.winner) == (12, 1)
