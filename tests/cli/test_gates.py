import pytest

from refevals import MetricSuite, compare, exact_match, word_error_rate
from refevals.cli.gates import beyond, drops

SUITE = MetricSuite([exact_match, word_error_rate])
OUTPUTS = {"y": "y", "n": "n", "e": b"an error", "c": None}


def report(rows, suite=SUITE):
    return suite.evaluate([OUTPUTS[row] for row in rows], ["y"] * len(rows))


def failures(before, after, limits=(), significant=False, suite=SUITE):
    baseline, candidate = report(before, suite), report(after, suite)
    return list(drops(compare(baseline, candidate), limits, significant))


@pytest.mark.parametrize(
    ("name", "direction"), [("exact_match", 1), ("weighted_average", 1), ("word_error_rate", -1)]
)
def test_a_score_that_is_missing_fails(name, direction):
    [failure] = beyond(report("ee"), [(name, 0.5)], direction)
    assert f"{name} has no scores" in failure


def test_a_comparison_without_a_metrics_scores_fails():
    suite = MetricSuite([exact_match]).register("judge", lambda output, _: 1 / (output == "y"), 0)
    assert failures("y", "n", [("exact_match", 1)], suite=suite) == []
    for gate in {"limits": [("judge", 1)]}, {"significant": True}:
        [failure] = failures("y", "n", suite=suite, **gate)
        assert "judge has no scores" in failure


@pytest.mark.parametrize("name", ["exact_match", "weighted_average"])
@pytest.mark.parametrize(
    ("limit", "fails", "in_doubt"),
    [(0.6, False, False), (0.7, False, True), (0.78, True, True), (0.81, True, False)],
)
def test_errors_that_could_change_a_verdict_are_named(name, limit, fails, in_doubt, caplog):
    """The score is 0.75, and would be from 0.6 to 0.8 with all ten rows."""
    assert bool(list(beyond(report("yyyyyynnee"), [(name, limit)], 1))) == fails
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
    assert failures(before, after, [(name, 0.1)]) == []
    assert ("could change the verdict" in caplog.text) == in_doubt


def test_errors_that_could_hide_a_significant_drop(caplog):
    assert failures("y" * 20, "y" * 18 + "ne", significant=True) == []
    assert caplog.text == ""
    assert failures("y" * 20, "y" * 12 + "n" + "e" * 7, significant=True) == []
    assert "0 rows of baseline and on 7 of candidate" in caplog.text
    assert len(failures("y" * 20, "y" * 12 + "c" * 8, significant=True)) == 3


def test_a_percentage_for_a_limit_gets_a_warning(caplog):
    assert list(beyond(report("yn"), [("word_error_rate", 15)], -1)) == []
    assert "For 15%, write 0.15." in caplog.text
    assert failures("y", "n", [("exact_match", 2)]) == []
    assert "For 2%, write 0.02." in caplog.text
    caplog.clear()
    stars = MetricSuite([exact_match]).register("stars", lambda *_: 4.5, weight=0)
    assert list(beyond(report("y", stars), [("stars", 4), ("exact_match", 1)], 1)) == []
    assert caplog.text == ""
