"""`unused`, where the advisers import it from."""

from casebase.models.naming import unused

__all__ = ["unused"]
