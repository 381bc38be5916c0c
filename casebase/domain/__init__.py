"""What the rest speaks of: the arena, observations, parameters, seats, outcomes and the clock."""
