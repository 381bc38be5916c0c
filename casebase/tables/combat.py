"""The tables of a recording's fighting. They are empty for a match that had no referee."""

from collections import defaultdict

import pandas as pd

from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.combat import NO_KILLER
from casebase.domain.recording import Recording
from casebase.tables.columns import public_table, typed_table
from casebase.tables.recordings import SIDES

_SIDES = (*SIDES, "neutral")
_SUMS = {
    **{"built": int, "spent": float, "lost": int, "kills": int},
    **{"killed_value": float, "damage": float, "damaged_value": float},
}


@public_table
def death_table(recording: Recording) -> pd.DataFrame:
    """A row for each unit of either side that died. The killer's columns are empty if the engine names none."""
    kinds, rows = recording.arena.unit_types, []
    for death in recording.combat.deaths if recording.combat else ():
        kind, killer = kinds[death.type - 1], kinds[death.killer_type - 1]
        row = {"frame": death.frame, "minute": death.frame / FRAMES_PER_MINUTE, "unit": death.unit}
        row_of_kind = {"side": _SIDES[death.side], "type": kind.name, "role": kind.role}
        player = recording.team_of_side(death.side) if death.team is None else death.team
        facts = {
            "finished": death.built == 100,
            "commander": kind.id in recording.arena.commanders,
            "player": player,
        }
        by = {
            "killer_side": _SIDES[death.killer_side],
            "killer_type": killer.name,
            "killer_role": killer.role,
        }
        rows.append({**row, **row_of_kind, **facts, **(by if death.killer_type != NO_KILLER else {})})
    return typed_table(
        rows,
        **{"frame": int, "minute": float, "unit": int, "side": str, "type": str, "role": str},
        **{"finished": bool, "commander": bool, "killer_side": str, "killer_type": str, "killer_role": str},
        player=int,
    )


@public_table
def combat_table(recording: Recording) -> pd.DataFrame:
    """A row for each side and each unit type that it had. A value is a cost, or a share of one."""
    kinds = recording.arena.unit_types
    sums = defaultdict[tuple[int, int], dict[str, float]](lambda: dict.fromkeys(_SUMS, 0))

    def add(side: int, kind: int, **amounts: float) -> None:
        for name, amount in amounts.items():
            sums[side, kind][name] += amount

    if combat := recording.combat:
        units = recording.observations.units
        seen = pd.DataFrame({name: units[name][units["built"] > 0] for name in ("side", "type", "id")})
        built = set(seen.drop_duplicates().itertuples(index=False, name=None))
        # A unit may live and die between two observations.
        built |= {(death.side, death.type, death.unit) for death in combat.deaths if death.built == 100}
        for side, kind, _ in built:
            add(side, kind, built=1, spent=kinds[kind - 1].cost)
        for death in combat.deaths:
            add(death.side, death.type, lost=death.built == 100)
            if death.killer_type != NO_KILLER and death.killer_side == 1 - death.side:
                value = kinds[death.type - 1].cost * death.built / 100
                add(death.killer_side, death.killer_type, kills=1, killed_value=value)
        for harm in combat.harms:
            victim = kinds[harm.victim_type - 1]
            value = victim.cost * harm.damage / max(victim.health, 1)
            add(harm.side, harm.type, damage=harm.damage, damaged_value=value)
    rows = (
        {"side": SIDES[side], "type": kinds[kind - 1].name, "role": kinds[kind - 1].role}
        | amounts
        | {"game": recording.arena.game, "game_checksum": recording.builds.get("game", "")}
        for (side, kind), amounts in sorted(sums.items())
    )
    return typed_table(rows, side=str, type=str, role=str, **_SUMS, game=str, game_checksum=str)


def worth_table(combat: pd.DataFrame) -> pd.DataFrame:
    """A row for each unit type of each version of a game: its sums in `combat_table`, and those for its cost."""
    table = combat.groupby(["game", "game_checksum", "type", "role"], as_index=False)[list(_SUMS)].sum()
    spent = table["spent"].where(table["spent"] > 0)
    for name in ("damage", "kills", "damaged_value", "killed_value"):
        table[f"{name}_per_cost"] = table[name].astype(float) / spent
    return table
