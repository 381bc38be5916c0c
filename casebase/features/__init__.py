"""From observations to numbers: summaries, phases, the six features and the evaluation function."""
