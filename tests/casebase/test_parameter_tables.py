import re

from scripts.parameter_tables import PAGE, with_current_tables


def test_the_manuals_tables_are_current():
    page = PAGE.read_text()
    assert page == with_current_tables(page), "Run `python -m scripts.parameter_tables`."


def test_a_missing_a_wrong_and_an_outdated_row_are_mended():
    page = with_current_tables(PAGE.read_text())
    damaged, removed = re.subn(r"\| `SQUAD_CAUTION` \|.*\n", "| `GONE` | 0 to 1 | 0 | Nothing |\n", page)
    damaged, changed = re.subn(r"(\| `MAX_SCOUTS` \|) 1 to", r"\1 7 to", damaged)
    assert (removed, changed) == (1, 1)
    assert with_current_tables(damaged) == page
