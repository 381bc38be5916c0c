"""A situation as a row of comparable numbers, and the names of its columns."""

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arrays import Floats
from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.features.conduct import ARMY_GROUPS, FACTORY_GROUPS, FACTORY_TRAITS, STANDING_TRAITS
from casebase.features.fitness import FITNESS_PER_LOGIT
from casebase.features.sides import ENEMY, OWN

TIME, LEAD, IS_OPENING = range(3)
OWN_ARMY = slice(IS_OPENING + 1, IS_OPENING + 1 + len(ARMY_GROUPS))
OWN_FACTORIES = slice(OWN_ARMY.stop, OWN_ARMY.stop + len(FACTORY_GROUPS))
ENEMY_ARMY = slice(OWN_FACTORIES.stop, OWN_FACTORIES.stop + len(ARMY_GROUPS))
ENEMY_FACTORIES = slice(ENEMY_ARMY.stop, ENEMY_ARMY.stop + len(FACTORY_GROUPS))
MEMBERSHIPS = slice(ENEMY_FACTORIES.stop, None)  # one for each strategy of the opponent model
ENEMY_FORCES = slice(ENEMY_ARMY.start, ENEMY_FACTORIES.stop)  # these mean the same in every case base
ABOUT_THE_OPPONENT = slice(ENEMY_ARMY.start, None)


def describe(frames: NDArray[np.int64], fitness: Floats, traits: Floats, memberships: Floats) -> Floats:
    """[observation, column]. `traits` is [observation, side, trait], with our side first."""
    rows = np.empty((len(frames), MEMBERSHIPS.start + memberships.shape[1]))
    rows[:, TIME] = np.log1p(frames / FRAMES_PER_MINUTE)
    rows[:, LEAD] = np.tanh(fitness / FITNESS_PER_LOGIT / 2)
    rows[:, IS_OPENING] = frames < FRAMES_PER_MINUTE / 2
    # A factory is there or not; how long ago it was built does not matter.
    armies, factories = traits[..., STANDING_TRAITS] / 2, traits[..., FACTORY_TRAITS] > 0.05
    rows[:, OWN_ARMY], rows[:, ENEMY_ARMY] = armies[:, OWN], armies[:, ENEMY]
    rows[:, OWN_FACTORIES], rows[:, ENEMY_FACTORIES] = factories[:, OWN], factories[:, ENEMY]
    rows[:, MEMBERSHIPS] = memberships
    return rows
