"""Gives a player its policy and its case base."""

import random
from functools import lru_cache
from pathlib import Path

from bridge.engine.system import Notify
from bridge.matches.spec import Player
from bridge.service.protocol import Hello
from casebase.policies.adviser import Adviser
from casebase.policies.base import Context
from casebase.policies.registry import find_policy


def adviser_for(player: Player, hello: Hello, seed: int, notify: Notify) -> Adviser:
    context = Context(hello.arena, player.goal, player.target, hello.defaults, None, player.settings, random.Random(seed))
    return Adviser(find_policy(player.policy), context, hello.parameters, hello.frame)
