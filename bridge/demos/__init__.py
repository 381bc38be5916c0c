"""`import`: Spring's own recorded games, replayed into recordings."""
