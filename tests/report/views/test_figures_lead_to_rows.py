"""In a browser, a click on a figure shows exactly the rows behind it."""

import pytest
from selenium.webdriver import Keys

import refevals
from refevals import MetricSuite, compare
from tests.report.views.samples import calling

EXACT = MetricSuite([refevals.exact_match])
TOPICS = ["history", "art", "earth", "party"] * 10


def scored(is_wrong, **attributes):
    outputs = ["wrong" if is_wrong(row) else "right" for row in range(40)]
    return EXACT.evaluate(outputs, ["right"] * 40, attributes={"topic": TOPICS, **attributes})


def rows_of(report, attribute, value):
    return [row.index for row in report.rows if row.attributes[attribute] == value]


@pytest.fixture(scope="module")
def report():
    """Most of art is wrong, and a little of earth."""
    return scored(lambda row: (row % 4 == 1 and row > 4) or row == 2)


@pytest.mark.parametrize("is_sliced", [False, True])
def test_slices_come_worst_first_and_lead_to_their_rows(visit, report, is_sliced):
    page = visit(report.by("topic") if is_sliced else report)
    assert page.rows[0] == 2
    assert page.text(".finding").startswith("The weakest topic is art: exact_match 0.1000")
    lines = page.lines("Scores by topic")
    assert [line[is_sliced] for line in lines] == ["art", "earth", "history", "party"]
    assert "weighted_average" not in page.text(page.section("Scores by topic"))
    colours = page.each(".shaded", "[e.classList.contains('bad'), getComputedStyle(e).background]")
    assert [is_bad for is_bad, _ in colours] == [True, False, False, False]
    assert len({colour for _, colour in colours}) == 3
    assert page.follow("Scores by topic", "art", column=2) == rows_of(report, "topic", "art")
    assert "10 of 10 rows for “topic: art”" in page.status
    assert 0 <= round(page.boxes("#listing")[0]["top"]) < 700
    page.click("#selection")
    assert len(page.rows) == 40


def test_the_filter_is_in_the_address_and_combines_with_got_worse(visit, report):
    comparison = compare(scored(lambda row: row in (5, 6)), report)
    page = visit(comparison.by("topic"))
    assert page.text(".finding") == "The topic that fell most is art: exact_match -0.8000."
    page.choose("that got worse")
    fell = sorted(each.candidate.index for each in comparison["exact_match"].regressions)
    expected = [row for row in fell if TOPICS[row] == "art"]
    assert page.follow("Changes by topic", "art") == expected
    assert page.each("#kind option", "e.text")[:2] == ["All examples (10)", "That got worse (8)"]
    address = page.driver.current_url
    page.driver.refresh()
    assert sorted(page.rows) == expected
    page.driver.back()
    assert sorted(page.rows) == fell
    page.reopen(address)
    assert (sorted(page.rows), page.each("#kind", "e.value")) == (expected, ["that got worse"])


def test_any_text_stays_text_in_the_address(visit):
    values = [
        "<img src=x onerror=alert(1)>",
        "a&kind=b#c %41+",
        "艺术",
        "__proto__",
        None,
        "(none)",
    ]
    values += ["x" * 70 + "1", "x" * 70 + "2", "", "a\nb\ud800"]
    page = visit(EXACT.evaluate(["a"] * 20, ["b"] * 20, attributes={"t": values * 2}))
    found = []
    for address in page.each(f"{page.section('Scores by t')} a", "e.href"):
        page.reopen(address)
        found.append(page.rows)
    assert sorted(found) == [[row, row + 10] for row in range(10)]
    page.reopen(f"{page.path.as_uri()}#rows=<img src=x>%&kind=constructor&sort=__proto__")
    assert "This page has no line “<img src=x>%”" in page.status
    assert (len(page.rows), page.boxes("img")) == (20, [])


def test_every_attribute_is_offered(visit):
    attributes = {f"a{n}": [row % (2 + 2 * n) for row in range(40)] for n in range(11)}
    page = visit(report := scored(lambda row: row % 3, **attributes))
    titles = page.each("section h2, .further strong", "e.textContent")
    assert {f"Scores by {name}" for name in attributes} < set(titles)
    page.click(f"{page.section('Scores by a10')} summary")
    assert len(page.lines("Scores by a10")) == len(report.by("a10")) == 22
    assert page.follow("Scores by a10", "17") == rows_of(report, "a10", 17)


