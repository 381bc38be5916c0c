import math
import os
import signal
import subprocess
import sys
from contextlib import closing

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import spring_cbr
from spring_cbr import UserError
from spring_cbr.environments import FEATURES, PLANES, UNIT_COLUMNS, MatchFailed, picture

ENGINES = [pytest.param(True, id="mock"), pytest.param(False, id="real", marks=pytest.mark.engine)]
MINING = {"rich": {"MAX_MEX_DISTANCE": 9}, "poor": {"MAX_MEX_DISTANCE": 1, "ARMY_LIMIT": 5}}


def episode(env, action, **reset):
    """Its steps, each as `step` returned it."""
    env.reset(**reset)
    steps = [env.step(action)]
    while not any(steps[-1][2:4]):
        steps.append(env.step(action))
    return steps


def earned(steps):
    return sum(step[1] for step in steps)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"actions": "repertoire", "units": True, "planes": 8, "team": "alternate"},
        pytest.param({"mock": False}, marks=pytest.mark.engine),
    ],
)
def test_gymnasiums_checker_passes(make, options):
    env = make(render_mode="rgb_array", step_seconds=5, **options)
    check_env(env.unwrapped, skip_render_check=not env.spec.kwargs["mock"])


@pytest.mark.parametrize("mock", ENGINES)
def test_an_episode_is_the_match_that_play_has_for_its_seed(make, tmp_path, mock):
    env, play = make(mock=mock, opponent="rush"), spring_cbr.play_mock if mock else spring_cbr.play
    steps = episode(env, action := np.zeros(env.action_space.shape), seed=5, options={"team": 1})
    same = {"opponent": "rush", "seed": 5, "team": 1, "max_minutes": 2}
    assert [step[4]["frame"] for step in steps] == [889, 1778, 2667, 3556, 3600]
    assert [step[2:4] for step in steps] == [(False, False)] * 4 + [(False, True)]
    assert steps[-1][4]["digest"] == (unsteered := play(policy="none", **same).digest)

    action[env.unwrapped.action_names.index("MAX_MEX_DISTANCE")] = -1
    action[env.unwrapped.action_names.index("OPENING_MINES")] = 0.6
    (path := tmp_path / "same.toml").write_text("MAX_MEX_DISTANCE = 1\nOPENING_MINES = 3")
    digest = episode(env, action, seed=5, options={"team": 1})[-1][4]["digest"]
    assert unsteered != digest == play(policy=path, **same).digest


def test_one_seed_gives_one_sequence_of_different_matches(make):
    one, other = make(seed=3), make()
    seeds = [one.reset()[1]["seed"] for _ in range(3)]
    assert seeds == [other.reset(seed=seed)[1]["seed"] for seed in (np.int64(3), None, None)]
    assert (seeds[0], len(set(seeds))) == (3, 3)


@pytest.mark.parametrize(("goal", "reward"), [("win", 1), ("lose", -1)])
def test_the_result_is_rewarded_by_the_goal(make, tmp_path, goal, reward):
    (poor := tmp_path / "poor.toml").write_text("MAX_MEX_DISTANCE = 1\nARMY_LIMIT = 5")
    env = make(goal=goal, actions=MINING, opponent=poor, max_minutes=30, step_seconds=math.inf)
    ((_, paid, terminated, truncated, info),) = episode(env, 0, seed=0)
    assert (paid, terminated, truncated, info["outcome"]) == (reward, True, False, "win")
    with pytest.raises(UserError, match="Call reset"):
        env.step(0)


def test_rewards_add_up_alike_for_any_length_of_step(make, mock_casebase):
    short, long = (episode(make(actions=MINING, shaping=2, step_seconds=s), 1, seed=0) for s in (1, 70))
    assert (len(short), len(long)) == (29, 2)
    assert 0 != earned(short) == pytest.approx(earned(long)) == 2 * long[-1][4]["lead"]

    tie = {"goal": "tie", "casebase": mock_casebase, "max_minutes": 6}
    with spring_cbr.Match(mock=True, **tie) as match:
        match.step(MINING["poor"])
        while not match.step():
            pass
    level = (np.abs(match.result.fitness) <= 10).sum() * 127 / 1800
    assert 0 < level < 5.5
    assert earned(episode(make(actions=MINING, **tie), 1, seed=0)) == pytest.approx(level, abs=127 / 1800)
    assert episode(make(target=0, actions=MINING), 1, seed=0)[-1][0][FEATURES.index("fitness_logit")] != 0


def test_a_held_game_pays_for_level_minutes_until_it_is_played_out_and_then_for_the_result(
    make, mock_casebase
):
    env = make(actions=MINING, goal="tie", play_out=0.25, casebase=mock_casebase, max_minutes=30)
    steps = episode(env, 1, seed=0)
    assert (steps[-1][4]["outcome"], steps[0][1], earned(steps)) == ("loss", 0.25, -0.75)


