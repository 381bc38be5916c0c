"""Writes the tables of docs/parameters.md again, from the parameters' declarations."""

import re
from pathlib import Path

from casebase.domain.parameters import PARAMETERS, Parameter

PAGE = Path(__file__).parents[1] / "docs" / "parameters.md"
_HEADER = "| Parameter | Range | Default | Meaning |\n|---|---|---|---|\n"
_TABLE = re.compile(re.escape(_HEADER) + r"(?:\|.*\n)*")


def with_current_tables(page: str) -> str:
    """A parameter stays in the table that has it. A new one joins the table of the one declared before it."""
    tables = _TABLE.findall(page)
    homes = {
        name: place for place, table in enumerate(tables) for name in re.findall(r"^\| `(\w+)`", table, re.M)
    }
    written, place = [_HEADER] * len(tables), 0
    for name, parameter in PARAMETERS.items():
        place = homes.get(name, place)
        written[place] += _row(parameter)
    return _TABLE.sub(lambda _: written.pop(0), page)


def _row(p: Parameter) -> str:
    return f"| `{p.name}` | {p.low:.10g} to {p.high:.10g} | {p.default:.10g} | {p.meaning} |\n"


if __name__ == "__main__":
    PAGE.write_text(with_current_tables(PAGE.read_text()))
