"""Lets `gymnasium.make("spring_cbr:SpringCBR-v0")` find the environment, if Gymnasium is installed."""

from contextlib import suppress

with suppress(ImportError):
    from gymnasium import register

    register("SpringCBR-v0", "spring_cbr.environments:SpringEnv")
