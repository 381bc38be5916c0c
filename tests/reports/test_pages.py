"""The pages as a reader meets them, in headless Chromium. Any error in its console fails a test."""

from dataclasses import replace

import numpy as np
import pytest
from selenium.webdriver import ActionChains, Keys

from casebase import tables
from casebase.domain.clock import clock_time
from casebase.domain.observations import UNIT, Observations, Sight
from casebase.domain.outcomes import Outcome
from casebase.features.summary import PHASE_NAMES
from casebase.formats.casebase_file import BUNDLED, save_casebase
from casebase.models.casebase import League, Standing
from tests.reports.conftest import PAGE
from tests.seats import with_our

pytestmark = pytest.mark.browser

MARKUP = "</script><!--<img src=x onerror=alert(1)>$script"
OWN_COLOUR, ENEMY_COLOUR = [0, 103, 165], [245, 166, 35]


def test_scrubbing_moves_every_view(show, save, recording, casebase):
    page, row = show(save(recording)), tables.observation_table(recording, casebase).iloc[60]
    page.scrub(row["frame"])
    assert page.find("#clock").text.startswith(clock_time(int(row["frame"])))
    assert page.find("#reading").text.replace("\u2212", "-").startswith(f"{row['fitness']:+.1f}")
    assert page.texts("#standing td:nth-child(2)") == [f"{row[f'{side}_units']:.0f}" for side in tables.SIDES]
    model = tables.opponent_table(recording, casebase).query(f"frame == {row['frame']}")
    style = model.query("play_style == 'aggressive'")["membership"].sum()
    assert page.texts("#opponent .strong")[:2] == [f"{style:.0%}", "aggressive"]
    assert len(page.texts("#curve .marker")) == len(recording.decisions)
    assert page.texts("#curve .phase")


def test_units_are_drawn_where_they_are_and_move_between_observations(show, save, recording):
    arena, commander = (
        replace(recording.arena, map="Divide 1", width=4096, height=4096),
        recording.arena.commanders[0],
    )
    rows = [(7, 0, 400, 100), (40_000, 1, 100, 400), (7, 0, 200, 100)]
    units = np.array([(id, commander, side, 100, 1, x, z) for id, side, x, z in rows], UNIT)
    seen = Observations(np.array([0, 120]), np.array([2, 1]), units, np.zeros((2, 2, 2), np.float32))
    page = show(save(with_our(replace(recording, arena=arena, observations=seen), decisions=[])))
    ours, halfway, theirs = (400 / 512, 100 / 512), (300 / 512, 100 / 512), (100 / 512, 400 / 512)
    assert (page.colour_at(*ours), page.colour_at(*theirs)) == (OWN_COLOUR, ENEMY_COLOUR)
    assert page.colour_at(0.2, 0.2) != page.colour_at(0.5, 0.05), "the ridge stands out from the plain"
    page.scrub(60)
    assert page.colour_at(*halfway) == OWN_COLOUR != page.colour_at(*ours)
    page.scrub(120)
    assert page.colour_at(*theirs) != ENEMY_COLOUR


def test_play_pause_keys_and_dragging(show, save, recording):
    page = show(save(recording), "#1:00")
    assert page.frame() == 1800
    ActionChains(page.browser).send_keys(Keys.ARROW_RIGHT).perform()
    assert page.frame() == 15 * 127
    page.find("#play").click()
    page.wait(lambda: page.frame() > 2000)
    page.find("#play").click()
    paused = page.frame()
    page.browser.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")
    assert (page.frame(), page.find("#play").text) == (paused, "Play")
    drag = ActionChains(page.browser, duration=0).click_and_hold(page.find("#opponent svg"))
    drag.move_by_offset(-450, 0).release().perform()
    assert page.frame() == 0


def test_each_decision_shows_its_changes_and_cases(show, save, recording):
    page = show(save(recording))
    for number, decision in enumerate(recording.decisions, 1):
        assert decision.reason in page.texts("#decisions [aria-current]")[0]
        assert page.texts("#changes td:first-child") == list(decision.changed)
        assert page.texts("#cases td:first-child") == [case["game"][:-4] for case in decision.cases]
        assert page.frame() == decision.frame
        assert f"{number} of" in page.find("#decision-count").text
        ActionChains(page.browser).send_keys("]").perform()
    page.find("#decisions button").click()
    assert page.frame() == 0


