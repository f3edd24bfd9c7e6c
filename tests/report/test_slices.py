"""`by`, `pass_at`, and the other ways to look into a report."""

from itertools import combinations

import numpy as np
import pytest
from sacrebleu import corpus_bleu

import refevals
from refevals import InputError, MetricSuite, Report, compare, exact_match
from tests.support.data import needs_data, wmt

MATCH = MetricSuite([exact_match])


@needs_data
def test_a_slices_corpus_bleu_is_sacrebleus_on_its_rows():
    references, old, new = (wmt("zh-en", name)[:300] for name in ("A", "DLUT", "Online-B"))
    sizes = ["long" if len(text) > 150 else "short" for text in references]
    suite = MetricSuite([refevals.create_bleu_evaluator(tokenizer="13a")])
    reports = [suite.evaluate(side, references, attributes={"size": sizes}) for side in (old, new)]
    for size, comparison in compare(*reports).by("size").items():
        rows = [row for row, each in enumerate(sizes) if each == size]
        before, after = (
            corpus_bleu([side[row] for row in rows], [[references[row] for row in rows]]).score
            / 100
            for side in (old, new)
        )
        assert reports[0].by("size")[size].corpus_scores["bleu"] == pytest.approx(before)
        assert comparison["bleu"].delta == pytest.approx(after - before)


def test_values_of_any_kind_make_slices(tmp_path):
    values = ["b", None, ["b", "a", "a"], 10, 9, [], float("nan"), {"k": 1}]
    MATCH.evaluate(list("ynynynyn"), ["y"] * 8, attributes={"tag": values}).save(tmp_path / "r")
    slices = Report.load(tmp_path / "r").by("tag")
    sizes = [(value, part.sample_count) for value, part in slices.items()]
    assert sizes == [(9, 1), (10, 1), ("a", 1), ("b", 2), ('{"k": 1}', 1), (None, 3)]
    assert slices["b"].scores == {"exact_match": 1}
    assert slices.to_pandas().query("metric == 'exact_match'")["score"].tolist()[:3] == [1, 0, 1]
    assert "(none)" in str(slices)


def test_a_slice_of_only_errors_prints():
    report = MATCH.evaluate(["a", "b"], ["a", None], attributes={"topic": ["<b>x", "y"]})
    assert "n/a" in str(report.by("topic"))
    assert "<b>x" not in report.by("topic").to_html()
    assert list(compare(report, report).by("topic")["y"]) == []


def test_a_comparison_is_sliced_by_the_side_that_has_the_attribute():
    topics = {"topic": ["billing", "billing", "returns", "gone"]}
    baseline = MATCH.evaluate(list("yyny"), ["y"] * 4, ids=list("abcd"), attributes=topics)
    slices = compare(baseline, MATCH.evaluate(list("yny"), ["y"] * 3, ids=list("cba"))).by("topic")
    assert {topic: each["exact_match"].delta for topic, each in slices.items()} == {
        "billing": -0.5,
        "returns": 1,
    }
    assert slices["billing"]["exact_match"].regressions[0].candidate.example_id == "b"
    assert "-0.5000" in str(slices)


def test_a_comparison_shows_its_slices_of_only_errors():
    topics = {"topic": ["fine", "broken"]}
    old, new = (MATCH.evaluate(["y", last], ["y"] * 2, attributes=topics) for last in ("y", b"?"))
    slices = compare(old, new).by("topic")
    record = slices.to_dict()["slices"][0]
    assert (record["slice"], record["delta"], record["candidate_errors"]) == ("broken", None, 1)
    for text in str(slices), slices.to_csv(), slices.to_markdown(), slices.to_html():
        assert "broken" in text


def test_repeats_with_different_values_go_to_different_slices():
    def report(outputs, **attributes):
        ids = [at % 3 for at in range(len(outputs))]
        return MATCH.evaluate(list(outputs), ["y"] * len(ids), ids=ids, attributes=attributes)

    def deltas(old, new):
        return [each["exact_match"].delta for each in compare(old, new).by("run").values()]

    runs = [1, 1, 1, 2, 2, 2]
    assert deltas(report("yyynnn", run=runs), report("nnnyyy", run=runs)) == [-1, 1]
    assert deltas(report("yyynnn", run=runs), report("nnnyyy", run=map(str, runs))) == [-1, 1]
    assert deltas(report("yyy"), report("nnnyyy", run=runs)) == [-1, 0]
    assert deltas(report("nnnyyy", run=runs), report("yyy")) == [1, 0]


def test_a_number_and_its_text_are_one_slice():
    report = MATCH.evaluate(list("ynyy"), ["y"] * 4, attributes={"level": [1, "1", 1.0, "2"]})
    for slices in report.by("level"), compare(report, report).by("level"):
        assert list(slices) == [1, "2"]
        assert slices["1"] is slices[1]
    assert report.by("level")[1].sample_count == 3


def test_unknown_attributes_and_values_name_the_known_ones():
    report = MATCH.evaluate(["a"], ["a"], attributes={"topic": ["billing"]})
    with pytest.raises(InputError, match="Choose from: topic"):
        report.by("subject")
    with pytest.raises(KeyError, match="billing"):
        report.by("topic")["bills"]


@pytest.mark.parametrize("k", [1, 2, 4])
def test_pass_at_k_is_the_share_of_all_draws_that_have_a_pass(k):
    tries = ["nnnn", "nynnnn", "yynyn", "yyyy", "nnnnnnny"]
    ids = [at for at, each in enumerate(tries) for _ in each]
    report = MATCH.evaluate(list("".join(tries)), ["y"] * len(ids), ids=ids)
    shares = [np.mean(["y" in draw for draw in combinations(each, k)]) for each in tries]
    assert report.pass_at("exact_match", k=k) == pytest.approx(np.mean(shares))


def test_a_crash_is_a_failed_try_and_an_error_is_no_try():
    report = MATCH.evaluate(["y", None, b"?"], ["y"] * 3, ids=["a"] * 3)
    assert report.pass_at("exact_match", 1) == 0.5
    with pytest.raises(InputError, match="'a', has 2 with a score and 1 with an error"):
        report.pass_at("exact_match", 3)


@pytest.mark.parametrize(
    ("name", "k", "message"),
    [
        ("exact_match", 2, "no ids"),
        ("exact_match", 0, "at least 1"),
        ("exact_match", 1.5, "whole number"),
        ("chrf", 1, "yes or no"),
        ("bleu", 1, "It has: exact_match, chrf"),
    ],
)
def test_pass_at_refuses(name, k, message):
    report = MetricSuite([exact_match, refevals.chrf]).evaluate(["ab"], ["ac"])
    with pytest.raises(InputError, match=message):
        report.pass_at(name, k)


def test_doubtful_rows_come_from_any_member():
    suite = MetricSuite([exact_match, refevals.answer_match])
    report = suite.evaluate(["Oslo", "a pram"], ["Oslo", "a baby carriage"])
    assert [row.prediction for row in report.doubtful()] == ["a pram"]
    assert report.doubtful("exact_match") == []


def test_a_breakdown_needs_a_name_only_among_several_metrics():
    rates = MetricSuite([exact_match, refevals.word_error_rate])
    assert rates.evaluate(["a x"], ["a b"]).confusion().confusions == {("b", "x"): 1}
    both = rates.register("label", refevals.label_match).evaluate(["spam"], ["ham"])
    assert both.confusion("label").matrix["ham"]["spam"] == 1
    with pytest.raises(InputError, match="one of these metrics: word_error_rate, label"):
        both.confusion()
    with pytest.raises(InputError, match="no scores from field_f1"):
        both.fields()
