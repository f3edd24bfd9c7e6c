"""`require`, on reports, comparisons and their slices."""

import pytest

from refevals import (
    InputError,
    MetricSuite,
    Report,
    compare,
    exact_match,
    field_f1,
    word_error_rate,
)

MATCH, BOTH = MetricSuite([exact_match]), MetricSuite([exact_match, word_error_rate])
OUTPUTS = {"y": "y", "n": "n", "e": b"an error", "c": None}


def report(rows, suite=MATCH, **attributes):
    outputs = [OUTPUTS[row] for row in rows]
    attributes = {name: list(values) for name, values in attributes.items()}
    return suite.evaluate(outputs, ["y"] * len(rows), ids=range(len(rows)), attributes=attributes)


def changed(before, after, suite=MATCH):
    return compare(report(before, suite), report(after, suite))


def failure(result, **gates):
    """The message, or "" if the gates pass."""
    try:
        result.require(**gates)
    except AssertionError as error:
        return str(error)
    return ""


def test_a_failure_has_the_figure_the_limit_and_the_worst_rows():
    scored = BOTH.evaluate(
        ["Oslo", "Bern \x1b[2J", "a b c"], ["Oslo", "Lima", "Rome"], ["Norway?", "Peru?", "Italy?"]
    )
    assert failure(scored, at_least={"exact_match": 1 / 3}, at_most={"word_error_rate": 2}) == ""
    message = failure(scored, at_least={"exact_match": 0.9})
    assert message.startswith("exact_match is 0.333333, under the limit of 0.9.\n")
    assert all(text in message for text in ("2 of 2", "Peru?", "Lima", "Bern"))
    assert "Oslo" not in message
    assert "\x1b" not in message
    message = failure(scored, at_most={"word_error_rate": 0.1})
    assert "over the limit of 0.1" in message
    assert message.index("Rome") < message.index("Lima")


def test_a_figure_is_never_rounded_to_its_limit():
    close = MetricSuite().register("close", lambda *_: 0.89999996)
    assert "0.89999996, under" in failure(report("y", close), at_least={"close": 0.9})


@pytest.mark.parametrize(
    ("gates", "message"),
    [
        ({"at_least": {"exact": 0.5}}, "not among the metrics: exact_match, word_error_rate"),
        ({"at_least": {"word_error_rate": 0.5}}, "Use at_most"),
        ({"at_most": {"exact_match": 0.5}}, "Use at_least"),
        ({"at_least": {"exact_match": float("nan")}}, "names and numbers"),
        ({"at_least": {"exact_match": "0.9"}}, "names and numbers"),
        ({"at_least": ["exact_match"]}, "names and numbers"),
        ({"at_least": {"exact_match.total": 0.5}}, "has no fields"),
    ],
)
def test_a_gate_that_makes_no_sense_is_refused(gates, message):
    with pytest.raises(InputError, match=message):
        report("yn", BOTH).require(**gates)


def test_rows_with_errors_fail_unless_they_are_allowed():
    picky = MetricSuite().register("picky", lambda output, _: 1 / (output == "y"))
    before, after = report("y" * 20, picky), report("yy" + "n" * 18, picky)
    assert after.scores == {"picky": 1}
    for result, gates in [
        (after, {"at_least": {"picky": 0.9}}),
        (after, {}),
        (compare(before, after), {"no_regression": True}),
        (compare(after, before), {"max_drop": {"picky": 0.1}}),
    ]:
        message = failure(result, **gates)
        assert all(text in message for text in ("18 of 20", "ZeroDivisionError", "allow_errors"))
        assert failure(result, **gates, allow_errors=True) == ""


@pytest.mark.parametrize("gates", [{"no_regression": True}, {"max_drop": {"exact_match": 1}}, {}])
def test_missing_examples_fail_and_new_ones_do_not(gates):
    message = failure(changed("y" * 20, "yy"), **gates)
    assert message.startswith("candidate lacks 18 of the 20 examples of baseline.")
    assert "'2', '3'" in message
    assert failure(changed("y" * 20, "yy"), **gates, allow_missing=True) == ""
    assert failure(changed("yy", "yy" + "n" * 18), **gates) == ""


