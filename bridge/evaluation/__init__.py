"""Measuring policies against controls."""
