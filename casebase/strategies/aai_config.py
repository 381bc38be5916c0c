"""AAI's configuration file for a game. AAI trusts it blindly, so it is checked here and written out clean."""

import difflib
import re
from functools import lru_cache
from itertools import takewhile
from pathlib import Path

from casebase.domain.errors import UserError
from casebase.domain.parameters import AAI_SETTINGS, PARAMETERS
from casebase.formats.inputs import read_settings_text

UNUSED_KEYWORDS = {
    "MAX_BUILDERS", "MAX_METAL_MAKERS", "METAL_ENERGY_RATIO", "MAX_AIR_BASE", "MIN_FACTORIES_FOR_RADAR_JAMMER",
}  # fmt: skip
_LISTS = {
    "SIDE_NAMES",
    "START_UNITS",
    "SCOUTS",
    "TRANSPORTERS",
    "METAL_MAKERS",
    "BOMBERS",
    "MELEE",
    "DONT_BUILD",
}
_DECIMALS = {
    "SCOUT_SPEED", "SEA_ARTY_RANGE", "HOVER_ARTY_RANGE", "STATIONARY_ARTY_RANGE", "METAL_ENERGY_RATIO",
    "NON_AMPHIB_MAX_WATERDEPTH",
}  # fmt: skip
_WHOLE = {
    "SIDES", "MIN_ENERGY", "MAX_XROW", "MAX_YROW", "X_SPACE", "Y_SPACE", "MAX_NAVAL_GROUP_SIZE",
    "MAX_SUBMARINE_GROUP_SIZE", "GROUND_ARTY_RANGE",
}  # fmt: skip
_NOT_IN_FILES = {"HEALTH_PER_BOMBER", "MAX_ECONOMY_TARGETS", "MAX_MILITARY_TARGETS"}
KEYWORDS = (_LISTS | _DECIMALS | _WHOLE | UNUSED_KEYWORDS | {p.name for p in AAI_SETTINGS}) - _NOT_IN_FILES
_LONGEST_LINE, _LONGEST_NAME = 2000, 100  # AAI's buffers are little longer


def read_aai_config(path: Path) -> str:
    """Whether its units exist is checked in the engine, which alone knows them."""
    settings: dict[str, list[str]] = {"SIDES": ["2"]}
    for number, line in enumerate(read_settings_text(path, "AAI configuration").split("\n"), 1):
        for first, *words in _settings_in(line):
            keyword = first.upper()
            try:
                values = _checked(keyword, words)
            except ValueError as error:
                raise UserError(f"{path}, line {number}: {error}") from None
            settings[keyword] = settings.get(keyword, []) + values if keyword in _LISTS else values
    sides = int(settings["SIDES"][0])
    settings.setdefault("SIDE_NAMES", [f"Side{side + 1}" for side in range(min(sides, 100))])
    for keyword in ("START_UNITS", "SIDE_NAMES"):
        if len(settings.get(keyword, [])) != sides or sides < 1:
            raise UserError(
                f"{path}: SIDES is {sides}, so {keyword} needs that many names. Correct one of them."
            )
    # A keyword may repeat, which keeps each line within AAI's buffer.
    per_line = _LONGEST_LINE // (_LONGEST_NAME + 1)
    return "".join(
        f"{keyword} {' '.join(values[start : start + per_line])}\n"
        for keyword, values in settings.items()
        for start in range(0, len(values), per_line)
    )


@lru_cache(1024)
def resembles_a_keyword(name: str) -> bool:
    """Or a parameter. A misspelt one counts, so that it is refused and not taken for a comment.

    Keywords of one word, such as SCOUTS, do not count, since a comment may well use those.
    """
    known = [keyword for keyword in (*KEYWORDS, *PARAMETERS) if "_" in keyword]
    is_near = difflib.get_close_matches(re.sub(r"[ -]+", "_", name.upper()), known, n=1, cutoff=0.8)
    return bool(is_near) or (name.isupper() and "_" in name)


def _settings_in(line: str) -> list[list[str]]:
    """The words of each. A semicolon ends a setting if another follows, and otherwise begins a comment."""
    first, *rest = re.sub(r"(#|//).*", "", line).split(";")
    parts = [first, *takewhile(_is_setting, filter(str.strip, rest))] if first.strip() else []
    return [words for part in parts if (words := part.replace("=", " ").split())]


def _is_setting(text: str) -> bool:
    """Unlike "was 4" or "scouts are cheap"."""
    name, *values = text.replace("=", " ").split() or [""]
    if name.upper() in _LISTS:
        return bool(values) and ("=" in text or name.isupper() or "_" in name)
    if name.upper() not in KEYWORDS and not resembles_a_keyword(name):
        return False
    if "=" in text:
        return len(values) < 2 or text.count("=") > 1
    return len(values) == 1 and values[0][0] in "+-.0123456789"


def _checked(keyword: str, values: list[str]) -> list[str]:
    if keyword in _NOT_IN_FILES:
        raise ValueError(f"AAI does not read {keyword} from this file. Set it in a strategy file.")
    if keyword not in KEYWORDS:
        (nearest,) = difflib.get_close_matches(keyword[:60], sorted(KEYWORDS), n=1, cutoff=0)
        raise ValueError(f"AAI has no keyword {keyword[:60]}. The nearest is {nearest}.")
    if keyword in _LISTS:
        if any(len(value.encode()) > _LONGEST_NAME for value in values):
            raise ValueError(f"a name is over {_LONGEST_NAME} bytes long. Shorten it.")
        return values
    is_decimal = keyword in _DECIMALS or (keyword in PARAMETERS and PARAMETERS[keyword].kind is float)
    number = " ".join(values)
    if not re.fullmatch(r"\d{1,7}(\.\d+|,\d\d?)?" if is_decimal else r"\d{1,7}(\.0*)?", number):
        raise ValueError(
            f"{keyword} is {number[:40]!r}. Give one {'' if is_decimal else 'whole '}number, 0 or more."
        )
    value = float(number.replace(",", "."))
    if keyword == "SIDES" and value > 16:
        raise ValueError("SIDES is over 16. Give the number of the game's factions.")
    return [str(value if is_decimal else int(value))]
