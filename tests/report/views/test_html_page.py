"""Pages in headless Chromium."""

import shutil
import subprocess

import pytest

import refevals
from refevals import MetricSuite, compare, rank
from tests.report.views.samples import results_with

SUITE = MetricSuite([refevals.rouge_l, refevals.word_error_rate])
EXACT = MetricSuite([refevals.exact_match])
_NAMES = "exact_match contains_match token_f1 bleu chrf rouge_1 rouge_2 rouge_l numeric_match"
METRICS = [getattr(refevals, name) for name in f"{_NAMES} word_error_rate rouge_lsum".split()]


def order(page):
    return page.eval_on_selector_all("#rows tbody", "rows => rows.map(row => +row.dataset.row)")


def texts(page, selector):
    return page.locator(selector).all_inner_texts()


def middle(page, selector):
    box = page.locator(selector).first.bounding_box()
    return box["x"] + box["width"] / 2


@pytest.fixture(scope="module")
def mixed():
    """105 rows with several references, and then 3 with none."""
    outputs = [f"answer {n}" for n in range(108)]
    references = [[f"answer {n}", "spare"] for n in range(105)] + [None] * 3
    return SUITE.evaluate(outputs, references, [f"question {n}?" for n in range(108)])


def test_sorting_filtering_and_highlights(visit):
    outputs = ["the cat sat", "货物明天发出", "a dog ran", "no reference"]
    page = visit(SUITE.evaluate(outputs, ["the cat sat", "货物今天发出", "the cat ran", None]))
    assert order(page) == [3, 2, 1, 0]
    page.click("[data-sort='1']")
    assert order(page) == [2, 1, 0, 3]
    assert "highest word_error_rate first" in page.inner_text("#count")
    page.click("[data-sort='1']")
    assert order(page) == [0, 1, 2, 3]
    page.fill("#filter", "CAT")
    assert order(page) == [0, 2]
    page.fill("#filter", "发出")
    assert (texts(page, "#rows del"), texts(page, "#rows ins")) == (["明"], ["今"])
    page.click("#reset")
    assert (order(page), page.input_value("#filter")) == ([3, 2, 1, 0], "")


def test_filters_go_by_the_data_and_not_by_the_pages_wording(visit, mixed):
    page = visit(mixed)
    for wording in "Also accepted", "reference", "rouge_l", "Error", "n/a":
        page.fill("#filter", wording)
        assert order(page) == []
    page.fill("#filter", "spare")
    assert "100 of 105 rows" in page.inner_text("#count")
    page.fill("#filter", "reference is missing")
    page.check("#messages")
    assert order(page) == [105, 106, 107]
    page.click("#reset")
    page.select_option("#kind", "with errors")
    assert order(page) == [105, 106, 107]
    assert texts(page, "#rows .question") == ["question 105?", "question 106?", "question 107?"]


def test_the_header_stays_in_sight(visit, mixed):
    page = visit(mixed)
    for width in 1280, 380:
        page.set_viewport_size({"width": width, "height": 720})
        page.locator("#rows tbody").nth(60).scroll_into_view_if_needed()
        assert page.locator("#rows thead").bounding_box()["y"] == pytest.approx(0, abs=2)


def test_controls_and_rows_agree_after_back_and_reload(visit, mixed):
    page = visit(mixed)
    page.select_option("#kind", "with errors")
    page.fill("#filter", "answer 106")
    page.goto("about:blank")
    for come_back in page.go_back, page.reload:
        come_back()
        controls = page.input_value("#kind"), page.input_value("#filter")
        assert (controls, order(page)) == (("with errors", "answer 106"), [106])


def test_a_page_of_20_000_rows_says_what_its_counts_cover(visit):
    outputs = [f"row {n}" for n in range(20_000)]
    page = visit(EXACT.evaluate([*outputs[:-1], "wrong"], [None] * 6_000 + outputs[6_000:]))
    assert "5,000 of 20,000" in page.inner_text("#left-out")
    assert len(order(page)) == 100  # Only these are laid out, so that it opens at once.
    page.click("[data-sort='0']")
    assert order(page)[0] == 19_999  # So many errors must not crowd out the one wrong answer.
    page.click("[data-sort='0']")
    assert "among the 5,000 on this page. In all there are 20,000 rows" in page.inner_text("#count")
    page.select_option("#kind", "with errors")
    assert "In all there are 6,000 rows with errors" in page.inner_text("#count")
    page.click("#more")
    assert len(order(page)) == 200


def test_only_what_counted_against_an_answer_is_red(visit):
    suite = MetricSuite([refevals.exact_match, refevals.chrf])
    page = visit(suite.evaluate(["PARIS", "THE RHINE"], ["Paris", "the Seine"]))
    assert texts(page, "#rows del") == ["RHINE"]
    strict = MetricSuite([refevals.create_exact_match_evaluator(normalize="none")])
    assert texts(visit(strict.evaluate(["PARIS"], ["Paris"])), "#rows del") == ["PARIS"]


def test_the_reference_shown_is_the_one_that_passed(visit):
    references = [["It is in Perth, I think.", "Paris"]]
    suite = MetricSuite([refevals.contains_match])
    page = visit(suite.evaluate(["It is in Paris, I think."], references))
    assert texts(page, "#rows .reference .data") == ["Paris", "It is in Perth, I think."]


