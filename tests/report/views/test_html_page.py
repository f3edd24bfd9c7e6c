"""The report's page in headless Chromium."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

import refevals
from tests.report.test_report import HOSTILE

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
SUITE = refevals.MetricSuite([refevals.rouge_l, refevals.word_error_rate])

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")


@pytest.fixture
def visit(tmp_path):
    """Open a report's page. Afterwards, check that it logged and fetched nothing."""
    path, events = tmp_path / "report.views.html", []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE).new_page()
        for kind in "console", "pageerror", "dialog":
            page.on(kind, lambda event: events.append(str(event)))
        page.on("request", lambda request: events.append(request.url))

        def open_page(shown):
            shown.to_html(path)
            page.goto(path.as_uri())
            return page

        yield open_page
    assert events == [path.as_uri()]


def order(page):
    return list(map(int, page.locator("#rows tbody td:first-child").all_inner_texts()))


def test_sorting_filtering_and_highlights(visit):
    outputs = ["the cat sat", "货物明天发出", "a dog ran", "no reference"]
    page = visit(SUITE.evaluate(outputs, ["the cat sat", "货物今天发出", "the cat ran", None]))
    assert order(page) == [3, 2, 1, 0]
    assert page.locator("svg").count() == 3
    page.click("button:text-is('word_error_rate')")
    assert order(page) == [3, 2, 1, 0]
    page.click("button:text-is('word_error_rate')")
    assert order(page) == [0, 1, 2, 3]
    page.fill("#filter", "CAT")
    assert order(page) == [0, 2]
    page.fill("#filter", "发出")
    assert (page.inner_text("del"), page.inner_text("ins")) == ("明", "今")
    page.fill("#filter", "")
    page.check("#noted")
    assert order(page) == [3]


def test_a_comparison_shows_the_greatest_fall_first(visit):
    references = ["a b", "c d", "e f"]
    reports = (
        SUITE.evaluate(side, references) for side in (["a", "c d", "e f"], ["a b", "c", "x"])
    )
    assert order(visit(refevals.compare(*reports))) == [2, 1, 0]


def test_markup_stays_text(visit):
    page = visit(SUITE.evaluate(HOSTILE, ["</script><!--"] * len(HOSTILE), inputs=HOSTILE))
    assert page.locator("img").count() == 0
    assert HOSTILE[0] in page.inner_text("#rows")


def test_a_narrow_page_does_not_scroll_sideways(visit):
    page = visit(SUITE.evaluate(["x" * 500, "货" * 500], ["y" * 500, "物" * 500]))
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_100_000_rows_keep_the_worst_and_say_so(visit):
    outputs = [f"row {n}" for n in range(100_000)]
    page = visit(SUITE.evaluate([*outputs[:-1], "wrong"], outputs))
    assert "5,000 of 100,000" in page.inner_text("#left-out")
    assert order(page)[0] == 99_999
    page.click("#more")
    assert len(order(page)) == 200
