"""Offline: from recordings to a case base."""
