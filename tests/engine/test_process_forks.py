"""Matches that are forked from one loaded engine."""

import os
import re
import signal

import pytest

from bridge.content.slagfront.archive import game_files
from bridge.engine import loaded, process
from bridge.engine.start_script import start_script, with_blanks
from bridge.match import runner as host
from bridge.match.runner import play_match, prepare
from bridge.match.spec import OurBot, Scenario, duel
from casebase.strategies.styles import ARMIES

SCENARIO = Scenario(max_minutes=3)


def script(seed, bot="AdaptiveAAI"):
    return start_script(
        {
            "GAME": {
                "GameID": bytes([seed] * 16).hex(" "),
                "MODOPTIONS": {"cbr_seed": seed, "seed": "the game's own"},
                "AI0": {"ShortName": "Other", "OPTIONS": {"seed": "the other bot's"}},
                "AI1": {"Team": 1, "ShortName": bot, "OPTIONS": {"seed": seed}},
            }
        }
    )


def test_only_the_seeds_and_our_bots_options_are_left_blank():
    one, other = with_blanks(script(7)), with_blanks(script(123))
    assert one.text == other.text
    assert "the game's own" in one.text
    assert "the other bot's" in one.text
    assert sorted(value.rstrip(b"\0") for value in one.values.values()) == [b"\7" * 16, b"7", b"7"]
    assert all(len(blank) == len(value) for blank, value in one.values.items())
    assert with_blanks(script(7, bot="Shard")) is None


@pytest.fixture
def loads(monkeypatch):
    """The engines that have been started to fork from."""
    prepare(SCENARIO, print)
    loaded.close_idle_engines()
    started, launch = [], loaded.launch
    monkeypatch.setattr(
        loaded, "launch", lambda *given, **named: started.append(launch(*given, **named)) or started[-1]
    )
    yield started
    loaded.close_idle_engines()


@pytest.mark.engine
def test_a_fork_plays_as_a_fresh_engine_does_whatever_came_before(loads, monkeypatch):
    strategies = list(ARMIES.values())
    specs = [
        duel(
            seed,
            SCENARIO,
            OurBot(parameters=strategies[seed]),
            OurBot(parameters=strategies[-seed]),
            team=seed % 2,
        )
        for seed in (1, 2)
    ]
    forked = [play_match(spec).digest for spec in (*specs, specs[0])]
    assert len(loads) == 1
    monkeypatch.setattr(process, "with_blanks", lambda script, at_branch: None)
    first, second = (play_match(spec).digest for spec in specs)
    assert first != second
    assert forked == [first, second, first]


@pytest.mark.engine
def test_an_idle_engine_that_has_died_is_replaced(loads):
    first = play_match(duel(1, SCENARIO))
    os.kill(loads[0].pid, signal.SIGKILL)
    again = play_match(duel(1, SCENARIO))
    assert (len(loads), again.outcome, again.digest) == (2, "timeout", first.digest)


@pytest.mark.engine
def test_a_fork_can_quit_by_itself(loads, monkeypatch):
    """The engine then waits for threads that the fork has replaced."""
    write, leave, ends = host.match_script, process.EngineProcess.__exit__, []
    monkeypatch.setattr(host, "match_script", lambda *given, quit_at_end: write(*given, quit_at_end=True))
    monkeypatch.setattr(
        process.EngineProcess,
        "__exit__",
        lambda engine, *rest: (ends.append(engine.quit_normally()), leave(engine, *rest))[1],
    )
    for seed in (1, 2):
        play_match(duel(seed, SCENARIO))
    assert (len(loads), ends) == (1, [True, True])


@pytest.fixture
def unpacked(tmp_path):
    """A match of a copy of the bundled game, and the file there that creates the commanders."""
    game = tmp_path / "copy.sdd"
    for name, content in game_files().items():
        (game / name).parent.mkdir(parents=True, exist_ok=True)
        (game / name).write_bytes(content)
    return duel(1, Scenario(game=str(game), max_minutes=1)), game / "luarules/gadgets/commanders.lua"


@pytest.mark.engine
def test_an_edit_to_the_game_reaches_the_next_match(unpacked):
    spec, rules = unpacked
    before, dates = play_match(spec), rules.stat()
    rules.write_text(rules.read_text().replace("START_STOCK = 1000", "START_STOCK = 0100"))
    os.utime(rules, ns=(dates.st_atime_ns, dates.st_mtime_ns))
    after = play_match(spec)
    assert before.outcome == after.outcome == "timeout"
    assert before.digest != after.digest


@pytest.mark.engine
def test_what_a_game_draws_as_it_starts_follows_the_matchs_seed_alone(unpacked, monkeypatch):
    """The engine's own seed differs between a fork and a fresh engine, as it does with any memory address."""
    spec, rules = unpacked
    drawing, places = re.subn(r'"commander", x,', '"commander", x + math.random(200),', rules.read_text())
    assert places == 1
    rules.write_text(drawing)
    forked = play_match(spec)
    monkeypatch.setattr(process, "with_blanks", lambda script, at_branch: None)
    assert (forked.outcome, forked.digest) == ("timeout", play_match(spec).digest)
