"""Browsers for the tests of pages. Each starts once, and all but Chromium count as slow."""

from itertools import count

import pytest

from tests.report.views import browsers
from tests.report.views.page import Page


@pytest.fixture(
    scope="session",
    params=[
        "chromium",
        pytest.param("firefox", marks=pytest.mark.slow),
        pytest.param("webkit", marks=pytest.mark.slow),
    ],
)
def browser(request):
    with getattr(browsers, request.param)() as driver:
        driver.set_window_size(1280, 900)
        yield driver


@pytest.fixture
def visit(browser, tmp_path):
    """Open a result's page. Afterwards, check that it logged and fetched nothing."""
    numbers = count()

    def open_page(result):
        result.to_html(path := tmp_path / f"page-{next(numbers)}.html")
        browser.get(path.as_uri())
        return Page(browser, path)

    yield open_page
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0
    if browser.name == "chrome":  # The others' drivers keep no log.
        assert browser.get_log("browser") == []
