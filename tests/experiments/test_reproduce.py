import json
from dataclasses import asdict, replace
from itertools import product
from pathlib import Path
from statistics import fmean, stdev
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

import spring_cbr
from bridge.cli.results import print_reproduction
from bridge.experiments.options import ReproduceOptions
from bridge.experiments.reproduce.results import Course, measured_rows, typical
from bridge.experiments.reproduce.schedule import reproduce
from bridge.experiments.scoring import policy_score
from bridge.experiments.table import MatchRow
from bridge.match.sessions import Callbacks, MatchResult
from bridge.mock.engine import play_mock_match
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Goal, Outcome
from casebase.domain.parameters import DEFAULT_STRATEGY, changes
from casebase.formats.casebase_file import load_casebase
from casebase.formats.recording.reader import load_recording
from casebase.policies.paper import Paper

SMALL = ReproduceOptions(max_minutes=14, games=16, jobs=1)


def run(folder, options=SMALL, progress=lambda done, total: None):
    return reproduce(folder, options, Callbacks(on_progress=progress))


def played(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*.cbr")}


def test_it_plays_the_experiment_and_resumes_and_extends(tmp_path, capsys):
    steps = []
    result = run(tmp_path, progress=lambda *step: steps.append(step))
    before = played(tmp_path)
    assert len(before) == 16 + 2 * (3 * 3 + 2), "random and none play once for all three goals"
    assert steps == sorted(steps)
    assert steps[-1] == (len(before), len(before))
    assert Paper.usable_views(load_casebase(Path(result.casebase))).sum() == 2 * 16
    assert Image.open(result.figure).format == "PNG"

    rows = {(row.goal, row.policy): row for row in result.rows}
    assert list(rows) == list(
        product(Goal, ["published", "paper", "paper-held", "paper-shuffled", "random", "none"])
    )
    assert rows["win", "published"].interval == pytest.approx((0.5719, 0.9822), abs=1e-4)  # Clopper-Pearson
    for goal, outcome in (("win", "win"), ("lose", "loss")):
        ours, control = rows[goal, "paper"], rows[goal, "none"]
        assert ours.achieved == ours.outcomes.get(outcome, 0)
        assert ours.lead == pytest.approx(ours.rate - control.rate)
    ties = json.loads(Path(result.evaluations["tie"]).read_text())["matches"]
    times, tie = [each["tie_minutes"] for each in ties if each["policy"] == "none"], rows["tie", "none"]
    assert (tie.tie_minutes, tie.tie_deviation) == pytest.approx((fmean(times), stdev(times)), abs=0.01)
    level = {
        name: fmean(each["level_minutes"] for each in ties if each["policy"] == name)
        for _, name in rows
        if name != "published"
    }
    assert (tie.level_minutes, rows["tie", "paper"].lead) == pytest.approx(
        (level["none"], level["paper"] - level["none"]), abs=0.01
    )

    rebuilt = spring_cbr.build(tmp_path / "recordings", tmp_path / "rebuilt", fitness="paper")
    assert rebuilt.stored.fingerprint == load_casebase(tmp_path).fingerprint

    json.dumps(asdict(result), allow_nan=False)
    print_reproduction(result)
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "win published 12/14 86% (57% to 98%)" in lines
    assert "published 15 32.0 12.0 0.16" in lines

    longer = run(tmp_path, replace(SMALL, trials=3))
    assert played(tmp_path).items() > before.items()
    assert len(played(tmp_path)) == len(before) + 11
    assert {row.games for row in longer.rows if row.policy != "published"} == {3}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"games": 9}, "--games is 9"),
        ({"games": 20.5}, "--games is 20.5"),
        ({"trials": 0}, "--trials is 0"),
        ({"parameters": "wid"}, "Use wide or aai, or the path"),
        ({"policies": ["nobody"]}, "no policy is named"),
        ({"settings": "absent.toml"}, "does not exist"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(tmp_path, change, message):
    with pytest.raises(UserError, match=message):
        run(tmp_path / "out", replace(SMALL, **change))
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["casebase.npz", "figure3.png", "trials/tie.json"])
def test_a_users_file_is_left_alone_and_no_match_is_played(tmp_path, name):
    (tmp_path / "trials").mkdir()
    (tmp_path / name).write_text("mine")
    with pytest.raises(UserError, match="left alone"):
        run(tmp_path)
    assert (tmp_path / name).read_text() == "mine"
    assert not played(tmp_path)


