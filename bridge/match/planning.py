"""Checks a match's options, loads what they name, and turns them into its specification."""

import math
import os
import random
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from pathlib import Path, PurePath

from bridge.content.lookup import installed_bots, searched_folders
from bridge.defaults import DEFAULT_GAME
from bridge.engine.plugin import BOT_NAME
from bridge.match.advisers import shipped_casebase
from bridge.match.options import DEFAULT_POLICY, SETUP, CaseBaseLike, MatchOptions, PolicyLike, checked_aim
from bridge.match.overrides import Overrides
from bridge.match.policies import BUILT_IN, NO_POLICY, find_policy, name_of, short_name, without_arguments
from bridge.match.runner import content_of, prepare
from bridge.match.sessions import QUIET
from bridge.match.spec import AAI, CALLER, Controller, Human, LuaAI, MatchSpec, Scenario, SkirmishAI, duel
from bridge.match.start_script import UNLIMITED_SPEED
from bridge.printable import as_text
from casebase.domain.errors import UserError
from casebase.domain.parameters import Strategy
from casebase.domain.recording import UNSTEERED
from casebase.formats.casebase_file import SHIPPED, casebase_folder, load_casebase, shipped_name
from casebase.formats.inputs import user_path
from casebase.formats.memory_file import MemoryFolder
from casebase.formats.settings import load_settings
from casebase.models.casebase import CaseBase
from casebase.paper.draws import AAI_DRAWS
from casebase.policies.base import Policy
from casebase.policies.controls import throughout
from casebase.strategies.aai_config import read_aai_config
from casebase.strategies.files import checked_strategy, read_strategy, strategy_name
from casebase.strategies.styles import STYLES, TRAINING_STYLES

LONGEST_MINUTES = 1440
POLICY_PREFIX, LEVEL_PREFIX, STRATEGY_PREFIX = "policy:", "level:", "strategy:"
_SLOWEST_SPEED = 0.1
ROTAS = {"pool": list(STYLES), "training": [*TRAINING_STYLES, "aai", "aai", "random"]}
_PLAIN = AAI(style=UNSTEERED, play_style="balanced")


def plan_match(options: MatchOptions, *, human: bool = False) -> MatchSpec:
    if human and options.opponent != "aai":
        raise UserError("--human makes you the opponent. Leave out --opponent.")
    if options.team not in (0, 1):
        raise UserError(
            f"--team is {options.team!r}. Give 0 or 1, for the first or the second start position."
        )
    if not isinstance(options.seed, Integral):
        raise UserError(f"--seed is {options.seed!r}. Give a whole number.")
    if options.speed is not None and not options.speed >= _SLOWEST_SPEED:
        raise UserError(f"--speed is {options.speed}. Give {_SLOWEST_SPEED} or more, or leave it out.")
    scenario, seed = checked_scenario(options), int(options.seed)
    theirs = Human() if human else opponents(options, scenario)(seed)
    ours, speed = steered(options, against_human=human), options.speed and min(options.speed, UNLIMITED_SPEED)
    return duel(seed, scenario, ours, theirs, int(options.team), factions(options), speed)


def checked_scenario(options: MatchOptions) -> Scenario:
    if not 0 < options.max_minutes <= LONGEST_MINUTES:
        raise UserError(
            f"--max-minutes is {options.max_minutes:g}. Give game minutes above 0, up to {LONGEST_MINUTES}."
        )
    return Scenario(
        str(options.game),
        str(options.map),
        tuple(user_path(folder).absolute() for folder in options.data_dirs),
        float(options.max_minutes),
        None if options.aai_config is None else read_aai_config(user_path(options.aai_config)),
        Overrides.of(options),
        bool(options.keep_log),
    )


def factions(options: MatchOptions) -> tuple[str | None, str | None]:
    return options.side, options.opponent_side


def steered(options: MatchOptions, flag: str = "--", *, against_human: bool = False) -> AAI:
    """Loads now, not in the middle of a batch, what the options name. `flag` starts their names in errors."""
    if not options.policy_timeout > 0:
        raise UserError(f"--policy-timeout is {options.policy_timeout}. Give seconds above 0, or inf.")
    name, policy = _named_policy(options)
    aim = checked_aim(options, flag, policy, against_human=against_human)
    if aim.difficulty is not None and not (policy and policy.knows_difficulty):
        raise UserError(
            f"the policy {short_name(name)} has no levels of difficulty. Use pooled, or give --goal or --target."
        )
    casebase = loaded_casebase(options.casebase)
    if policy and policy.needs_casebase:
        casebase = casebase or policy.default_casebase
    if policy and isinstance(casebase, CaseBase):
        policy.notice_about(casebase)  # refuses one that it cannot play from
    memory = None if options.memory is None else MemoryFolder(user_path(options.memory).absolute())
    if memory:
        memory.encounters()  # refuses a damaged one
    return AAI(
        name=short_name(name),
        policy_name=name,
        policy=policy,
        aim=aim,
        casebase=casebase,
        settings=load_settings(None if options.settings is None else user_path(options.settings)).spring,
        timeout=options.policy_timeout,
        memory=memory,
    )