@pytest.mark.parametrize("gates", [{"no_regression": True}, {"max_drop": {"word_error_rate": 1}}])
def test_a_gated_metric_that_is_missing_fails(gates):
    comparison = compare(report("yn", BOTH), report("yn"))
    assert "candidate lacks the metric word_error_rate" in failure(comparison, **gates)
    assert "lacks the metric" in failure(comparison, max_drop={"weighted_average": 1})
    assert failure(comparison, **gates, allow_missing=True) == ""
    assert failure(comparison, max_drop={"exact_match": 0}) == ""
    assert failure(compare(report("yn"), report("yn", BOTH)), no_regression=True) == ""


def test_a_drop_among_too_few_examples_fails():
    assert "too few examples" in failure(changed("yyyyy", "nnnnn"), no_regression=True)
    assert "too few examples" in failure(changed("yyyyy", "yyyyn"), no_regression=True)
    assert "(p = 0.03" in failure(changed("y" * 6, "n" * 6), no_regression=True)
    for before, after in ("y" * 6, "yyyyyn"), ("nnnnn", "yyyyy"), ("yn", "yn"):
        assert failure(changed(before, after), no_regression=True) == ""


def test_a_drop_shows_the_examples_that_fell():
    comparison = changed("y" * 10, "yy" + "n" * 8)
    message = failure(comparison, max_drop={"exact_match": 0.1})
    assert message.startswith("exact_match got worse by 0.8, more than the 0.1 allowed.\n")
    assert all(text in message for text in ("from 1 to 0.2", "5 of 8", "id '2'", "before: 'y'"))
    assert failure(comparison, max_drop={"exact_match": 0.8}) == ""
    assert failure(comparison, max_drop={"exact_match": 0.8}, no_regression=True)
    assert failure(comparison)


def test_a_score_of_which_less_is_better():
    suite = MetricSuite().register("hallucinated", lambda a, b: a != b, higher_is_better=False)
    rose, fell = changed("y" * 9, "n" * 9, suite), changed("n" * 9, "y" * 9, suite)
    for gates in {"no_regression": True}, {"max_drop": {"hallucinated": 0.5}}:
        assert "hallucinated got worse by 1" in failure(rose, **gates)
        assert failure(fell, **gates) == ""
    message = failure(report("yyn", suite), at_most={"hallucinated": 0.1})
    assert "1 of 1:\n  id '2'" in message


def test_each_slice_is_judged_by_itself():
    topics = "aaaabbbb"
    before, after = report("y" * 8, topic=topics), report("yyyyyynn", topic=topics)
    for result, gates in [
        (after, {"at_least": {"exact_match": 0.7}}),
        (compare(before, after), {"max_drop": {"exact_match": 0.3}}),
    ]:
        slices = result.by("topic")
        assert failure(result, **gates) == failure(slices["a"], **gates) == ""
        assert "id '6'" in failure(slices["b"], **gates)
        assert failure(slices, **gates).startswith("topic 'b': exact_match")


def test_a_slice_answers_for_its_own_missing_examples():
    before = report("y" * 8, topic="aaaabbbb")
    slices = compare(before, report("y" * 6, topic="aaaabb")).by("topic")
    assert failure(slices["a"]) == ""
    assert "lacks 2 of the 4 examples" in failure(slices["b"])
    slices = compare(before, report("y" * 4, topic="aaaa")).by("topic")
    assert "lacks 4 of the 8 examples" in failure(slices)
    assert failure(slices, allow_missing=True) == ""


def test_a_field_is_gated_by_its_accuracy(tmp_path):
    invoices = [
        {"total": 10 + at, "items": [{"price": at}], **{f"f{n}": "x" for n in range(48)}}
        for at in range(8)
    ] + [{"note": "no total"}]
    zeroed = [each | {"total": 0} for each in invoices[:6]] + invoices[6:]
    suite, kinds = MetricSuite([field_f1]), {"kind": ["invoice"] * 8 + ["note"]}
    before = suite.evaluate(invoices, invoices)
    suite.evaluate(zeroed, invoices, attributes=kinds).save(tmp_path / "after.json")
    after = Report.load(tmp_path / "after.json")

    assert failure(after, at_least={"field_f1": 0.97, "field_f1.items": 1}) == ""
    assert after.fields()["total"].accuracy == 0.25
    message = failure(after, at_least={"field_f1.total": 0.9})
    assert message.startswith("field_f1.total is 0.25, under the limit of 0.9.")
    assert "5 of 6" in message
    assert failure(after.by("kind")["note"], at_least={"field_f1.total": 0.9}) == ""
    comparison = compare(before, after)
    assert failure(comparison, max_drop={"field_f1": 0.03, "field_f1.items.price": 0}) == ""
    for result in comparison, comparison.by("kind"):
        assert "total got worse by 0.75" in failure(result, max_drop={"field_f1.total": 0.1})
    with pytest.raises(InputError, match="No row has the field 'totl'"):
        after.require(at_least={"field_f1.totl": 0.9})


