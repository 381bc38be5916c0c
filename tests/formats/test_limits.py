"""Files beyond what people bring are refused in plain words."""

import io
import json
import zipfile

import pytest

from casebase.domain.errors import UserError
from casebase.formats.casebase_file import parse_casebase
from casebase.formats.memory_file import FILE_NAME, MemoryFolder
from casebase.formats.settings import load_settings
from casebase.strategies.aai_config import read_aai_config
from casebase.strategies.files import read_strategy

NOTE = {"goal": "win", "target": 0, "played": {"rush": 1}, "looks": [[0.5] * 10]}


@pytest.mark.parametrize("read", [read_strategy, read_aai_config, load_settings])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        pytest.param("MAX_SCOUTS = 3\n" * 60_000, "the limit is 128 KB", id="large"),
        pytest.param("#\n" * 60_000, "over 5000 lines", id="many lines"),
        pytest.param("a." * 50_000 + "a = 1", "line 1: it has over 5000 characters", id="long line"),
        pytest.param("a = " + "[\n" * 4000, "line 1|nested too deeply", id="brackets"),
        pytest.param("a." * 2000 + "a = 1", "line 1|nested more than 100", id="tables"),
    ],
)
def test_a_file_of_settings(tmp_path, read, text, cause):
    (tmp_path / "file").write_text(text)
    with pytest.raises(UserError, match=cause):
        read(tmp_path / "file")


def memory(note):
    encounter = {"game": "g", "policy": "pooled", "opponent": "Ann", "outcome": "win", "note": note}
    return json.dumps({"format": "spring-cbr memory", "version": 1, "encounters": [encounter]})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        pytest.param("[" * 100_000, "nested too deeply", id="brackets"),
        pytest.param(
            memory({"a": json.loads("[" * 200 + "]" * 200)}), "nested more than 100", id="deep note"
        ),
        pytest.param(" " * (17 << 20), "over 16 MB", id="large"),
        pytest.param(memory(NOTE | {"target": float("nan")}), "not finite", id="NaN"),
        *(
            pytest.param(memory(NOTE | wrong), "note on Ann", id=str(wrong))
            for wrong in ({"played": []}, {"played": {"a": "1"}}, {"looks": [[1]]})
        ),
    ],
)
def test_a_memory(tmp_path, text, cause):
    (tmp_path / FILE_NAME).write_text(memory(NOTE))
    assert MemoryFolder(tmp_path).encounters()[0].note == NOTE
    (tmp_path / FILE_NAME).write_text(text)
    with pytest.raises(UserError, match=cause):
        MemoryFolder(tmp_path).encounters()


@pytest.mark.parametrize(("size", "cause"), [(100_000, "nested too deeply"), (33 << 20, "32 MB")])
def test_a_case_bases_manifest(size, cause):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr("manifest.json", "[" * size)
    with pytest.raises(UserError, match=cause):
        parse_casebase(content.getvalue())
