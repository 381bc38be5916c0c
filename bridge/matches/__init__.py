"""Playing matches: one, or a batch."""
