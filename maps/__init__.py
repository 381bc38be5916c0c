"""Map and grid descriptions, and their generators."""
