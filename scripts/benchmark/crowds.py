"""What the planner costs with very many units. It needs Linux's profiler `perf`."""

import os
import re
import signal
import subprocess
from pathlib import Path

import spring_cbr
from bridge.content.bundled import GAMES
from bridge.content.overlay import add_on_archive
from bridge.match.spec import duel
from bridge.mock.engine import mock_arena
from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.parameters import UNTRAINED_PLANNER

_COUNTS, _MINUTES = (250, 500, 1000), 1.5
_SAMPLES_A_SECOND = 500


def planner_cost(folder: Path) -> None:
    """Two untrained planners are each given a crowd, and fight."""
    for count in _COUNTS:
        match = {"game": _game(folder, count), "map": "Lakes", "modoptions": {"maxunits": 2 * count}}
        match |= {"policy": UNTRAINED_PLANNER, "opponent": UNTRAINED_PLANNER}
        spring_cbr.play(**match, max_minutes=0.1)  # prepares the game
        profile, record = folder / f"{count}.perf", folder / f"{count}.cbr"
        command = f"perf record --quiet --freq {_SAMPLES_A_SECOND} --pid {os.getpid()} --output".split()
        with subprocess.Popen([*command, profile]) as profiler:
            spring_cbr.play(**match, max_minutes=_MINUTES, record=record)
            profiler.send_signal(signal.SIGINT)
        samples, units = _samples(profile), spring_cbr.load_recording(record).units()
        unit_seconds = units.groupby("frame").size().mean() * units["frame"].max() / FRAMES_PER_MINUTE * 60
        planned = samples["libSkirmishAI.so"]
        print(
            f"{count} units a side: both planners take {planned / sum(samples.values()):.1%} of the match, "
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


def _samples(profile: Path) -> dict[str, int]:
    """For each program and library."""
    command = ["perf", "report", "--stdio", "--show-nr-samples", "--sort", "dso", "--input", str(profile)]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return {name: int(count) for count, name in re.findall(r"% +(\d+) +(\S+)", report)}
