"""Matches that a lobby starts: `install`, `serve` and the bot's AI options."""
