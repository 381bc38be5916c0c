"""Playing below full strength: at a level of difficulty, or so that the game stays even."""
