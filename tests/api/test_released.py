"""released.json is what `surface.py` printed for the last release. Lines may be added to it, and never removed."""

import json
from pathlib import Path

from tests.api.surface import surface


def test_every_released_name_argument_default_and_flag_is_still_there():
    released = json.loads(Path(__file__).with_name("released.json").read_text())
    assert sorted(set(released) - set(surface())) == []
