"""What a demo's start script says about its match."""

import re
from dataclasses import dataclass, field
from itertools import count, takewhile

# A token that is never closed runs to the end, so that the rest is not searched again from each such start.
_TOKEN = re.compile(
    r"""//[^\n]* | /\*.*?(?:\*/|\Z)
    | \[(?P<section>[^\]]*)(?:\]|\Z)
    | (?P<close>\})
    | (?<![^\s;{}/])(?P<key>[^\s=;{}\[/]+)[ \t]*=[ \t]*(?:"(?P<quoted>[^"\n]*)"[ \t]*;|(?P<value>[^;]*)(?:;|\Z))""",
    re.VERBOSE | re.DOTALL,
)


@dataclass(frozen=True)
class Section:
    """Keys and names are in lower case."""

    values: dict[str, str] = field(default_factory=dict)
    sections: dict[str, "Section"] = field(default_factory=dict)

    def section(self, name: str) -> "Section":
        return self.sections.get(name, Section())

    def number(self, key: str, otherwise: int = 0) -> int:
        found = re.match(r"-?[0-9]{1,9}", self.values.get(key, ""))
        return int(found[0]) if found else otherwise

    def numbered(self, kind: str) -> dict[int, "Section"]:
        """In order. The engine numbers them anew, without gaps."""
        return {n: self.sections[f"{kind}{n}"] for n in range(255) if f"{kind}{n}" in self.sections}


@dataclass(frozen=True)
class Setup:
    root: Section

    @classmethod
    def parse(cls, script: bytes) -> "Setup":
        path = [Section()]
        for token in _TOKEN.finditer(script.decode(errors="replace")):
            if token["section"] is not None:
                path.append(path[-1].sections.setdefault(token["section"].lower(), Section()))
            elif token["close"] and len(path) > 1:
                path.pop()
            elif token["key"]:
                path[-1].values[token["key"].lower()] = (token["quoted"] or token["value"] or "").strip()
        return cls(path[0].section("game"))

    @property
    def game(self) -> str:
        return self.root.values.get("gametype", "")

    @property
    def map(self) -> str:
        return self.root.values.get("mapname", "")

    @property
    def options(self) -> dict[str, str]:
        return self.root.section("modoptions").values

    @property
    def mutators(self) -> list[str]:
        return list(takewhile(bool, (self.root.values.get(f"mutator{number}", "") for number in count())))

    @property
    def playing(self) -> set[int]:
        """The engine's numbers of the players who are no spectators."""
        players = self.root.numbered("player").values()
        return {number for number, player in enumerate(players) if not player.number("spectator")}

    @property
    def disabled(self) -> set[str]:
        """The names of the unit types that the host ruled out."""
        limits = self.root.section("restrict")
        numbers = range(min(self.root.number("numrestrictions"), len(limits.values)))
        return {limits.values.get(f"unit{n}", "").lower() for n in numbers if limits.number(f"limit{n}") <= 0}

    def controllers(self) -> list[tuple[bool, str]]:
        """For each team, whether a person plays it, and their name or the AI's. A person comes before an AI."""
        found: dict[int, tuple[bool, str]] = {}
        for player in self.root.numbered("player").values():
            if not player.number("spectator"):
                found.setdefault(player.number("team"), (True, player.values.get("name", "")))
        for bot in self.root.numbered("ai").values():
            found.setdefault(bot.number("team", -1), (False, bot.values.get("shortname", "")))
        return [found.get(number, (False, "")) for number in self.root.numbered("team")]
