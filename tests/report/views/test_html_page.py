"""Pages in a browser: sorting, searching, verdicts, phones and paper."""

import subprocess

import pytest
from selenium.webdriver import Keys

import refevals
from refevals import MetricSuite, calibrate, compare, rank
from tests.report.views.samples import results_with

SUITE = MetricSuite([refevals.rouge_l, refevals.word_error_rate])
EXACT = MetricSuite([refevals.exact_match])
_NAMES = "exact_match contains_match token_f1 bleu chrf rouge_1 rouge_2 rouge_l numeric_match"
METRICS = [getattr(refevals, name) for name in f"{_NAMES} word_error_rate rouge_lsum".split()]


def middle(box):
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
    assert page.rows == [3, 2, 1, 0]
    page.click("[data-sort='1']")
    assert page.rows == [2, 1, 0, 3]
    assert "highest word_error_rate first" in page.status
    page.click("[data-sort='1']")
    assert page.rows == [0, 1, 2, 3]
    page.find("#filter").send_keys("cat")
    assert page.rows == [0, 2]
    page.type("发出")
    assert (page.texts("#rows del"), page.texts("#rows ins")) == (["明"], ["今"])
    page.click("#reset")
    assert (page.rows, page.each("#filter", "e.value")) == ([3, 2, 1, 0], [""])


def test_filters_go_by_the_data_and_not_by_the_pages_wording(visit, mixed):
    page = visit(mixed)
    for wording in "Also accepted", "reference", "rouge_l", "Error", "n/a":
        page.type(wording)
        assert page.rows == []
    page.type("spare")
    assert "100 of 105 rows" in page.status
    page.type("reference is missing")
    page.click("#messages")
    assert page.rows == [105, 106, 107]
    page.click("#reset")
    page.choose("with errors")
    assert page.rows == [105, 106, 107]
    assert page.texts("#rows .question") == ["question 105?", "question 106?", "question 107?"]


def test_the_text_filter_finds_and_shows_a_word_deep_in_long_texts(visit):
    filler = "and so on " * 400
    outputs = [f"{filler[: 40 * n]} {'Zebra' if n % 4 else 'horse'} {filler}" for n in range(100)]
    page = visit(EXACT.evaluate(outputs, ["a"] * 100))
    page.type("zebra")
    assert page.rows == [n for n, output in enumerate(outputs) if "Zebra" in output]
    assert page.texts(".hit") == ["Zebra"] * 75
    assert "not searched" not in page.status
    [*_, hit], [*_, text] = page.boxes(".hit"), page.boxes(".output > .data")
    assert text["top"] <= hit["top"] < hit["bottom"] <= text["bottom"]


def test_the_text_filter_says_what_it_could_not_search(visit):
    filler = "and so on " * 25_000
    page = visit(EXACT.evaluate([f"{filler} zebra {filler}", "a zebra", "a horse"], ["b"] * 3))
    page.type("zebra")
    assert page.rows == [1]
    assert "In 1 row more, parts of long texts are not in this page" in page.status


def test_hits_are_marked_across_other_marks_and_in_other_forms(visit):
    outputs = ["the ﬁne cat", "ＦＩＮＥ 货物明天发出", "cafe\u0301 au lait"]
    extra = {f"a{n}": ["x", "x", f"deep{n}"] for n in range(10)}
    page = visit(EXACT.evaluate(outputs, ["the dog", "货物今天发出", "b"], attributes=extra))
    for wanted, hits in {
        "fine": ["ﬁne", "ＦＩＮＥ"],
        "物明天": ["物", "明", "天"],
        "CAFÉ": ["cafe\u0301"],
        "deep9": ["deep9"],
    }.items():
        page.type(wanted)
        assert page.texts(".hit") == hits
    page.type("")
    assert page.texts(".hit") == []


def test_the_header_stays_in_sight_and_a_finger_can_sort(visit, mixed):
    def header_top():
        page.run("document.querySelectorAll('#rows tbody')[60].scrollIntoView()")
        return page.boxes("#rows thead")[0]["y"]

    page = visit(mixed)
    assert header_top() == pytest.approx(0, abs=2)
    page.narrow(380)
    assert header_top() == pytest.approx(0, abs=2)
    assert min(min(box["height"], box["width"]) for box in page.boxes("[data-sort]")) >= 44


def test_controls_and_rows_agree_after_back_and_reload(visit, mixed):
    page = visit(mixed)
    page.choose("with errors")
    page.type("answer 106")
    page.driver.get("about:blank")
    for come_back in page.driver.back, page.driver.refresh:
        come_back()
        controls = page.each("#filter, #kind", "e.value")
        assert (controls, page.rows) == (["answer 106", "with errors"], [106])


