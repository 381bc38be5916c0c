"""`rate`: one scale of strength for every player."""
