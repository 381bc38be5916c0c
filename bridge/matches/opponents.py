"""From `--opponent` to the opponent of each match."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from bridge.content.lookup import find_content, installed_bots, searched_folders
from bridge.content.stage import stage_for
from bridge.engine.plugin import BOT_NAME
from bridge.matches.options import MatchOptions, PolicyLike
from bridge.matches.seats import AAI, CALLER, Controller, LuaAI, SkirmishAI
from bridge.matches.spec import Field
from bridge.matches.steering import as_text, steered
from casebase.domain.errors import UserError
from casebase.domain.recording import UNSTEERED
from casebase.formats.paths import user_path
from casebase.strategies.draws import random_paper_strategy
from casebase.strategies.files import checked_strategy, read_strategy, strategy_name
from casebase.strategies.styles import STYLES, TRAINING_STYLES

POLICY_PREFIX = "policy:"
_ROTAS = {"pool": list(STYLES), "training": [*TRAINING_STYLES, "aai", "aai", "random"]}
_PLAIN = AAI(style=UNSTEERED, play_style="balanced")


@dataclass(frozen=True)
class Rota:
    """Takes its members in turn, so that consecutive seeds meet them evenly. A member may draw from the seed."""

    members: Sequence[Callable[[int], Controller]]

    @classmethod
    def of(cls, opponent: Controller) -> "Rota":
        return cls([lambda seed: opponent])

    def __call__(self, seed: int) -> Controller:
        return self.members[seed % len(self.members)](seed)


def opponents(options: MatchOptions, field: Field) -> Rota:
    given = options.opponent
    if isinstance(given, Mapping):
        strategy = checked_strategy(given)
        return Rota.of(AAI(strategy_name(strategy), strategy))
    if not isinstance(given, str | PurePath) or given == CALLER:
        return Rota.of(_under_policy(given, options))
    if (name := str(given)).casefold().startswith(POLICY_PREFIX):
        if name.casefold() == POLICY_PREFIX:
            raise UserError("--opponent policy: lacks the policy's name. Write it as in policy:pooled.")
        return Rota.of(_under_policy(name[len(POLICY_PREFIX) :], options))
    if (options.opponent_goal, options.opponent_target, options.opponent_casebase) != (None, None, None):
        raise UserError(
            f"the opponent {name!r} has no policy, so it takes no goal, target or case base. "
            "Leave those out, or use --opponent policy:NAME."
        )
    return Rota([_member(member, field) for member in _ROTAS.get(name.casefold(), [name])])


def _under_policy(policy: PolicyLike, options: MatchOptions) -> AAI:
    theirs = MatchOptions(
        goal=options.opponent_goal,
        target=options.opponent_target,
        policy=policy,
        casebase=options.opponent_casebase,
        policy_timeout=options.policy_timeout,
        game=options.game,
        map=options.map,
        data_dirs=options.data_dirs,
    )
    aai = steered(theirs, flag="--opponent-")
    return replace(aai, name=POLICY_PREFIX + aai.name)


def _member(name: str, field: Field) -> Callable[[int], Controller]:
    if name.casefold() == "random":
        return lambda seed: replace(
            _PLAIN, name="random", parameters=random_paper_strategy(random.Random(f"opponent {seed}"))
        )
    opponent = _single(name, field)
    return lambda seed: opponent


def _single(name: str, field: Field) -> Controller:
    key, path = name.casefold(), user_path(name)
    if key == "aai":
        return _PLAIN
    if key in STYLES:
        return AAI(key, STYLES[key].parameters, style=key, play_style=STYLES[key].play_style)
    if path.is_file() or len(path.parts) > 1:
        return AAI(as_text(path.name), read_strategy(path))
    lua_ais = stage_for(find_content(field.game, field.map, field.data_folders), headless=True).lua_ais
    bots = {
        bot: version
        for bot, version in installed_bots(field.data_folders).items()
        if bot not in ("AAI", BOT_NAME)
    }
    # Of two with one name, the engine takes the game's own.
    known: dict[str, Controller] = {
        **{bot.casefold(): SkirmishAI(bot, bots[bot], searched_folders(field.data_folders)) for bot in bots},
        **{ai.casefold(): LuaAI(ai) for ai in lua_ais},
    }
    if key in known:
        return known[key]
    if path.suffix:
        return AAI(as_text(path.name), read_strategy(path))
    raise UserError(
        f"no opponent is named {name!r}. Use aai, random, pool, a style ({', '.join(STYLES)}), a strategy file, "
        f"policy:NAME, or an AI that is installed or comes with the game ({', '.join(sorted([*bots, *lua_ais]))})."
    )