def test_the_address_follows_the_player_and_opens_the_decision_listed_at_its_time(show, save, recording):
    number, decision = next((n, made) for n, made in enumerate(recording.decisions, 1) if made.frame % 30)
    page = show(save(recording), f"#{clock_time(decision.frame)}")
    assert f"{number} of" in page.find("#decision-count").text
    page.scrub(9000)
    page.wait(lambda: page.browser.current_url.endswith("#5:00"))


@pytest.mark.parametrize("focused", ["#decisions button", "#speed", "#play"])
def test_the_keys_work_wherever_the_focus_is(show, save, recording, focused):
    page = show(save(recording))
    page.run("arguments[0].focus()", page.find(focused))
    ActionChains(page.browser).send_keys(Keys.ARROW_RIGHT).perform()
    assert (page.frame(), page.find("#speed").get_property("value")) == (127, "30")
    ActionChains(page.browser).send_keys(" ").perform()
    assert page.find("#play").text == "Pause"


def test_going_back_stops_first_at_the_decision_in_force(show, save, recording):
    page, (*_, earlier, last) = show(save(recording)), recording.decisions
    page.scrub(last.frame + 60)
    for decision in (last, earlier):
        ActionChains(page.browser).send_keys("[").perform()
        assert page.frame() == decision.frame


def test_a_tooltip_follows_its_unit_under_a_resting_pointer(show, save, recording):
    arena = replace(recording.arena, width=4096, height=4096)
    units = np.array([(7, arena.commanders[0], 0, health, 1, 256, 256) for health in (100, 40)], UNIT)
    seen = Observations(np.array([0, 127]), np.array([1, 1]), units, np.zeros((2, 2, 2), np.float32))
    page = show(save(replace(recording, arena=arena, observations=seen)))
    ActionChains(page.browser, duration=0).move_to_element(page.find("#map")).perform()
    assert "100% health" in page.find("#tooltip").text
    page.scrub(127)
    assert "40% health" in page.find("#tooltip").text


def test_a_match_ends_with_the_commanders_death(show, save, decided):
    page = show(save(decided))
    page.scrub(127)
    assert (page.find("#verdict").text, page.texts("#ending")) == ("Goal met", [])
    assert page.texts("#standing td:last-child") == ["100%", "5%"]
    ActionChains(page.browser).send_keys(Keys.ARROW_RIGHT).perform()
    assert (page.frame(), page.texts("#ending")) == (200, ["The enemy's commander was destroyed"])
    assert page.texts("#standing td:last-child") == ["100%", "0%"]
    ActionChains(page.browser, duration=0).move_to_element(page.find("#map")).perform()
    assert page.find("#tooltip").text == "The enemy's commander was destroyed at 0:06"


def test_our_view_hides_what_we_did_not_see(show, save, recording):
    kinds = tuple(replace(kind, sight=400) for kind in recording.arena.unit_types)
    arena = replace(recording.arena, map="Divide 1", width=4096, height=4096, unit_types=kinds)
    known, radar = Sight.OURS_KNOWN, Sight.OURS_KNOWN | Sight.OUR_RADAR
    rows = [(0, 400, radar | Sight.OURS), (1, 370, radar | Sight.OURS), (1, 300, radar), (1, 200, known)]
    units = np.array([(x, arena.commanders[0], side, 100, 1, x, 100) for side, x, _ in rows[::-1]], UNIT)
    seen = replace(recording.observations[0], sizes=np.array([4]), units=units, teams=None)
    seen = replace(seen, sight=np.array([row[2] for row in rows[::-1]], np.uint8))
    page = show(save(replace(recording, arena=arena, observations=seen)))

    def enemies():
        return [page.colour_at(x / 512, 100 / 512) == ENEMY_COLOUR for x in (370, 300, 200)]

    assert enemies() == [True] * 3
    assert page.find("#seen").text.endswith("1 in sight and 1 on radar.")
    ActionChains(page.browser).send_keys("v").perform()
    assert enemies() == [True, False, False]
    assert page.colour_at(300 / 512, 100 / 512) == [255] * 3, "a blip"
    assert sum(page.colour_at(400 / 512, 130 / 512)) > sum(page.colour_at(400 / 512, 170 / 512)) + 100, "fog"


def test_names_stay_text(show, save, renamed):
    page = show(save(renamed(MARKUP), "<b>.cbr"))
    assert page.texts("#facts dd").count(MARKUP) == 4
    assert page.texts("#changes code") == page.texts("#cases code") == [MARKUP]
    assert page.browser.title.startswith("<b>.cbr")
    assert page.run("return document.querySelectorAll('img, b').length") == 0


