"""From `--opponent` to the opponent of each match."""

import random
from collections.abc import Callable
from pathlib import Path

from bridge.content.lookup import installed_bots, searched_folders
from bridge.engine.plugin import BOT_NAME
from bridge.matches.spec import Field, Opponent
from casebase.domain.errors import UserError
from casebase.strategies.draws import random_paper_strategy
from casebase.strategies.files import read_strategy
from casebase.strategies.styles import STYLES, TRAINING_STYLES

OpponentOfSeed = Callable[[int], Opponent]

_ROTAS = {"pool": list(STYLES), "training": [*TRAINING_STYLES, "aai", "aai", "random"]}


def opponents(name: str, field: Field) -> OpponentOfSeed:
    """A rota takes its members in turn, so consecutive seeds meet them evenly."""
    key = name.casefold()
    if key in _ROTAS:
        members = [opponents(member, field) for member in _ROTAS[key]]
        return lambda seed: members[seed % len(members)](seed)
    if key == "random":
        return lambda seed: Opponent(key, random_paper_strategy(random.Random(f"opponent {seed}")))
    opponent = _single(name, field)
    return lambda seed: opponent


def _single(name: str, field: Field) -> Opponent:
    key, path = name.casefold(), Path(name).expanduser()
    if key == "aai":
        return Opponent()
    if key in STYLES:
        return Opponent(key, STYLES[key].parameters)
    if path.suffix or len(path.parts) > 1 or path.is_file():
        return Opponent(path.name, read_strategy(path))
    bots = installed_bots(field.data_folders)
    for bot, version in bots.items():
        if bot.casefold() == key and bot != BOT_NAME:
            return Opponent(bot, bot_version=version, folders=searched_folders(field.data_folders))
    raise UserError(
        f"no opponent is named {name!r}. Use aai, random, pool, a style ({', '.join(STYLES)}), "
        f"a strategy file, or an installed AI ({', '.join(sorted(set(bots) - {'AAI', BOT_NAME}))})."
    )