def test_show_more_moves_the_focus_to_the_first_new_row(visit, mixed):
    page = visit(mixed)
    page.find("#more").send_keys(Keys.ENTER)
    assert page.run("return +document.activeElement.dataset.row") == page.rows[100]


def test_a_page_of_20_000_rows_says_what_its_counts_cover(visit):
    outputs = [f"row {n}" for n in range(20_000)]
    topics = ["rare" if n % 500 == 499 else "common" for n in range(20_000)]
    references = [None] * 6_000 + outputs[6_000:]
    page = visit(EXACT.evaluate([*outputs[:-1], "wrong"], references, attributes={"t": topics}))
    assert "5,000 of 20,000" in page.text("#left-out")
    assert len(page.rows) == 100  # Only these are laid out, so that it opens at once.
    page.click("[data-sort='0']")
    assert page.rows[0] == 19_999  # So many errors must not crowd out the one wrong answer.
    assert "among the 5,000 on this page. In all there are 20,000 rows" in page.status
    assert page.follow("Scores by t", "rare") == list(range(499, 20_000, 500))
    page.follow("Scores by t", "common")
    page.choose("with errors")
    assert "In all there are 5,988 rows with errors" in page.status
    page.click("#more")
    assert len(page.rows) == 200


def test_a_comparison_says_who_won_and_shows_regressions_first(visit):
    references = [None, "b", "c", "d", *"e" * 30]
    old = EXACT.evaluate(["a", "b", "c", "d", *"x" * 30], references)
    new = EXACT.evaluate(["a", "b", "wrong", None, *"e" * 30], references)
    page = visit(compare(old, new, names=("旧版", "新版")))
    assert page.text(".verdict strong").startswith("新版 is better than 旧版")
    assert page.rows == [2, 3, 0, *range(4, 34), 1]
    assert page.texts("[data-row='2'] .fell") == ["worse on exact_match"]
    assert page.texts("[data-row='2'] .output") == ["c", "wrong"]
    faults = [["crashes", "0", "1"], ["errors in exact_match", "1", "1"]]
    assert page.lines("Crashes and errors") == faults
    assert page.texts("section .legend .key") == ["better", "worse", "unclear or the same"]
    assert page.boxes("tr.good .range")[0]["x"] > middle(page.boxes(".track")[0])
    page.choose("that got worse")
    assert page.rows == [2, 3]
    page.choose("")
    assert page.follow("Crashes and errors", "crashes") == [3]
    assert page.follow("Crashes and errors", "errors in exact_match", 1) == [0]


def test_a_ranking_says_who_beats_whom_and_plots_each_interval(visit):
    suite = MetricSuite([refevals.exact_match, refevals.word_error_rate])
    reports = {
        f"{n} right": suite.evaluate([*"a" * n, *"x" * (50 - n)], ["a"] * 50) for n in (20, 44, 45)
    }
    page = visit(ranking := rank(reports))
    assert [line[:3] for line in page.lines("exact_match")] == [
        ["1", "45 right", "20 right"],
        ["1", "44 right", "20 right"],
        ["3", "20 right", "none"],
    ]
    notes = page.each("section", "e.textContent.includes('Lower is better')")
    assert dict(zip(page.texts("h2"), notes, strict=True)) == {
        "weighted_average": False,
        "exact_match": False,
        "word_error_rate ↓": True,
    }
    section = page.section("exact_match")
    low, high = map(float, page.texts(f"{section} .axis span"))
    [track, *_], ranges = page.boxes(f"{section} .track"), page.boxes(f"{section} .range")
    for standing, box in zip(ranking["exact_match"], ranges, strict=True):
        shares = [(box[end] - track["x"]) / track["width"] for end in ("left", "right")]
        ends = [low + share * (high - low) for share in shares]
        assert ends == pytest.approx(standing.interval, abs=0.01)


