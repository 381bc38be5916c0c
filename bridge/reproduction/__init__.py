"""The paper's experiment, played again. This file is light to import, for the sake of `--help`."""

REPRODUCTION_GAMES = 200
# The paper fixes the other options of a match.
REPRODUCTION_OPTIONS = (
    "seed",
    "game",
    "map",
    "data_dirs",
    "max_minutes",
    "aai_config",
    "side",
    "opponent_side",
)
