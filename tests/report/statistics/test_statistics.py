import numpy as np
import pytest
from scipy.stats import binom, binomtest, permutation_test

from refevals.report.statistics.estimate import Estimate
from refevals.report.statistics.significance import holm, p_value
from tests.support.simulation import DESIGNS, simulate


def share(*examples):
    """Each example is its rows, as in "yyn"."""
    passed = np.array([row == "y" for rows in examples for row in rows])
    return Estimate.of_share(passed, np.repeat(range(len(examples)), list(map(len, examples))))


@pytest.mark.parametrize(("passes", "rows"), [(0, 20), (40, 40), (7, 20), (36, 40), (970, 1000)])
def test_without_repeats_the_interval_is_wilsons(passes, rows):
    expected = binomtest(passes, rows).proportion_ci(method="wilson")
    assert share(*"y" * passes, *"n" * (rows - passes)).interval() == pytest.approx(expected)


@pytest.mark.parametrize("rows", [20, 40, 54, 100, 300])
def test_the_exact_coverage_is_over_ninety_percent_at_any_accuracy(rows):
    counts = np.arange(rows + 1)
    low, high = np.array([share(*"y" * n, *"n" * (rows - n)).interval() for n in counts]).T
    accuracies = np.linspace(0.5, 0.999, 500)[:, None]
    covered = (low <= accuracies) & (accuracies <= high)
    assert (binom.pmf(counts, rows, accuracies) * covered).sum(axis=1).min() > 0.9


def test_identical_repeats_add_no_certainty():
    once, other = "y" * 30 + "n" * 10, "n" * 3 + "y" * 35 + "n" * 2
    five_times, other_five_times = (share(*(row * 5 for row in side)) for side in (once, other))
    assert five_times.interval() == pytest.approx(share(*once).interval())
    expected = binomtest(8, 11).pvalue
    assert p_value(five_times, other_five_times) == pytest.approx(expected, abs=0.01)
    assert p_value(share(*once), other_five_times) == pytest.approx(expected, abs=0.01)


def test_repeats_that_vary_narrow_the_interval():
    low, high = share(*["yyny", "nyyy", "yyyy", "ynny"] * 25).interval()
    once_low, once_high = share(*"yyny" * 25).interval()
    assert high - low < 0.6 * (once_high - once_low)


def test_the_p_value_with_repeats_is_scipys_on_the_examples_means():
    before = ["yyn", "nnn", "yyy", "ynn", "nnn", "yyn", "nyn", "nnn", "yyy", "nny"]
    after = ["yyy", "ynn", "yyn", "yyy", "yyn", "yyy", "nyn", "nny", "yyy", "nnn"]
    means = [[rows.count("y") / 3 for rows in side] for side in (before, after)]
    exact = permutation_test(means, lambda a, b: np.mean(a - b), permutation_type="samples")
    assert p_value(share(*before), share(*after)) == pytest.approx(exact.pvalue, abs=0.01)


def test_one_lucky_run_does_not_beat_the_mean_of_many():
    """Each of eight failures had one chance in ten of falling to the single run, and none did."""
    many = share(*["yyyyyyyyn"] * 8, *["y" * 9] * 12)
    assert p_value(share(*"y" * 20), many) == pytest.approx(1 - binom.pmf(1, 8, 0.1), abs=0.02)
    assert p_value(share(*"n" * 8, *"y" * 12), many) < 0.01


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize(("accuracy", "size"), [(0.5, 20), (0.97, 40)])
def test_intervals_cover_and_false_alarms_are_rare(design, accuracy, size):
    score_covered, difference_covered, alarms = simulate(DESIGNS[design], accuracy, size, 300)
    assert score_covered >= 0.9
    assert difference_covered >= 0.9
    assert alarms <= 0.07


def test_holm_multiplies_by_the_tests_that_remain_and_keeps_the_order():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.7]) == [1, 1]
