"""Describes what programs can rely on. `python tests/api/surface.py` prints it for the code that is installed."""

import dataclasses
import enum
import inspect
import json

import typer

import spring_cbr
from bridge.cli.app import app
from casebase import tables


def _signature(name, function):
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        position = "" if each.kind == each.KEYWORD_ONLY else f"{place}:"
        default = "" if each.default is each.empty else f"={each.default!r}"
        yield f"{name}({position}{each.name}{default})"


def _members(name, thing):
    yield name
    if isinstance(thing, enum.EnumType):
        yield from (f"{name}.{member.name}={member.value}" for member in thing)
    elif dataclasses.is_dataclass(thing):
        yield from (f"{name}.{place}:{each.name}" for place, each in enumerate(dataclasses.fields(thing)))
    elif inspect.isfunction(thing):
        yield from _signature(name, thing)
    elif inspect.isclass(thing):
        for key, member in vars(thing).items():
            if not key.startswith("_"):
                yield from _members(f"{name}.{key}", member)


def surface():
    lines = [line for name in spring_cbr.__all__ for line in _members(name, getattr(spring_cbr, name))]
    lines += [f"PARAMETERS.{p.name} {p.low} to {p.high}, {p.default}" for p in spring_cbr.PARAMETERS.values()]
    for name, function in vars(tables).items():
        if name.endswith("_table") and not name.startswith("_"):
            lines += _members(f"tables.{name}", function)
    for name, command in typer.main.get_command(app).commands.items():
        lines += [f"spring-cbr {name} {flag}" for option in command.params for flag in option.opts]
    return sorted(lines)


if __name__ == "__main__":
    print(json.dumps(surface(), indent=0))
