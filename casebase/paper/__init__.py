"""The method of "Rapidly Adapting Game AI", with a file for each step. docs/method.md walks through them."""
