"""Samples to label, and people's accuracy from their labels."""

import json

import numpy as np
import pytest

import refevals
from refevals import InputError, MetricSuite, Report
from refevals.report.report import contents

# The metric passes the first 300 rows. People fail 30 of those, and pass 60 of the other 200.
TRUTH = [row % 10 > 0 if row < 300 else row % 10 < 3 for row in range(500)]


def scored(scores, **options):
    suite = MetricSuite().register("judge", lambda prediction, _: float(prediction))
    return suite.evaluate(list(map(str, scores)), ["a"] * len(scores), **options)


@pytest.fixture(scope="module")
def report():
    return scored([1] * 300 + [0] * 200)


def labels_of(todo):
    return {row.example_id: TRUTH[int(row.example_id)] for row in todo.rows}


def test_the_estimate_weighs_each_stratum_by_its_rows(report):
    accuracy = report.accuracy({row: TRUTH[row] for row in [*range(10), *range(300, 400)]})
    assert (accuracy.score, accuracy.labelled) == (pytest.approx(0.66), 110)
    assert (accuracy.false_passes, accuracy.false_failures) == pytest.approx((0.06, 0.12))
    assert json.loads(json.dumps(accuracy.to_dict())) == accuracy.to_dict()
    for shown in str(accuracy), accuracy.to_markdown(), accuracy.to_html():
        for said in "66.0%", "60.0%", "false passes", "6.0%", "12.0%", "halve":
            assert said in shown


def test_all_labels_give_the_truth_and_none_give_nothing(report):
    whole = report.accuracy(TRUTH)
    assert (whole.score, whole.interval, whole.labels_to_halve) == (0.66, (0.66, 0.66), 0)
    blind = report.accuracy([None] * 500)
    assert (blind.score, blind.interval) == (0.6, (0, 1))


def test_a_stratum_without_labels_widens_the_interval(report):
    accuracy = report.accuracy(TRUTH[:300] + [None] * 200)
    assert (accuracy.score, accuracy.interval) == (0.54, (0.54, 0.94))
    assert "no label: 200" in str(accuracy)


def test_samples_are_seeded_shuffled_and_unbiased(report):
    samples = [labels_of(report.sample_to_label(50, seed=seed)) for seed in range(60)]
    assert samples[0] == labels_of(report.sample_to_label(50)) != samples[1]
    assert len({int(row) < 300 for row in list(samples[0])[:10]}) == 2
    results = list(map(report.accuracy, samples))
    assert np.mean([each.score for each in results]) == pytest.approx(0.66, abs=0.02)
    assert sum(each.interval[0] <= 0.66 <= each.interval[1] for each in results) >= 55


def test_a_second_sample_adds_new_rows_and_halves_the_interval(report):
    labels = labels_of(report.sample_to_label(50))
    first = report.accuracy(labels)
    more = labels_of(report.sample_to_label(first.labels_to_halve, labels=labels))
    assert not more.keys() & labels.keys()
    second = report.accuracy(labels | more)
    assert np.ptp(second.interval) / np.ptp(first.interval) == pytest.approx(0.5, abs=0.1)
    assert report.sample_to_label(1_000, labels=labels).sample_count == 450


def test_unsure_and_doubtful_rows_are_drawn_more_often():
    report = scored([1] * 500 + [0.45] * 500)
    drawn = [row.scores["judge"] for row in report.sample_to_label(100).rows]
    assert 55 < drawn.count(0.45) < 70
    contents(report)[1]["judge"].details.update({row: {"doubtful": True} for row in range(250)})
    todo = report.sample_to_label(100)
    assert len(todo.doubtful()) > 1.4 * sum(250 <= int(row.example_id) < 500 for row in todo.rows)
    only_doubtful = report.accuracy({row.index: False for row in report.doubtful()})
    assert only_doubtful.interval == (0, 0.75)


