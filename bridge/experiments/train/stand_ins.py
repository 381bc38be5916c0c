"""A remembered person cannot play a training's matches, so the strategy that plays most like them stands in."""

from bridge.engine.system import Notify
from bridge.match.options import PathLike, PolicyLike
from bridge.printable import as_text
from casebase.domain.errors import UserError
from casebase.formats.inputs import user_path
from casebase.formats.memory_file import MemoryFolder, default_folder
from casebase.models.casebase import CaseBase
from casebase.policies.memory import strategy_like
from casebase.strategies.styles import STYLES

_PREFIX = "memory:"


def stand_in(
    given: PolicyLike, memory: PathLike | None, casebase: CaseBase | None, notify: Notify
) -> PolicyLike:
    """Any other opponent stays as it is. With --memory, a name that is nobody else's needs no prefix."""
    has_prefix = isinstance(given, str) and given.casefold().startswith(_PREFIX)
    if not (isinstance(given, str) and (has_prefix or memory)):
        return given
    name = given[len(_PREFIX) :].strip() if has_prefix else given
    folder = default_folder() if memory is None else user_path(memory)
    remembered = MemoryFolder(folder).encounters()
    met = [each for each in remembered if each.opponent.casefold() == name.casefold()]
    if not has_prefix and (not met or name.casefold() in ("aai", *STYLES) or user_path(name).is_file()):
        return given
    if not met:
        names = (
            ", ".join(as_text(each) for each in sorted({each.opponent for each in remembered})) or "nobody"
        )
        raise UserError(
            f"the memory in {folder} has no opponent {name!r}. It knows {names}. Check the name and --memory."
        )
    if casebase is None:
        raise UserError(
            f"a stand-in for {name!r} comes from a case base. Give --casebase, and leave out --from-scratch."
        )
    if (like := strategy_like(met, casebase)) is None:
        raise UserError(
            f"the memory has seen too little of {name!r} in {casebase.arena.game}. "
            "Let the default policy play them for three minutes first."
        )
    notify(f"{as_text(name)} plays most like {like}, which stands in for them")
    return {**casebase.repertoire[like], "name": name}  # type: ignore[dict-item]
