"""Headless Chromium, for the tests of pages."""

import shutil

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


# Playwright runs an event loop of its own, which must end before other modules' async tests.
@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE)


@pytest.fixture
def visit(browser, tmp_path):
    """Open a result's page. Afterwards, check that it logged and fetched nothing."""
    page, events = browser.new_page(viewport={"width": 1280, "height": 720}), []
    for kind in "console", "pageerror", "dialog":
        page.on(kind, lambda event: events.append(str(event)))
    page.on("request", lambda request: events.append(request.url))
    path = tmp_path / "page.html"

    def open_page(result):
        result.to_html(path)
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert set(events) == {path.as_uri()}
