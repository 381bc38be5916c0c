"""The method of "Rapidly Adapting Game AI", with a file for each step. docs/paper.md walks through them."""
