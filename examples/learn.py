"""Learns to beat plain AAI by the cross-entropy method, without a case base: python examples/learn.py"""

import json
from pathlib import Path

import gymnasium
import numpy as np

ROUNDS, MATCHES, BEST = 8, 16, 4
ECONOMY = ["OPENING_MINES", "POWER_PACE", "PRODUCTION_PACE", "EXPANSION_PACE", "PLANNED_ECONOMY"]
ARMY = ["PREFER_BOTS", "PREFER_VEHICLES", "PREFER_AIRCRAFT", "PREFER_RAIDERS", "PREFER_ASSAULT"]
FIGHTING = ["ATTACK_BOLDNESS", "ATTACK_COMMITMENT", "COMMANDER_PRIORITY", "SQUAD_SHARE"]

# One step is a whole match. Its reward is the result plus the last lead, which tells two timeouts apart.
options = {"actions": ECONOMY + ARMY + FIGHTING, "step_seconds": np.inf, "shaping": 1, "max_minutes": 7}
with gymnasium.make("spring_cbr:SpringCBR-v0", seed=0, **options) as env:
    generator = np.random.default_rng(0)
    mean, spread = np.zeros(env.action_space.shape), 0.5  # all zeros is plain AAI
    print("matches,wins,mean_reward")
    for finished in range(MATCHES, (ROUNDS + 1) * MATCHES, MATCHES):
        actions = generator.normal(mean, spread, (MATCHES, len(mean))).clip(-1, 1)
        rewards, wins = [], 0
        for index, action in enumerate(actions):
            env.reset(options={"team": index % 2})
            _, reward, _, _, info = env.step(action)
            rewards.append(reward)
            wins += info["outcome"] == "win"
        best = actions[np.argsort(rewards)[-BEST:]]
        mean, spread = best.mean(axis=0), best.std(axis=0) + 0.1
        print(f"{finished},{wins},{np.mean(rewards):.2f}", flush=True)
    Path("learned.json").write_text(json.dumps(env.unwrapped.strategy(mean), indent=2))
