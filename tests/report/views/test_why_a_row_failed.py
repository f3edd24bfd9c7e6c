"""In a browser, a row's marks are what its metrics counted."""

import pytest

import refevals
from refevals import MetricSuite, Report
from tests.report.views.samples import calling

EXACT = MetricSuite([refevals.exact_match])


def one_row(evaluator, output, reference):
    return MetricSuite([evaluator]).evaluate([output], [reference])


def before_the_frame(page):
    return page.run("""
        const range = new Range(), mark = document.querySelector("#rows mark");
        range.setStart(mark.closest(".data"), 0);
        range.setEndBefore(mark);
        return range.toString();""")


@pytest.mark.parametrize(
    ("evaluator", "start", "answer", "rest"),
    [
        (refevals.numeric_match, "**Answer: ", "12", "** That leaves a tip of $3.12"),
        (refevals.choice_match, "The answer is ", "B", ". Eggs are rich in vitamin B"),
        (refevals.answer_match, "**Answer: ", "12", "** That leaves a tip of $3.12"),
    ],
)
def test_the_frame_is_around_what_was_read(visit, evaluator, start, answer, rest, tmp_path):
    filler = "Let me see. " * 300 + "\n\n"
    output = f"{filler}{start}{answer}{rest[:2]}\n\n{filler}{rest[2:]}"
    one_row(evaluator, output, answer).save(path := tmp_path / "report.json")
    page = visit(Report.load(path))
    assert page.texts("#rows mark") == [answer]
    assert page.boxes("#rows mark")[0]["width"] > 0
    assert before_the_frame(page) == filler + start


def test_a_long_text_keeps_what_was_read_as_its_answer(visit):
    output = f"<think>hidden</think>{'Let me see. ' * 900}The answer is 41. {'Thanks. ' * 100}end"
    page = visit(one_row(refevals.numeric_match, output, "42"))
    assert (page.texts("#rows mark"), page.texts(".read")) == (["41"], ["numeric_match read 41"])
    assert len(page.text(".output > .data")) < 600
    page.click(".output > .data mark ~ label.gap")
    assert page.text(".output > .data").count("Thanks.") == 100
    page.click(".output summary")
    assert "<think>hidden" in page.text("#rows")


def test_only_what_counted_against_an_answer_is_red(visit):
    suite = MetricSuite([refevals.exact_match, refevals.chrf])
    page = visit(suite.evaluate(["PARIS", "THE RHINE"], ["Paris", "the Seine"]))
    assert page.texts("#rows del") == ["RHINE"]
    strict = refevals.create_exact_match_evaluator(normalize="none")
    assert visit(one_row(strict, "PARIS", "Paris")).texts("#rows del") == ["PARIS"]


def test_the_reference_shown_is_the_one_that_passed(visit):
    references = ["It is in Perth, I think.", "Paris"]
    page = visit(one_row(refevals.contains_match, "It is in Paris, I think.", references))
    assert page.texts("#rows .reference .data") == ["Paris", "It is in Perth, I think."]


def test_right_to_left_text_reads_from_the_right(visit):
    page = visit(one_row(refevals.rouge_l, "iPhone هو هاتف قديم", "Pixel هو هاتف جديد"))
    assert page.texts("#rows del") == ["iPhone", "قديم"]
    first, second = page.boxes("#rows del")
    assert first["x"] > second["x"]


@pytest.mark.parametrize("others", [[], [refevals.chrf]])
def test_only_the_fields_that_were_counted_wrong_are_marked(visit, others):
    items = [{"name": "nut", "n": 2}, {"name": "螺丝", "n": 5}]
    output = {"who": "ACME", "total": "12.0", "items": [items[1] | {"n": 4}, items[0]], "x": 1}
    reference = {"who": "Acme", "total": 12, "items": items, "date": "May"}
    page = visit(MetricSuite([*others, refevals.field_f1]).evaluate([output], [reference]))
    assert page.texts("#rows del") == ['"n": 4', '"x": 1']
    assert page.texts("#rows ins") == ['"date": "May"', '"n": 5']
    named = {" ".join(check.split()[:2]) for check in page.texts(".check")}
    assert named == {"wrong items[1].n", "missing date", "extra x"}
    assert page.text(".output .structure").startswith('{\n  "items": [\n    {"n": 4')


def test_a_structure_inside_prose_is_shown_below_it(visit):
    suite = MetricSuite([refevals.chrf, refevals.field_f1])
    page = visit(suite.evaluate(['Sure: {"a": 1, "b": 2}'], [{"a": 1, "b": 3}]))
    assert page.texts(".output > .data") == ['Sure: {"a": 1, "b": 2}', '{"a": 1, "b": 2}']
    assert page.texts("#rows del") == ['"b": 2']


