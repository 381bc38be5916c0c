"""Asks Spring's own library what is installed. It has global state and may crash, so it runs as a script.

    python unitsync.py LIBRARY ANSWER_FILE [[GAME] MAP]

This file imports nothing of the project's.
"""

import base64
import ctypes
import hashlib
import json
import os
import sys
import zlib
from pathlib import Path
from typing import Any

_BOOL, _LIST, _NUMBER, _STRING = 1, 2, 3, 4
_EIGHT_BITS, _SIXTEEN_BITS, _SQUARE = 1, 2, 8
_GAME_AND_MAP = "Mm"  # sections of the engine's virtual file system
_DECORATION_FOLDERS = ("bitmaps/", "sounds/", "unitpics/", "unittextures/")
_ENTRY_POINTS = ("gamedata/defs.lua", "luarules/main.lua")
_RELIEF_SAMPLES = 256  # at least, along a map's longer side


class Unitsync:
    def __init__(self, library: str) -> None:
        self._library = ctypes.CDLL(library)
        if not self.call("Init", False, 0):
            sys.exit(self.text("GetNextError"))

    def call(self, name: str, *arguments: object, returns: Any = ctypes.c_int) -> Any:
        function = getattr(self._library, name)
        function.restype = returns
        return function(*(os.fsencode(value) if isinstance(value, str) else value for value in arguments))

    def text(self, name: str, *arguments: object) -> str:
        return os.fsdecode(self.call(name, *arguments, returns=ctypes.c_char_p) or b"")

    def info(self, count: int) -> list[tuple[str, Any]]:
        def value(index: int) -> Any:
            kind = self.text("GetInfoType", index)
            if kind == "float":
                return self.call("GetInfoValueFloat", index, returns=ctypes.c_float)
            if kind == "integer":
                return self.call("GetInfoValueInteger", index)
            return self.text("GetInfoValueString", index) if kind == "string" else None

        return [(self.text("GetInfoKey", index), value(index)) for index in range(count)]

    def listing(self) -> dict[str, Any]:
        games = {}
        for index in range(self.call("GetPrimaryModCount")):
            info = dict(self.info(self.call("GetPrimaryModInfoCount", index)))
            games[info.get("name", "")] = [info.get("name_pure", ""), info.get("shortname", "")]
        bots = dict(map(self.bot, range(self.call("GetSkirmishAICount"))))
        maps = [self.text("GetMapName", index) for index in range(self.call("GetMapCount"))]
        return {"games": games, "maps": maps, "bots": bots, "engine": self.text("GetSpringVersion")}

    def details(self, game: str, map_name: str) -> dict[str, Any]:
        info = self.info(self.call("GetMapInfoCount", self.listing()["maps"].index(map_name)))
        xs, zs = ([value for key, value in info if key == axis] for axis in ("xPos", "zPos"))
        size = [dict(info).get(key) or 0 for key in ("width", "height")]
        installed = self.call("GetSkirmishAICount")
        self.call("AddAllArchives", game)
        keys = [self.text("GetOptionKey", index).lower() for index in range(self.call("GetModOptionCount"))]
        options = {
            key: default
            for index, key in enumerate(keys)
            if (default := self.option_default(index)) is not None
        }
        starts = list(zip(xs, zs, strict=True))
        # With a game loaded, its Lua AIs follow the installed ones.
        lua_ais = [self.bot(index) for index in range(installed, self.call("GetSkirmishAICount"))]
        details = {
            "starts": starts,
            "heights": self.heights(map_name, starts),
            "relief": self.relief(map_name),
            "size": size,
            "options": options,
            "choices": {key: self.option_choices(index) for index, key in enumerate(keys)},
            "numbers": [
                key for index, key in enumerate(keys) if self.call("GetOptionType", index) == _NUMBER
            ],
            "factions": [self.text("GetSideName", index) for index in range(self.call("GetSideCount"))],
            "start_units": [
                self.text("GetSideStartUnit", index) for index in range(self.call("GetSideCount"))
            ],
            "lua_ais": [name for name, _ in lua_ais],
            "entry_points": {
                path: base64.b64encode(code).decode() for path in _ENTRY_POINTS if (code := self.read(path))
            },
        }
        return details | {"checksums": {"game": self.checksum(game), "map": self.checksum(map_name)}}

    def checksum(self, name: str) -> str:
        """Of the files of an archive and of those that it depends on, but for what is only seen or heard.

        The engine's own checksum is of no use: it covers only the file whose name sorts last.
        """
        self.call("RemoveAllArchives")
        self.call("AddAllArchives", name)
        digest = hashlib.sha256()
        for path in sorted(self.files(""), key=str.lower):
            if not path.lower().startswith(_DECORATION_FOLDERS) and not path.lower().endswith(".smt"):
                digest.update(os.fsencode(path.lower()) + hashlib.sha256(self.read(path)).digest())
        return digest.hexdigest()[:16]

    def read(self, path: str) -> bytes:
        """A file of the loaded games and maps; nothing if they lack it."""
        if not (file := self.call("OpenFileVFS", path)):
            return b""
        content = ctypes.create_string_buffer(max(self.call("FileSizeVFS", file), 0))
        self.call("ReadFileVFS", file, content, len(content))
        self.call("CloseFileVFS", file)
        return content.raw

    def files(self, folder: str) -> list[str]:
        """All below a folder of the loaded games and maps."""

        def found(search: str) -> list[str]:
            self.call(search, folder, "*", _GAME_AND_MAP)
            name, names = ctypes.create_string_buffer(4096), list[str]()
            while self.call("FindFilesVFS", len(names), name, len(name)):
                names.append(os.fsdecode(name.value))
            return names

        return found("InitDirListVFS") + [
            path for each in found("InitSubDirsVFS") for path in self.files(each)
        ]

    def bot(self, index: int) -> tuple[str, str]:
        info = dict(self.info(self.call("GetSkirmishAIInfoCount", index)))
        return info.get("shortName", ""), info.get("version", "")

    def info_map(self, map_name: str, name: str) -> tuple[memoryview, int, int]:
        """The unsigned samples of `height` or `metal`, row after row, with their width and depth."""
        is_wide = name == "height"
        width, depth = ctypes.c_int(), ctypes.c_int()
        self.call("GetInfoMapSize", map_name, name, ctypes.byref(width), ctypes.byref(depth))
        samples = ctypes.create_string_buffer(2 * max(width.value * depth.value, 1))
        self.call("GetInfoMap", map_name, name, samples, _SIXTEEN_BITS if is_wide else _EIGHT_BITS)
        view = memoryview(samples.raw)
        return view.cast("H") if is_wide else view, width.value, depth.value

    def height_range(self, map_name: str) -> list[float]:
        return [self.call(f"GetMap{end}Height", map_name, returns=ctypes.c_float) for end in ("Min", "Max")]

    def heights(self, map_name: str, places: list[tuple[float, float]]) -> list[float]:
        """Above the water, at each place."""
        samples, width, _ = self.info_map(map_name, "height")
        low, high = self.height_range(map_name)
        indices = (int(z) // _SQUARE * width + int(x) // _SQUARE for x, z in places)
        return [low + (high - low) * samples[index % len(samples)] / 65536 for index in indices]

    def relief(self, map_name: str) -> dict[str, Any]:
        """For the backdrop of a report. The samples are deflated and in Base64."""

        def layer(name: str, least: int) -> dict[str, Any]:
            samples, width, depth = self.info_map(map_name, name)
            step = max(max(width, depth) // least, 1)
            rows = [
                samples[row * width : (row + 1) * width : step].tobytes() for row in range(0, depth, step)
            ]
            return {"rows": len(rows), "samples": base64.b64encode(zlib.compress(b"".join(rows))).decode()}

        layers = {"height": layer("height", _RELIEF_SAMPLES), "metal": layer("metal", sys.maxsize)}
        return {"map": map_name, "range": self.height_range(map_name), **layers}

    def option_choices(self, index: int) -> list[str]:
        kind = self.call("GetOptionType", index)
        items = range(self.call("GetOptionListCount", index) if kind == _LIST else 0)
        return (
            ["0", "1"]
            if kind == _BOOL
            else [self.text("GetOptionListItemKey", index, item) for item in items]
        )

    def option_default(self, index: int) -> str | None:
        kind = self.call("GetOptionType", index)
        if kind == _BOOL:
            return str(self.call("GetOptionBoolDef", index))
        if kind == _NUMBER:
            return f"{self.call('GetOptionNumberDef', index, returns=ctypes.c_float):g}"
        if kind in (_LIST, _STRING):
            return self.text("GetOptionListDef" if kind == _LIST else "GetOptionStringDef", index)
        return None


if __name__ == "__main__":
    library, answer_file, *names = sys.argv[1:]
    unitsync = Unitsync(library)
    questions: list[Any] = [unitsync.listing, unitsync.relief, unitsync.details]
    Path(answer_file).write_text(json.dumps(questions[len(names)](*names)))