@pytest.mark.parametrize(
    ("name", "option"),
    [("exact_match", "at_least"), ("weighted_average", "at_least"), ("word_error_rate", "at_most")],
)
def test_a_score_that_is_missing_fails(name, option):
    gates = {option: {name: 0.5}, "allow_errors": True}
    assert f"{name} has no scores" in failure(report("ee", BOTH), **gates)


def test_a_comparison_without_a_metrics_scores_fails():
    suite = MetricSuite([exact_match]).register("judge", lambda output, _: 1 / (output == "y"), 0)
    comparison = changed("y", "n", suite)
    assert failure(comparison, max_drop={"exact_match": 1}, allow_errors=True) == ""
    for gate in {"max_drop": {"judge": 1}}, {"no_regression": True}:
        assert "judge has no scores" in failure(comparison, **gate, allow_errors=True)


@pytest.mark.parametrize("name", ["exact_match", "weighted_average"])
@pytest.mark.parametrize(
    ("limit", "fails", "in_doubt"),
    [(0.6, False, False), (0.7, False, True), (0.78, True, True), (0.81, True, False)],
)
def test_errors_that_could_change_a_verdict_are_named(name, limit, fails, in_doubt, caplog):
    """The score is 0.75, and would be from 0.6 to 0.8 with all ten rows."""
    gates = {"at_least": {name: limit}, "allow_errors": True}
    assert bool(failure(report("yyyyyynnee", BOTH), **gates)) == fails
    assert ("could be from 0.6 to 0.8" in caplog.text) == in_doubt


@pytest.mark.parametrize("name", ["exact_match", "word_error_rate", "weighted_average"])
@pytest.mark.parametrize(
    ("before", "after", "in_doubt"),
    [
        ("yyyyyyyyyy", "yyyyyyyyee", True),
        ("yyyyyyyyee", "yyyyyyyynn", True),
        ("yyyyyyyyyy", "yyyyyyyyye", False),
        ("yyyyyyyynn", "yyyyyyyyee", False),
        ("yyyyyyyyee", "yyyyyyyyee", False),
    ],
)
def test_errors_on_one_side_that_could_hide_a_drop(name, before, after, in_doubt, caplog):
    assert failure(changed(before, after, BOTH), max_drop={name: 0.1}, allow_errors=True) == ""
    assert ("could change the verdict" in caplog.text) == in_doubt


def test_errors_that_could_hide_a_significant_drop(caplog):
    assert failure(changed("y" * 20, "y" * 18 + "ne"), allow_errors=True) == ""
    assert caplog.text == ""
    assert failure(changed("y" * 20, "y" * 12 + "n" + "e" * 7), allow_errors=True) == ""
    assert "0 rows of baseline and on 7 of candidate" in caplog.text
    assert failure(changed("y" * 20, "y" * 12 + "c" * 8, BOTH)).count("got worse") == 2


def test_a_percentage_for_a_limit_gets_a_warning(caplog):
    assert failure(report("yn", BOTH), at_most={"word_error_rate": 15}) == ""
    assert "For 15%, write 0.15." in caplog.text
    assert failure(changed("y", "n"), max_drop={"exact_match": 2}) == ""
    assert "For 2%, write 0.02." in caplog.text
    caplog.clear()
    stars = MetricSuite([exact_match]).register("stars", lambda *_: 4.5, weight=0)
    assert failure(report("y", stars), at_least={"stars": 4, "exact_match": 1}) == ""
    assert caplog.text == ""
