"""Pages in a real browser, which reaches no network."""

import shutil
from contextlib import contextmanager

from tests.support.tools import require

_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def chromium():
    require("chromium")
    from playwright.sync_api import sync_playwright  # the quick tests' environment lacks it

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_FLAGS)
        yield browser
        browser.close()


@contextmanager
def opened(browser, path):
    """The file's page. It fails if that asks for anything else, or reports an error."""
    faults = []

    def guard(route):
        if route.request.url == path.as_uri():
            route.continue_()
        else:
            faults.append(route.request.url)
            route.abort()

    with browser.new_context(viewport={"width": 1000, "height": 700}, offline=True) as context:
        context.route("**/*", guard)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        # A request that the page's own policy stops shows only here.
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.goto(path.as_uri())
        yield page
    assert faults == []
