"""Checks the planner's model of a fight against fights that are staged in the real engine."""
