import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_only_its_two_commands_import_the_grid_study():
    sources = [
        path for package in ("bridge", "casebase", "spring_cbr") for path in (ROOT / package).rglob("*.py")
    ]
    importers = {
        path.relative_to(ROOT).as_posix()
        for path in sources
        if path.parent.name != "calibration"
        and re.search(r"(from|import) casebase\.calibration", path.read_text())
    }
    assert importers == {"bridge/cli/calibrate.py", "bridge/cli/grid.py"}
