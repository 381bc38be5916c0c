"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from casebase.domain.outcomes import Goal

Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Seed = Annotated[int, Option(min=0, max=2**53, metavar="N", help="The same seed plays the same matches.")]
Game = Annotated[str, Option(metavar="NAME|PATH", help="A game's name, or its .sdd, .sdz or .sd7.")]
Map = Annotated[
    str, Option(metavar="NAME|PATH", help="A map's name or archive. Bundled: Divide, Steppe, Lakes.")
]
Maps = Annotated[
    list[str] | None,
    Option(
        "--map", metavar="NAME|PATH", help="A map's name or archive; repeat for several. [default: Divide]"
    ),
]
DataDirs = Annotated[
    list[Path] | None,
    Option("--data-dir", metavar="DIR", help="A Spring data folder to search; may be repeated."),
]
MaxMinutes = Annotated[float, Option(metavar="M", help="The limit on game time.")]
AaiConfig = Annotated[Path | None, Option(metavar="FILE", help="AAI's configuration for the game.")]
GoalOption = Annotated[Goal | None, Option(case_sensitive=False, help="[default: win, or tie with --target]")]
Target = Annotated[
    float | None, Option(metavar="F", help="The fitness to hold. 0 is level, 10 a two-to-one favourite.")
]
POLICY_HELP = "pooled, paper, fixed, random, none, unmodelled, or your own as module:Class."
PolicyOption = Annotated[str, Option(metavar="NAME", help=POLICY_HELP)]
OPPONENT_HELP = "aai, random, pool, a style such as rush, a strategy file, or an installed AI such as KAIK."
OpponentOption = Annotated[str, Option(metavar="NAME|FILE", help=OPPONENT_HELP)]
Casebase = Annotated[Path | None, Option(metavar="DIR", help="From `build`. [default: the bundled one]")]
SettingsFile = Annotated[Path | None, Option("--settings", metavar="FILE", help="From `calibrate`.")]
Games = Annotated[int, Option(min=1, metavar="N", help="The number of matches.")]
Jobs = Annotated[
    int | None, Option(min=1, metavar="N", help="Matches at a time. [default: one for each core]")
]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")]
SpringSource = Annotated[Path | None, Option(metavar="DIR", help="Spring 106's source, instead of Debian's.")]