def test_a_sets_wrong_items_are_marked(visit):
    page = visit(one_row(refevals.set_f1, ["pear", "Apple"], ["apple", "fig"]))
    assert (page.texts("#rows del"), page.texts("#rows ins")) == (['"pear"'], ['"fig"'])


def test_a_calls_wrong_argument_is_marked_and_named(visit):
    output, reference = (calling("weather", city=city, unit="C") for city in ("上海", "北京"))
    page = visit(one_row(refevals.tool_call_match, output, reference))
    assert page.texts("#rows :is(del, ins)") == ['"city": "上海"', '"city": "北京"']
    assert page.texts(".check") == ["wrong weather.city '上海' for '北京'"]


def test_a_query_shows_the_rows_that_differ(visit):
    schema = "CREATE TABLE t (name TEXT, age INT); INSERT INTO t VALUES ('<b>Ann', 30), ('Bo', 40);"
    evaluator = refevals.create_sql_match_evaluator(schema=schema)
    queries = (f"SELECT name FROM t WHERE age {sign} 30" for sign in (">", ">="))
    page = visit(one_row(evaluator, *queries))
    assert "'<b>Ann'" in page.texts(".records [role='cell']")
    assert page.texts("#rows :is(del, ins)") == []


def test_marks_reach_the_end_of_a_long_text(visit):
    words = [f"word{n}" for n in range(6_000)]
    wrong = {n: f"slip{n}" for n in range(5, 6_000, 500)}
    output = " ".join(wrong.get(n, word) for n, word in enumerate(words))
    page = visit(EXACT.evaluate([output], [" ".join(words)]))
    assert page.each("#rows del", "e.textContent") == list(wrong.values())
    assert page.each("#rows ins", "e.textContent") == [words[n] for n in wrong]
    assert "slip5505" in page.text(".output")
    assert any("differences" in size for size in page.each(".gap", "e.dataset.size"))


def test_a_failure_that_cannot_be_seen_has_a_reason(visit):
    reasons = {
        "": "The output is empty.",
        " \n": "The output has only white space.",
        "Par\u200bis": "The output has a character that cannot be seen: U+200B (zero width space).",
        "P\u0430ris": "The output has U+0430 (cyrillic small letter a) where the reference has "
        "U+0061 (latin small letter a).",
    }
    strict = MetricSuite([refevals.create_exact_match_evaluator(normalize="none")])
    page = visit(strict.evaluate(list(reasons), ["Paris"] * 4))
    assert page.texts(".hint") == list(reasons.values())
    assert page.each(".unseen", "getComputedStyle(e, '::before').content") != []


def test_a_label_in_a_phrase_gets_a_hint(visit):
    page = visit(one_row(refevals.label_match, "Category: billing", "billing"))
    assert "labels=" in page.text("#rows")


def test_many_lines_do_not_make_a_tall_row(visit):
    short = "x\n" * 400
    page = visit(
        EXACT.evaluate(["a" + "\n" * 400 + "b", short, short + "word " * 4_000], ["a c"] * 3)
    )
    blank, *others = (box["height"] for box in page.boxes("#rows tbody"))
    assert blank < 100
    assert max(others) < 750
    assert page.each(".gap", "e.dataset.size")[0] == "400 line breaks"


@pytest.mark.parametrize(
    "facts",
    [
        ["The plan costs $20 per month.", "It has cloud storage.", "Support never closes."],
        ["套餐每月20元。", "包含云存储。", "客服全天在线。"],
    ],
)
@pytest.mark.parametrize("as_list", [False, True])
def test_each_fact_has_its_verdict_and_the_sentence_that_decided_it(visit, facts, as_list):
    said = [facts[0].replace("20", "99"), facts[1]]
    page = visit(one_row(refevals.fact_f1, " ".join(said), facts if as_list else " ".join(facts)))
    verdicts = [verdict.partition(",")[0] for verdict in page.texts(".check > b")]
    assert verdicts[:3] == ["contradicted", "stated", "missing"]
    for check, fact, sentence in zip(page.texts(".check"), facts, said, strict=False):
        assert fact[:-1] in check
        assert f"“{sentence[:-1]}" in check
    assert [text.rstrip(".。") for text in page.texts("#rows del")] == [said[0][:-1]]
    assert [text.rstrip(".。") for text in page.texts("#rows ins")] == [f[:-1] for f in facts[::2]]
    assert page.texts(".others") == []