def test_an_attribute_with_too_many_values_shows_the_worst_and_says_so(visit):
    outputs = ["a"] * 299 + ["b"]
    report = EXACT.evaluate(outputs, ["a"] * 300, attributes={"n": list(range(300))})
    page = visit(report)
    page.click("details.further summary")
    assert "the worst 200 of 300 values" in page.text("details.further")
    assert page.lines("Scores by n")[0] == ["299", "1", "0.0000"]
    assert len(visit(report.by("n")).lines("Scores by n")) == 300


def test_the_keyboard_and_the_histograms_lead_to_rows_too(visit, report):
    page = visit(report)
    wrong = [row.index for row in report.rows if not row.scores["exact_match"]]
    page.find(".grid a").send_keys(Keys.ENTER)
    assert (page.rows, page.run("return document.activeElement.id")) == (wrong, "listing")
    page.click(".bars a:last-child")
    assert page.rows == [row for row in range(40) if row not in wrong]


@pytest.mark.parametrize("alone", [False, True])
def test_each_cell_of_the_confusion_matrix_has_its_rows(visit, alone):
    one, two = "billing_refund_request", "billing_refund_status"
    references = [one, one, two, two, one]
    outputs = [one, two.upper(), two, one, two]
    report = MetricSuite([refevals.label_match]).evaluate(outputs, references)
    page = visit(report.confusion() if alone else report)
    title = "label_match: references down, outputs across"
    assert page.each(".matrix th", "e.textContent") == ["reference", one, two]
    assert page.follow(title, one, column=2) == [1, 4]
    assert page.follow(title, two, column=2) == [2]
    assert page.follow(title, one) == [0, 1, 4]


def test_a_long_list_of_confusions_says_where_it_stops(visit):
    labels = [f"c{n}" for n in range(40)]
    page = visit(MetricSuite([refevals.label_match]).evaluate(labels[::-1], labels))
    title = "label_match: the most frequent confusions"
    assert "The commonest 30 of 40 confusions" in page.text(page.section(title))
    assert page.follow(title, "(others)") == list(range(30, 40))


def test_a_field_leads_to_the_rows_where_it_is_not_right(visit):
    outputs = [{"a": 1, "total": 5}, {"a": 1, "total": 6}, {"a": 1}, {"a": 2, "total": 5}]
    page = visit(MetricSuite([refevals.field_f1]).evaluate(outputs, [outputs[0]] * 4))
    assert page.follow("field_f1: fields, worst first", "total") == [1, 2]
    assert page.follow("field_f1: fields, worst first", "total", column=4) == [2]


def test_a_tool_and_an_unsteady_example_lead_to_their_rows(visit):
    right, wrong = calling("weather", city="Oslo"), calling("weather", city="Bern")
    outputs = [right, right, right, wrong, calling("delete"), right]
    suite = MetricSuite([refevals.tool_call_match])
    page = visit(report := suite.evaluate(outputs, [right] * 6, ids=[*"aabbcc"]))
    assert page.follow("tool_call_match: tools, worst first", "delete") == [4]
    assert page.follow("tool_call_match: wrong arguments", "weather.city") == [3]
    assert page.follow("tool_call_match: examples that pass only sometimes", "b") == [2, 3]
    assert page.follow("Repeats", "tool_call_match") == [2, 3, 4, 5]
    figures = report.pass_at("tool_call_match", 2), report.pass_all("tool_call_match", k=2)
    assert page.lines("Repeats")[0][3:5] == [f"{each:.4f}" for each in figures]


def test_a_kind_of_fact_and_a_missed_fact_lead_to_their_rows(visit):
    price, storage = "The plan costs $20.", "Backups run every night."
    outputs = [f"{price} {storage}", price, f"The plan costs $99. {storage}", price, ""]
    report = MetricSuite([refevals.fact_f1]).evaluate(outputs, [outputs[0]] * 5, ids=["a"] * 5)
    page = visit(report)
    for kind, total, _ in page.lines("fact_f1: facts"):
        counts = [row.metadata["fact_f1"][kind] for row in report.rows]
        assert int(total) == sum(counts)
        if any(counts):
            rows = [row for row, count in enumerate(counts) if count]
            assert page.follow("fact_f1: facts", kind) == rows
    [(fact, *counts), _] = page.lines("fact_f1: facts most often missed")
    assert (fact.rstrip("."), counts) == (storage[:-1], ["2", "3", "0"])
    assert page.follow("fact_f1: facts most often missed", fact) == [1, 3, 4]