def test_a_long_text_keeps_what_was_read_as_its_answer(visit):
    output = f"<think>hidden</think>{'Let me see. ' * 900}The answer is 41. {'Thanks. ' * 100}end"
    page = visit(MetricSuite([refevals.numeric_match]).evaluate([output], ["42"]))
    assert (texts(page, "#rows mark"), texts(page, ".read")) == (["41"], ["numeric_match read 41"])
    shown = page.locator(".output > .data")
    assert len(shown.inner_text()) < 600
    page.click(".output > .data label.gap")
    assert shown.inner_text().count("Thanks.") == 100
    page.click("text=Whole output")
    assert "<think>hidden" in page.inner_text("#rows")


def test_right_to_left_text_reads_from_the_right(visit):
    page = visit(SUITE.evaluate(["iPhone هو هاتف قديم"], ["Pixel هو هاتف جديد"], ["Which?"]))
    assert texts(page, "#rows del") == ["iPhone", "قديم"]
    assert middle(page, "#rows del >> nth=0") > middle(page, "#rows del >> nth=1")


def test_a_comparison_says_who_won_and_shows_regressions_first(visit):
    references = [None, "b", "c", "d", *"e" * 30]
    old = EXACT.evaluate(["a", "b", "c", "d", *"x" * 30], references)
    new = EXACT.evaluate(["a", "b", "wrong", None, *"e" * 30], references)
    page = visit(compare(old, new, names=("旧版", "新版")))
    assert page.inner_text(".verdict strong") == "新版 is better than 旧版."
    assert order(page) == [2, 3, 0, *range(4, 34), 1]
    assert texts(page, "[data-row='2'] .fell") == ["worse on exact_match"]
    assert texts(page, "[data-row='2'] .output") == ["c", "wrong"]
    faults = texts(page, "section:has-text('Crashes and errors') td")
    assert faults == ["crashes", "0", "1", "errors in exact_match", "1", "1"]
    assert texts(page, "section .legend .key") == ["better", "worse", "unclear or the same"]
    assert page.locator("tr.good .range").first.bounding_box()["x"] > middle(page, ".track")
    page.select_option("#kind", "that got worse")
    assert order(page) == [2, 3]


def test_a_ranking_plots_each_interval_on_its_axis(visit):
    reports = {
        f"{n} right": EXACT.evaluate([*"a" * n, *"x" * (50 - n)], ["a"] * 50) for n in (20, 45)
    }
    page = visit(ranking := rank(reports))
    assert page.inner_text(".verdict") == "45 right ranks first on exact_match."
    low, high = map(float, texts(page, ".axis span"))
    track = page.locator(".track").first.bounding_box()
    for standing, drawn in zip(ranking["exact_match"], page.locator(".range").all(), strict=True):
        box = drawn.bounding_box()
        shares = [(x - track["x"]) / track["width"] for x in (box["x"], box["x"] + box["width"])]
        ends = [low + share * (high - low) for share in shares]
        assert ends == pytest.approx(standing.interval, abs=0.01)


def test_a_calibration_has_its_agreement_reliability_and_disagreements(visit):
    page = visit(calibration := results_with("word")["calibration"])
    assert "95.0% of the labels" in page.inner_text(".verdict")
    assert page.locator(".reliability circle").count() == len(calibration.reliability) > 1
    assert (order(page), texts(page, ".figure")[0]) == ([0], "wrong")


def test_no_page_runs_markup_or_scrolls_sideways(visit):
    text = "</script><img src=x onerror=alert(1)>" + "货" * 30 + "x" * 60
    for kind, result in results_with(text).items():
        page = visit(result)
        assert page.locator("img").count() == 0, kind
        for width in 360, 1000, 1280:
            page.set_viewport_size({"width": width, "height": 700})
            assert page.evaluate("document.documentElement.scrollWidth") <= width, kind


@pytest.mark.parametrize("metrics", [2, 7, 9])
def test_every_table_fits_a_sheet_of_paper(visit, metrics):
    report = MetricSuite(METRICS[-metrics:]).evaluate(
        ["1", "2", "3"], ["1"] * 3, attributes={"topic": ["billing", "billing", "shipping"]}
    )
    comparison = compare(report, report, names=("the-model-of-march", "the-model-of-april"))
    for result in report, comparison, comparison.by("topic"):
        page = visit(result)
        page.emulate_media(media="print")
        page.set_viewport_size({"width": 688, "height": 1000})  # A4, within its margins.
        assert page.evaluate("document.documentElement.scrollWidth") <= 688


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")
def test_printing_keeps_every_column_and_the_highlights(visit, tmp_path):
    report = MetricSuite(METRICS).evaluate(
        ["a dog", "b", "c"], ["a cat", "b", "c"], attributes={"t": [1, 1, 2]}
    )
    page = visit(report)
    page.emulate_media(color_scheme="dark")
    page.pdf(path=tmp_path / "page.pdf", format="A4")

    def read(tool, *options):
        return subprocess.check_output([tool, *options], cwd=tmp_path)

    words = read("pdftotext", "page.pdf", "-").decode()
    # The summary, the two slices, the histogram and the three rows each end in this column.
    assert words.count("weighted_average") == 1 + 2 + 1 + 3
    # #e5484d at 20% on white, as three bytes of a pixel. Chromium may round it either way.
    pixels = read("pdftoppm", "-r", "40", "page.pdf")
    assert any(bytes([r, 218, 219]) * 3 in pixels for r in (249, 250))
