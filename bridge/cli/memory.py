"""`spring-cbr memory`."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Annotated

import typer

from bridge.cli.options import Json
from bridge.cli.output import print_json, print_table, say, show
from casebase.domain.errors import UserError


def memory(
    folder: Annotated[
        Path | None, typer.Argument(metavar="DIR", help="[default: that of `serve` and `play --human`]")
    ] = None,
    forget: Annotated[str | None, typer.Option(metavar="NAME", help="Forget this opponent.")] = None,
    forget_all: Annotated[bool, typer.Option("--forget-all", help="Forget every opponent.")] = False,
    as_json: Json = False,
) -> None:
    """List the opponents that the bot remembers, or forget them.

    \b
    Examples:
      spring-cbr memory
      spring-cbr memory --forget Alice
    """
    from casebase.formats.memory_file import MemoryFolder, default_folder
    from casebase.formats.paths import user_path

    store = MemoryFolder(user_path(folder or default_folder()))
    before = store.encounters()
    if forget is not None and all(each.opponent != forget for each in before):
        raise UserError(
            f"{store.folder} remembers nobody named {forget!r}. Leave out --forget to see the names."
        )
    if before and (forget_all or forget is not None):
        store.forget(None if forget_all else forget)
        say(f"Forgot {'every opponent' if forget_all else forget}")
    outcomes = defaultdict[tuple[str, str, str], Counter[str]](Counter)
    for each in store.encounters():
        outcomes[each.opponent, each.game, each.policy][each.outcome] += 1
    rows = [
        {
            "opponent": opponent,
            "game": game,
            "policy": policy,
            "matches": ends.total(),
            "outcomes": dict(ends),
        }
        for (opponent, game, policy), ends in outcomes.items()
    ]
    if as_json:
        print_json({"folder": str(store.folder), "opponents": rows})
    elif rows:
        print_table(
            ["Opponent", "Game", "Policy", "The bot's results"],
            [
                [*key, ", ".join(f"{count} {end}" for end, count in ends.items())]
                for key, ends in outcomes.items()
            ],
        )
    else:
        show(f"{store.folder} remembers nobody")
