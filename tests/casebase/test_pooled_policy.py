import io
import random
import re
from dataclasses import replace
from itertools import cycle, pairwise

import numpy as np
import pytest

from bridge.match.spec import OurBot, Scenario, duel
from bridge.mock.engine import play_mock_match
from casebase.domain.arena import MapTraits
from casebase.domain.outcomes import Goal, Outcome
from casebase.domain.parameters import DEFAULT_STRATEGY
from casebase.formats.casebase_file import BUNDLED, load_casebase, save_casebase
from casebase.formats.intake import list_files, take_in
from casebase.formats.settings import SpringSettings
from casebase.models.build import build_casebase
from casebase.policies.base import Context, Situation
from casebase.policies.pooled.policy import Pooled
from casebase.strategies.styles import STYLES
from tests import seats
from tests.seats import under

ANSWERS = {"rush": "armour", "armour": "skirmish", "skirmish": "rush"}


def against(style, seed, player):
    return duel(seed, Scenario(max_minutes=5), player, seats.style(style))


@pytest.fixture(scope="module")
def counters(tmp_path_factory):
    """A case base in which each style loses to its answer and beats the third, whatever happened on the field."""
    folder = tmp_path_factory.mktemp("counters")
    pairs = [(ours, theirs) for ours in ANSWERS for theirs in ANSWERS if ours != theirs] * 8
    for seed, (ours, theirs) in enumerate(pairs):
        play_mock_match(against(theirs, seed, seats.style(ours)), stream := io.BytesIO())
        (folder / f"{seed:02}.cbr").write_bytes(stream.getvalue())
    games = [
        replace(game, outcome=Outcome.WIN if ANSWERS[theirs] == ours else Outcome.LOSS)
        for game, (ours, theirs) in zip(take_in(list_files([folder]), None).matches, pairs, strict=True)
    ]
    save_casebase(build_casebase(games), folder)
    return folder


def test_the_opponent_model_names_styles_once_it_has_seen_them(counters):
    by_minute = {row["minute"]: row for row in load_casebase(counters).measures["opponent"]}
    assert by_minute[1]["strategy"] < 0.6
    assert by_minute[5]["strategy"] > 0.9


def test_memberships_are_fuzzy_and_add_up_to_play_styles(counters):
    model = load_casebase(counters).opponents
    memberships = model.memberships(np.array([0]), np.zeros((1, model.weights.shape[1] - 1)))
    assert ((memberships > 0) & (memberships < 1)).all()
    assert model.by_play_style(memberships)["aggressive"] == pytest.approx([1])


def test_opponents_without_a_name_are_told_apart_by_what_they_do(counters):
    matches = [
        replace(
            match,
            sides=(match.sides[0], replace(match.opponent, name="someone", style="", play_style="")),
            outcome=outcome,
        )
        for match, outcome in zip(
            take_in(sorted(counters.glob("*.cbr")), None).matches, cycle([Outcome.WIN, Outcome.LOSS])
        )
    ]
    armies = {name.partition(" with ")[2] for name in build_casebase(matches).opponents.strategies}
    assert armies == {"raiders", "assault", "long-range"}


@pytest.mark.parametrize("style", ANSWERS)
def test_it_finds_the_answer_to_each_opponent_and_cites_its_cases(counters, style):
    liking = {"armour": "PREFER_ASSAULT", "skirmish": "PREFER_LONG_RANGE", "rush": "PREFER_RAIDERS"}
    for goal, wanted in ((Goal.WIN, ANSWERS[style]), (Goal.LOSE, ANSWERS[ANSWERS[style]])):
        result = play_mock_match(against(style, 99, under("pooled", goal, casebase=counters)))
        last = result.decisions[-1]
        assert result.policy_error == ""
        assert last.parameters[liking[wanted]] == 1
        assert {case["game"] for case in last.cases} <= {
            game.name for game in load_casebase(counters).matches
        }
        assert last.cases


