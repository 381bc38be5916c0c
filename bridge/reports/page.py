"""Joins a page's markup, style, scripts and data into one file."""

import base64
import hashlib
import html
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

import numpy as np
import pandas as pd

from casebase.formats.storage import check_replaceable

_SHARED_SCRIPTS = ("elements.js", "tables.js", "charts.js")
_MARK = re.compile(rb'<meta name="generator" content="spring-cbr" data-stamp="(\w*)">')
_HEAD_BYTES = 256


@dataclass(frozen=True)
class Page:
    title: str
    markup: str  # file names in assets/
    scripts: tuple[str, ...]
    data: dict[str, Any]
    notices: list[str] = field(default_factory=list)


def render(page: Page, stamp: str = "") -> bytes:
    """Data reaches the page only as JSON, and the scripts put it only into text nodes."""
    style = _asset("page.css")
    script = "\n".join(map(_asset, (*_SHARED_SCRIPTS, *page.scripts)))
    data = page.data | {"title": page.title, "notices": page.notices}
    return (
        Template(_asset("page.html"))
        .substitute(
            stamp=stamp,
            title=html.escape(page.title),
            markup=_asset(page.markup),
            style=style,
            style_hash=_hash(style),
            script=script,
            script_hash=_hash(script),
            # With no "<" in it, no name can close the element that holds it.
            data=json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
        )
        .encode()
    )


def stamp_of(path: Path) -> str | None:
    """None unless the file bears our mark. A stamp stands for all that the page was made from, or is empty."""
    with path.open("rb") as file:
        mark = _MARK.search(file.read(_HEAD_BYTES))
    return mark[1].decode() if mark else None


def check_pages(paths: Iterable[Path]) -> None:
    for path in paths:
        check_replaceable(path, "a report with spring-cbr's mark", lambda path: stamp_of(path) is not None)


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows for a page's data. What is missing or infinite is null."""
    return list(json.loads(table.to_json(orient="records", double_precision=5)))


def evenly(count: int, most: int) -> np.ndarray:
    """At most `most` of `count` places, with the first and the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


@cache
def _asset(name: str) -> str:
    return (files("bridge.reports") / "assets" / name).read_text("utf-8")


def _hash(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
