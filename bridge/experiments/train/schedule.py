"""From a game to a case base that plays it well: what a training starts from, and what it leaves."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path, PurePath

from bridge.engine.system import Notify
from bridge.experiments.batch import Batch, opponents_in_turn, scenarios_of
from bridge.experiments.build import store
from bridge.experiments.journal import Journal
from bridge.experiments.options import TrainOptions
from bridge.experiments.runner import BatchResult, open_runner, totals
from bridge.experiments.train.budget import BudgetSpent, MatchBudget
from bridge.experiments.train.roster import DEFAULT, Roster, member
from bridge.experiments.train.seasons import Seasons
from bridge.experiments.train.skills import matches_for_skills, rate_skills
from bridge.experiments.train.stand_ins import stand_in
from bridge.match.options import PolicyLike
from bridge.match.players import named_strategy
from bridge.match.policies import short_name
from bridge.match.rules import check_equal_terms
from bridge.match.runner import content_of, prepare
from bridge.match.sessions import QUIET, Callbacks
from bridge.match.spec import Factions, OurBot, Scenario
from bridge.match.steering import Steering, loaded_casebase
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Goal
from casebase.domain.parameters import DEFAULT_STRATEGY, Strategy
from casebase.features.training_match import TrainingMatch
from casebase.formats.casebase_file import SHIPPED, check_destination, shipped_for
from casebase.formats.inputs import real_path, user_path
from casebase.models.build import FEWEST_DECIDED_GAMES, build_casebase, decided_count
from casebase.models.casebase import CaseBase
from casebase.models.extension import extend_casebase
from casebase.models.naming import unused


@dataclass(frozen=True)
class TrainingResult(BatchResult):
    games: int  # matches of the training, whether played now or earlier
    casebase: str  # its folder
    strategies: list[str]  # the repertoire
    mixture: dict[str, float]  # how often a match to win opens with each


def train(folder: Path, options: TrainOptions, callbacks: Callbacks = QUIET) -> TrainingResult:
    """It keeps no state but its matches. Run again, it takes the same course and finds them stored."""
    batch, scenarios = Batch.of(options), scenarios_of(options)
    check_equal_terms(scenarios[0].rules, "train")
    seeds, steering = (
        batch.training_seeds,
        Steering(casebase=loaded_casebase(options.casebase), timeout=options.policy_timeout),
    )
    out, notify = folder if options.out is None else user_path(options.out), callbacks.notify
    earlier = _earlier_casebase(options, scenarios[0], out, notify)
    if earlier is None and options.games < FEWEST_DECIDED_GAMES:
        raise UserError(
            f"--games {options.games} is too few to learn from: a case base needs {FEWEST_DECIDED_GAMES} decided "
            "matches, and the first strategy takes about 170. Give a larger --games."
        )
    met = [stand_in(each, options.memory, earlier, notify) for each in options.opponents]
    roster = _roster(met, steering.for_opponents(options.opponent_casebase), scenarios[0])
    given = _members(
        [
            *(_winners(earlier) if earlier else []),
            *(named_strategy(each, steering, scenarios[0]) for each in options.strategies),
        ],
        roster.names,
    )
    all_factions = content_of(scenarios[0]).factions or [None]
    ours, theirs = ([side] if side else all_factions for side in options.factions)
    factions: list[Factions] = list(product(ours, theirs))
    check_destination(out)
    with open_runner(Journal(folder), batch.resources, callbacks, len(seeds)) as runner:
        learning = len(seeds) - (for_skills := matches_for_skills(len(seeds)))
        budget = MatchBudget(runner, scenarios, factions, seeds[:learning])
        # The skills always take the same seat, so a stronger faction there would pass for skill.
        alike = [(side, side) for side in ours]
        rating = MatchBudget(runner, list(map(_longer, scenarios)), alike, seeds[learning:])
        seasons = Seasons(roster, budget, batch.seed, notify)
        with suppress(BudgetSpent):
            seasons.play(given, earlier)
        if checked := budget.checked_verdicts:
            notify(
                f"Sure matches were ended early. In {len(checked)} that were played on as a check, "
                f"{checked.count(False)} of those verdicts would have been wrong"
            )
        casebase = _built(budget.matches, roster, seasons.purposes, earlier, notify)
        if casebase.league:
            before = earlier.skill_ratings if earlier and earlier.can_judge(casebase.arena) else []
            ratings = rate_skills(casebase, rating, for_skills) if for_skills else before
            casebase = casebase.with_league(replace(casebase.league, skill_ratings=ratings))
        store(casebase, out, notify, with_strategies=True)
    mixture = casebase.league.mixture if casebase.league else {}
    names = casebase.pooled_cases.names
    return TrainingResult(
        budget.started + rating.started, str(out), names, mixture, **totals(runner.finished.values())
    )


def _longer(scenario: Scenario) -> Scenario:
    """Weak players take long to decide a match."""
    return replace(scenario, max_minutes=scenario.max_minutes * 5 / 3)


def _earlier_casebase(
    options: TrainOptions, scenario: Scenario, out: Path, notify: Notify
) -> CaseBase | None:
    given = options.casebase
    if options.from_scratch and (given or options.strategies):
        raise UserError(
            "--from-scratch starts from nothing. Leave it out, or leave out --casebase and --strategy."
        )
    if isinstance(given, str | PurePath) and real_path(user_path(given)) == real_path(out):
        raise UserError(
            f"{out} is the case base to start from, and would be replaced. Give --out another folder."
        )
    if options.from_scratch or (options.strategies and not given):
        return None
    found = loaded_casebase(given) or SHIPPED
    return shipped_for(prepare(scenario, notify).rehearsal.arena, found) if isinstance(found, str) else found


def _roster(opponents: Sequence[PolicyLike], steering: Steering, scenario: Scenario) -> Roster:
    outsiders, names = opponents_in_turn(opponents, steering, scenario) if opponents else [], list[str]()
    for each in outsiders:
        names.append(unused(short_name(each.name), [DEFAULT, *names]))
    return Roster(outsiders, names)


def _winners(casebase: CaseBase) -> list[tuple[str, Strategy]]:
    return [each for each in casebase.repertoire.items() if casebase.purposes[each[0]] == Goal.WIN]


def _members(strategies: Sequence[tuple[str, Strategy]], taken: Sequence[str]) -> list[OurBot]:
    given: list[OurBot] = []
    for name, strategy in strategies:
        newcomer = member(unused(name, [*taken, *(each.name for each in given)]), strategy)
        if newcomer.parameters not in [DEFAULT_STRATEGY, *(each.parameters for each in given)]:
            given.append(newcomer)
    return given


def _built(
    matches: Sequence[TrainingMatch],
    roster: Roster,
    other_purposes: Mapping[str, Goal],
    earlier: CaseBase | None,
    notify: Notify,
) -> CaseBase:
    if (league := roster.league() if len(roster.members) > 1 else None) is None:
        notify("The budget ran out before a strategy was found. Run the command again with a larger --games.")
    wanted = {
        **dict.fromkeys(league.strategies if league else [], Goal.WIN),
        **other_purposes,
    }
    if earlier and matches and earlier.can_judge(matches[0].arena):
        return extend_casebase(earlier, matches, wanted).with_league(league)
    if earlier:
        notify(f"The case base to start from is of {earlier.arena.game}, so only its strategies are kept")
    if (decided := decided_count(matches)) < FEWEST_DECIDED_GAMES:
        raise UserError(
            f"only {decided} of the matches were won or clearly led, and a case base needs {FEWEST_DECIDED_GAMES}. "
            "Run the command again with a larger --games; the matches are kept."
        )
    return build_casebase(matches, wanted).with_league(league)
