"""From a player's name to the player. Every command and every seat reads the names here."""

import math
import os
import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from bridge.content.lookup import installed_bots, searched_folders
from bridge.defaults import DEFAULT_GAME
from bridge.engine.plugin import BOT_NAME
from bridge.match.advisers import shipped_casebase
from bridge.match.options import DEFAULT_POLICY, PolicyLike, level_name
from bridge.match.policies import BUILT_IN, NO_POLICY, find_policy, name_of, without_arguments
from bridge.match.runner import content_of, prepare
from bridge.match.sessions import QUIET
from bridge.match.spec import CALLER, Controller, LuaAI, OurBot, Scenario, SkirmishAI
from bridge.match.steering import Steering, checked_level
from bridge.printable import as_text
from casebase.domain.errors import UserError
from casebase.domain.parameters import UNTRAINED_PLANNER, Strategy
from casebase.domain.recording import UNSTEERED
from casebase.formats.casebase_file import SHIPPED, load_casebase
from casebase.formats.inputs import real_path, user_path
from casebase.models.casebase import CaseBase
from casebase.paper.draws import AAI_DRAWS
from casebase.policies.controls import throughout
from casebase.strategies.files import checked_strategy, read_strategy, strategy_name
from casebase.strategies.styles import ARMIES, STYLES, TRAINING_STYLES

PLAIN = "aai"
POLICY_PREFIX, LEVEL_PREFIX, STRATEGY_PREFIX = "policy:", "level:", "strategy:"
GROUPS = {"pool": list(STYLES), "training": [*TRAINING_STYLES, PLAIN, PLAIN, "random"]}
_PLAIN_STRATEGIES = {**ARMIES, "untrained": UNTRAINED_PLANNER}
_PLAIN_AAI = OurBot(style=UNSTEERED, play_style="balanced")
_USERS_POLICY = re.compile(r"[^:]+:\w+ *(\(|$)")


@dataclass(frozen=True)
class RandomSettings:
    """AAI with each of its own settings drawn from the match's seed."""

    name: str = "random"


@dataclass(frozen=True)
class Player:
    """One player, or a group whose members take turns from seed to seed."""

    name: str  # the same however it was spelt, but that a file keeps its path as it was given
    members: Sequence[Controller | RandomSettings]
    steered: OurBot | None = (
        None  # the same player in our seat, where it makes decisions; None if it cannot sit there
    )
    file: Path | None = None  # of its strategy
    is_typed: bool = True  # False for what only Python can pass

    @classmethod
    def of(cls, controller: Controller) -> "Player":
        return cls(controller.name, [controller])

    @classmethod
    def taking_turns(cls, players: Sequence["Player"]) -> "Player":
        """Each gets the same share of the seeds, however many members it has."""
        turns = range(math.lcm(*(len(each.members) for each in players)))
        members = [each.members[turn % len(each.members)] for turn in turns for each in players]
        return cls(", ".join(each.name for each in players), members)

    @property
    def has_policy(self) -> bool:
        return any(isinstance(each, OurBot) and bool(each.policy or each.is_led) for each in self.members)

    def is_same_as(self, other: "Player") -> bool:
        if self.file or other.file:
            return self.file == other.file
        # Python may pass two classes or two dicts that have one name.
        return self.name == other.name and (self.is_typed or self.members == other.members)

    def at(self, seed: int) -> Controller:
        member = self.members[seed % len(self.members)]
        if isinstance(member, RandomSettings):
            drawn = AAI_DRAWS.strategy(random.Random(f"opponent {seed}"))
            return replace(_PLAIN_AAI, name=member.name, parameters=drawn)
        return member


def parse_player(given: PolicyLike, steering: Steering, scenario: Scenario) -> Player:
    """`steering` serves it if it has a policy."""
    return _player_of_ours(given, steering, scenario) or _other_ai(str(given), scenario)


