"""Properties of the protocol, on seeded random messages."""

import io

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bridge.match.advisers import seat_adviser
from bridge.match.spec import duel
from bridge.mock import shim
from bridge.service import protocol
from bridge.service.dispatcher import Dispatcher
from bridge.service.guard import Guard
from bridge.service.session import Session
from casebase.domain.recording import Recording
from casebase.formats.recording.reader import parse_recording
from casebase.formats.recording.writer import RecordingWriter
from tests.seats import under
from tests.service.mock_shims import CHIEF, INCOME, TANK, TINY, Caller, observation

MESSAGES = [shim.hello(TINY), observation(0), shim.end(0, "win")]
SCALARS = st.none() | st.booleans() | st.integers(-(2**63), 2**64 - 1) | st.floats() | st.binary(max_size=30)
WORDS = st.text("az09.-é\n", max_size=4) | st.sampled_from(["hello", "end", "MAX_SCOUTS", "nan"])
VALUES = SCALARS | WORDS | st.lists(SCALARS, max_size=4) | st.dictionaries(WORDS, SCALARS | WORDS, max_size=2)
POSITIONS = st.floats(width=32, allow_nan=False, allow_infinity=False)
UNITS = st.lists(
    st.tuples(
        st.integers(0, 31_999),
        st.sampled_from([CHIEF, TANK]),
        st.integers(0, 1),
        st.integers(0, 100),
        st.integers(0, 1),
        POSITIONS,
        POSITIONS,
    ),
    unique_by=lambda unit: unit[0],
    max_size=6,
).map(sorted)


class Served:
    """A greeted match in a dispatcher that lets unexpected exceptions through."""

    def __init__(self):
        self._streams = []
        self._dispatcher = Dispatcher(self._open, lambda session: (session.guard.close(), session.abandon()))
        self.caller, self.stranger = Caller(self._dispatcher), Caller(self._dispatcher, "stranger")
        self.caller.hello()

    def _open(self, hello):
        self._streams.append(io.BytesIO())
        spec = duel(0, ours=under("tests.service.mock_shims:Counting"))
        adviser = seat_adviser(spec, 0, hello.arena, {}, hello.parameters)
        (writer := RecordingWriter(self._streams[-1])).begin(
            Recording(hello.arena, hello.seats, disabled=hello.disabled)
        )
        return Session(hello, Guard(adviser, 30), writer)

    def recordings(self):
        self._dispatcher.expire(0)
        return [parse_recording(stream.getvalue()) for stream in self._streams]


def assert_harmless(message):
    """It gets a proper answer, the other match goes on, and whatever was accepted can be read back."""
    served = Served()
    served.stranger.hello()
    reply = served.stranger.say(message)
    assert reply is None or reply["type"] in ("welcome", "reply", "error")
    served.stranger.observe(protocol.MAX_FRAME)
    assert served.caller.observe(0)["parameters"] == {"MAX_SCOUTS": 6}
    assert len(served.recordings()[0].observations) == 1


@given(st.binary(max_size=60))
def test_any_bytes_are_harmless(payload):
    assert_harmless(payload)


@given(st.sampled_from(MESSAGES), st.data())
def test_a_message_with_changed_bytes_is_harmless(message, data):
    payload = bytearray(shim.pack(message))
    for _ in range(2):
        payload[data.draw(st.integers(0, len(payload) - 1))] = data.draw(st.integers(0, 255))
    assert_harmless(bytes(payload))


@given(st.sampled_from([(message, key) for message in MESSAGES for key in message]), VALUES)
def test_any_value_in_any_field_is_harmless(place, value):
    message, key = place
    assert_harmless(message | {key: value})


@given(st.sampled_from(sorted(MESSAGES[0]["unit_types"][0])), VALUES)
def test_any_value_in_a_unit_type_is_harmless(key, value):
    first, *others = MESSAGES[0]["unit_types"]
    assert_harmless(MESSAGES[0] | {"unit_types": [first | {key: value}, *others]})


@given(UNITS)
def test_valid_units_are_recorded_on_the_square_of_the_map_that_is_nearest(units):
    served = Served()
    assert served.caller.say(shim.observation(0, units, INCOME))["type"] == "reply"
    expected = [
        (*facts, int(np.clip(x, 0, TINY.width - 1)) // 8, int(np.clip(z, 0, TINY.height - 1)) // 8)
        for *facts, x, z in units
    ]
    assert served.recordings()[0].observations.units.tolist() == expected


@given(st.lists(st.integers(0, 20), max_size=12))
def test_exactly_the_frames_that_go_forward_are_accepted(frames):
    served = Served()
    accepted = [frame for frame in frames if served.caller.observe(frame)["type"] == "reply"]
    assert accepted == [frame for at, frame in enumerate(frames) if frame > max(frames[:at], default=-1)]
    assert served.recordings()[0].observations.frames.tolist() == accepted
