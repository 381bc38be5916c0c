"""Holding a game at a chosen level."""