def loaded_casebase(given: CaseBaseLike | None) -> CaseBase | str | None:
    """The name of a shipped one stays a name, since the game's units decide which it stands for."""
    if (name := shipped_name(given)) or given is None:
        return name
    if isinstance(given, str | PurePath):
        return load_casebase(user_path(given).absolute())
    if not isinstance(getattr(given, "stored", None), CaseBase):
        raise UserError(f"{given!r:.60} is no case base. Give its folder, or what `load_casebase` returned.")
    return given.stored


def named_strategy(given: PolicyLike, options: MatchOptions) -> tuple[str, Strategy]:
    """A dict, a file, or strategy:NAME for one of the case base's. The name is what its decisions call it."""
    if isinstance(given, Mapping):
        strategy = checked_strategy({key: value for key, value in given.items() if key != "name"})
        return as_text(given.get("name") or strategy_name(strategy)), strategy
    if not _has_prefix(given, STRATEGY_PREFIX):
        return as_text(Path(str(given)).stem), read_strategy(user_path(str(given)))
    casebase, wanted = loaded_casebase(options.casebase) or SHIPPED, str(given)[len(STRATEGY_PREFIX) :]
    if isinstance(casebase, str):
        casebase = _shipped(casebase, options)
    experience = casebase.experience
    for name, row in zip(experience.names, experience.repertoire, strict=True):
        if re.findall(r"[^\W_]+", name.casefold()) == re.findall(r"[^\W_]+", wanted.casefold()):
            return name, casebase.strategy(row)
    raise UserError(f"the case base has no strategy {wanted!r}. Use one of: {', '.join(experience.names)}.")


def _shipped(name: str, options: MatchOptions) -> CaseBase:
    """Another game must be started once, to tell its units."""
    if options.game == DEFAULT_GAME:
        return load_casebase(casebase_folder(Path(name)))
    return shipped_casebase(prepare(checked_scenario(options), QUIET.notify).rehearsal.arena, name)


def _has_prefix(given: PolicyLike, *prefixes: str) -> bool:
    return isinstance(given, str) and given.casefold().startswith(prefixes)


def _named_policy(options: MatchOptions) -> tuple[str, type[Policy] | None]:
    given = options.policy
    if isinstance(given, type):
        return name_of(given), given
    if isinstance(given, Mapping) or _has_prefix(given, STRATEGY_PREFIX) or _is_strategy_file(name_of(given)):
        name, strategy = named_strategy(given, options)
        return name if isinstance(given, Mapping) else as_text(given), throughout(strategy, name)
    return as_text(given), None if given == CALLER else find_policy(str(given))


def _is_strategy_file(name: str) -> bool:
    if name in (NO_POLICY, CALLER, *BUILT_IN):
        return False
    if without_arguments(name) != name:
        return os.path.isfile(name)  # noqa: PTH113, since pathlib raises for long arguments
    path = user_path(name)
    if path.suffix == ".py":
        raise UserError(f"{name} is a module. Name the policy in it too, as in {name}:Class.")
    return path.is_file() or (":" not in name and (bool(path.suffix) or len(path.parts) > 1))


@dataclass(frozen=True)
class Rota:
    """Opponents that take turns, so that consecutive seeds meet them evenly. One may draw from the seed."""

    members: Sequence[Callable[[int], Controller]]

    @classmethod
    def of(cls, opponent: Controller) -> "Rota":
        return cls([lambda seed: opponent])

    @classmethod
    def mixed(cls, rotas: Sequence["Rota"]) -> "Rota":
        """Each gets the same share of the seeds, however many members it has."""
        turns = range(math.lcm(*(len(rota.members) for rota in rotas)))
        return cls([rota.members[turn % len(rota.members)] for turn in turns for rota in rotas])

    def __call__(self, seed: int) -> Controller:
        return self.members[seed % len(self.members)](seed)


