"""A stand-in for the engine, for testing policies. Nothing measured on it says anything about play."""
