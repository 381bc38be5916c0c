from tests.mock_batches import engine  # noqa: F401
