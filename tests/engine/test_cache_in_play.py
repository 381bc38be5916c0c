import json
import shutil

import pytest

from bridge.engine.cache import cache_root
from bridge.engine.source import chosen_source

pytestmark = pytest.mark.engine


def test_a_damaged_cache_gives_the_same_match(cli, plugin, tmp_path):
    cache = tmp_path / "cache"
    (cache / "plugin").mkdir(parents=True)
    shutil.copytree(plugin.folder, cache / "plugin" / plugin.folder.name)
    shutil.copy(plugin.folder.with_suffix(".seal"), cache / "plugin")
    if chosen_source():
        (cache / "source").symlink_to(cache_root() / "source")

    def digest():
        return json.loads(cli("play", "--max-minutes", 2, "--json", SPRING_CBR_CACHE=str(cache)).stdout)[
            "digest"
        ]

    whole = digest()
    for pattern in (
        "rehearsed/*/analysis/**/*_mapcache.dat",
        "stages/*/details.json",
        "bundled/*/games/*.sdz",
    ):
        path = next(cache.glob(pattern))
        path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert digest() == whole
