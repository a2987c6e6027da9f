"""A real Chromium."""

import pytest
from playwright.sync_api import sync_playwright

from tests.programs import find_program


@pytest.fixture
def page():
    chromium = find_program("chromium", "chromium-browser", "google-chrome")
    # No name resolves, so the browser can reach nothing but loopback.
    arguments = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=arguments)
        yield browser.new_page(viewport={"width": 1500, "height": 950})
        browser.close()
