"""Many matches. One runner plays them, and each command is a schedule for it."""
