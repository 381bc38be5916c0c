"""From matches to a case base and to tables, without the command line."""

import shutil

import pytest

import spring_cbr
from casebase.formats.casebase_file import FILE_NAME
from tests.mock_batches import engine  # noqa: F401


def test_collect_resumes_and_takes_a_class(tmp_path):
    class Scout(spring_cbr.Policy):
        def decide(self, situation):
            return None if situation.observation else {"MAX_SCOUTS": 1}

    options = {"policy": Scout, "opponent": "rush", "max_minutes": 0.5, "jobs": 1}
    assert spring_cbr.collect(tmp_path / "games", games=2, **options).played == 2
    more = spring_cbr.collect(tmp_path / "games", games=3, **options)
    assert (more.games, more.played, more.reused) == (3, 1, 2)
    changes = spring_cbr.load_recordings(tmp_path / "games").changes()
    assert changes["parameter"].tolist() == ["MAX_SCOUTS"] * 3


def test_build_writes_the_case_base_that_it_returns(tmp_path, mock_recordings, mock_casebase, caplog):
    (extra := tmp_path / "extra").mkdir()
    (extra / "notes.txt").write_text("not a match")
    built = spring_cbr.build([mock_recordings, extra], tmp_path / "cases")
    assert (tmp_path / "cases" / FILE_NAME).read_bytes() == (mock_casebase / FILE_NAME).read_bytes()
    assert len(built.games()) == 24
    assert "notes.txt" in caplog.text
    with pytest.raises(spring_cbr.UserError, match="Give 1 or more"):
        spring_cbr.build(mock_recordings, tmp_path / "cases", games=-1)


def test_a_folder_gives_its_recordings_tables_stacked(tmp_path, mock_recordings, mock_casebase, caplog):
    (tmp_path / "more").mkdir()
    shutil.copy(mock_recordings / "00.cbr", tmp_path)
    spring_cbr.play_mock(casebase=mock_casebase, record=tmp_path / "more/steered.cbr", max_minutes=1)
    (tmp_path / "broken.cbr").write_text("not a match")
    recordings, casebase = spring_cbr.load_recordings(tmp_path), spring_cbr.load_casebase(mock_casebase)
    assert (list(recordings), list(recordings.skipped)) == (["00.cbr", "more/steered.cbr"], ["broken.cbr"])
    assert "broken.cbr" in caplog.text
    assert recordings.outcomes()["digest"].tolist() == [each.digest for each in recordings.values()]
    assert set(recordings.decisions()["recording"]) == {"more/steered.cbr"}
    table = recordings.observations(casebase)
    first = table[table.pop("recording") == "00.cbr"]
    assert first.equals(spring_cbr.load_recording(tmp_path / "00.cbr").observations(casebase))
    for place in (tmp_path / "00.cbr", tmp_path / "absent"):
        with pytest.raises(spring_cbr.UserError, match="not a folder with"):
            spring_cbr.load_recordings(place)


def test_reproduce_passes_on_its_sizes_and_options(tmp_path, monkeypatch):
    monkeypatch.setattr("bridge.experiments.reproduce.schedule.reproduce", lambda *given: given)
    folder, plan, _ = spring_cbr.reproduce(str(tmp_path), games=12, trials=2, seed=3, jobs=1)
    assert (plan.games, plan.trials, plan.seed, folder, plan.jobs) == (12, 2, 3, tmp_path, 1)
    with pytest.raises(TypeError, match="opponent"):
        spring_cbr.reproduce(tmp_path, opponent="rush")


def test_dicts_and_a_loaded_case_base_serve_a_series_whose_rows_name_their_recordings(
    tmp_path, mock_casebase
):
    cases = spring_cbr.load_casebase(mock_casebase)
    options = {"opponent": {"MAX_SCOUTS": 2}, "casebase": cases, "max_minutes": 0.2, "jobs": 1}
    table = spring_cbr.evaluate(policies={"MAX_SCOUTS": 1}, games=2, series=2, out=tmp_path, **options)
    assert [match.round for match in table.matches] == [1, 2]
    for match in table.matches:
        recording = spring_cbr.load_recording(match.recording)
        assert (recording.digest, recording.changes()["after"].tolist()) == (match.digest, [1])


def test_build_extends_a_loaded_case_base(tmp_path, mock_casebase):
    spring_cbr.play_mock(policy="none", seed=99, record=tmp_path / "games/new.cbr")
    extended = spring_cbr.build(
        tmp_path / "games", tmp_path / "out", extend=spring_cbr.load_casebase(mock_casebase)
    )
    assert len(extended.games()) == 25


def test_build_moves_a_different_case_base_aside(tmp_path, mock_recordings, mock_casebase, caplog):
    for games in (None, None, 20):
        spring_cbr.build(mock_recordings, tmp_path / "cases", games=games)
    (aside,) = tmp_path.glob("cases/replaced*")
    assert (aside / FILE_NAME).read_bytes() == (mock_casebase / FILE_NAME).read_bytes()
    assert str(aside) in caplog.text
    assert len(spring_cbr.load_casebase(tmp_path / "cases").games()) == 20


def test_a_long_call_shows_its_progress(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("bridge.cli.output._SECONDS_BETWEEN_LINES", 0)
    spring_cbr.collect(tmp_path, games=2, max_minutes=0.1)
    assert "2/2 matches" in capsys.readouterr().err
