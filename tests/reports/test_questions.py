"""What a player asks of a match's page, in headless Chromium."""

from dataclasses import replace

import numpy as np
import pytest

from casebase import tables
from casebase.domain.combat import NO_KILLER, Combat, Death
from casebase.domain.observations import Sight
from casebase.domain.outcomes import Outcome
from tests.seats import with_our

pytestmark = pytest.mark.browser


@pytest.mark.parametrize(
    ("killer", "who", "remark"),
    [
        ((1, 0), " by our <b> (long-range)", ""),
        ((1, 1), " by the enemy's <b> (long-range)", ""),
        ((NO_KILLER, 2), "", " The engine named no killer."),
        (None, "", " This recording does not say what destroyed it."),
    ],
)
def test_the_page_says_who_killed_the_commander(show, save, decided, killer, who, remark):
    first, *others = decided.arena.unit_types
    arena = replace(
        decided.arena, height=2400, unit_types=(replace(first, title="<b>", role="long_range"), *others)
    )
    # An earlier unit had the commander's id, and another dies with it.
    deaths = [Death(50, 2, 2, 1, 100, 2, 0), Death(199, 3, 2, 1, 100, 2, 0)]
    combat = killer and Combat([*deaths, Death(200, 2, arena.commanders[0], 1, 100, *killer)], [])
    page = show(save(replace(decided, arena=arena, combat=combat)))
    assert page.find("#summary").text == (
        f"The enemy's commander was destroyed{who} at 0:06, in the south of the map (x 2048, z 2048).{remark} Show"
    )
    page.find("#summary .link").click()
    assert page.find("#ending").text == f"The enemy's commander was destroyed{who.split(' (')[0]}"


def test_a_decision_says_how_far_it_was_carried_out(show, save, ordered):
    units = [(1, "Gun", [1]), (2, "Gun", [2]), (3, "Gun", [2]), (4, "Walker", [3])]
    page = show(save(ordered([(0, "a", {"PREFER_ARTILLERY": 1}), (5, "b", {"PREFER_ARTILLERY": 0})], units)))
    assert page.texts("#decisions span:last-child") == ["75% carried out", ""]
    assert page.find("#army").text == (
        "It asked for artillery units. While it was in force, the bot began 4 combat units, 75% as asked: "
        "3 Gun ✓, 1 Walker."
    )
    page.scrub(5 * 127)
    assert page.find("#army").text.startswith("It asked for no particular army. No combat unit was begun")


def test_a_change_of_a_budget_is_not_listed_as_a_switch(show, save, ordered):
    page = show(save(ordered([(0, "a", {"MAX_SCOUTS": 2}), (2, "a", {"ARMY_BUDGET": 500}), (5, "b", {})])))
    assert page.texts("#decisions span:nth-child(4)") == ["at step 0", "at step 5"]
    assert len(page.texts("#curve .marker")) == 2
    assert page.texts("#adjustments td") == ["0:08", "ARMY_BUDGET 500", "at step 2"]
    page.find("#adjustments .link").click()
    assert page.frame() == 254


def test_a_transport_has_a_shape_of_its_own(show, save, ordered):
    page = show(save(ordered([], [(1, "Lifter", [0])])))
    picture = "return document.getElementById('map').toDataURL()"
    transport = page.run(picture)
    page = show(save(ordered([], [(1, "Plane", [0])])))
    assert page.run(picture) != transport
    assert "Transport" in page.texts("#shapes span")


@pytest.mark.parametrize(
    ("target", "outcome", "frames", "verdict", "words"),
    [
        (0, "loss", 2000, "Aim held", "fitness of 0.0 until 1:00, and then to play"),
        (4, "timeout", 1200, "Aim held", "for 100% of that time"),
        (20, "win", 2000, "Aim not held", "for 0% of that time"),
        (0, "loss", 1200, "Aim not held", "decided too early, at 0:40"),
    ],
)
def test_a_tie_that_is_played_out_is_judged_until_then(
    show, save, recording, target, outcome, frames, verdict, words
):
    ending = replace(recording.ending, outcome=Outcome(outcome), frames=frames)
    match = replace(recording, observations=recording.observations[0], ending=ending, last=None)
    page = show(save(with_our(match, goal="tie", target=target, play_out=1, decisions=[])))
    assert page.find("#verdict").text == verdict
    assert words in page.find("#summary").text


@pytest.mark.parametrize(("budget", "verdict"), [(1_000_000, "Difficulty held"), (0, "Difficulty not held")])
def test_the_difficulty_is_named_and_judged(show, save, recording, budget, verdict):
    strategies = [(0, {**recording.strategies[0][1], "ARMY_BUDGET": budget})]
    page = show(save(with_our(recording, goal="win", difficulty=25, strategies=strategies)))
    assert (page.find("#verdict").text, page.texts("#facts dd")[0]) == (verdict, "easy")
    assert "At difficulty easy, the bot's aim was to play " in page.find("#summary").text


def test_a_switch_lists_each_branch_with_its_control(show, save, recording):
    cases = [{"game": "a.cbr", "branch": "switched"}, {"game": "b.cbr", "branch": "held on"}]
    page = show(save(with_our(recording, decisions=[replace(recording.decisions[0], cases=cases)])))
    assert page.texts("#cases tbody td:nth-child(2) .word") == ["switched", "held on"]


def test_the_two_chances_say_which_is_which(show, save, recording):
    made = replace(recording.decisions[0], reason="it puts the chance of a win at 62%")
    page = show(save(with_our(recording, decisions=[made])))
    assert "50% to win, by the fitness alone" in page.find("#reading").text
    assert "A chance in a reason is a prospect" in page.find("#decisions-note").text


def test_the_two_counts_of_enemies_agree(show, save, ordered):
    match = ordered([], [(1, "Gun", [0], 1, 1), (2, "Gun", [0], 1, 1), (3, "Gun", [0], 1, 0)])
    seen = replace(match.observations, sight=np.full(3, Sight.OURS_KNOWN, np.uint8))
    page = show(save(replace(match, observations=seen)))
    assert page.texts("#standing :is(th, td):nth-child(2)") == ["Finished units", "0", "2"]
    assert page.find("#seen").text.startswith("Enemy units: 2 finished and 1 being built.")


def test_a_cited_case_opens_its_game(show, save, recording, casebase):
    number = tables.game_table(casebase)["final_fitness"].idxmax()
    game, cited = casebase.matches[number], casebase.cite(number, 1, 254, 1.0)
    # The same name in another case base is another game; without a digest, the name must do.
    cases = [cited, cited | {"digest": "other"}, {"game": game.name, "side": 0}]
    page = show(save(with_our(recording, decisions=[replace(recording.decisions[0], cases=cases)])))
    assert "not in this case base" in page.find("#cases").text
    assert page.texts("#cases tr:nth-child(2) .link") == []
    rises = []
    for row in (1, 3):
        page.find(f"#cases tr:nth-child({row}) .link").click()
        assert page.find("#game-name").text == game.name
        assert f"with seed {game.seed}" in page.find("#game").text
        heights = [
            float(point.split()[1]) for point in page.find("#game path.own").get_attribute("d").split("L")
        ]
        rises.append(heights[-1] < heights[0])
        page.find("#game button").click()
    assert (rises, page.texts("#game")) == ([False, True], [])
