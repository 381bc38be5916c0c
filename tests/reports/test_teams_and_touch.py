"""What a reader does on the pages of a match of teams, on a phone, and between two observations."""

import re
from dataclasses import replace

import numpy as np
import pytest
from selenium.webdriver import ActionChains, Keys

from casebase.domain.combat import Combat, Death
from casebase.domain.observations import UNIT, Observations
from casebase.features.summary import PHASE_NAMES
from casebase.tables import observation_table
from tests.reports.conftest import MARKUP
from tests.seats import with_our

pytestmark = pytest.mark.browser

PLACES = [(100, 100), (400, 400), (400, 300), (100, 200)]  # of teams 0 to 3, in squares of a map of 512
_POINT = """const [node, x, y] = arguments; node.scrollIntoView({block: 'center', inline: 'center'});
    const box = node.getBoundingClientRect(); return [box.left + x * box.width, box.top + y * box.height]"""


@pytest.fixture
def teams(recording):
    """Two against two. The commander of team 1 dies at frame 200, and the match goes on."""
    commander, sides = recording.arena.commanders[0], [0, 1, 1, 0]
    alive = [[0, 1, 2, 3], [0, 1, 2, 3], [0, 2, 3], [0, 2, 3]]
    owners = [team for each in alive for team in each]
    rows = [(team, commander, sides[team], 14 if team == 1 else 100, 1, *PLACES[team]) for team in owners]
    seen = Observations(
        127 * np.arange(4),
        np.array([*map(len, alive)]),
        np.array(rows, UNIT),
        np.zeros((4, 2, 2), np.float32),
        teams=np.array(owners, np.uint8),
    )
    seats = tuple(
        replace(recording.theirs, team=team, ally=sides[team], name=name, policy="none")
        for team, name in enumerate(["Ann", "Bob", "Cat", "Dan"])
    )
    return replace(
        recording,
        arena=replace(recording.arena, width=4096, height=4096),
        seats=seats,
        observations=seen,
        last=None,
        ending=replace(recording.ending, frames=400),
        combat=Combat([Death(200, 1, commander, 1, 100, commander, 0, 1)], []),
    )


@pytest.fixture
def phone(browser):
    metrics = {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    yield
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def tooltip_after(page, gesture, selector, across=0.5, down=0.5):
    x, y = page.run(_POINT, page.find(selector), across, down)
    if gesture == "point":
        page.browser.execute_cdp_cmd("Input.dispatchMouseEvent", {"type": "mouseMoved", "x": x, "y": y})
    else:
        for kind, points in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
            page.browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.browser.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")
    return "".join(page.texts("#tooltip"))


def test_each_of_four_players_has_a_name_and_a_colour(show, save, teams):
    page, places = show(save(teams)), np.divide(PLACES, 512).tolist()
    assert len({tuple(page.colour_at(*place)) for place in places}) == 4
    told = [tooltip_after(page, "point", "#map", *place) for place in places]
    wanted = ["(ours, team 0)", "Bob (enemy, team 1)", "Cat (enemy, team 2)", "Dan (ally, team 3)"]
    assert [name in text for name, text in zip(wanted, told, strict=True)] == [True] * 4


def test_the_first_commanders_death_has_a_line_and_a_mark(show, save, teams):
    page = show(save(teams))
    page.scrub(127)
    assert "14%" in page.texts("#standing td")
    page.scrub(254)
    assert "destroyed" in page.texts("#standing td")
    assert "The commander of Bob (enemy, team 1) was destroyed" in page.find("#summary").text
    assert page.run("return document.querySelectorAll('#curve .moment').length") == 1


def test_on_a_phone_a_tap_shows_a_units_details(show, save, teams, phone):
    assert "Cat (enemy" in tooltip_after(
        show(save(teams)), "tap", "#map", *np.divide(PLACES[2], 512).tolist()
    )


def test_on_a_phone_the_table_of_pairs_keeps_its_row_names(show, ratings, phone):
    page = show(ratings)
    assert "12" in tooltip_after(page, "tap", "#pairs tbody tr:nth-child(3) td:nth-child(3) button")
    left = "return arguments[0].getBoundingClientRect().left"
    page.run("document.querySelector('#pairs table').style.minWidth = '900px'")
    page.run("document.getElementById('pairs').scrollLeft = 300")
    assert page.run("return document.getElementById('pairs').scrollLeft") == 300
    assert page.run(left, page.find("#pairs tbody th")) >= 0


def test_a_click_on_a_players_score_lists_the_matches_as_that_player_saw_them(show, ratings):
    page = show(ratings)
    for row, column, told in ((2, 4, [MARKUP, "rush", "win"]), (3, 3, ["rush", MARKUP, "loss"])):
        page.find(f"#pairs tbody tr:nth-child({row}) td:nth-child({column}) button").click()
        assert [page.texts(f"#matches td:nth-child({each})") for each in (2, 3, 4)] == [
            [each] * 12 for each in told
        ]


def test_a_step_back_from_between_two_observations_goes_to_the_earlier(show, save, recording):
    page = show(save(recording))
    page.scrub(5 * 127 + 60)
    ActionChains(page.browser).send_keys(Keys.ARROW_LEFT).perform()
    assert page.frame() == 5 * 127


def test_a_link_made_just_before_a_decision_opens_before_it(show, save, recording):
    first = recording.decisions[0]
    page = show(save(with_our(recording, decisions=[first, replace(first, frame=1270, reason="later")])))
    page.scrub(1265)
    page.wait(lambda: "#0:42" in page.browser.current_url)
    page.browser.refresh()
    page.wait(lambda: page.run("return !document.body.ariaBusy"))
    assert page.frame() == 1265


def test_scouts_do_not_count_against_a_levels_budget(show, save, recording):
    scout = next(kind for kind in recording.arena.unit_types if kind.role == "scout")
    units = np.array([(id, scout.id, 0, 100, 1, 9, 9) for id in range(5)], UNIT)
    match = replace(recording, observations=Observations.single(0, units, np.zeros(4, np.float32)), last=None)
    page = show(save(with_our(match, goal="win", difficulty=25, strategies=[(0, {"ARMY_BUDGET": 0})])))
    assert page.find("#verdict").text == "Difficulty held"


def test_a_moment_has_one_phase_and_its_chance_is_rounded_once(show, save, recording, casebase):
    seen = observation_table(recording, casebase)
    step = int(seen["phase"].diff().idxmax())
    stale = replace(recording.decisions[0], frame=127 * step, phase=0)  # as a policy saw it through the fog
    page = show(save(with_our(recording, decisions=[stale])))
    page.scrub(127 * step)
    phase = PHASE_NAMES[seen["phase"][step]]
    assert phase in page.find("#reading").text
    assert phase in page.find("#decisions button").text

    percents = 100 * seen["win_chance"]
    awkward = percents[(percents % 1).between(0.45, 0.4999)]  # tenths would round these up to a half
    assert len(awkward)
    for step, percent in awkward[:3].items():
        page.scrub(127 * step)
        assert f" {percent:.0f}% to win" in page.find("#reading").text


def test_a_level_that_was_found_by_itself_has_only_the_rating_that_the_bot_named(show, save, recording):
    first = replace(recording.decisions[0], reason="at difficulty 30, a rating of +123")
    page = show(save(with_our(recording, goal="win", difficulty="auto", decisions=[first])))
    assert {*re.findall(r"(?:rated|rating of) (\S\d+)", page.find("body").text)} == {"+123"}
