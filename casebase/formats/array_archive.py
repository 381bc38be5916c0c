"""A zip of one JSON manifest and named NumPy arrays, which `numpy.load` also opens."""

import io
import json
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

MAX_BYTES = 4 << 30  # decompressed

_MANIFEST, _ARRAY_SUFFIX = "manifest.json", ".npy"
_FIRST_NAME = 30  # bytes into a zip


class Archive(NamedTuple):
    manifest: dict[str, Any]
    arrays: dict[str, NDArray[Any]]


def pack_archive(archive: Archive) -> bytes:
    """It holds no date, so the same contents give the same bytes."""
    members = {_MANIFEST: json.dumps(archive.manifest).encode()}
    for name, array in archive.arrays.items():
        np.save(stream := io.BytesIO(), array, allow_pickle=False)
        members[name + _ARRAY_SUFFIX] = stream.getvalue()
    with zipfile.ZipFile(content := io.BytesIO(), "w") as zipped:
        for name, member in members.items():
            zipped.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED, 5)
    return content.getvalue()


def begins_an_archive(path: Path) -> bool:
    """Whether its first member is the manifest. That still shows in a file that is cut off or damaged."""
    with path.open("rb") as file:
        head = file.read(_FIRST_NAME + len(_MANIFEST))
    return head.startswith(b"PK") and head[_FIRST_NAME:] == _MANIFEST.encode()


def unpack_archive(content: bytes) -> Archive:
    """Each member is read to its end, so that its checksum is tested."""
    with zipfile.ZipFile(io.BytesIO(content)) as zipped:
        if sum(member.file_size for member in zipped.infolist()) > MAX_BYTES:
            raise ValueError("it is beyond the limit on decompressed size")
        members = {member.filename: zipped.read(member) for member in zipped.infolist()}
    arrays = {
        name.removesuffix(_ARRAY_SUFFIX): np.load(io.BytesIO(member), allow_pickle=False)
        for name, member in members.items()
        if name.endswith(_ARRAY_SUFFIX)
    }
    return Archive(json.loads(members[_MANIFEST]), arrays)