def test_a_chosen_strategy_leaves_nothing_of_the_one_before(make, tmp_path):
    env = make(actions=MINING, record=tmp_path / "m.cbr", max_minutes=0.9)
    env.reset(seed=0)
    env.step(1)
    recording = spring_cbr.load_recording(env.step(0)[4]["recording"])
    assert recording.changes().query("parameter == 'ARMY_LIMIT'")["after"].tolist() == [5, 100]


def test_the_features_and_the_units_are_those_of_the_recording(make, tmp_path):
    env = make(actions=MINING, units=40, record=tmp_path / "m.cbr", max_minutes=4)
    seen, *_, info = episode(env, 1, seed=0)[-1]
    features, arena = dict(zip(FEATURES, seen["features"], strict=True)), env.unwrapped.context.arena
    units = spring_cbr.load_recording(info["recording"]).units().query("frame == frame.max()")
    units["worth"] = [next(k.cost for k in arena.unit_types if k.name == name) for name in units["type"]]
    worths = units.groupby(["side", "role"], observed=True)["worth"].sum() / arena.factory_cost
    assert features["own_mines"] == pytest.approx(worths["own", "extractor"])
    assert features["enemy_mines"] == pytest.approx(worths["enemy", "extractor"])
    assert features["own_metal_income"] < features["enemy_metal_income"]
    commander = units.query("side == 'own' and role == 'builder'")
    assert (features["is_opening"], round(100 * features["own_commander_health"])) == (
        0,
        *commander["health"],
    )

    listed = dict(zip(UNIT_COLUMNS, seen["units"][: len(units)].T, strict=True))
    assert sorted(listed["x"] * arena.width) == pytest.approx(sorted(units["x"]))
    assert listed["is_enemy"].sum() == (units["side"] == "enemy").sum()
    assert not seen["units"][len(units) :].any()
    few, *_, info = episode(make(actions=MINING, units=2, max_minutes=4), 1, seed=0)[-1]
    assert (set(few["units"][:, 0]), info["units_left_out"]) == ({arena.commanders[0]}, len(units) - 2)


def test_the_picture_shows_each_commander_where_it_stands(make):
    env = make(render_mode="rgb_array", units=2, actions=MINING)
    env.reset(seed=0)
    commanders, image = env.step(0)[0]["units"], env.render()
    for _, is_enemy, _, _, x, z in commanders:
        assert (
            tuple(image[round(z * picture.SIDE), round(x * picture.SIDE)]) == picture.COLOURS[int(is_enemy)]
        )


@pytest.mark.parametrize(
    ("mode", "mock"),
    [("sync", True), ("async", True), pytest.param("async", False, marks=pytest.mark.engine)],
)
def test_a_vector_of_environments_plays_and_records_each_seeds_match(make, tmp_path, mode, mock):
    options = {"mock": mock, "max_minutes": 0.4, "actions": MINING, "units": 8}
    vector = gymnasium.make_vec("spring_cbr:SpringCBR-v0", 2, mode, record=tmp_path / "m.cbr", **options)
    with closing(vector):
        vector.reset(seed=7)
        *_, truncated, infos = vector.step(np.array([0, 1]))
        assert truncated.all()
        assert vector.step(np.array([0, 0]))[0]["features"][:, FEATURES.index("is_opening")].all()
    alone = make(**options)
    digests = [episode(alone, action, seed=7 + action)[-1][4]["digest"] for action in (0, 1)]
    assert (
        digests == list(infos["digest"]) == [spring_cbr.load_recording(p).digest for p in infos["recording"]]
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["m-2.cbr", "m.cbr"]


@pytest.mark.engine
def test_a_crash_is_an_error_and_close_leaves_no_engine(make, tmp_path, monkeypatch, engines, eventually):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", None)
    make().close()  # with any engine that an earlier test left loaded
    env = make(mock=False, actions=MINING, step_seconds=5)
    env.reset(seed=0)
    env.step(0)
    for process in engines(tmp_path):
        os.kill(process, signal.SIGKILL)
    with pytest.raises(MatchFailed, match=r"seed 0 ended as crash.* log is"):
        [env.step(0) for _ in range(3)]
    env.reset(seed=0)
    assert env.step(0)[4]["frame"] == 127
    running = engines(tmp_path)
    assert running
    env.close()
    eventually(lambda: not set(running) & set(engines("/")), seconds=10)


def test_an_opponent_whose_policy_fails_gives_no_result(make):
    class Broken(spring_cbr.Policy):
        def decide(self, situation):
            raise KeyError("oops")

    with pytest.raises(MatchFailed, match="oops"):
        episode(make(opponent=Broken, actions=MINING, max_minutes=0.2), 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"policy": "pooled"}, "policy's place"),
        ({"opponent": "caller"}, "PettingZoo"),
        ({"goal": "draw"}, "win, lose or tie"),
        ({"step_seconds": math.nan}, "above 0"),
        ({"units": -1}, "number of rows"),
        ({"actions": ["SCOUTS"]}, "no parameter"),
        ({"actions": ["MAX_SCOUTS"] * 2}, "twice"),
        ({"actions": {"few": {"MAX_SCOUTS": 99}}}, "from 1 to 10"),
        ({"actions": {"MAX_SCOUTS": 1}}, "a dict of parameters"),
        ({"sight": "own", "shaping": 1}, "not looking"),
        ({"memory": "notes"}, "an agent has none"),
        ({"actions": []}, "'repertoire'"),
        ({"goal": "tie", "shaping": 1}, "a tie does not"),
        ({"record": "."}, "Name a file"),
    ],
)
def test_bad_options_are_refused_at_once(make, options, message):
    with pytest.raises(UserError, match=message):
        make(**options)