def our_seat(given: PolicyLike, steering: Steering, scenario: Scenario) -> OurBot:
    """A match is observed from our seat, so only a single player that runs on our AAI can take it."""
    player = _player_of_ours(given, steering, scenario)
    if player is None or player.steered is None:
        cause = f"{player.name} is several players" if player else f"no policy is named {str(given)!r}"
        raise UserError(
            f"{cause}. Our seat takes none, {', '.join(BUILT_IN)}, level:NAME, a style ({', '.join(STYLES)}), "
            "a strategy file, strategy:NAME, or module:Class. Another AI can only be an opponent or an ally."
        )
    return player.steered


def distinct_players(given: Sequence[PolicyLike], steering: Steering, scenario: Scenario) -> list[Player]:
    """A player who is named twice, in whatever spelling, counts once."""
    players: list[Player] = []
    for player in (parse_player(each, steering, scenario) for each in given):
        if not any(map(player.is_same_as, players)):
            players.append(player)
    return players


def named_strategy(given: PolicyLike, steering: Steering, scenario: Scenario) -> tuple[str, Strategy]:
    """Of a player that keeps to one strategy. The name is what its decisions call it."""
    player = _player_of_ours(given, steering, scenario)
    match player and player.members:
        case [OurBot(policy=None) as our_bot] if player and not our_bot.is_led:
            return as_text(player.file.stem) if player.file else our_bot.name.removeprefix(
                STRATEGY_PREFIX
            ), our_bot.parameters
    raise UserError(
        f"no strategy is named {str(given)!r}. Use aai, an army ({', '.join(ARMIES)}), "
        f"a style ({', '.join(STYLES)}), strategy:NAME or a strategy file."
    )


def _player_of_ours(given: PolicyLike, steering: Steering, scenario: Scenario) -> Player | None:
    """One that runs on our AAI. None for any other name."""
    if isinstance(given, Mapping):
        strategy = checked_strategy({key: value for key, value in given.items() if key != "name"})
        name = as_text(given.get("name") or strategy_name(strategy))
        return replace(_with_strategy(OurBot(name, strategy), name, name, steering), is_typed=False)
    if isinstance(given, type) or not isinstance(given, str | PurePath):
        return replace(_with_policy(steering.seat(name_of(given), given)), is_typed=False)
    if isinstance(given, str) and (player := _by_name(given.strip(), steering, scenario)):
        return player
    typed, is_file = str(given), os.path.isfile(user_path(given))  # noqa: PTH113  pathlib raises for long arguments
    if not is_file and (without_arguments(typed) != typed or _USERS_POLICY.match(typed)):
        return _with_policy(steering.seat(as_text(typed), find_policy(typed)))
    if (path := user_path(given)).suffix == ".py":
        raise UserError(f"{typed} is a module. Name the policy in it too, as in {typed}:Class.")
    if is_file or len(path.parts) > 1 or path.suffix[1:].isalpha():
        our_bot = OurBot(as_text(path.name), read_strategy(path))
        return replace(
            _with_strategy(our_bot, as_text(typed), as_text(path.stem), steering), file=real_path(path)
        )
    return None


def _by_name(typed: str, steering: Steering, scenario: Scenario) -> Player | None:
    key, rest = typed.casefold(), typed.partition(":")[2].strip()
    if key in (PLAIN, NO_POLICY):
        return Player(PLAIN, [_PLAIN_AAI], steering.seat(NO_POLICY, None))
    if key == "random":  # which has always meant the control in our seat, and random settings in any other
        return Player(key, [RandomSettings()], steering.seat(key, find_policy(key)))
    if key in (CALLER, *BUILT_IN):
        return _with_policy(steering.seat(key, None if key == CALLER else find_policy(key)))
    if key in STYLES:
        style = STYLES[key]
        return _with_strategy(
            OurBot(key, style.parameters, style=key, play_style=style.play_style), key, key, steering
        )
    if key in _PLAIN_STRATEGIES and not Path(typed).is_file():
        return _with_strategy(OurBot(key, _PLAIN_STRATEGIES[key]), key, key, steering)
    if key in GROUPS:
        return replace(
            Player.taking_turns([parse_player(each, steering, scenario) for each in GROUPS[key]]), name=key
        )
    if key.startswith(POLICY_PREFIX):
        if not rest:
            raise UserError("policy: lacks the policy's name. Write it as in policy:pooled.")
        our_bot = our_seat(rest, steering, scenario)
        is_policy = (
            our_bot.policy_name == "random" or (player := parse_player(rest, steering, scenario)).has_policy
        )
        return _with_policy(our_bot) if is_policy else player
    if key.startswith(LEVEL_PREFIX):
        return _at_level(checked_level(rest, "the level"), steering)
    if key.startswith(STRATEGY_PREFIX):
        name, strategy = _stored_strategy(rest, _casebase_of_strategies(steering, scenario))
        return _with_strategy(
            OurBot(STRATEGY_PREFIX + name, strategy), STRATEGY_PREFIX + name, name, steering
        )
    return None