def test_a_saved_report_has_the_same_strata(tmp_path):
    outputs = ["Oslo", "It is Oslo.", "Bergen", "the capital", "Oslo or Bergen"] * 12
    report = MetricSuite([refevals.token_f1, refevals.answer_match]).evaluate(
        outputs, ["Oslo"] * 60
    )
    report.save(tmp_path / "report.json")
    loaded, labels = Report.load(tmp_path / "report.json"), labels_of(report.sample_to_label(20))
    assert labels_of(loaded.sample_to_label(20)) == labels
    assert loaded.accuracy(labels) == report.accuracy(labels, "answer_match")


def test_repeats_are_labelled_by_id_and_number():
    report = scored(
        [1, 1, 0] * 20, ids=[row % 20 for row in range(60)], attributes={"at": range(60)}
    )
    todo = report.sample_to_label(30).rows
    keyed = {(row.example_id, row.attributes["n"]): row.attributes["at"] % 2 for row in todo}
    drawn = {row.attributes["at"] for row in todo}
    listed = [row % 2 if row in drawn else None for row in range(60)]
    assert report.accuracy(keyed) == report.accuracy(listed)
    with pytest.raises(InputError, match=r"\(id, n\)"):
        report.accuracy({"3": True})
    with pytest.raises(InputError, match=r"no row \(3, 3\)"):
        report.accuracy({(3, 3): True})


def test_labels_of_whole_examples_are_worth_no_more_than_one_each():
    once = scored([1] * 400).accuracy([True, False] * 10 + [None] * 380)
    labels = [label for label in [True, False] * 10 + [None] * 380 for _ in range(5)]
    repeated = scored([1] * 2_000, ids=[row // 5 for row in range(2_000)]).accuracy(labels)
    assert repeated.interval == pytest.approx(once.interval, abs=0.005)


def test_rows_with_errors_are_a_stratum():
    report = scored([1] * 6 + ["no number"] * 4)
    accuracy = report.accuracy([True] * 6 + [False] * 4)
    assert (accuracy.score, accuracy.false_passes, accuracy.metric_score) == (0.6, 0, 1)
    assert report.accuracy([True] * 6 + [None] * 4).interval == (0.6, 1)


def test_where_lower_is_better_the_score_is_turned_around():
    report = MetricSuite([refevals.word_error_rate]).evaluate(["a", "a", "b c d"], ["a"] * 3)
    accuracy = report.accuracy([True, True, True])
    assert (accuracy.metric_score, accuracy.false_failures) == pytest.approx((2 / 3, 1 / 3))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda r: r.accuracy({"x": True}), "no row 'x'"),
        (lambda r: r.accuracy({1: True, "1": False}), "two labels"),
        (lambda r: r.accuracy({1: "maybe"}), "row 1 is 'maybe'"),
        (lambda r: r.accuracy([True]), "1 labels for 500 rows"),
        (lambda r: r.accuracy("correct"), "no attribute 'correct'"),
        (lambda r: r.accuracy(TRUTH, "bleu"), "It has: judge"),
        (lambda r: r.sample_to_label(0), "at least 1"),
        (lambda r: r.sample_to_label(0.1), "whole number"),
        (lambda r: r.sample_to_label(5, labels=TRUTH), "Every row has a label"),
    ],
)
def test_bad_input_is_refused(report, call, message):
    with pytest.raises(InputError, match=message):
        call(report)


def test_the_metric_must_be_clear_and_from_0_to_1():
    suite = MetricSuite([refevals.exact_match, refevals.chrf])
    report = suite.register("stars", lambda prediction, reference: 4, weight=0).evaluate(
        ["a"], ["a"]
    )
    with pytest.raises(InputError, match=r"Name one of these metrics: exact_match, chrf\."):
        report.accuracy([True])
    with pytest.raises(InputError, match="stars has no scores from 0 to 1"):
        report.sample_to_label(1, "stars")