@pytest.mark.parametrize(
    ("actions", "bad", "good"),
    [(MINING, [-1, 2, 0.5, "rich", [0, 1]], 1), (["MAX_SCOUTS"], [[math.nan], [0, 0], 0, None], [math.inf])],
)
def test_a_bad_action_is_refused_and_the_match_waits(make, actions, bad, good):
    env = make(actions=actions).unwrapped
    env.reset(seed=0)
    for action in bad:
        with pytest.raises(UserError, match="the action is"):
            env.step(action)
    with pytest.raises(UserError, match="cannot change 'goal'"):
        env.reset(options={"goal": "lose"})
    assert env.step(good)[4]["frame"] == 889


def test_the_package_works_without_the_extra():
    code = """import sys
sys.modules["gymnasium"] = sys.modules["pettingzoo"] = None
import spring_cbr
print(spring_cbr.play_mock(policy="none", max_minutes=0.1).outcome)
import spring_cbr.environments"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert run.stdout == "timeout\n"
    assert 'pip install ".[environments]"' in run.stderr


def test_shares_are_bounded_as_shares(make):
    space = make().observation_space
    bounds = dict(zip(FEATURES, zip(space.low, space.high, strict=True), strict=True))
    assert [bounds[name] for name in ("phase", "lead", "enemy_commander_health")] == [(0, 4), (-1, 1), (0, 1)]


def test_sides_alternate_and_a_seed_settles_the_first(make):
    env = make(team="alternate")
    assert [env.reset(seed=seed)[1]["team"] for seed in (3, None, None, None, 3, 4)] == [1, 0, 1, 0, 1, 0]
    assert env.reset(options={"team": 0})[1]["team"] == 0


@pytest.mark.engine
@pytest.mark.debians_spring  # in Recoil's match of this seed, the enemy's commander is in sight
def test_the_planes_show_the_field_and_the_mask_follows_the_factory(make):
    armies = {"bots": "strategy:rush with raiders", "air": {"PREFER_AIRCRAFT": 1}, "plain": {}}
    env = make(mock=False, planes=16, units=True, actions=armies, map="Lakes", step_seconds=120)
    assert env.reset(seed=0)[1]["action_mask"].tolist() == [1, 1, 1]
    seen, *_, info = env.step(0)
    assert info["action_mask"].tolist() == env.unwrapped.action_masks().tolist() == [1, 0, 1]
    assert seen in env.observation_space
    planes, features = (
        dict(zip(PLANES, seen["planes"], strict=True)),
        dict(zip(FEATURES, seen["features"], strict=True)),
    )
    for name in ("own_mines", "enemy_factories", "own_raiders"):
        assert 0 < planes[name].sum() == pytest.approx(features[name])
    for _, is_enemy, health, _, x, z in seen["units"][:2]:
        cell = int(16 * z), int(16 * x)
        assert planes["enemy_commander" if is_enemy else "own_commander"][cell] == health
        assert (planes["sight"][cell], planes["height"][cell] > 0) == (not is_enemy, True)
    assert planes["height"].min() < 0 < planes["metal"][planes["own_mines"] > 0].min()
    assert (planes["metal"] > 0).mean() < 0.5


@pytest.mark.engine
def test_an_episode_starts_from_a_moment_of_a_recording(make, tmp_path):
    same = {"opponent": "policy:pooled", "seed": 4, "team": 1, "map": "Steppe", "max_minutes": 2}
    played = spring_cbr.play(policy=MINING["rich"], record=tmp_path / "m.cbr", **same)
    env = make(mock=False, actions=MINING, start=tmp_path / "m.cbr", at=1, shaping=1)
    seen, first = env.reset(seed=0)
    assert (first["frame"], first["team"], seen[FEATURES.index("own_mines")] > 0) == (1905, 1, True)
    kept, reseeded = (episode(env, 0, seed=seed) for seed in (0, 1))
    assert kept[-1][4]["digest"] == played.digest != reseeded[-1][4]["digest"]
    assert earned(kept) == pytest.approx(kept[-1][4]["lead"] - first["lead"])
    assert env.reset(options={"at": 0.5})[1]["frame"] == 1016


@pytest.mark.engine
def test_an_environment_that_is_never_closed_ends_quietly(tmp_path):
    code = """import gymnasium
env = gymnasium.make("spring_cbr:SpringCBR-v0", record="m.cbr")
env.reset(seed=0)
env.step(env.action_space.sample())"""
    run = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert (run.returncode, "Traceback" in run.stderr, "Exception" in run.stderr) == (0, False, False)
    assert len(spring_cbr.load_recording(tmp_path / "m.cbr").observations()) > 1