def test_both_sides_and_the_control_draw_from_the_users_ranges(tmp_path):
    (ranges := tmp_path / "ranges.toml").write_text("MAX_MEX_DISTANCE = [2, 9]\nMAX_SCOUTS = 7")
    run(tmp_path, replace(SMALL, parameters=ranges, trials=1))
    recordings = [load_recording(path) for path in played(tmp_path)]
    drawn = [seat for each in recordings if each.theirs.name == "random" for seat in each.seats]
    drawn += [each.ours for each in recordings if each.ours.policy == "random"]
    assert len(drawn) == 2 * 16 + 1
    for strategy in (seat.strategies[-1][1] for seat in drawn):
        assert changes(DEFAULT_STRATEGY, strategy).keys() <= {"MAX_MEX_DISTANCE", "MAX_SCOUTS"}
        assert strategy["MAX_SCOUTS"] == 7
        assert 2 <= strategy["MAX_MEX_DISTANCE"] <= 9


def test_ranges_for_the_planner_are_refused(tmp_path):
    (ranges := tmp_path / "ranges.toml").write_text("SQUAD_SHARE = [0, 1]")
    with pytest.raises(UserError, match=r"SQUAD_SHARE.*without the planner"):
        run(tmp_path / "out", replace(SMALL, parameters=ranges))


class BestOnly(Paper):
    def best_games(self, situation, cases):
        return super().best_games(situation, cases)[:1]


def test_a_variant_gets_its_rows_and_its_panels_and_the_settings_hold(tmp_path):
    (settings := tmp_path / "two.toml").write_text("version = 1\n[spring]\nbest_games = 2")
    result = run(tmp_path, replace(SMALL, policies=[BestOnly, "none"], settings=settings, trials=1))
    names = [row.policy.rpartition(":")[2] for row in result.rows if row.goal == "tie"]
    assert names == ["published", "paper", "BestOnly", "paper-held", "paper-shuffled", "random", "none"]
    assert Image.open(result.figure).height == 2 * 324
    cited = {
        (each.ours.policy.rpartition(":")[2], len(each.decisions[0].cases))
        for each in map(load_recording, played(tmp_path))
        if each.decisions
    }
    assert cited >= {("paper", 2), ("paper-shuffled", 2), ("BestOnly", 1)}


def test_matches_that_never_end_get_a_remedy(tmp_path):
    with pytest.raises(UserError, match=r"0 of the 10 matches.*--max-minutes"):
        run(tmp_path, replace(SMALL, max_minutes=0.5, games=10))
    assert len(played(tmp_path)) == 10


def test_the_typical_match_is_the_median_of_those_that_met_the_goal():
    def course(frames, achieved, tie=None):
        match = MatchRow("paper", 0, 0, "aai", "win", frames, achieved, tie, 0, False, "", level_minutes=tie)
        return Course(match, np.empty(0), np.empty(0))

    wins = [course(9, True), course(1, False), course(2, False), course(5, True), course(7, True)]
    assert typical(wins).match.frames == 7
    assert typical([course(3, False), course(1, False), course(2, False)]).match.frames == 2
    assert typical([course(1, True, 45), course(9, False, 2), course(2, False, 0)]).match.level_minutes == 2


def test_the_fitness_of_a_tie_leaves_out_the_collapse_that_ends_it():
    match = MatchRow("paper", 0, 0, "aai", "loss", 508, False, 0.14, 0, False, "")
    course = Course(match, np.arange(4) * 127 / 1800, np.array([1.0, 5.0, -30.0, -90.0]))
    result = SimpleNamespace(goal="tie", policies=[policy_score([match], 45)], matches=[match])
    (row,) = measured_rows(result, [course])
    assert (row.fitness_variance, row.tie_deviation) == (4, None)


def test_a_crash_counts_against_its_policy(tmp_path, engine):
    def play(spec, record):
        is_doomed = spec.ours.policy_name == "paper"
        return MatchResult(Outcome.CRASH) if is_doomed else play_mock_match(spec, record)

    engine(play)
    rows = [row for row in run(tmp_path, replace(SMALL, trials=1)).rows if row.policy == "paper"]
    assert [(row.games, row.achieved, row.outcomes) for row in rows] == [(1, 0, {"crash": 1})] * 3
    assert (rows[-1].level_minutes, rows[-1].tie_minutes, rows[-1].fitness_variance) == (0, 0, None)
