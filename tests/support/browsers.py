"""The system's own browsers, driven by Playwright."""

import os
import shutil
from contextlib import contextmanager

import pytest

BUILDS = {
    "chromium": ["chromium-headless-shell", "chromium", "chromium-browser"],  # The fastest first.
    "firefox": ["firefox-esr", "firefox"],
}


@contextmanager
def new_tab(kind="chromium", **options):
    api = pytest.importorskip("playwright.sync_api")
    program = next(filter(None, map(shutil.which, BUILDS[kind])), None)
    if not program:
        (pytest.fail if "CI" in os.environ else pytest.skip)(f"{kind} is not on PATH")
    own = {"channel": "moz-firefox"} if kind == "firefox" else {"args": ["--disable-gpu"]}
    with api.sync_playwright() as playwright:
        browser = getattr(playwright, kind).launch(executable_path=program, **own)
        yield browser.new_page(**options)
        browser.close()


def each(tab, selector, expression):
    """A JavaScript expression in `e`, for each element that matches."""
    return tab.evaluate(f"s => [...document.querySelectorAll(s)].map(e => {expression})", selector)
