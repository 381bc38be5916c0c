"""The table of worth, and the army that is chosen from it."""

import random
from dataclasses import replace

import numpy as np
import pytest

from casebase.domain.combat import Harm
from casebase.domain.observations import UNIT, Observations
from casebase.domain.parameters import DEFAULT_STRATEGY, UNTRAINED_PLANNER, is_liking, liking_name
from casebase.formats.casebase_file import BUNDLED, load_casebase, pack_casebase, parse_casebase
from casebase.formats.settings import SpringSettings
from casebase.models.unit_worth import Exchange, learn_exchanges, worth_in
from casebase.policies.adviser import Adviser
from casebase.policies.army.answering import Answering, answering
from casebase.policies.assembly import assembled
from casebase.policies.base import Context
from casebase.policies.controls import throughout
from casebase.policies.pooled.policy import Pooled
from casebase.tables import matchup_table

ARENA = load_casebase(BUNDLED).arena
IDS = {kind.name: kind.id for kind in ARENA.unit_types}
BEATS = {"bulldog": "jackal", "lancer": "bulldog", "jackal": "lancer"}


def cycle(harm=900):
    wins = [Exchange(winner, loser, harm, 300) for winner, loser in BEATS.items()]
    return (*wins, *(Exchange(loser, winner, 300**2 / harm, 300) for winner, loser in BEATS.items()))


def ratio(exchanges, ours, theirs):
    return worth_in(ARENA, exchanges).ratios[IDS[ours] - 1, IDS[theirs] - 1]


class Bot:
    def __init__(self, exchanges=None, strategy=UNTRAINED_PLANNER, **context):
        facts = {"arena": ARENA, "defaults": DEFAULT_STRATEGY, "casebase": None, "settings": SpringSettings()}
        policy = answering(throughout(strategy, "opening"), exchanges or cycle())
        self.adviser = Adviser(policy, Context(**facts, random=random.Random(0), **context), DEFAULT_STRATEGY)
        self.decisions, self.frame = [self.adviser.advise(None)], 0

    def sees(self, ours, theirs, allied=(), income=10, times=2):
        """A name that ends in a question mark is of an unfinished unit."""
        named = [(name, team) for team, names in enumerate((ours, theirs, allied)) for name in names]
        units = np.zeros(len(named), UNIT)
        units["id"], units["type"] = range(len(named)), [IDS[name.rstrip("?")] for name, _ in named]
        units["side"], units["built"] = (
            [team % 2 for _, team in named],
            [not name.endswith("?") for name, _ in named],
        )
        for _ in range(times):
            self.frame += 127
            seen = Observations.single(self.frame, units, np.full((2, 2), income, np.float32))
            decision = self.adviser.advise(replace(seen, teams=np.array([team for _, team in named])))
            self.decisions += filter(None, [decision])
        return self

    @property
    def liked(self):
        likings = {name: self.decisions[-1].parameters.get(liking_name(name), 0) for name in IDS}
        return sorted((name for name in IDS if likings[name] > 0), key=likings.get, reverse=True)


def test_without_fights_the_definitions_decide():
    assert ratio((), "skywatch", "hornet") > 1 > ratio((), "bulldog", "hornet")
    assert ratio((), "jackal", "lancer") * ratio((), "lancer", "jackal") == pytest.approx(1)


def test_much_harm_overrules_the_definitions_and_little_does_not():
    little = tuple(each._replace(done=each.done / 1e4, expected=each.expected / 1e4) for each in cycle())
    defined = ratio((), "bulldog", "jackal")
    assert ratio(cycle(), "bulldog", "jackal") == pytest.approx(3 * defined, rel=0.05)
    assert ratio(little, "bulldog", "jackal") == pytest.approx(defined, rel=0.05)


def test_it_learns_from_who_hurt_whom(matches):
    summary = matches[0].summary[:3]
    counts = np.zeros_like(summary.counts)
    counts[:, 0, IDS["jackal"] - 1] = counts[:, 1, IDS["bulldog"] - 1] = 9, 6, 3
    harms = [Harm(0, IDS["jackal"], IDS["bulldog"], 18_000), Harm(1, IDS["bulldog"], IDS["jackal"], 900)]
    upset = replace(matches[0], summary=replace(summary, counts=counts), harms=harms)
    learned = learn_exchanges([upset] * 10)
    assert ratio(learned, "jackal", "bulldog") > 2 > ratio((), "jackal", "bulldog")
    assert sum(each.done for each in learn_exchanges([upset] * 10, learned)) == pytest.approx(
        2 * sum(each.done for each in learned), rel=1e-3
    )
    assert learn_exchanges([replace(upset, harms=())], learned) == learned


def test_a_case_base_keeps_its_table():
    stored = parse_casebase(pack_casebase(replace(load_casebase(BUNDLED), exchanges=cycle())))
    worth = matchup_table(stored).set_index(["type", "against"])["worth"]
    assert len(worth) == 6
    assert all(worth[pair] > 2 for pair in BEATS.items())


@pytest.mark.parametrize("answers_pay", [True, False])
def test_the_default_policy_answers_unless_its_league_did_better_without(answers_pay):
    shipped = load_casebase(BUNDLED)
    stored = pack_casebase(shipped.with_league(replace(shipped.league, answers_pay=answers_pay)))
    facts = {"arena": ARENA, "defaults": DEFAULT_STRATEGY, "settings": SpringSettings()}
    context = Context(**facts, casebase=parse_casebase(stored), random=random.Random(0))
    assert isinstance(assembled(Pooled, context), Answering) == answers_pay


def test_it_builds_what_beats_the_enemy_and_says_so():
    bot = Bot().sees(["bot_lab"], ["bulldog"] * 3)
    assert bot.liked[0] == "lancer"
    assert bot.decisions[-1].reason.startswith(
        "against the enemy's Bulldog, it builds Lancer: Lancer is worth"
    )
    assert bot.decisions[-1].strategy == "opening"


def test_a_mixed_army_gets_a_mixed_answer():
    assert set(Bot().sees(["bot_lab"], ["bulldog", "bulldog", "hornet"]).liked) == {"lancer", "skywatch"}


def test_it_follows_a_change_of_army_and_keeps_quiet_until_then():
    bot = Bot().sees(["bot_lab"], ["bulldog"] * 3, times=20)
    assert len(bot.decisions) == 2
    assert bot.sees(["bot_lab"], ["lancer"] * 4, times=20).liked[0] == "jackal"


def test_a_factory_gives_the_army_away():
    bot = Bot().sees(["bot_lab"], ["commander"])
    assert not bot.liked
    assert bot.sees(["bot_lab"], ["motor_pool?"]).liked[0] == "lancer"
    assert "what the enemy's Motor Pool can make" in bot.decisions[-1].reason


def test_a_new_factory_is_for_a_team_that_can_pay_for_it():
    poor, rich = (Bot().sees(["commander", "bot_lab"], ["jackal"] * 5, income=each) for each in (10, 80))
    assert "bulldog" not in poor.liked
    assert rich.liked[0] == "bulldog"
    assert "in a new Motor Pool" in rich.decisions[-1].reason
    assert "jackal" in rich.liked  # meanwhile


def test_an_allys_factory_is_not_its_own():
    bot = Bot(has_allies=True).sees(["bot_lab"], ["jackal"] * 5, allied=["motor_pool"])
    assert bot.liked[0] == "jackal"


def test_aais_factories_get_no_answer():
    bot = Bot(strategy={"MAX_SCOUTS": 2}).sees(["bot_lab"], ["bulldog"] * 3)
    assert not any(map(is_liking, bot.decisions[-1].parameters))