def _with_policy(our_bot: OurBot) -> Player:
    # The name `random` alone stands for random settings.
    name = POLICY_PREFIX + our_bot.policy_name if our_bot.policy_name == "random" else our_bot.policy_name
    return Player(name, [replace(our_bot, name=POLICY_PREFIX + our_bot.name)], our_bot)


def _with_strategy(our_bot: OurBot, name: str, strategys_name: str, steering: Steering) -> Player:
    return Player(name, [our_bot], steering.seat(name, throughout(our_bot.parameters, strategys_name)))


def _at_level(level: float | str, steering: Steering) -> Player:
    name = LEVEL_PREFIX + level_name(level)
    if steering.wishes.difficulty not in (None, level):
        raise UserError(f"{name} has a difficulty of its own. Leave out --difficulty.")
    our_bot = steering.wishing(replace(steering.wishes, difficulty=level)).seat(
        name, find_policy(DEFAULT_POLICY)
    )
    return Player(name, [replace(our_bot, policy_name=DEFAULT_POLICY)], our_bot)


def _casebase_of_strategies(steering: Steering, scenario: Scenario) -> CaseBase:
    casebase = steering.casebase or (steering.ours and steering.ours.casebase) or SHIPPED
    if isinstance(casebase, CaseBase):
        return casebase
    if scenario.game == DEFAULT_GAME:
        return load_casebase(Path(casebase))
    # Another game must be started once, to tell its units.
    return shipped_casebase(prepare(scenario, QUIET.notify).rehearsal.arena, casebase)


def _stored_strategy(wanted: str, casebase: CaseBase) -> tuple[str, Strategy]:
    """The time of a strategy's attack differs from one training to the next, so its army is enough to name it."""

    def words(name: str) -> str:
        return " ".join(re.findall(r"[^\W_]+", name.casefold()))

    def army(name: str) -> str:
        return re.sub(r"^(rush|push|build up) with ", "", words(name))

    repertoire = casebase.repertoire
    exact, alike = ([name for name in repertoire if part(name) == part(wanted)] for part in (words, army))
    if exact or len(alike) == 1:
        name = (exact or alike)[0]
        return name, repertoire[name]
    raise UserError(f"the case base has no strategy {wanted!r}. Use one of: {', '.join(repertoire)}.")


def _other_ai(typed: str, scenario: Scenario) -> Player:
    installed = installed_bots(scenario.data_folders, scenario.engine)
    bots = {bot: version for bot, version in installed.items() if bot not in ("AAI", BOT_NAME)}
    folders = searched_folders(scenario.data_folders, scenario.engine)
    # Of two with one name, the engine takes the game's own.
    known: dict[str, Controller] = {
        **{bot.casefold(): SkirmishAI(bot, bots[bot], folders) for bot in bots},
        **{ai.casefold(): LuaAI(ai) for ai in content_of(scenario).lua_ais},
    }
    if (key := typed.strip().casefold()) not in known:
        raise UserError(
            f"no opponent is named {typed!r}. Use aai, random, pool, a style ({', '.join(STYLES)}), "
            "a strategy file, strategy:NAME, policy:NAME, level:NAME, "
            "or an AI that is installed or comes with the game "
            f"({', '.join(sorted(each.name for each in known.values()))})."
        )
    return Player.of(known[key])
