"""The environments as Gymnasium wants them, for one seat, and as PettingZoo does, for both."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import ParallelEnv
from pettingzoo.utils import parallel_to_aec

from bridge.match.spec import CALLER
from casebase.domain.errors import UserError
from casebase.domain.parameters import Strategy
from casebase.policies.base import Context
from spring_cbr.environments.episodes import METADATA, Episodes, Transition
from spring_cbr.environments.planes import PLANES
from spring_cbr.environments.senses import FEATURES, Senses


class _Shared:
    """What both libraries' environments have."""

    feature_names, plane_names = FEATURES, PLANES
    render_mode: str | None
    _episodes: Episodes

    def render(self) -> Any:
        return self._episodes.picture() if self.render_mode else None

    def close(self) -> None:
        self._episodes.close()

    @property
    def context(self) -> Context:
        """What a policy in the first agent's seat would have as `self.context`."""
        return self._episodes.context

    def strategy(self, action: Any) -> Strategy:
        """The parameters that an action sets."""
        return self._episodes.strategy(action)


class SpringEnv(_Shared, gymnasium.Env[Any, Any]):
    """Takes the options of `spring_cbr.play`, and those in docs/environments.md."""

    metadata = METADATA

    def __init__(self, *, render_mode: str | None = None, **options: Any) -> None:
        self._episodes = Episodes(1, render_mode=render_mode, **options)
        # A vector environment writes into its first member's metadata.
        self.render_mode, self.metadata = render_mode, dict(METADATA)
        self.observation_space = self._episodes.space()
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

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask of `info`, under the name by which Stable-Baselines3 asks for it."""
        return self._episodes.mask().astype(bool)


_AGENTS = ("player_0", "player_1")


class SpringParallelEnv(_Shared, ParallelEnv):  # type: ignore[misc]
    """Takes the options of the Gymnasium environment. Those that begin with `opponent_` are player_1's."""

    metadata = METADATA | {"name": "spring_cbr_v0", "is_parallelizable": True}

    def __init__(self, *, render_mode: str | None = None, **options: Any) -> None:
        # With one case base, both agents' features mean the same.
        usual = {"opponent": CALLER, "opponent_casebase": options.get("casebase")}
        self._episodes = Episodes(len(_AGENTS), render_mode=render_mode, **usual | options)
        self._generator = np.random.default_rng()
        self.render_mode, self.possible_agents, self.agents = render_mode, list(_AGENTS), list[str]()
        self.observation_spaces = {agent: self._episodes.space() for agent in _AGENTS}
        self.action_spaces = {agent: self._episodes.actions.space() for agent in _AGENTS}
        self.action_names = self._episodes.actions.names
        self.state_space = Senses(units=False).parts()["features"]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        if (seed := self._episodes.seed_for_reset(seed)) is not None:
            self._generator = np.random.default_rng(seed)
        # PettingZoo's checker passes an option of this name, and expects it to be ignored.
        changes = {name: value for name, value in (options or {}).items() if name != "options"}
        observations, *_, infos = _by_agent(self._episodes.reset(seed, self._generator, changes))
        self.agents = list(_AGENTS)
        return observations, infos

    def step(self, actions: Mapping[str, Any]) -> tuple[dict[str, Any], ...]:
        if self.agents and set(actions) != set(_AGENTS):
            raise UserError(
                f"the actions are for {list(actions)}. Give one each for {' and '.join(_AGENTS)}."
            )
        transitions = self._episodes.step([actions[agent] for agent in self.agents])
        if transitions[0].terminated or transitions[0].truncated:
            self.agents = []
        return _by_agent(transitions)

    def state(self) -> NDArray[np.float32]:
        return self._episodes.state()


def _by_agent(transitions: list[Transition]) -> tuple[dict[str, Any], ...]:
    return tuple(dict(zip(_AGENTS, part, strict=True)) for part in zip(*transitions, strict=True))


parallel_env = SpringParallelEnv


def env(**options: Any) -> Any:
    """The same in PettingZoo's turn-based form. The match goes on when both agents have acted."""
    return parallel_to_aec(SpringParallelEnv(**options))
