import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
LAYERS = [
    "casebase.domain",
    "casebase.features",
    "casebase.paper",
    "casebase.models",
    "casebase.discovery",
    "casebase.formats casebase.strategies casebase.policies casebase.tables",
    "casebase.calibration",
    "bridge.defaults bridge.printable bridge.protocol_constants",
    "bridge.engine",
    "bridge.content",
    "bridge.service",
    "bridge.match",
    "bridge.lobby bridge.mock",
    "bridge.experiments",
    "bridge.demos bridge.reports",
    "bridge.cli",
]


def test_each_layer_imports_only_those_above_it():
    depth = {name: number for number, layer in enumerate(LAYERS) for name in layer.split()}
    for name in depth:
        place = ROOT / name.replace(".", "/")
        text = "".join(
            path.read_text() for path in [*place.rglob("*.py"), *ROOT.glob(f"{name.replace('.', '/')}.py")]
        )
        imported = set(re.findall(r"^ *from ((?:bridge|casebase)\.\w+)", text, re.MULTILINE))
        assert text
        assert {each for each in imported if depth[each] > depth[name]} == set(), name
