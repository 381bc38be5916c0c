import math
from contextlib import closing

import pytest
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test

import spring_cbr
from spring_cbr.environments import FEATURES, env, parallel_env
from tests.environments.test_gymnasium import ENGINES, MINING


@pytest.mark.parametrize("mock", ENGINES)
def test_pettingzoos_parallel_checker_passes(mock):
    with closing(parallel_env(mock=mock, max_minutes=0.3, step_seconds=8, units=True, planes=8)) as duel:
        parallel_api_test(duel)


@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")  # its advice, on the opening's zeros for one
def test_pettingzoos_other_checkers_pass():
    options = {"mock": True, "max_minutes": 1, "actions": "repertoire"}
    with closing(env(render_mode="rgb_array", **options)) as turns:
        api_test(turns)
    parallel_seed_test(lambda: parallel_env(**options))


def test_each_agent_sees_and_earns_from_its_own_side():
    with closing(parallel_env(mock=True, actions=MINING, step_seconds=math.inf, shaping=0.5)) as duel:
        duel.reset(seed=0)
        with pytest.raises(spring_cbr.UserError, match="one each"):
            duel.step({"player_0": 0})
        seen, rewards, terminated, truncated, infos = duel.step({"player_0": 1, "player_1": 0})
    assert [info["outcome"] for info in infos.values()] == ["loss", "win"]
    assert rewards["player_1"] == -rewards["player_0"] == 1 + 0.5 * infos["player_1"]["lead"] > 1
    assert (all(terminated.values()), any(truncated.values()), duel.agents) == (True, False, [])
    first, second = (dict(zip(FEATURES, each, strict=True)) for each in seen.values())
    assert first["own_mines"] == second["enemy_mines"] < second["own_mines"] == first["enemy_mines"]


@pytest.mark.parametrize("mock", ENGINES)
def test_two_agents_play_the_match_of_two_policies(tmp_path, mock):
    files = {name: tmp_path / f"{name}.toml" for name in ("mines", "few")}
    files["mines"].write_text("OPENING_MINES = 3")
    files["few"].write_text("MAX_MEX_DISTANCE = 1\nOPENING_MINES = 1")
    same = {"seed": 2, "team": 1, "max_minutes": 1.5}
    with closing(parallel_env(mock=mock, actions=files, step_seconds=math.inf, **same)) as duel:
        duel.reset()
        *_, truncated, infos = duel.step({"player_0": 0, "player_1": 1})
    play = spring_cbr.play_mock if mock else spring_cbr.play
    played = play(policy=files["mines"], opponent=f"policy:{files['few']}", **same)
    assert (infos["player_1"]["digest"], all(truncated.values())) == (played.digest, True)


@pytest.mark.engine
def test_with_own_sight_neither_agent_sees_the_others_base():
    with closing(parallel_env(sight="own", actions=MINING, units=8, step_seconds=10)) as duel:
        duel.reset(seed=0)
        seen = duel.step({"player_0": 0, "player_1": 0})[0]
        state, health = duel.state(), FEATURES.index("enemy_commander_health")
    assert state in duel.state_space
    assert (state[health], seen["player_0"]["features"][health]) == (1, 0)
    for each in seen.values():
        kinds, is_enemy = each["units"].T[:2]
        assert (kinds.any(), is_enemy.any()) == (True, False)


@pytest.mark.engine
def test_two_agents_take_over_a_recorded_match(tmp_path):
    played = spring_cbr.play(
        policy="none", opponent={"MAX_SCOUTS": 1}, max_minutes=1, record=tmp_path / "m.cbr"
    )
    options = {"actions": {"plain": {}, "few": {"MAX_SCOUTS": 1}}, "step_seconds": math.inf, "max_minutes": 1}
    with closing(parallel_env(start=tmp_path / "m.cbr", at=0.5, **options)) as duel:
        first, second = (dict(zip(FEATURES, each, strict=True)) for each in duel.reset(seed=0)[0].values())
        assert duel.step({"player_0": 0, "player_1": 1})[4]["player_0"]["digest"] == played.digest
    assert (first["own_unfinished"], first["minute"]) == (second["enemy_unfinished"], second["minute"])