@pytest.mark.parametrize("policy", ["fixed", "random", "unmodelled", "explore"])
@pytest.mark.parametrize("goal", Goal)
def test_the_other_policies_play_and_repeat_themselves(counters, policy, goal):
    first, second = (
        play_mock_match(against("rush", 5, under(policy, goal, casebase=counters))) for _ in "12"
    )
    assert first.policy_error == ""
    assert first.decisions == second.decisions
    assert len(first.decisions) == 1 if policy == "fixed" else first.decisions


@pytest.mark.parametrize(("goal", "spares"), [(Goal.WIN, False), (Goal.TIE, True)])
def test_only_a_tie_spares_the_enemy_commander(goal, spares):
    decisions = play_mock_match(against("turtle", 3, under("pooled", goal, casebase=BUNDLED))).decisions
    assert {decision.parameters["COMMANDER_PRIORITY"] < 0 for decision in decisions} == {spares}


@pytest.mark.parametrize(
    ("goal", "names"),
    [("win", "rush|push|build-up|default|untrained"), ("tie", "level game"), ("lose", "loss")],
)
def test_exploring_tries_the_shipped_strategies_that_are_made_for_the_goal(goal, names):
    repertoire = load_casebase(BUNDLED).repertoire
    for seed in range(3):
        for made in play_mock_match(against("turtle", seed, under("explore", goal))).decisions:
            assert re.match(names, made.strategy)
            assert made.parameters == repertoire[made.strategy]


@pytest.fixture(scope="module")
def switches():
    """Each decision after the opening, with the one before it."""
    matches = [play_mock_match(against(style, 3, under("pooled", casebase=BUNDLED))) for style in STYLES]
    return [pair for match in matches for pair in pairwise(match.decisions)]


def test_it_switches_only_for_a_clearly_better_prospect(switches):
    figures = [re.findall(r"(?:win at|against) (\d+)%", switch.reason) for _, switch in switches]
    assert min(int(each[0]) - int(each[1]) for each in figures if len(each) > 1) >= 9


def test_its_control_opens_alike_and_never_switches():
    for style in STYLES:
        adapting, held = (
            play_mock_match(against(style, 3, under(policy, casebase=BUNDLED))).decisions
            for policy in ("pooled", "pooled-held")
        )
        assert held == adapting[:1]


def test_it_has_several_ways_to_lose():
    openings = {
        play_mock_match(duel(seed, Scenario(max_minutes=0.1), under("pooled", Goal.LOSE), OurBot()))
        .decisions[0]
        .strategy
        for seed in range(24)
    }
    assert len(openings) == 3
    assert all(name.startswith("loss") for name in openings)


def last_held(target, **options):
    player = under("pooled", Goal.TIE, target, casebase=BUNDLED, **options)
    return play_mock_match(against("turtle", 3, player)).decisions[-1]


def test_a_tie_builds_more_when_it_is_short_of_its_target():
    short, over = last_held(100), last_held(-100)
    assert short.parameters["ARMY_BUDGET"] > over.parameters["ARMY_BUDGET"]
    assert re.search(r"not clearly above the aim of \+100, so it builds and attacks", short.reason)
    assert re.search(r"it was \d+ above the aim of -100, so it only keeps pace", over.reason)


@pytest.mark.parametrize(("water", "opening"), [(0.6, "rush with"), (1.0, "untrained planner")])
def test_likings_from_land_are_not_taken_across_water(water, opening):
    casebase = load_casebase(BUNDLED / "balanced-annihilation")
    context = Context(
        arena=replace(casebase.arena, map_traits=MapTraits(5000, 30, water)),
        defaults=DEFAULT_STRATEGY,
        casebase=casebase,
        settings=SpringSettings(),
        random=random.Random(0),
    )
    assert Pooled(context).decide(Situation(0, 0, True, DEFAULT_STRATEGY, 0)).name.startswith(opening)
