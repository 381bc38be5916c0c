"""The pool of named opponents: distinct strategies, each belonging to a play style.

They are made of the playbook's plans and armies, so tuning those changes the opponents too.
"""

from dataclasses import dataclass

from casebase.domain.parameters import Strategy
from casebase.strategies.playbook import ARMIES, PLANS


@dataclass(frozen=True)
class Style:
    play_style: str
    parameters: Strategy
    held_out: bool = False  # never met in training


def _style(play_style: str, army: str, plan: str, *, held_out: bool = False, **extra: float) -> Style:
    return Style(play_style, {**PLANS[plan], **ARMIES[army], **extra}, held_out)


STYLES = {
    "rush": _style("aggressive", "raiders", "strike"),
    "armour": _style("aggressive", "assault", "strike"),
    "skirmish": _style("aggressive", "long_range", "strike"),
    "air": _style("aggressive", "aircraft", "strike"),
    "turtle": _style("defensive", "artillery", "mass", PREFER_DEFENCES=0.8, ATTACK_MINUTE=9),
    "technology": _style("defensive", "advanced", "mass", INCOME_PER_FACTORY=0, ATTACK_MINUTE=9),
    "siege": _style("aggressive", "artillery", "strike", held_out=True),
    "swarm": _style("defensive", "raiders", "mass", held_out=True, PREFER_DEFENCES=0.4, ATTACK_MINUTE=8),
}
TRAINING_STYLES = [name for name, style in STYLES.items() if not style.held_out]
