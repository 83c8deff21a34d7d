"""A headless browser for tests: Playwright, driving the Chromium on PATH."""

import os
import shutil
from contextlib import contextmanager

import pytest

DESKTOP = {"width": 1280, "height": 900}
PHONE = {"width": 375, "height": 740}
NO_CHROMIUM = "Browser tests need Chromium on PATH. On Debian: apt-get install chromium."


@contextmanager
def chromium():
    """Yields a Playwright `Browser`. Without Chromium the test is skipped, except in CI, where it fails."""
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_CHROMIUM)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # Chromium is a process of its own, outside the tests' guard on sockets.
        loopback_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
        browser = playwright.chromium.launch(executable_path=path, args=[loopback_only])
        try:
            yield browser
        finally:
            browser.close()
