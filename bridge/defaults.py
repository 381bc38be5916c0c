"""The bundled game and map that a match is played with when no other is named. Light to import."""

DEFAULT_GAME = "Slagfront"
DEFAULT_MAP = "Divide"
