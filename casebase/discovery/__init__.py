"""Finding strategies: the search for a best response, the payoff table, and the mixture."""
