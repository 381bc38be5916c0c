"""Measures of a staged match. Each is a function of its `Match`, or makes one."""

import numpy as np

GROUND = ("raider", "assault", "long_range", "artillery")
ARMY = (*GROUND, "anti_air", "fighter", "bomber", "gunship")
TOWERS = ("defence", "air_defence")
WITHIN_A_FIGHT, AT_THEIR_BASE = 620, 700  # elmos


def distance(units, place):
    return np.hypot(units.x - place.x, units.z - place.z)


def begun(*roles):
    return lambda match: len(match.begun(*roles))


def finished(*roles):
    return lambda match: match.own(*roles).unit.nunique()


def most(column, *roles):
    return lambda match: match.own(*roles)[column].max()


def most_of_a_type(role):
    return lambda match: match.begun(role).type_id.value_counts().max()


def mean(expression, after=0):
    """Over the army's units that were begun after a minute."""

    def measure(match):
        army = match.begun(*ARMY).query(f"minute > {after}")
        assert len(army) >= 3
        return army.eval(expression).mean()

    return measure


share = mean


def income(resource):
    return lambda match: match.recording.observations()[f"own_{resource}_income"].iloc[-1]


def spent(match):
    return match.begun(*match.units.role.unique()).query("role != 'commander'").cost.sum()


def tower_share(match):
    return match.begun(*TOWERS).cost.sum() / match.begun(*TOWERS, *ARMY).cost.sum()


def opening_mines(match):
    return (match.begun("extractor").frame < match.begun("factory").frame.min()).sum()


def factory_build_minutes(match):
    ends = match.own("factory").groupby("unit").minute.min()
    return (ends - match.begun("factory").set_index("unit").minute).mean()


def harmed(role):
    """How many enemies were damaged or destroyed."""

    def measure(match):
        enemies = match.enemy(role)
        unhurt = (enemies.frame == match.units.frame.max()) & (enemies.health == 100)
        return enemies.unit.nunique() - unhurt.sum()

    return measure


def gap(ours, theirs, choose):
    """The `min` or `max` of the distances between ours and an enemy, while it is there."""

    def measure(match):
        enemy, units = match.enemy(theirs), match.own(ours)
        return choose(distance(units[units.frame.isin(enemy.frame)], enemy.iloc[0]))

    return measure


def rescuers(match):
    """How many went up to an intruder."""
    intruder = match.enemy(*ARMY).iloc[0]
    army = match.own(*ARMY).query(f"frame >= {intruder.frame}")
    return army[distance(army, intruder) < army.range.clip(lower=WITHIN_A_FIGHT)].unit.nunique()


def attackers(match):
    return match.own(*ARMY).query(f"from_enemy < {AT_THEIR_BASE}").unit.nunique()


def minute_of_attack(match):
    return match.own(*ARMY).query(f"from_enemy < {AT_THEIR_BASE}").minute.min()


def largest_raid(match):
    bombers = match.own("bomber")
    return (bombers.depth > 0.6).groupby(bombers.frame).sum().max()


def commander_damage(match):
    return 100 - match.enemy("commander").health.min()
