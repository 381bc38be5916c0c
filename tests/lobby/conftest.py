from tests.service.conftest import stand, stand_for

__all__ = ["stand", "stand_for"]
