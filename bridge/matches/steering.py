"""Gives AAI its policy, its case base and its memory."""

import os
import random
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

from bridge.content.lookup import find_content
from bridge.defaults import DEFAULT_GAME
from bridge.matches.aims import checked_aim
from bridge.matches.options import LoadedCaseBase, MatchOptions, PathLike, PolicyLike
from bridge.matches.policies import BUILT_IN, find_policy, name_of, short_name, without_arguments
from bridge.matches.seats import AAI, CALLER, NO_POLICY
from casebase.domain.arena import Arena
from casebase.domain.errors import UserError
from casebase.domain.memory import Encounter
from casebase.domain.outcomes import Outcome
from casebase.domain.parameters import Strategy
from casebase.formats.casebase_file import BUNDLED, load_casebase, shipped_for
from casebase.formats.memory_file import MemoryFolder
from casebase.formats.paths import user_path
from casebase.formats.settings import load_settings
from casebase.models.casebase import CaseBase
from casebase.policies.adviser import Adviser
from casebase.policies.base import Context, Policy
from casebase.policies.steady import throughout
from casebase.strategies.files import checked_strategy, read_strategy, strategy_name

SIGHTS = ("own", "all")
_PAPERS_CASES = "paper"  # a folder beside a shipped case base


def steered(options: MatchOptions, flag: str = "--") -> AAI:
    """Loads now, not in the middle of a batch, what the options name. `flag` starts their names in errors."""
    aim, sight = checked_aim(options, flag), str(options.sight or "all").lower()
    if not options.policy_timeout > 0:
        raise UserError(f"--policy-timeout is {options.policy_timeout}. Give seconds above 0, or inf.")
    if sight not in SIGHTS:
        raise UserError(f"--sight is {options.sight!r}. Use own or all.")
    name, policy = _named_policy(options.policy)
    is_shipped = options.casebase is None and bool(policy and policy.needs_casebase)
    given = _shipped(game_name(options), name) or BUNDLED if is_shipped else options.casebase
    memory = None if options.memory is None else MemoryFolder(user_path(options.memory).absolute())
    if memory:
        memory.encounters()  # refuses a damaged one
    return AAI(
        name=short_name(name),
        policy_name=name,
        policy=policy,
        goal=aim.goal,
        target=aim.target,
        casebase=None if given is None else loaded_casebase(given),
        settings=load_settings(None if options.settings is None else user_path(options.settings)).spring,
        timeout=options.policy_timeout,
        play_out=aim.play_out,
        sight=sight,
        memory=memory,
        is_casebase_shipped=is_shipped,
    )


def loaded_casebase(given: PathLike | LoadedCaseBase) -> CaseBase:
    if isinstance(given, str | PurePath):
        return load_casebase(user_path(given).absolute())
    if not isinstance(getattr(given, "stored", None), CaseBase):
        raise UserError(f"{given!r:.60} is no case base. Give its folder, or what `load_casebase` returned.")
    return given.stored


def data_folders(options: MatchOptions) -> tuple[Path, ...]:
    folders = [options.data_dirs] if isinstance(options.data_dirs, str | PurePath) else options.data_dirs
    return tuple(user_path(folder).absolute() for folder in folders)


def game_name(options: MatchOptions) -> str:
    if options.game == DEFAULT_GAME:
        return DEFAULT_GAME
    return find_content(str(options.game), str(options.map), data_folders(options)).game


def as_text(name: str) -> str:
    """A file's name need not be UTF-8, but what goes into recordings and results must be."""
    return name.encode(errors="backslashreplace").decode()


def _shipped(game: str, policy: str) -> Path | None:
    """The paper's method can copy only cases that set its own 27 parameters, which a trained case base lacks."""
    folder = shipped_for(game)
    is_papers = policy in ("paper", "paper-held") and folder and (folder / _PAPERS_CASES).is_dir()
    return folder / _PAPERS_CASES if folder and is_papers else folder


def _named_policy(given: PolicyLike) -> tuple[str, type[Policy] | None]:
    if isinstance(given, Mapping):
        strategy = checked_strategy(given)
        return strategy_name(strategy), throughout(strategy, strategy_name(strategy))
    name = name_of(given)
    if isinstance(given, type):
        return name, given
    if _is_strategy_file(name):
        return as_text(name), throughout(read_strategy(user_path(name)), as_text(Path(name).stem))
    return as_text(name), None if name == CALLER else find_policy(name)


def _is_strategy_file(name: str) -> bool:
    if name in (NO_POLICY, CALLER, *BUILT_IN):
        return False
    if without_arguments(name) != name:
        return os.path.isfile(name)  # noqa: PTH113, since pathlib raises for long arguments
    path = user_path(name)
    if path.suffix == ".py":
        raise UserError(f"{name} is a module. Name the policy in it too, as in {name}:Class.")
    return path.is_file() or (":" not in name and (bool(path.suffix) or len(path.parts) > 1))


def adviser_for(
    aai: AAI,
    arena: Arena,
    defaults: Strategy,
    parameters: Strategy,
    seed: int,
    notify: Callable[[str], None],
    frame: int = 0,
    opponent: str = "",
) -> Adviser:
    """`parameters` are those in force at `frame`. `opponent` is the name under which a memory knows the enemy."""
    casebase = _casebase_for(aai, arena, notify)
    source = random.Random(seed)
    context = Context(
        arena, aai.goal, aai.target, dict(defaults), casebase, aai.settings, source, aai.play_out, aai.sight
    )
    if (memory := aai.memory) is None:
        return Adviser(aai.policy, context, parameters, frame)

    def remember(outcome: Outcome, note: dict[str, Any]) -> None:
        memory.keep(Encounter(arena.game, aai.name, opponent, outcome.value, note))

    own = tuple(each for each in memory.encounters() if (each.game, each.policy) == (arena.game, aai.name))
    return Adviser(aai.policy, replace(context, opponent=opponent, memory=own), parameters, frame, remember)


def _casebase_for(aai: AAI, arena: Arena, notify: Callable[[str], None]) -> CaseBase | None:
    if (casebase := aai.casebase) is None:
        return None
    if (
        aai.is_casebase_shipped
        and not casebase.can_judge(arena)
        and (folder := _shipped(arena.game, aai.policy_name))
    ):
        casebase = load_casebase(folder)
    notices = [*casebase.check(arena).splitlines(), aai.policy.notice_about(casebase) if aai.policy else ""]
    if aai.sight == "own" and casebase.sight is None:
        notices.append(
            "Notice: the case base has not learned to estimate what is unseen, so it judges by the seen alone. "
            "Build it from new recordings to change that."
        )
    for notice in filter(None, notices):
        notify(notice)
    return casebase.for_arena(arena)
