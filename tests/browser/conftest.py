import os

import pytest
from playwright.sync_api import expect

from tests.support import chromium
from tests.support.server import running_server

expect.set_options(timeout=30_000)


def settle(page):
    """Until the script that the last action started has run."""
    page.wait_for_timeout(400)
    expect(page.locator('[data-test-script-state="notRunning"]')).to_be_attached()


@pytest.fixture(scope="package")
def browser():
    if chromium.PATH is None:
        end = pytest.fail if os.environ.get("CI") else pytest.skip
        end("Chromium is not on PATH. Install it, or set CHROMIUM to its command.")
    # A test's page closes before optimising its scripts could pay off.
    with chromium.chromium("--js-flags=--no-opt --no-maglev") as launched:
        yield launched


@pytest.fixture(scope="package")
def server(browser):
    with running_server() as running:
        yield running
        assert "Traceback" not in running.log.read_text()


@pytest.fixture
def open_page(browser, server):
    """Every test also checks that the page and Vega raised nothing, and asked no other host."""
    pages, faults = [], []

    def opened(address, viewport=chromium.LAPTOP, script="", **options):
        page = browser.new_page(viewport=viewport, color_scheme="light", **options)
        pages.append(page)
        page.add_init_script(script)
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "request",
            lambda r: r.url.startswith((server.url, "blob:", "data:")) or faults.append(r.url),
        )
        page.on("console", lambda note: note.text.startswith("WARN") and faults.append(note.text))
        page.goto(server.url + address)
        expect(page.locator(chromium.PLAYER)).to_be_visible()
        settle(page)
        return page

    yield opened
    for page in pages:
        page.close()
    assert not faults
