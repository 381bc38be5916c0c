"""Every kind of page fits a phone and a desktop, with its charts' labels whole."""

from dataclasses import replace

import pytest

from casebase.formats.casebase_file import save_casebase
from casebase.models.casebase import League, Standing

pytestmark = pytest.mark.browser

LONG = "strategy:build-up with long-range 2"
_CUT_LABELS = """return [...document.querySelectorAll('svg text, .heading span')].filter(label => {
    const [inner, outer] = [label, label.closest('svg, .heading')].map(node => node.getBoundingClientRect());
    const sticksOut = inner.left < outer.left - 1 || inner.right > outer.right + 1
        || inner.top < outer.top - 1 || inner.bottom > outer.bottom + 1;
    const isClipped = label.matches('span') && label.scrollWidth > label.clientWidth;
    return label.textContent && (sticksOut || isClipped || label.textContent.includes('…'));
}).map(label => label.textContent)"""
_OVERLAPS = """return [...document.querySelectorAll('svg')].flatMap(chart => {
    const labels = [...chart.querySelectorAll('text')].filter(label => label.textContent);
    const boxes = labels.map(label => label.getBoundingClientRect());
    const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4;
    return labels.filter((_, i) => boxes.some((box, j) => j !== i && overlap(box, boxes[i])))
        .map(each => each.textContent);
})"""


@pytest.fixture
def sources(save, recording, casebase, evaluation, ratings, tmp_path):
    name = casebase.pooled_cases.names[0]
    league = League(
        [LONG, name], [[0, 1], [-1, 0]], [[0, 4], [4, 0]], {name: 1}, name, [Standing(9, {LONG: -1})]
    )
    save_casebase(replace(casebase, league=league), tmp_path / "base")
    trial = evaluation({"pooled": 15, LONG: 5}, ties=True, fields=lambda _: {"opponent": LONG * 2})
    return [save(recording), tmp_path / "base", trial, ratings]


def test_pages_fit_a_phone_and_a_desktop(show, sources, browser):
    try:
        for source in sources:
            page = show(source)
            for width in (340, 1024):
                metrics = {"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": False}
                browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
                browser.execute_async_script(
                    "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
                )
                found = page.run("return document.documentElement.scrollWidth"), page.run(_CUT_LABELS)
                assert (*found, page.run(_OVERLAPS)) == (width, [], []), source.name
    finally:
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_the_opponent_models_names_never_lie_over_its_strips(show, save, recording, browser):
    page = show(save(recording))
    page.run("document.getElementById('opponent').style.width = '380px'")
    browser.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")
    name, strip = (
        page.find(f"#opponent {each}").rect for each in ("text.strong:not([text-anchor=end])", ".shade")
    )
    assert name["x"] + name["width"] > strip["x"]
    assert name["y"] + name["height"] <= strip["y"] + 1
