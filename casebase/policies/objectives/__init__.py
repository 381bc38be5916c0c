"""What each strategy is worth for a goal, given the evidence. `pooled` has one objective for each goal."""
