"""`pass_all`, `majority`, and what a report with repeats shows."""

from itertools import combinations

import numpy as np
import pytest

import refevals
from refevals import InputError, MetricSuite, Report, exact_match

MATCH = MetricSuite([exact_match])


def runs(suite=MATCH, reference="y", **examples):
    rows = [(name, output) for name, outputs in examples.items() for output in outputs]
    ids, outputs = zip(*rows, strict=True)
    return suite.evaluate(outputs, [reference] * len(rows), ids=ids)


@pytest.mark.parametrize("k", [1, 2, 4])
def test_pass_all_is_the_share_of_all_draws_that_only_pass(k):
    tries = {"a": "nnnn", "b": "nyyyyy", "c": "yynyn", "d": "yyyy"}
    shares = [np.mean(["n" not in draw for draw in combinations(t, k)]) for t in tries.values()]
    assert runs(**tries).pass_all("exact_match", k=k) == pytest.approx(np.mean(shares))


def test_a_pass_is_the_best_score_where_less_is_better():
    suite = MetricSuite().register("rude", lambda a, b: a != b, higher_is_better=False)
    report = runs(suite, a="yyy", b="yyy", c="yyn", d="xxy")
    assert (report.pass_all("rude", 3), report.majority("rude")) == (0.5, 0.75)


@pytest.mark.parametrize(
    ("outputs", "credit"),
    [
        ("yyn", 1),
        ("ynn", 0),
        ("yyabc", 1),
        ("yyaAb", 1 / 2),
        ("yab", 1 / 3),
        ("abc", 0),
        (["y", None, None], 1),
        ([None, None], 0),
        (["y", "n", b"error", b"error"], 1 / 2),
    ],
)
def test_the_commonest_answers_share_the_credit(outputs, credit):
    assert runs(a=outputs).majority("exact_match") == pytest.approx(credit)


@pytest.mark.parametrize(
    ("metric", "options", "reference", "outputs"),
    [
        ("numeric_match", {}, "3", ["3", "So 3.", "0.5", "It is 1/2.", "The answer is 0.50"]),
        ("math_match", {}, "x^2", ["x^2", "x^2", "2x+2", "2(x+1)", r"\boxed{2+2x}"]),
        ("choice_match", {}, "A", ["A", "A", "B", "The answer is (B).", "**B**"]),
        ("answer_match", {}, "Oslo", ["Oslo", "Oslo", "Bergen", "It is Bergen.", "bergen!"]),
        (
            "exact_match",
            {"output_key": "a"},
            "y",
            [{"a": each} for each in ("y", "y", "n", "N", " n")],
        ),
        ("exact_match", {"output_pattern": "=(.)"}, "y", ["=y", "=y", "a=n", "b=N", "c=n"]),
    ],
)
def test_answers_are_grouped_by_the_metric_also_after_loading(
    metric, options, reference, outputs, tmp_path, caplog
):
    suite = MetricSuite([getattr(refevals, f"create_{metric}_evaluator")(**options)])
    report = runs(suite, reference, outvoted=outputs, level=outputs[:4])
    report.save(tmp_path / "saved.json")
    assert report.majority(metric) == Report.load(tmp_path / "saved.json").majority(metric) == 0.25
    assert caplog.text == ""


def test_different_right_answers_do_not_vote_together():
    report = runs(reference=["Oslo", "Bergen"], a=["Oslo", "Bergen", "Paris", "paris"])
    assert report.majority("exact_match") == 0


def test_a_users_function_is_called_for_majority_and_never_for_a_view(tmp_path, caplog):
    calls = []

    def same_start(output, reference):
        calls.append(output)
        return output[0] == reference[0]

    report = runs(MetricSuite([same_start]), a=["y", "yes", "n", "no", "nope"])
    calls.clear()
    assert "by their text alone" in " ".join(str(report).split())
    assert not calls
    assert report.majority("same_start") == 0
    report.save(tmp_path / "saved.json")
    assert Report.load(tmp_path / "saved.json").majority("same_start") == 1
    assert "groups its answers by their text" in caplog.text


def test_a_report_shows_its_repeats_and_the_unsteady_examples():
    report = runs(steady="yyyy", flaky="yyyn", rare="ynnn", never="nnnn", sure="yyyy")
    for text in str(report), report.to_markdown():
        part = text[text.index("pass@k") :]
        assert all(figure in part for figure in ("0.8000", "0.4000", "0.6000"))
        assert part.index("rare") < part.index("flaky")
    assert "pass@" not in str(runs(a="y", b="n"))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: runs(a="yy", b="y").pass_all("exact_match", 2), "pass_all with k=2 needs 2"),
        (lambda: MATCH.evaluate(["y"], ["y"]).majority("exact_match"), "no ids"),
        (lambda: runs(a=[b"?"]).majority("exact_match"), "No row has a score"),
        (lambda: runs(MetricSuite([refevals.chrf]), a=["y", "yo"]).majority("chrf"), "yes or no"),
    ],
)
def test_what_cannot_be_estimated_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()
