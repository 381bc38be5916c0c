"""Joins a page's markup, style, scripts and data into one file."""

import base64
import hashlib
import html
import json
from dataclasses import dataclass, field
from importlib.resources import files
from string import Template
from typing import Any

import pandas as pd

_SHARED_SCRIPTS = ("elements.js", "charts.js")


@dataclass(frozen=True)
class Page:
    title: str
    markup: str  # file names in assets/
    scripts: tuple[str, ...]
    data: dict[str, Any]
    notices: list[str] = field(default_factory=list)


def render(page: Page) -> bytes:
    """Data reaches the page only as JSON, and the scripts put it only into text nodes."""
    style = _asset("page.css")
    script = "\n".join(map(_asset, (*_SHARED_SCRIPTS, *page.scripts)))
    data = page.data | {"title": page.title, "notices": page.notices}
    return (
        Template(_asset("page.html"))
        .substitute(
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


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows for a page's data. What is missing or infinite is null."""
    return list(json.loads(table.to_json(orient="records", double_precision=5)))


def _asset(name: str) -> str:
    return (files("bridge.reports") / "assets" / name).read_text("utf-8")


def _hash(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
