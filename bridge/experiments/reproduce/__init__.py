"""`reproduce`: the paper's experiment, played again."""
