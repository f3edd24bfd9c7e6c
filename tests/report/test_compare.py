import pickle

import numpy as np
import pytest
from sacrebleu import BLEU, CHRF
from sacrebleu.significance import PairedTest
from scipy.stats import binomtest

import refevals
from refevals import InputError, MetricSuite, compare
from tests.support.data import SYSTEMS, needs_data, wmt


@needs_data
@pytest.mark.parametrize(("pair", "tokenizer"), [("en-zh", "zh"), ("zh-en", "13a")])
@pytest.mark.slow
@pytest.mark.parametrize("rows", [100, None], ids=["few", "all"])
def test_p_values_agree_with_sacrebleu(pair, tokenizer, rows):
    """On all rows most systems differ beyond doubt, so a few rows give the harder cases."""
    references = wmt(pair, "A")[:rows]
    systems = [(name, wmt(pair, name)[:rows]) for name in reversed(SYSTEMS)]
    oracles = {"bleu": BLEU(tokenize=tokenizer, references=[references])}
    oracles["chrf"] = CHRF(references=[references])
    _, results = PairedTest(systems, oracles, None, test_type="ar")()
    expected = dict(zip(oracles, (results["BLEU"], results["chrF2"]), strict=True))

    suite = MetricSuite([refevals.create_bleu_evaluator(tokenizer=tokenizer), refevals.chrf])
    baseline, *candidates = (suite.evaluate(outputs, references) for _, outputs in systems)
    for at, candidate in enumerate(candidates, 1):
        comparison = compare(baseline, candidate)
        for name, theirs in expected.items():
            assert comparison[name].p_value == pytest.approx(theirs[at].p_value, abs=0.02)
            delta = (theirs[at].score - theirs[0].score) / 100
            assert comparison[name].delta == pytest.approx(delta, abs=1e-4)


def test_yes_or_no_scores_get_the_sign_tests_p_value_and_a_paired_interval():
    before, after = "y" * 60 + "n" * 40, "n" * 5 + "y" * 67 + "n" * 28
    suite = MetricSuite([refevals.exact_match])
    reports = (suite.evaluate(list(side), ["y"] * 100) for side in (before, after))
    difference = compare(*reports)["exact_match"]
    assert (difference.wins, difference.ties, difference.losses) == (12, 83, 5)
    assert difference.delta == pytest.approx(0.07)
    assert difference.p_value == pytest.approx(binomtest(12, 17).pvalue, abs=0.01)
    reach = 1.96 * np.std([1] * 12 + [-1] * 5 + [0] * 83) / 10
    assert difference.interval == pytest.approx((0.07 - reach, 0.07 + reach), abs=0.011)
    assert [each.candidate.index for each in difference.regressions] == [0, 1, 2, 3, 4]


def test_a_comparison_and_its_differences_can_be_pickled():
    suite = MetricSuite([refevals.chrf])
    comparison = compare(*(suite.evaluate([output], ["a b"]) for output in ("a b", "a")))
    difference = pickle.loads(pickle.dumps(comparison["chrf"]))
    assert difference.regressions[0].candidate.prediction == "a"
    assert pickle.loads(pickle.dumps(comparison))["chrf"] == difference


def test_a_report_does_not_differ_from_itself():
    report = MetricSuite([refevals.chrf]).evaluate(["a b", "c"], ["a", "c d"])
    for difference in compare(report, report).values():
        assert (difference.delta, difference.interval, difference.p_value) == (0, (0, 0), 1)


def test_lower_error_rates_win_and_failed_rows_leave_both_sides():
    suite, references = MetricSuite([refevals.word_error_rate]), ["a b", "c d", "e f", "g"]
    baseline = suite.evaluate(["a b", "c d", "x x", "x"], references)
    comparison = compare(baseline, suite.evaluate(["a x", None, "e f", b"bytes"], references))
    difference = comparison["word_error_rate"]
    assert (difference.baseline, difference.candidate) == (2 / 6, 3 / 6)
    assert (difference.wins, difference.losses, difference.errors) == (1, 2, 1)
    assert [(each.delta, each.baseline.index) for each in difference.regressions] == [
        (1, 1),
        (0.5, 0),
    ]
    assert "because of errors: 1" in str(comparison)
    assert comparison.to_pandas()["metric"].tolist() == ["word_error_rate", "weighted_average"]


@pytest.mark.parametrize(
    ("evaluator", "references", "message"),
    [
        (refevals.bleu, ["a", "c"], "row 1: 'b' in the baseline and 'c' in the candidate"),
        (refevals.bleu, ["a"], "2 rows and the candidate 1"),
        (refevals.chrf, ["a", "b"], r"\['bleu'\] and the candidate has \['chrf'\]"),
        (refevals.create_bleu_evaluator(max_order=2), ["a", "b"], "max_order:4 .* max_order:2"),
    ],
)
def test_unlike_reports_are_refused(evaluator, references, message):
    baseline = MetricSuite([refevals.bleu]).evaluate(["a", "b"], ["a", "b"])
    with pytest.raises(InputError, match=message):
        compare(baseline, MetricSuite([evaluator]).evaluate(references, references))


def test_averages_with_other_weights_are_not_compared():
    suites = (MetricSuite([refevals.chrf]).register("b", refevals.bleu, w) for w in (1, 2))
    comparison = compare(*(suite.evaluate(["a"], ["a"]) for suite in suites))
    assert list(comparison) == ["chrf", "b"]
    assert "weights differ" in str(comparison)
