"""One match on disk: what was observed, what was decided, and how it ended."""
