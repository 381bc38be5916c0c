"""The Gymnasium environment: an agent steers our seat against an opponent."""

from typing import Any

import gymnasium

from casebase.domain.parameters import Strategy
from casebase.policies.base import Context
from spring_cbr.environments.episodes import METADATA, Episodes
from spring_cbr.environments.senses import FEATURES


class SpringEnv(gymnasium.Env[Any, Any]):
    """Takes the options of `spring_cbr.play`, and `actions`, `step_seconds`, `units`, `shaping` and `mock`."""

    metadata = METADATA
    feature_names = FEATURES

    def __init__(self, *, render_mode: str | None = None, **options: Any) -> None:
        self._episodes = Episodes(1, render_mode=render_mode, **options)
        # A vector environment writes into its first member's metadata.
        self.render_mode, self.metadata = render_mode, dict(METADATA)
        self.observation_space = self._episodes.senses.space()
        self.action_space = self._episodes.actions.space()
        self.action_names = self._episodes.actions.names

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Plays the match that `play` has for this seed. `options` hold for this episode only."""
        seed = self._episodes.seed_for_reset(seed)
        super().reset(seed=seed)
        (opening,) = self._episodes.reset(seed, self.np_random, options or {})
        return opening.observation, opening.info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        return self._episodes.step([action])[0][:]

    def render(self) -> Any:
        return self._episodes.picture() if self.render_mode else None

    def close(self) -> None:
        self._episodes.close()

    @property
    def context(self) -> Context:
        """What a policy would have as `self.context`."""
        return self._episodes.context

    def strategy(self, action: Any) -> Strategy:
        """The parameters that an action sets."""
        return self._episodes.strategy(action)
