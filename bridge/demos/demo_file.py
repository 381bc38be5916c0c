"""A demo file: a header, a start script, and the packets that the match's server sent. It holds no positions."""

import gzip
import re
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bridge.demos.setup import Setup

SUFFIXES = (".sdfz", ".sdf")

_MAGIC, _GZIP_MAGIC = b"spring demofile\0", b"\x1f\x8b"
_FORMAT = 5
MAX_BYTES, MAX_SCRIPT_BYTES = 200 << 20, 1 << 20  # unpacked
MAX_PACKETS, MAX_HOURS = 4_000_000, 12
_START = struct.Struct("<16sii256s")  # magic, format, the header's size, the engine's version
_SIZES = struct.Struct("<ii")  # of the script and of the packets
_SIZES_AT, _HEADER_SIZE = 304, 352
_CHUNK = struct.Struct("<fI")  # the time in seconds, and the size of the packet that follows
_GAME_DATA = struct.Struct("<BHH")  # the packet's kind and size, and the size of its deflated script
_KEY_FRAME, _NEW_FRAME, _QUIT, _CHECKSUM, _SETUP = 1, 2, 3, 33, 52  # kinds of packet
_FRAMES_PER_SECOND = 30
_SPARE_FRAMES = 3


class UnusableDemo(Exception):
    """The message says why, as a sentence about "it"."""


@dataclass(frozen=True)
class Demo:
    engine: str
    header: bytes
    script: bytes
    setup_tail: bytes  # what follows the script in its packet: the archives' checksums and a seed
    packets: list[bytes]  # all that follow that one

    @cached_property
    def setup(self) -> Setup:
        return Setup.parse(self.script)

    @cached_property
    def last_frame(self) -> int:
        return sum(packet[0] in (_KEY_FRAME, _NEW_FRAME) for packet in self.packets) - 1

    @cached_property
    def witnesses(self) -> set[int]:
        """The players whose checksums a replay must match. A spectator's count only if no player sent any."""
        senders = list(dict.fromkeys(p[1] for p in self.packets if p[0] == _CHECKSUM and len(p) > 1))
        return set(senders) & self.setup.playing or set(senders[:1])

    def for_replay(self, mutator: str, engine: str) -> bytes:
        """A copy that loads one more archive and waits for nothing. It plays as the original does."""
        start, brace, end = self.script.rpartition(b"}")
        added = f"\nMutator{len(self.setup.mutators)}={mutator};\nGameStartDelay=0;\n".encode()
        script = start + added + brace + end
        deflated = zlib.compress(script)
        if (size := _GAME_DATA.size + len(deflated) + len(self.setup_tail)) >> 16:
            raise UnusableDemo("its start script is too long to replay")
        setup = _GAME_DATA.pack(_SETUP, size, len(deflated)) + deflated + self.setup_tail
        # The observer reports a frame as the next one begins.
        spare = [bytes([_NEW_FRAME])] * _SPARE_FRAMES
        stream, frames = bytearray(), 0
        for packet in (setup, *filter(self._is_replayed, self.packets), *spare):
            frames += packet[0] in (_KEY_FRAME, _NEW_FRAME)
            stream += _CHUNK.pack(frames / _FRAMES_PER_SECOND, len(packet)) + packet
        header = bytearray(self.header)
        _START.pack_into(header, 0, _MAGIC, _FORMAT, _HEADER_SIZE, demo_version(engine).encode())
        _SIZES.pack_into(header, _SIZES_AT, len(script), len(stream))
        return gzip.compress(header + script + stream, 1)

    def _is_replayed(self, packet: bytes) -> bool:
        """The server's farewell is not, since the engine would take it for a draw."""
        if packet[0] == _CHECKSUM:
            return len(packet) > 1 and packet[1] in self.witnesses
        return packet[0] != _QUIT


def demo_version(engine: str) -> str:
    """As a demo spells it: 106 for 106.0, and nothing for an engine that reports only the dot."""
    return engine.removesuffix(".0").strip(".")


def read_demo(path: Path) -> Demo:
    content = _unpacked(path)
    if not content:
        raise UnusableDemo("it is empty: Spring writes a demo only as it quits, so it crashed or still runs")
    if not _MAGIC.startswith(content[: len(_MAGIC)]):
        raise UnusableDemo("it is not a Spring demo")
    if len(content) < _HEADER_SIZE:
        raise UnusableDemo("it is cut off in its header")
    _, format, header_size, version = _START.unpack_from(content)
    engine = version.partition(b"\0")[0].decode(errors="replace")
    if (format, header_size) != (_FORMAT, _HEADER_SIZE):
        raise UnusableDemo(f"it needs the engine {engine!r}, whose demos have another format")
    script_size, stream_size = _SIZES.unpack_from(content, _SIZES_AT)
    if min(script_size, stream_size) < 0:
        raise UnusableDemo("it is corrupt: its header gives a negative size")
    first = _HEADER_SIZE + script_size
    # An engine that crashed leaves the packets' size at 0.
    packets = list(_packets(content, first, first + stream_size if stream_size else len(content)))
    if not packets:
        raise UnusableDemo("it is cut off before its match begins")
    demo = Demo(engine, content[:_HEADER_SIZE], *_setup_of(packets[0]), packets[1:])
    if demo.last_frame > MAX_HOURS * 3600 * _FRAMES_PER_SECOND:
        raise UnusableDemo(f"its match lasts over {MAX_HOURS} hours, which is the limit for a demo")
    return demo


def _unpacked(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            is_packed = file.peek().startswith(_GZIP_MAGIC)
            content = (gzip.GzipFile(fileobj=file) if is_packed else file).read(MAX_BYTES + 1)
    except EOFError:
        raise UnusableDemo("it is cut off: the file ends too soon, so copy it again") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise UnusableDemo(f"it is corrupt: {error}") from None
    except OSError as error:
        raise UnusableDemo(f"it cannot be read: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise UnusableDemo(f"it unpacks to over {MAX_BYTES >> 20} MB, which is the limit for a demo")
    return content


def _packets(content: bytes, place: int, end: int) -> Iterator[bytes]:
    if end > len(content):
        raise UnusableDemo("it is cut off: the file ends too soon, so copy it again")
    for _ in range(MAX_PACKETS):
        if place >= end:
            return
        start = place + _CHUNK.size
        if start > end or (place := start + _CHUNK.unpack_from(content, place)[1]) > end:
            raise UnusableDemo("it is cut off in the middle of a packet")
        if place > start:
            yield content[start:place]
    if place < end:
        raise UnusableDemo(f"it has over {MAX_PACKETS:,} packets, which is the limit for a demo")


def _setup_of(packet: bytes) -> tuple[bytes, bytes]:
    """The engine replays from the script in the first packet, not from the header's."""
    inflater = zlib.decompressobj()
    try:
        kind, _, size = _GAME_DATA.unpack_from(packet)
        end = _GAME_DATA.size + size
        script = inflater.decompress(packet[_GAME_DATA.size : end], MAX_SCRIPT_BYTES + 1)
    except (struct.error, zlib.error):
        script = b""
    if len(script) > MAX_SCRIPT_BYTES:
        raise UnusableDemo(
            f"its start script is over {MAX_SCRIPT_BYTES >> 20} MB, which is the limit for a demo"
        )
    if not (inflater.eof and re.search(rb"(?i)\[game\]", script)) or kind != _SETUP:
        raise UnusableDemo("it has no start script that can be read")
    return script.rstrip(b"\0"), packet[end:]
