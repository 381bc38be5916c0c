"""The container: a signature and a version, then blocks that each stand alone."""

import struct
import zlib
from collections.abc import Iterator
from typing import Any

import msgpack
import zstandard

SIGNATURE = b"spring-cbr recording\n"
VERSION = 4
MAX_BLOCK_BYTES = 64 << 20
MAX_RECORDING_BYTES = 1 << 30  # decompressed

PREAMBLE = SIGNATURE + struct.pack("<H", VERSION)
_FRAME = struct.Struct("<III")  # compressed size, decompressed size, CRC-32 of the compressed bytes


class UnreadableRecording(Exception):
    """The message says why, in words that can follow the file's name."""


def pack_block(fields: dict[str, Any]) -> bytes:
    # A name from a file or a policy may hold what is not text.
    plain = msgpack.packb(fields, unicode_errors="backslashreplace")
    packed = zstandard.compress(plain, 6)
    return _FRAME.pack(len(packed), len(plain), zlib.crc32(packed)) + packed


def version_of(content: bytes) -> int:
    if not content:
        raise UnreadableRecording("it is empty")
    if not content.startswith(SIGNATURE) or len(content) < len(PREAMBLE):
        raise UnreadableRecording("it is not a recording")
    (version,) = struct.unpack_from("<H", content, len(SIGNATURE))
    if not 1 <= version <= VERSION:
        raise UnreadableRecording(
            f"it has format {version}, newer than this release's {VERSION}; upgrade spring-cbr"
        )
    return int(version)


def unpack_blocks(content: bytes) -> Iterator[dict[str, Any]]:
    """Ends quietly at a block that was cut off. All sizes are checked before anything is decompressed."""
    for packed, size, checksum in list(_framed(content)):
        try:
            if zlib.crc32(packed) != checksum or zstandard.frame_content_size(packed) != size:
                raise UnreadableRecording("it is corrupt: a block fails its checksum")
            yield msgpack.unpackb(zstandard.decompress(packed))
        except zstandard.ZstdError as error:
            raise UnreadableRecording(f"it is corrupt: {error}") from error


def _framed(content: bytes) -> Iterator[tuple[memoryview, int, int]]:
    position, total = len(PREAMBLE), 0
    while position + _FRAME.size <= len(content):
        packed_size, size, checksum = _FRAME.unpack_from(content, position)
        position += _FRAME.size + packed_size
        total += size
        if max(size, packed_size) > MAX_BLOCK_BYTES or total > MAX_RECORDING_BYTES:
            raise UnreadableRecording("it is corrupt, or beyond the limit on decompressed size")
        if not size:  # as in the zeros that a power cut can leave
            raise UnreadableRecording("it is corrupt: a block is empty")
        if position <= len(content):
            yield memoryview(content)[position - packed_size : position], size, checksum
