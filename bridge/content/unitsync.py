"""Asks Spring's own library what is installed. It has global state and may crash, so it runs as a script.

    python unitsync.py LIBRARY ANSWER_FILE [GAME MAP]

This file imports nothing of the project's.
"""

import ctypes
import json
import os
import sys
from pathlib import Path
from typing import Any

_BOOL, _LIST, _NUMBER, _STRING = 1, 2, 3, 4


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
        games, bots = {}, {}
        for index in range(self.call("GetPrimaryModCount")):
            info = dict(self.info(self.call("GetPrimaryModInfoCount", index)))
            games[info.get("name", "")] = [info.get("name_pure", ""), info.get("shortname", "")]
        for index in range(self.call("GetSkirmishAICount")):
            info = dict(self.info(self.call("GetSkirmishAIInfoCount", index)))
            bots[info.get("shortName", "")] = info.get("version", "")
        maps = [self.text("GetMapName", index) for index in range(self.call("GetMapCount"))]
        return {"games": games, "maps": maps, "bots": bots}

    def details(self, game: str, map_name: str) -> dict[str, Any]:
        info = self.info(self.call("GetMapInfoCount", self.listing()["maps"].index(map_name)))
        xs, zs = ([value for key, value in info if key == axis] for axis in ("xPos", "zPos"))
        size = [dict(info).get(key) or 0 for key in ("width", "height")]
        self.call("AddAllArchives", game)
        options = {
            self.text("GetOptionKey", index): default
            for index in range(self.call("GetModOptionCount"))
            if (default := self.option_default(index)) is not None
        }
        return {"starts": list(zip(xs, zs, strict=True)), "size": size, "options": options}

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
    Path(answer_file).write_text(json.dumps(unitsync.details(*names) if names else unitsync.listing()))
