"""A zip of one JSON manifest and named NumPy arrays, which `numpy.load` also opens."""

import io
import json
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

MAX_BYTES, _MAX_MANIFEST_BYTES = 4 << 30, 32 << 20  # decompressed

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
    _check_sizes({name: len(member) for name, member in members.items()})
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
        members = {member.filename: member for member in zipped.infolist()}
        _check_sizes({name: member.file_size for name, member in members.items()})

        def read(name: str) -> bytes:
            with zipped.open(name) as file:
                return file.read(members[name].file_size + 1)  # no more, even if that size is wrong

        arrays = {
            name.removesuffix(_ARRAY_SUFFIX): np.load(io.BytesIO(read(name)), allow_pickle=False)
            for name in members
            if name.endswith(_ARRAY_SUFFIX)
        }
        return Archive(json.loads(read(_MANIFEST)), arrays)


def _check_sizes(sizes: dict[str, int]) -> None:
    if sum(sizes.values()) > MAX_BYTES or sizes[_MANIFEST] > _MAX_MANIFEST_BYTES:
        limits = f"{MAX_BYTES >> 20} MB, or {_MAX_MANIFEST_BYTES >> 20} MB for the manifest"
        raise ValueError(f"it is beyond the limit on decompressed size of {limits}")
