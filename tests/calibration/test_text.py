import codecs

import pytest

from casebase.domain.errors import UserError
from casebase.formats.inputs import MAX_BYTES, read_text


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_every_editor_gives_the_same_text(tmp_path, mark, encoding, line_end):
    path = tmp_path / "notes.txt"
    path.write_bytes(mark + f"café{line_end}\tb{line_end}".encode(encoding))
    assert read_text(path, "note") == "café\n\tb\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(b"\x89PNG\r\n\x1a\n\x00\x00", "not plain text", id="image"),
        pytest.param("ab".encode("utf-16-le"), "not plain text", id="UTF-16 without its mark"),
        pytest.param(b"a" * (MAX_BYTES + 1), "too large", id="huge"),
    ],
)
def test_other_content_is_refused(tmp_path, content, cause):
    path = tmp_path / "notes.txt"
    path.write_bytes(content)
    with pytest.raises(UserError, match=cause):
        read_text(path, "note")


def test_bytes_that_are_not_utf_8_are_windows_1252(tmp_path):
    (path := tmp_path / "notes.txt").write_bytes("café".encode("latin-1"))
    assert read_text(path, "note") == "café"


def test_wrong_paths_are_named(tmp_path):
    with pytest.raises(UserError, match=r"the note .*absent does not exist"):
        read_text(tmp_path / "absent", "note")
    with pytest.raises(UserError, match="is a folder"):
        read_text(tmp_path, "note")
    with pytest.raises(UserError, match="cannot read the note"):
        read_text(tmp_path / ("x" * 300), "note")
