"""Many matches: their schedules, their identity, who plays them, and the journal that keeps them."""