def test_another_game_is_shown_without_fitness(show, save, recording):
    kinds = tuple(replace(kind, name=f"other_{kind.name}") for kind in recording.arena.unit_types)
    page = show(save(replace(recording, arena=replace(recording.arena, unit_types=kinds))))
    assert "units differ" in page.find("#notices").text
    assert page.find("#curve-title").text == "Lead in unit value"


@pytest.mark.parametrize("count", [0, 1])
def test_a_crash_at_the_start_is_shown(show, save, recording, count):
    seen = Observations.joined([recording.observations[0]] * count)
    ending = replace(recording.ending, outcome=Outcome.CRASH, frames=0, detail="out of memory")
    page = show(save(replace(recording, observations=seen, ending=ending)))
    assert page.find("h1").text == "Crashed after 0:00"
    assert "out of memory" in page.find("#notices").text


@pytest.mark.parametrize(("units", "stride", "is_thinned"), [(600, 20, False), (2400, 255, True)])
def test_45_minutes_stay_under_5_mb(show, save, crowded, tmp_path, units, stride, is_thinned):
    page = show(save(crowded(units, stride)), "#44:00")
    assert (tmp_path / PAGE).stat().st_size < 5_000_000
    assert ("one observation in 2" in page.find("#notices").text) == is_thinned
    assert page.texts("#standing td:nth-child(2)") == [f"{units // 2:,}"] * 2


def test_a_case_base(show, casebase, tmp_path):
    games = [replace(casebase.matches[0], name=MARKUP), *casebase.matches[1:]]
    save_casebase(replace(casebase, matches=games), tmp_path / "base")
    page = show(tmp_path / "base")
    assert page.texts("#games td:first-child") == [game.name for game in games]
    heaviest = tables.unit_weight_table(casebase).nlargest(1, "weight")["title"].item()
    assert page.texts("#weights td:first-child")[0] == heaviest
    assert [len(page.texts(f"#{chart} path.line")) for chart in ("accuracy", "recognition")] == [2, 2]
    assert page.texts("#clusters rect.solid")
    page.find("#filter").send_keys("loss")
    page.find("#games th:nth-child(6) button").click()
    lost = tables.game_table(casebase).query("outcome == 'loss'")["minutes"]
    assert page.texts("#games td:nth-child(6)") == [f"{minutes:.1f}" for minutes in sorted(lost)]


def test_a_filter_counts_its_rows_and_takes_a_hyphen_for_a_minus(show, casebase, casebase_folder):
    page, behind = show(casebase_folder), (tables.game_table(casebase)["final_fitness"] < -0.5).sum()
    assert page.find("#games-count").text == "24 games"
    assert set(page.texts("#games td:nth-child(3)")) == {"random"}
    page.find("#filter").send_keys("-")
    assert 0 < behind < 24
    assert page.find("#games-count").text == f"{behind} of 24 games"


def test_a_case_base_has_a_reliability_diagram_for_each_phase(show, casebase, casebase_folder):
    page, rows = show(casebase_folder), tables.reliability_table(casebase)
    assert page.texts("#reliability h3") == [PHASE_NAMES[phase] for phase in rows["phase"].unique()]
    assert "had not learned from it" in page.texts("section:has(#reliability) p")[0]
    assert len(page.texts("#reliability circle")) == len(rows)
    ActionChains(page.browser, duration=0).move_to_element(page.find("#reliability circle")).perform()
    chance, games, won = (rows[name][0] for name in ("chance", "games", "won"))
    assert page.find("#tooltip").text.startswith(f"Given {chance:.0%}, won {won} of {games} game")


def test_a_case_base_without_an_opponent_model(show, mock_casebase):
    page = show(mock_casebase)
    assert "Not measured" in page.find("#recognition-note").text
    assert "Payoff table" not in page.texts("h2")


def test_a_league(show, casebase, tmp_path):
    first, second = casebase.pooled_cases.names[:2]
    league = League(
        players=[MARKUP, first, second],
        payoffs=[[0, -0.5, 0.25], [0.5, 0, 0.1], [-0.25, -0.1, 0]],
        meetings=[[0, 4, 0], [4, 0, 2], [0, 2, 0]],
        mixture={second: 0.3, first: 0.7},
        best_single=first,
        standings=[Standing(100, {MARKUP: -0.2}), Standing(300, {MARKUP: 0.4})],
    )
    save_casebase(replace(casebase, league=league), tmp_path / "base")
    page = show(tmp_path / "base")
    assert sorted(page.texts("#results td:first-child")) == sorted(casebase.pooled_cases.names)
    assert page.texts("#payoffs tbody tr:nth-child(2) > *") == [f"2{first}", "+0.50", "", "+0.10"]
    assert page.texts("#payoffs .unmet") == ["+0.25", "\u22120.25"]
    assert page.texts("#mixture td") == [f"{first} best alone", "70%", "", second, "30%", ""]
    assert (page.texts("#strength .legend"), len(page.texts("#strength circle"))) == (
        [f"against {MARKUP}"],
        2,
    )


