"""Builds whatever beats the enemy's main ground force: spring-cbr play --policy examples.counter:Counter"""

from spring_cbr import Choice, Policy, Situation

ANSWERS = {"raider": "PREFER_ASSAULT", "assault": "PREFER_LONG_RANGE", "long_range": "PREFER_RAIDERS"}


class Counter(Policy):
    def decide(self, situation: Situation) -> Choice | None:
        if situation.summary is None:  # the opening: nothing has been seen yet
            return Choice({"PRODUCTION_PACE": 1, "EXPANSION_PACE": 0.4}, "build briskly")
        arena = self.context.arena
        enemy_worth = situation.summary.counts[0, 1] * arena.costs
        worth = {role: enemy_worth[arena.has_role(role)].sum() for role in ANSWERS}
        main = max(worth, key=worth.__getitem__)
        if worth[main] == 0 or situation.parameters[ANSWERS[main]] == 1:
            return None
        return Choice({liking: float(role == main) for role, liking in ANSWERS.items()}, f"counter {main}")
