import re
from dataclasses import replace

import pytest

from bridge.content.prepared import PreparedContent
from bridge.engine.log import EngineLog
from bridge.engine.plugin import SOURCES
from bridge.match.options import MatchOptions, listed
from bridge.match.rules import applied, check_roles, notices_about, rules_of
from bridge.match.spec import duel
from bridge.match.start_script import match_script
from casebase.domain.errors import UserError
from casebase.domain.roles import ROLES, why_unfit
from casebase.formats.casebase_file import BUNDLED, load_casebase

CONTENT = PreparedContent(
    *("key", "War 1", "Land 1", (), (1000, 500), ((1, 1), (2, 2))),
    options={"fog": "1", "mode": "Classic", "startmetal": "1000"},
    choices={"fog": ["0", "1"], "mode": ["Classic", "Quick"]},
    numbers=["startmetal"],
    factions=("Red", "Blue"),
    lua_ais=(),
    checksums={},
)


@pytest.fixture(scope="module")
def arena():
    return load_casebase(BUNDLED).arena


@pytest.fixture
def roles(tmp_path):
    def read(text):
        (tmp_path / "roles.txt").write_text(text)
        return rules_of(MatchOptions(roles=tmp_path / "roles.txt"))

    return read


def test_the_roles_are_the_plugins():
    names = (SOURCES / "shim/unit_type.hpp").read_text().split("kRoleNames{")[1].split("}")[0]
    assert sorted(re.findall(r"\w+", names)) == sorted(ROLES)


def test_each_unit_fits_the_role_that_the_bot_gave_it(arena):
    assert [kind.name for kind in arena.unit_types if why_unfit(kind, kind.role, arena)] == []


@pytest.mark.parametrize(
    "text",
    [
        "# mine\nJackal Long Range  # it kites\nsolar = support",
        'solar = "support"\njackal = "long_range"',
        '{"jackal": "long-range", "solar": "support"}',
    ],
)
def test_a_roles_file_may_have_any_form_of_a_strategy_file(roles, text):
    assert roles(text).roles == (("jackal", "long_range"), ("solar", "support"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\njackal = hero", "line 2: 'hero' is no role. Use support, builder"),
        ("jackal", "line 1: cannot read 'jackal'"),
        ("jackal scout\njackal raider", "line 2: jackal has two roles"),
        ("jakal scout", "no unit type of Slagfront 1. The closest: jackal"),
        ("sentry raider", "but it is a building. Use support, extractor, defence"),
        ("bulldog factory", "but it moves"),
        ("solar factory", "does not build"),
        ("jackal builder", "does not build"),
        ("mason assault", "no weapon"),
        ("jackal bomber", "does not fly"),
        ("commander assault", "a side starts with it. Use builder."),
    ],
)
def test_a_wrong_role_is_refused(roles, arena, text, message):
    with pytest.raises(UserError, match=message):
        check_roles(roles(text), arena)


@pytest.mark.parametrize(
    "given",
    [
        {"modoptions": ["Fog=false", "mode = quick", "extra=a=b"], "starts": ["10,20", "900, 400"]},
        {"modoptions": {"fog": False, "mode": "Quick", "extra": "a=b"}, "starts": [(10, 20), (900, 400)]},
    ],
)
def test_options_and_starts_reach_the_start_script(given):
    rules = rules_of(MatchOptions(**{name: listed(value) for name, value in given.items()}))
    script = match_script(duel(0), applied(rules, CONTENT), "none")
    assert {"fog=0;", "mode=Quick;", "extra=a=b;", "startmetal=1000;"} < set(script.split())
    assert re.findall(r"StartPos[XZ]=(\d+)", script) == ["10", "20", "900", "400"]
    assert ["declares no option 'extra'" in notice for notice in notices_about(rules, CONTENT)] == [True]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"modoptions": ["fog"]}, "Write NAME=VALUE"),
        ({"modoptions": ["a=1;IsHost=0"]}, "without semicolons"),
        ({"modoptions": ["cbr_seed=1"]}, "sets the option cbr_seed itself"),
        ({"modoptions": ["fog=0", "FOG=1"]}, "two values"),
        ({"modoptions": ["mode=slow"]}, "Use Classic, Quick"),
        ({"modoptions": ["startmetal=lots"]}, "Give a number"),
        ({"starts": ["10,20"]}, "Give it twice"),
        ({"starts": ["10,20", "north"]}, "Give it twice"),
        ({"starts": ["10,20", "10.0,20"]}, "one place twice"),
        ({"starts": ["10,20", "10,600"]}, "10,600 is off the map. On Land 1, .* z between 0 and 500"),
        ({"starts": ["10,20", "nan,1"]}, "off the map"),
    ],
)
def test_a_wrong_option_or_start_is_refused(given, message):
    with pytest.raises(UserError, match=message):
        applied(rules_of(MatchOptions(**given)), CONTENT)


def test_the_seed_draws_a_random_faction_for_each_side():
    def sides(seed, content=CONTENT):
        script = match_script(duel(seed, factions=("Random", "random")), content, "none")
        return tuple(re.findall(r"Side=(\w+)", script))

    assert {sides(seed) for seed in range(30)} == {(a, b) for a in CONTENT.factions for b in CONTENT.factions}
    assert sides(0, replace(CONTENT, factions=("Only",))) == ("Only", "Only")


def test_the_error_that_kept_a_game_from_starting_comes_before_harmless_ones():
    lines = [
        '[unitdefs.lua] Error: removed the "boat" entry from the "yard" build menu',
        *(f"Error: Failed to load: shine{number}.lua  (no shaders)" for number in range(5)),
        "Error: Failed to load: initial_spawn.lua  (attempt to compare nil with number)",
    ]
    (log := EngineLog()).feed("".join(f"[t=00:00:01][f=-000001] {line}\n" for line in lines).encode())
    assert log.relevant_error.startswith(lines[-1])
    assert "build menu" not in log.relevant_error


def test_an_empty_roles_file_is_refused(roles):
    with pytest.raises(UserError, match=r"roles\.txt"):
        roles("# nothing yet")
