"""Demo files made to order."""

import gzip
import struct
import zlib

SCRIPT = "[GAME]{GameType=Slagfront 1;MapName=Divide 1;[PLAYER0]{Name=Ann;Team=0;}[TEAM0]{AllyTeam=0;}}"
FRAME = b"\x02"


def checksum(player):
    return struct.pack("<BBiI", 33, player, 0, 0)


def demo_bytes(script=SCRIPT, packets=(FRAME,), engine="106", tail=bytes(132)):
    """As an .sdf holds it."""
    script = script if isinstance(script, bytes) else script.encode()
    deflated = zlib.compress(script)
    setup = struct.pack("<BHH", 52, 5 + len(deflated) + len(tail), len(deflated)) + deflated + tail
    stream = b"".join(struct.pack("<fI", 0, len(packet)) + packet for packet in (setup, *packets))
    start = struct.pack(
        "<16sii256s24xii", b"spring demofile", 5, 352, engine.encode(), len(script), len(stream)
    )
    return start.ljust(352, b"\0") + script + stream


def altered(demo, path, *, script=None, packets=None, engine=None):
    """Writes a real demo with another script, other packets or another engine's version."""
    forged = demo_bytes(
        script or demo.script, packets or demo.packets, engine or demo.engine, demo.setup_tail
    )
    path.write_bytes(gzip.compress(forged[:312] + demo.header[312:] + forged[352:]))
