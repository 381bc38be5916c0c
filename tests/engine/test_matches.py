import io
import json
import os
import shutil
import signal
import subprocess
import tempfile
from dataclasses import replace

import pytest

from bridge.match import runner
from bridge.match.runner import play_match
from bridge.match.sessions import Callbacks
from bridge.match.spec import OurBot, Scenario, duel
from bridge.match.watch import Deadlines
from casebase.domain.parameters import DEFAULT_STRATEGY
from casebase.features.summary import summarise
from casebase.formats.recording.reader import parse_recording
from casebase.policies.base import Policy
from casebase.strategies.styles import ARMIES
from tests.seats import under

pytestmark = pytest.mark.engine

SHORT = duel(1, Scenario(max_minutes=5))


def recorded(spec, **arguments):
    result = play_match(spec, stream := io.BytesIO(), **arguments)
    return result, parse_recording(stream.getvalue())


@pytest.fixture(scope="module")
def baseline():
    return recorded(SHORT)


@pytest.fixture
def private_tmp(tmp_path, monkeypatch, baseline):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


def test_play_shows_its_decisions_and_plays_to_the_games_own_end(cli, tmp_path):
    run = cli("play", "--goal", "win", "--json", "--record", "a match.cbr")
    result, recording = json.loads(run.stdout), parse_recording((tmp_path / "a match.cbr").read_bytes())
    assert result["outcome"] in ("win", "loss")
    assert result["observations"] == result["frames"] // 127 + 1 == len(recording.observations)
    assert all(decision["reason"] in run.stderr for decision in result["decisions"])
    assert result["decisions"][0].keys() >= {"frame", "phase", "parameters"}
    assert (tmp_path / "a match.cbr").stat().st_size <= 300 * result["observations"]
    health = summarise(recording.arena, recording.observations).commander[-1]
    assert (health[0] > health[1]) == (result["outcome"] == "win")


def test_one_seed_gives_one_digest_at_any_speed_and_in_any_folder(baseline, tmp_path, monkeypatch):
    odd = tmp_path / "dé jà: $vu;" / ("long " * 40)
    odd.mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(odd))
    again = play_match(replace(SHORT, speed=100))
    assert (again.outcome, again.reproducible, again.digest) == ("timeout", True, baseline[0].digest)
    assert play_match(replace(SHORT, seed=2)).digest != again.digest
    assert not any(odd.iterdir())


def test_the_observations_see_the_enemy_through_the_fog(baseline):
    observations = baseline[1].observations
    assert sorted(observations[0].units["side"]) == [0, 1]
    assert (observations.income[-1] > [2, 30]).all()


def test_aai_starts_from_the_declared_defaults(baseline):
    assert baseline[1].strategies == [(0, DEFAULT_STRATEGY)]


@pytest.mark.parametrize("team", [0, 1])
def test_a_change_in_mid_match_alters_that_teams_play_from_its_frame(team):
    class MoreScouts(Policy):
        def decide(self, situation):
            return {"MAX_SCOUTS": 10} if situation.frame == 30 * 127 else None

    few = {"MAX_SCOUTS": 1}
    plain, changed = (
        recorded(
            duel(3, Scenario(max_minutes=6), under(policy, parameters=few), OurBot(parameters=few), team)
        )[1]
        for policy in ("none", MoreScouts)
    )

    def scouts(recording):
        return summarise(recording.arena, recording.observations).counts @ recording.arena.has_role("scout")

    assert [frame for frame, _ in changed.strategies] == [0, 31 * 127]
    assert plain.observations[31].units.tolist() == changed.observations[31].units.tolist()
    assert scouts(plain).max(axis=0).tolist() == [1, 1]
    assert scouts(changed)[:, 0].max() > 1
    assert scouts(changed)[:, 1].max() == 1


@pytest.mark.parametrize(("army", "role"), [("assault", "assault"), ("aircraft", "gunship")])
def test_steering_chooses_the_factory_and_the_units(army, role):
    _, recording = recorded(duel(1, SHORT.scenario, OurBot(parameters=ARMIES[army])))
    arena = recording.arena
    ever = summarise(arena, recording.observations).counts[:, 0].max(axis=0)
    assert ever @ arena.has_role(role, "bomber") > ever @ arena.is_combat / 2


@pytest.mark.parametrize("name", ["Steppe", "lakes 1"])
def test_the_other_maps_play(name):
    result = play_match(duel(1, Scenario(map=name, max_minutes=3)))
    assert result.outcome == "timeout"
    assert result.units_built > 5


@pytest.mark.parametrize(
    ("blow", "detail"), [(signal.SIGSEGV, "Segmentation"), (signal.SIGSTOP, "stood still")]
)
def test_a_crash_or_a_stall_is_not_a_result(private_tmp, engines, blow, detail):
    def strike(frame, last):
        if frame == 20 * 127:
            os.kill(*engines(private_tmp), blow)

    result, recording = recorded(
        SHORT, callbacks=Callbacks(on_progress=strike), deadlines=Deadlines(stalled_clock=4)
    )
    assert result.outcome == recording.ending.outcome == "crash"
    assert detail in result.detail
    assert "referee ready" in result.log
    assert len(recording.observations) > 20
    assert engines(private_tmp) == []


def test_an_engine_that_loads_too_long_never_started(baseline):
    result = play_match(SHORT, deadlines=Deadlines(loading=0))
    assert (result.outcome, "still loading" in result.detail) == ("not_started", True)


def test_where_the_system_forbids_it_the_match_runs_and_says_so(baseline, plugin, tmp_path, monkeypatch):
    stripped = replace(plugin, folder=shutil.copytree(plugin.folder, tmp_path / plugin.folder.name))
    stripped.preload.write_text("not a library")
    monkeypatch.setattr(runner, "ensure_plugin", lambda notify: stripped)
    result = play_match(duel(1, Scenario(max_minutes=1)))
    assert (result.outcome, result.reproducible) == ("timeout", False)
    assert "preloading" in result.detail


def test_the_engine_opens_no_network_socket(baseline, command, tmp_path):
    trace = ["strace", "-f", "--seccomp-bpf", "-e", "trace=connect,bind,sendto", "-o", tmp_path / "calls"]
    subprocess.run([*trace, *command, "play", "--policy", "none", "--max-minutes", "0.2"], check=True)
    calls = (tmp_path / "calls").read_text()
    assert "AF_UNIX" in calls
    assert "AF_INET" not in calls


def test_another_ai_plays_at_a_fair_speed_and_is_not_reproducible(cli):
    run = cli("play", "--policy", "none", "--opponent", "nullai", "--max-minutes", 1, "--json")
    result = json.loads(run.stdout)
    assert (result["outcome"], result["reproducible"]) == ("timeout", False)
    assert result["units_built"] > 0
    assert "not reproducible" in run.stderr


def test_a_users_policy_and_strategy_file(cli, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from spring_cbr import Policy\nclass Mine(Policy):\n"
        "    def decide(self, situation):\n        return {'MAX_SCOUTS': 2 // (127 - situation.frame)}\n"
    )
    (tmp_path / "theirs.cfg").write_text("max_scouts 7\r\n")
    run = cli(
        "play",
        "--policy",
        "mine:Mine",
        "--opponent",
        "theirs.cfg",
        "--max-minutes",
        1,
        "--record",
        "m.cbr",
        status=1,
    )
    assert 'mine.py", line 4' in run.stderr
    assert run.stdout.startswith("policy_failed after 1:00")
    theirs = parse_recording((tmp_path / "m.cbr").read_bytes()).theirs
    assert theirs.strategies[0][1]["MAX_SCOUTS"] == 7
