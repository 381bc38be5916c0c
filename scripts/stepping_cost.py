"""The CPU time of the same matches under `play` and under the environment: python -m scripts.stepping_cost"""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

import gymnasium
import numpy as np

import spring_cbr
from bridge.engine.loaded import close_idle_engines

SEEDS, MINUTES = range(6), 8


class Idle(spring_cbr.Policy):
    def decide(self, situation: spring_cbr.Situation) -> None:
        return None


def played(policy: type[spring_cbr.Policy] | str) -> list[str]:
    digests = [spring_cbr.play(policy=policy, seed=seed, max_minutes=MINUTES).digest for seed in SEEDS]
    close_idle_engines()  # an engine's time is counted once it has ended
    return digests


def stepped(**options: Any) -> list[str]:
    digests = []
    with gymnasium.make("spring_cbr:SpringCBR-v0", max_minutes=MINUTES, **options) as env:
        unsteered = np.zeros_like(env.action_space.sample())
        for seed in SEEDS:
            _, info = env.reset(seed=seed)
            while "digest" not in info:
                *_, info = env.step(unsteered)
            digests.append(info["digest"])
    return digests


WAYS: dict[str, Callable[[], list[str]]] = {
    "play, with a policy": partial(played, Idle),
    "play, with none": partial(played, "none"),
    "steps of 30 s": stepped,
    "every observation, with units": partial(stepped, step_seconds=4, units=True),
}


def cpu_seconds() -> np.ndarray:
    """Of Python, and of the engines."""
    spent = os.times()
    return np.array([spent.user + spent.system, spent.children_user + spent.children_system])


def main() -> None:
    with gymnasium.make("spring_cbr:SpringCBR-v0") as env:  # fills the cache, and imports what is needed
        env.reset()
    spent, matches = {name: np.zeros(2) for name in WAYS}, set()
    for name in [*WAYS, *reversed(WAYS)]:  # so that a steady drift in the machine's speed cancels
        before = cpu_seconds()
        matches.add(tuple(WAYS[name]()))
        spent[name] += cpu_seconds() - before
    if len(matches) > 1:
        raise SystemExit("the matches differ, so their times cannot be compared")
    # The engine does the same work each way, and its time varies by more than Python adds, so its mean is used.
    usual = np.mean([engine for _, engine in spent.values()])
    with_policy, with_none, *_ = (python + usual for python, _ in spent.values())
    for name, (python, engine) in spent.items():
        shares = (f"{(python + usual) / base - 1:+.1%}" for base in (with_policy, with_none))
        print(f"{name}: Python {python:.2f} s, engine {engine:.2f} s,", *shares)


if __name__ == "__main__":
    main()
