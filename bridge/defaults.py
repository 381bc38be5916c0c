"""What a match is played with when nothing else is said. Light to import, for the sake of `--help`."""

DEFAULT_GAME = "Slagfront"
DEFAULT_MAP = "Divide"
DEFAULT_MINUTES = 45.0
DEFAULT_PLAY_OUT = 20.0  # minutes, with a difficulty
DIFFICULTIES = {"beginner": 0, "easy": 25, "normal": 50, "hard": 75, "expert": 100}
DEFAULT_POLICY = "pooled"
DEFAULT_POLICY_TIMEOUT = 30.0  # seconds
TRAINING_GAMES = 1000
TRAINING_MINUTES = 15.0
