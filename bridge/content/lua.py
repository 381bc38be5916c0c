"""Python values as Lua source. Any text stays one string."""

from collections.abc import Mapping


def to_lua(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return repr(value)
    if isinstance(value, str):
        raw = value.encode(errors="surrogateescape")
        return '"' + "".join(chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\{b:03}" for b in raw) + '"'
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"[{to_lua(key)}] = {to_lua(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "{" + ", ".join(map(to_lua, value)) + "}"
    raise TypeError(f"no Lua form for {value!r}")


def lua_file(value: object) -> bytes:
    return f"return {to_lua(value)}\n".encode()
