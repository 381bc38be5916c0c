import io
import struct
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from casebase.domain.observations import UNIT, Digest, Observations
from casebase.domain.outcomes import Outcome
from casebase.domain.recording import Ending, Recording, SeatRecord
from casebase.formats.recording.blocks import PREAMBLE, UnreadableRecording
from casebase.formats.recording.reader import load_recording, parse_recording
from casebase.formats.recording.writer import (
    OBSERVATIONS_PER_BLOCK,
    RecordingWriter,
    recording_file,
    write_recording,
)
from tests.formats.test_released_formats import V1

WORD = st.integers(0, 65535)
FIELDS = st.tuples(st.integers(1, 30), st.integers(0, 1), st.integers(0, 100), st.integers(0, 1), WORD, WORD)


@given(st.lists(st.dictionaries(WORD, FIELDS, max_size=4), max_size=4), st.sampled_from([1, 20]), st.text())
def test_what_is_written_is_read(arena, fields, repeats, name):
    written = [
        Observations.single(
            127 * step,
            np.array([(id, *units[id]) for id in sorted(units)], UNIT),
            np.arange(4, dtype=np.float32) + step,
        )
        for step, units in enumerate(fields * repeats)
    ]
    seats = SeatRecord(0, 0), SeatRecord(1, 1, name=name)
    ending = Ending(Outcome.DRAW, 5, "abc", True)
    writer = RecordingWriter(stream := io.BytesIO())
    writer.begin(Recording(arena, seats, seed=7))
    for observation in written:
        writer.add_observation(observation)
    writer.finish(ending)
    read, expected = parse_recording(stream.getvalue()), Observations.joined(written)
    assert (read.arena, read.seats, read.seed, read.ending) == (arena, seats, 7, ending)
    for column in ("frames", "sizes", "units", "income"):
        assert getattr(read.observations, column).tolist() == getattr(expected, column).tolist()


@pytest.fixture(scope="module")
def content(mock_recordings):
    return max((path.read_bytes() for path in mock_recordings.iterdir()), key=len)


def test_the_digest_can_be_worked_out_from_the_recording(content):
    recording, digest = parse_recording(content), Digest()
    for step in range(len(recording.observations)):
        digest.add(recording.observations[step])
    assert str(digest) == recording.ending.digest


@given(st.floats(0.5, 0.999))
def test_a_cut_recording_is_read_up_to_its_last_block(content, share):
    whole, cut = parse_recording(content), parse_recording(content[: int(share * len(content))])
    assert cut.ending is None
    assert len(cut.observations) >= OBSERVATIONS_PER_BLOCK
    assert whole.observations.units.tobytes().startswith(cut.observations.units.tobytes())


@given(st.floats(0, 0.999), st.integers(1, 255))
def test_a_damaged_byte_never_passes_for_a_whole_recording(content, place, flip):
    damaged = bytearray(content)
    damaged[int(place * len(content))] ^= flip
    try:
        ending = parse_recording(bytes(damaged)).ending
    except UnreadableRecording:
        ending = None
    assert ending is None


@pytest.mark.parametrize(("claimed", "reason"), [(100 << 20, "limit on decompressed size"), (10, "corrupt")])
def test_a_block_that_unpacks_to_too_much_is_refused(claimed, reason):
    packed = zstandard.compress(bytes(100 << 20), 1)
    with pytest.raises(UnreadableRecording, match=reason):
        parse_recording(PREAMBLE + struct.pack("<III", len(packed), claimed, zlib.crc32(packed)) + packed)


def test_an_earlier_file_survives_a_match_that_never_starts(tmp_path):
    (path := tmp_path / "match.cbr").write_bytes(PREAMBLE)
    with recording_file(path):
        pass
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [PREAMBLE]


def without_block(content, index):
    starts = [len(PREAMBLE)]
    while starts[-1] < len(content):
        starts.append(starts[-1] + 12 + struct.unpack_from("<I", content, starts[-1])[0])
    return (
        content[: starts[index - 1 if index < 0 else index]]
        + content[starts[index if index < 0 else index + 1] :]
    )


@pytest.mark.parametrize("index", [1, 2, -2])
@pytest.mark.parametrize("version", [1, 2])
def test_a_recording_that_lacks_a_block_is_refused(content, version, index):
    whole = content if version == 2 else (Path(__file__).parents[1] / "formats/v1/long.cbr").read_bytes()
    assert len(parse_recording(whole).observations) > 2 * OBSERVATIONS_PER_BLOCK
    with pytest.raises(UnreadableRecording, match="block is missing"):
        parse_recording(without_block(whole, index))


def test_a_seat_has_the_faction_of_the_start_unit_that_it_ended_up_with():
    old = load_recording(V1 / "match.cbr")
    first, other = old.arena.unit_types[:2]
    units = [[(1, first.id, 0, 100, 1, 0, 0), (2, kind.id, 1, 100, 1, 9, 9)] for kind in (first, other)]
    seen = Observations(
        np.array([0, 127]),
        np.array([2, 2]),
        np.array(units, UNIT).ravel(),
        np.zeros((2, 2, 2), np.float32),
        teams=np.array([seat.team for seat in old.seats] * 2, np.uint8),
    )
    seats = tuple(
        replace(seat, faction="red", decisions=[], strategies=seat.strategies[:1]) for seat in old.seats
    )
    swapped = replace(
        old, observations=seen, seats=seats, start_units={"red": first.name, "blue": other.name}
    )
    write_recording(stream := io.BytesIO(), swapped)
    assert [seat.faction for seat in parse_recording(stream.getvalue()).seats] == ["red", "blue"]