def test_a_case_base_shows_what_beats_what(show):
    page = show(BUNDLED)
    names = page.texts("#matchups tbody th")
    bulldog, jackal = (
        next(at for at, name in enumerate(names, 1) if unit in name) for unit in ("Bulldog", "Jackal")
    )
    (worth,) = page.texts(f"#matchups tbody tr:nth-child({bulldog}) td:nth-of-type({jackal})")
    assert float(worth) > 1.5


def test_an_evaluation_shows_rates_against_the_controls(show, evaluation):
    page = show(evaluation({"pooled": 15, "none": 8, MARKUP: 4}))
    assert {"75%", "41% to 95%", "8 of 20 · control"} <= set(page.texts("#rates text"))
    assert len(page.texts("#rates .interval")) == 3
    assert {"against none", "+35"} <= set(page.texts("#rate-differences text"))
    assert page.texts("#outcomes td:first-child") == ["pooled", "none", MARKUP]
    assert not {"Tie time", "Learning over a series"} & set(page.texts("h2"))


def test_an_evaluation_has_totals_by_opponent_and_by_round(show, evaluation):
    def in_series(number):
        return {"opponent": "air" if number < 12 else "pooled", "round": 1 + number // 2 % 5}

    page = show(evaluation({"pooled": 15, "none": 8}, fields=in_series))
    assert page.texts("#opponents small") == ["12 of 12", "8 of 12", "3 of 8", "0 of 8"]
    assert len(page.texts("#rounds circle")) == 10
    page.find("#opponents tr:last-child .link").click()
    assert page.find("#matches-count").text == "16 of 40 matches"


def test_an_evaluation_shows_its_maps_and_its_failures(show, evaluation):
    folder = evaluation(
        {"pooled": 15}, fields=lambda n: {"map": "AB"[n // 10], "policy_error": n == 0}, version=1
    )
    path = folder / "evaluation.json"
    path.write_text(path.read_text().replace('"reproducible": true', '"reproducible": false'))
    page = show(folder)
    assert page.find("h1").text == "pooled met its goal in 14 of 20 matches"
    assert page.texts("#maps small") == ["9 of 10", "5 of 10"]
    assert page.texts("#matches tr:first-child td")[2:5] == ["A", "policy failed", "no"]
    assert "cannot be reproduced" in page.find("#notices").text


def test_a_decision_without_fitness_shows_no_number(show, save, recording):
    made = [replace(recording.decisions[0], fitness=fitness) for fitness in (None, 7.0)]
    page = show(save(with_our(recording, decisions=made)))
    assert page.texts("#decisions span:nth-child(3)") == ["\u2013", "+7"]


@pytest.mark.parametrize(
    "way_back", [lambda page: page.find("#back").click(), lambda page: page.browser.back()]
)
def test_going_back_from_a_replay_finds_the_list_as_it_was(show, evaluation, store, decided, way_back):
    folder = evaluation(
        {"pooled": 15, "none": 8}, fields=lambda number: {"opponent": "a&b #%"[: 5 + number % 2]}
    )
    store(folder, decided, 3)
    page = show(folder)
    assert page.texts(".count") == ["2 opponents", "2 policies", "40 matches"]
    page.find("#opponents tr:last-child .link").click()
    page.find("#filter").send_keys("pooled win")
    for _ in range(2):
        page.find("#matches th:nth-child(6) button").click()
    page.find("#matches a").click()
    page.wait(lambda: page.texts("#verdict"))
    assert page.find("h1").text == "Won after 0:06"
    way_back(page)
    page.wait(lambda: page.texts("#matches a"))
    assert [page.find(id).get_property("value") for id in ("#against", "#filter")] == ["a&b #%", "pooled win"]
    assert page.texts("#matches td:nth-child(6)") == list("6543210")
    assert page.find("#matches-count").text == "7 of 40 matches"


def test_an_evaluation_of_ties(show, evaluation):
    page = show(evaluation({"pooled": 15, "none": 5}, ties=True, stopped_early=True))
    assert {"25.0", "15.0"} <= set(page.texts("#ties .strong"))
    assert "+10.0" in page.texts("#tie-differences .strong")
    assert "stopped" in page.find("#notices").text