def opponents(options: MatchOptions, scenario: Scenario) -> Rota:
    given = options.opponent
    if isinstance(given, Mapping) or _has_prefix(given, STRATEGY_PREFIX):
        name, strategy = named_strategy(
            given, replace(options, casebase=options.opponent_casebase or options.casebase)
        )
        return Rota.of(AAI(name if isinstance(given, Mapping) else STRATEGY_PREFIX + name, strategy))
    if has_policy(given):
        return Rota.of(_under_policy(given, options))
    if (options.opponent_goal, options.opponent_target, options.opponent_casebase) != (None, None, None):
        raise UserError(
            f"the opponent {str(given)!r} has no policy, so it takes no goal, target or case base. "
            "Leave those out, or use --opponent policy:NAME."
        )
    return Rota([_member(name, scenario) for name in ROTAS.get(str(given).casefold(), [str(given)])])


def each_opponent(named: Sequence[PolicyLike], options: MatchOptions, scenario: Scenario) -> list[Rota]:
    """The options for an opponent's policy go to those that have one."""
    plain = without_opponent_options(options) if any(map(has_policy, named)) else options
    return [
        opponents(replace(options if has_policy(each) else plain, opponent=each), scenario) for each in named
    ]


def without_opponent_options(options: MatchOptions) -> MatchOptions:
    return replace(options, opponent="aai", opponent_goal=None, opponent_target=None, opponent_casebase=None)


def has_policy(opponent: PolicyLike) -> bool:
    """A policy needs no prefix where its name can mean nothing else."""
    if not isinstance(opponent, str):
        return not isinstance(opponent, Mapping | PurePath)
    is_own = bool(re.match(r"[^:]+:\w+ *(\(|$)", opponent)) and not os.path.exists(opponent)  # noqa: PTH110
    is_named = is_own or opponent in {CALLER, NO_POLICY, *BUILT_IN} - {"random"}
    return _has_prefix(opponent, POLICY_PREFIX, LEVEL_PREFIX) or (
        is_named and not _has_prefix(opponent, STRATEGY_PREFIX)
    )


def opponent_options(options: MatchOptions, policy: PolicyLike) -> MatchOptions:
    """As they would be for our seat."""
    shared = {name: getattr(options, name) for name in ("policy_timeout", "game", "map", *SETUP)}
    return MatchOptions(
        goal=options.opponent_goal,
        target=options.opponent_target,
        sight=options.sight if policy == CALLER else None,
        policy=policy,
        casebase=options.opponent_casebase,
        **shared,
    )


def _under_policy(given: PolicyLike, options: MatchOptions) -> AAI:
    if _has_prefix(given, LEVEL_PREFIX):
        level = replace(opponent_options(options, DEFAULT_POLICY), difficulty=str(given)[len(LEVEL_PREFIX) :])
        return replace(steered(level, flag="--opponent-"), name=str(given).casefold())
    if _has_prefix(given, POLICY_PREFIX) and not (given := str(given)[len(POLICY_PREFIX) :]):
        raise UserError("--opponent policy: lacks the policy's name. Write it as in policy:pooled.")
    aai = steered(opponent_options(options, given), flag="--opponent-")
    return replace(aai, name=POLICY_PREFIX + aai.name)


def _member(name: str, scenario: Scenario) -> Callable[[int], Controller]:
    if name.casefold() == "random":
        return lambda seed: replace(
            _PLAIN, name="random", parameters=AAI_DRAWS.strategy(random.Random(f"opponent {seed}"))
        )
    opponent = _single(name, scenario)
    return lambda seed: opponent


def _single(name: str, scenario: Scenario) -> Controller:
    key, path, folders = name.casefold(), user_path(name), scenario.data_folders
    if key == "aai":
        return _PLAIN
    if key in STYLES:
        return AAI(key, STYLES[key].parameters, style=key, play_style=STYLES[key].play_style)
    if not path.is_file() and len(path.parts) == 1:
        lua_ais = content_of(scenario).lua_ais
        bots = {
            bot: version for bot, version in installed_bots(folders).items() if bot not in ("AAI", BOT_NAME)
        }
        # Of two with one name, the engine takes the game's own.
        known: dict[str, Controller] = {
            **{bot.casefold(): SkirmishAI(bot, bots[bot], searched_folders(folders)) for bot in bots},
            **{ai.casefold(): LuaAI(ai) for ai in lua_ais},
        }
        if key in known:
            return known[key]
        if not path.suffix:
            raise UserError(
                f"no opponent is named {name!r}. Use aai, random, pool, a style ({', '.join(STYLES)}), "
                "a strategy file, strategy:NAME, policy:NAME, level:NAME, "
                "or an AI that is installed or comes with the game "
                f"({', '.join(sorted([*bots, *lua_ais]))})."
            )
    return AAI(as_text(path.name), read_strategy(path))
