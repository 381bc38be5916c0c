"""Chooses the army that answers what the enemy has shown."""
