"""From observations to numbers: summaries, phases, leads, conduct and situations."""
