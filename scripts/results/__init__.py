"""Plays the matches behind docs/results.md, and writes its tables and docs/results.csv."""
