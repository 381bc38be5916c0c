"""Online: which strategy to play now."""
