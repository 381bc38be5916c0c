"""What the planner costs with very many units. It needs Linux's profiler `perf`."""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import spring_cbr
from bridge.content.bundled import GAMES
from bridge.content.overlay import add_on_archive
from bridge.match.spec import duel
from bridge.mock.engine import mock_arena
from casebase.domain.clock import FRAMES_PER_MINUTE
from scripts.results.studies import UNTRAINED

_COUNTS, _MINUTES = (250, 500, 1000), 1.5
_SAMPLES_A_SECOND = 500


def planner_cost(folder: Path) -> None:
    """Two untrained planners are each given a crowd, and fight."""
    for count in _COUNTS:
        profile, record = folder / f"{count}.perf", folder / f"{count}.cbr"
        play = [
            Path(sys.executable).with_name("spring-cbr"),
            "play",
            "--game",
            _game(folder, count),
            "--map",
            "Lakes",
        ]
        play += ["--policy", UNTRAINED, "--opponent", UNTRAINED, "--modoption", f"maxunits={2 * count}"]
        profiler = ["perf", "record", "--quiet", "--freq", _SAMPLES_A_SECOND, "--output", profile]
        # The first, short match prepares the game.
        for command in (
            [*play, "--max-minutes", 0.1],
            [*profiler, *play, "--max-minutes", _MINUTES, "--record", record],
        ):
            subprocess.run(list(map(str, command)), check=True, capture_output=True)
        samples, units = _samples(profile), spring_cbr.load_recording(record).units()
        unit_seconds = units.groupby("frame").size().mean() * units["frame"].max() / FRAMES_PER_MINUTE * 60
        planned = samples["libSkirmishAI.so"]
        print(
            f"{count} units a side: both planners take {planned / sum(samples.values()):.1%} of the time, "
            f"or {1e6 * planned / _SAMPLES_A_SECOND / unit_seconds:.0f} microseconds for each unit and game second"
        )


def _game(folder: Path, count: int) -> Path:
    kinds = [kind.id for kind in mock_arena(duel(0)).unit_types if kind.level == 1 and kind.speed > 0]
    script = Path(__file__).with_suffix(".lua").read_text()
    script = script.replace("COUNT, KINDS", f"{count}, {{{', '.join(map(str, kinds))}}}")
    info = {"name": f"Crowds of {count}", "shortname": "CROWDS", "modtype": 1, "depend": list(GAMES)}
    path = folder / f"{count}.sdz"
    path.write_bytes(add_on_archive(info, {"luarules/gadgets/crowds.lua": script.encode()}, headless=False))
    return path


def _samples(profile: Path) -> Counter[str]:
    """Of the engine's threads, for each program and library."""
    command = [
        "perf",
        "report",
        "--stdio",
        "--show-nr-samples",
        "--sort",
        "comm,dso",
        "--input",
        str(profile),
    ]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    samples = Counter[str]()
    for count, name in re.findall(r"% +(\d+) +spring-(?:main|headless) +(\S+)", report):
        samples[name] += int(count)
    return samples
