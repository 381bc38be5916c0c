"""The CPU time of the same matches under `play` and under the environment: python -m scripts.stepping_cost"""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

import gymnasium
import numpy as np

import spring_cbr
from bridge.engine.loaded import close_idle_engines

SEEDS, MINUTES = range(4), 8


def played() -> list[str]:
    digests = [spring_cbr.play(policy="none", seed=seed, max_minutes=MINUTES).digest for seed in SEEDS]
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
    "play": played,
    "steps of 30 s": stepped,
    "every observation, with units": partial(stepped, step_seconds=4, units=True),
}


def cpu_seconds() -> np.ndarray:
    """Of Python, and of the engines."""
    return np.reshape(os.times()[:4], (2, 2)).sum(axis=1)  # type: ignore[no-any-return]


def main() -> None:
    spring_cbr.play(policy="none", max_minutes=0.1)  # fills the cache
    close_idle_engines()
    spent, matches = {name: np.zeros(2) for name in WAYS}, set()
    for name in [*WAYS, *reversed(WAYS)]:  # so that a steady drift in the machine's speed cancels
        before = cpu_seconds()
        matches.add(tuple(WAYS[name]()))
        spent[name] += cpu_seconds() - before
    if len(matches) > 1:
        raise SystemExit("the matches differ, so their times cannot be compared")
    for name, (python, engine) in spent.items():
        share = (python + engine) / spent["play"].sum() - 1
        print(f"{name}: Python {python:.2f} s, engine {engine:.2f} s, {share:+.1%}")


if __name__ == "__main__":
    main()
