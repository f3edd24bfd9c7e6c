from itertools import product

import numpy as np
import pytest
from scipy.optimize import brentq, minimize_scalar
from scipy.stats import binom, binomtest, chi2, hypergeom

from refevals.report.statistics.stratified import clumping_of, order_of_labels, stratified_interval

MANY = 10**8


def interval(sizes, labelled, right):
    return stratified_interval(*map(np.array, (sizes, labelled, right)))


def test_one_stratum_without_an_exception_gives_wilsons_bound():
    wilson = binomtest(49, 49).proportion_ci(0.96, method="wilson")
    assert interval([MANY], [50], [50]) == pytest.approx(wilson, abs=1e-4)


def test_two_strata_give_the_bound_of_the_profile_likelihood():
    """With few right labels, that test is the more cautious one about the low end."""

    def likelihood(first, second):
        return binom.logpmf(2, 40, first) + binom.logpmf(3, 20, second)

    def deviance(total):
        def misfit(first):
            return -likelihood(first, (total - 0.75 * first) / 0.25)

        best = minimize_scalar(misfit, bounds=(0, total / 0.75), options={"xatol": 1e-9})
        return 2 * (likelihood(2 / 40, 3 / 20) + best.fun)

    bound = brentq(lambda total: deviance(total) - chi2.ppf(0.96, 1), 0.001, 0.075)
    low, _ = interval([3 * MANY, MANY], [41, 21], [41 * 2 / 40, 21 * 3 / 20])
    assert low == pytest.approx(bound, abs=1e-4)


@pytest.mark.parametrize(
    ("sizes", "labelled"),
    [
        ([2000], [30]),
        ([900, 100], [26, 4]),
        ([500, 500], [2, 1]),
        ([300, 40], [260, 35]),
        ([4000, 700, 300], [20, 6, 4]),
    ],
)
def test_it_covers_every_truth(sizes, labelled):
    """Exactly, by summing over all samples."""
    samples = np.array(list(product(*(range(count + 1) for count in labelled))))
    low, high = interval(sizes, labelled, samples)
    chances = [
        {
            right: hypergeom.pmf(range(count + 1), size, right, count)[found]
            for right in (round(size * p) for p in (0, 0.004, 0.02, 0.1, 0.3, 0.5, 0.93, 0.99, 1))
        }
        for size, count, found in zip(sizes, labelled, samples.T, strict=True)
    ]
    for rights in product(*chances):
        truth = sum(rights) / sum(sizes)
        chance = np.prod([own[right] for own, right in zip(chances, rights, strict=True)], axis=0)
        assert chance @ ((low <= truth) & (truth <= high)) >= 0.94, rights


def test_what_is_known_for_certain():
    assert interval([6, 4], [6, 4], [5, 1]) == (0.6, 0.6)
    assert interval([6, 4], [6, 0], [5, 0]) == (0.5, 0.9)
    assert interval([6, 4], [0, 0], [0, 0]) == (0, 1)


def test_labelling_whole_examples_counts_each_once():
    examples, one_stratum = np.arange(4000) // 4, np.zeros(4000, int)
    assert clumping_of(one_stratum, examples < 50, examples) == pytest.approx(4)
    one_by_one = np.random.default_rng(0).random(4000) < 0.3
    assert clumping_of(one_stratum, one_by_one, examples) == pytest.approx(1, abs=0.1)


def test_labels_go_by_size_and_spread_and_no_stratum_gets_too_many():
    sizes, spreads = np.array([6000, 2000, 3]), np.array([0.25, 0.5, 0.5])
    assert np.bincount(order_of_labels(sizes, spreads, 0 * sizes)[:102]).tolist() == [60, 40, 2]
    later = order_of_labels(sizes, spreads, np.array([0, 40, 2]))
    assert (set(later[:60]), np.bincount(later).tolist()) == ({0}, [6000, 1960, 1])
