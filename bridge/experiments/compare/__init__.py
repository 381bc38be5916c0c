"""`compare`: two versions of a game or a map, or two factions, under the same strategies."""
