"""Retakes the picture of a match's page that the manual shows. It needs Chromium and its driver.

python -m scripts.screenshot match.cbr --at 2:45
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

from bridge.reports.reports import write_report
from bridge.reports.sources import find_source
from casebase.domain.errors import UserError

_PICTURE = Path(__file__).parents[1] / "docs" / "images" / "match.png"
_WIDTH, _HEIGHT = 1400, 840
_DISABLED = "gpu quic background-networking component-update sync dev-shm-usage"


@contextmanager
def chromium(width: int, height: int) -> Iterator[webdriver.Chrome]:
    """Headless, and with no name resolving to a host."""
    # Given no driver, Selenium would download one.
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        raise UserError("Chromium is missing. Run `sudo apt-get install chromium chromium-driver`.")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    flags = [
        "headless",
        "no-first-run",
        "hide-scrollbars",
        f"window-size={width},{height}",
        "host-resolver-rules=MAP * ~NOTFOUND",
    ]
    for flag in (
        flags + [f"disable-{name}" for name in _DISABLED.split()] + ["no-sandbox"] * (os.geteuid() == 0)
    ):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


def photograph(browser: webdriver.Chrome, address: str, out: Path) -> None:
    """The whole page, however tall it is."""

    def resize(height: int) -> None:
        metrics = {"width": _WIDTH, "height": height, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    resize(_HEIGHT)
    browser.get(address)
    WebDriverWait(browser, 60).until(lambda _: browser.execute_script("return !document.body.ariaBusy"))
    for _ in range(2):  # the map grows with the window, up to a limit
        resize(max(browser.execute_script("return document.body.scrollHeight"), _HEIGHT))
    out.write_bytes(browser.get_screenshot_as_png())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", type=Path)
    parser.add_argument("--at", default="0:00", metavar="M:SS", help="the moment to show")
    parser.add_argument("--casebase", type=Path, metavar="DIR")
    parser.add_argument("--out", type=Path, default=_PICTURE, metavar="FILE")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "page.html")
        for notice in write_report(find_source(given.recording), page, given.casebase).notices:
            print(f"Notice: {notice}", file=sys.stderr)
        with chromium(_WIDTH, _HEIGHT) as browser:
            photograph(browser, f"{page.as_uri()}#{given.at}", given.out)
    print(given.out)


if __name__ == "__main__":
    try:
        main()
    except UserError as error:
        sys.exit(f"error: {error}")