def test_a_calibration_shows_each_disagreement_whole(visit):
    outputs = [" ".join("abcdefgh"[: 1 + n % 8]) for n in range(64)]
    report = MetricSuite([refevals.token_f1]).evaluate(
        outputs, [outputs[7]] * 64, [f"Q{n}?" for n in range(64)], ids=[f"e{n}" for n in range(64)]
    )
    labels = [(n % 8 > 3) != (n % 7 == 0) for n in range(64)]
    page = visit(calibration := calibrate(report, labels))
    assert f"{calibration.agreement:.1%} of the labels" in page.text(".verdict:not(.bad)")
    assert len(page.boxes(".reliability circle")) == len(calibration.reliability) > 1
    assert page.rows == [each.row for each in calibration.disagreements] != []
    assert page.texts(".question") == [f"Q{row}?" for row in page.rows]
    assert page.texts(".tag") == [f"id e{row}" for row in page.rows]
    figures = page.each(".answers", "[...e.querySelectorAll('.figure')].map((f) => f.textContent)")
    for row, (label, verdict, probability, score) in zip(page.rows, figures, strict=True):
        assert (label, verdict) == (("right", "fail") if labels[row] else ("wrong", "pass"))
        assert (float(probability) >= calibration.threshold) == (verdict == "pass")
        assert float(score) == pytest.approx(report.rows[row].scores["token_f1"], abs=1e-3)
    line = next(line for line in page.lines("Reliability") if line[2] != "0")
    assert len(page.follow("Reliability", line[0])) == int(line[2])


def test_a_calibration_that_is_no_better_than_guessing_warns(visit):
    report = EXACT.evaluate(["a", "b"] * 20, ["a"] * 40)
    page = visit(calibration := calibrate(report, [n % 8 < 6 for n in range(40)]))
    assert calibration.warning in page.text(".verdict.bad")


def test_no_page_runs_markup_or_scrolls_sideways(visit):
    text = "</script><img src=x onerror=alert(1)>" + "货" * 30 + "x" * 60
    for kind, result in results_with(text).items():
        page = visit(result)
        assert (page.boxes("img"), page.overflow) == ([], 0), kind
        for width in 360, 1000:
            page.narrow(width)
            assert page.overflow == 0, kind


@pytest.mark.parametrize("names", [("old", "new"), ("the-model-of-march", "the-model-of-april")])
def test_on_a_phone_the_old_and_new_scores_stay_side_by_side(visit, names):
    report = SUITE.evaluate(["a", "b", "c"], ["a"] * 3, attributes={"t": ["x", "x", "y" * 14]})
    page = visit(compare(report, report, names=names).by("t"))
    for width in 320, 360, 412:
        page.narrow(width)
        old, new = (page.boxes(f".plotted td[data-label='{name}']") for name in names)
        assert [box["top"] for box in old] == [box["top"] for box in new] != []


@pytest.mark.parametrize("metrics", [2, 7, 9])
def test_every_table_fits_a_sheet_of_paper(visit, browser, metrics):
    report = MetricSuite(METRICS[-metrics:]).evaluate(
        ["1", "2", "3"], ["1"] * 3, attributes={"topic": ["billing", "billing", "shipping"]}
    )
    comparison = compare(report, report, names=("the-model-of-march", "the-model-of-april"))
    for result in report, comparison, comparison.by("topic"):
        page = visit(result)
        page.narrow(688)  # A4, within its margins.
        page.use_the_style_for_paper()
        assert page.overflow == 0


def test_printing_keeps_every_column_and_the_highlights(visit):
    report = MetricSuite(METRICS).evaluate(
        ["a dog", "b", "c"], ["a cat", "b", "c"], attributes={"t": [1, 1, 2]}
    )
    page = visit(report)
    # The summary, the two slices, the histogram and the three rows each have it.
    assert " ".join(page.printed()).count("weighted_average") == 1 + 2 + 1 + 3
    # #e5484d at 20% on white, as three bytes of a pixel. A browser may round it either way.
    pixels = subprocess.check_output(["pdftoppm", "-r", "40", page.path.with_suffix(".pdf")])
    assert any(bytes([r, 218, 219]) * 3 in pixels for r in (249, 250))


def test_a_printout_says_how_it_was_filtered(visit):
    page = visit(EXACT.evaluate(["dog", "cat", "dog"], ["a"] * 3, attributes={"t": [*"xxy"]}))
    page.follow("Scores by t", "x")
    page.type("dog")
    assert "1 of 1 row for “t: x” matching the text “dog”" in " ".join(page.printed())


@pytest.mark.parametrize("prefix", ["sys", "a-system-with-a-long-name-sys"])
def test_a_printed_table_that_splits_keeps_its_metrics_name(visit, prefix):
    suite = MetricSuite([refevals.exact_match, refevals.contains_match])
    same = suite.evaluate(["a", "b"], ["a", "a"])
    sheets = visit(rank({f"{prefix}{n}": same for n in range(22)})).printed()
    assert len(sheets) > 1
    for sheet in sheets[1:]:
        start = sheet.partition(prefix)[0]
        assert prefix not in sheet or "_match" in start or "weighted_average" in start
