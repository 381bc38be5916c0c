"""`train`: plays the matches that the search for strategies asks for, and builds a case base of them."""
