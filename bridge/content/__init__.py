"""Games, maps and bots: finding them, and laying them out for the engine."""
