"""One match: its seats, its start script, stepping through it, and its verdict."""
