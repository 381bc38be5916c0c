"""A user's file of ranges to draw strategies from. It has any form of a strategy file, with two ends for a value."""

import re
from pathlib import Path

from casebase.domain.errors import UserError
from casebase.domain.parameters import PARAMETERS, Parameter, is_liking
from casebase.formats.inputs import user_path
from casebase.paper.draws import NAMED_DRAWS, Draws
from casebase.strategies.files import checked_value, read_by_parameter

_EXAMPLE = "MAX_SCOUTS = [1, 5]"
# What may stand between the two ends. A bare comma comes last, since it may also be a decimal one.
_SEPARATORS = (r"\s*(?:to|\.{2,3}|\u2026|\u2013|:)\s*|\s*,\s+", r"(?<=\d)-|\s+-\s+", r"\s+", ",")


def find_draws(given: str | Path, flag: str, names: str) -> Draws:
    """`given` is the name of ours, or a file. The error names the user's `flag`, and the `names` that it takes."""
    if isinstance(given, str) and given.strip().casefold() in NAMED_DRAWS:
        return NAMED_DRAWS[given.strip().casefold()]
    if not isinstance(given, str | Path) or not user_path(given).exists():
        raise UserError(f"{flag} is {str(given)!r}. Use {names}, or the path of a file of ranges.")
    return read_ranges(user_path(given))


def read_ranges(path: Path) -> Draws:
    ranges = read_by_parameter(path, "file of ranges", _ends)
    if all(low == high for low, high in ranges.values()):
        raise UserError(
            f"{path} gives no parameter a range, so nothing would be drawn. Write one as {_EXAMPLE}."
        )
    # In the order of their declaration, so that the order of the lines does not change the draws.
    return Draws({name: ranges[name] for name in PARAMETERS if name in ranges})


def _ends(parameter: Parameter, typed: str) -> tuple[float, float]:
    """A single value is both ends."""
    if is_liking(parameter.name):
        raise ValueError(f"a case base does not keep likings for unit types. Remove {parameter.name}.")
    bare = re.sub(r"""["'\[\]()]""", "", typed).strip()
    if parameter.kind is float and re.fullmatch(r"-?\d+,\d+", typed):
        raise ValueError(
            f"{parameter.name} is {typed}, which could be {typed.replace(',', '.')} or "
            f"{typed.replace(',', ' to ')}. Write one of those."
        )
    ends = next((parts for each in _SEPARATORS if len(parts := re.split(each, bare)) > 1), [bare])
    if len(ends) > 2 or "{" in typed:
        raise ValueError(f"{parameter.name} is {typed[:40]!r}. Give its two ends, as in {_EXAMPLE}.")
    low, high = (checked_value(parameter, end) for end in (ends[0], ends[-1]))
    if low > high:
        raise ValueError(f"{parameter.name} is {typed[:40]!r}. Give the lower end first.")
    return low, high
