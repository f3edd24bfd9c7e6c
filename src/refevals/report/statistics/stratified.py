"""The share of all rows that are right, from a random sample of each stratum's rows.

In every array the last axis is the strata, so that many samples can be worked out at once.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from refevals.report.statistics.estimate import Ints
from refevals.scoring.formulas import Floats

Counts = NDArray[Any]

# The 96th percentile, for one degree of freedom. Counts move in steps, so tests at 95% would cover
# less than that for some truths.
_CHI_SQUARED = 4.218
_HALVINGS = 24
_LOG_PULL_RANGE = -10.0, 40.0
_TINY = 1e-300


def stratified_interval(
    sizes: Counts, labelled: Counts, right: Counts, clumping: Any = 1.0
) -> tuple[Floats, Floats]:
    """A 95% interval, from each stratum's number of rows, of labels, and of labels that say right.

    It is for these very rows, so it closes as the last of them is labelled.
    """
    # One label goes to finding the stratum's own share, as in a sample's variance.
    independent = np.maximum(labelled / np.asarray(clumping)[..., None] - 1, 0.5)
    worth = independent * sizes / np.maximum(sizes - labelled, 1)
    total = sizes.sum()
    fewest_wrong = _fewest(sizes, labelled, labelled - right, worth)
    return _fewest(sizes, labelled, right, worth) / total, (total - fewest_wrong) / total


def _fewest(sizes: Counts, labelled: Counts, found: Counts, worth: Floats) -> Floats:
    """The fewest rows of a kind that the labels allow, when `found` of them are of that kind.

    All strata's shares are pulled down together, in the way that keeps the labels likeliest,
    until both the score test and the likelihood-ratio test reject them. The first is the
    cautious one where a stratum has shown no exception, and the second where it has shown few.
    """
    seen = found / np.maximum(labelled, 1)  # A stratum without labels may have none of the kind.
    give = np.where(labelled < sizes, sizes / sizes.sum() / worth, 0)
    low, high = (np.full((*seen.shape[:-1], 1), end) for end in _LOG_PULL_RANGE)
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        pull = np.exp(middle) * give
        # The root of: seen - share = pull * share * (1 - share).
        shares = 2 * seen / (1 + pull + np.sqrt((1 - pull) ** 2 + 4 * pull * (1 - seen)))
        score = worth * pull * (seen - shares)
        ratio = 2 * worth * (_surprise(seen, shares) + _surprise(1 - seen, 1 - shares))
        is_rejected = np.minimum(score.sum(axis=-1), ratio.sum(axis=-1))[..., None] > _CHI_SQUARED
        low, high = np.where(is_rejected, low, middle), np.where(is_rejected, middle, high)
    # Rows are whole, which matters when few of them are left without a label.
    rounded_down = np.floor(np.maximum(sizes * shares, found).sum(axis=-1) - 0.5)
    fewest: Floats = np.maximum(rounded_down, found.sum(axis=-1))
    return fewest


def _surprise(seen: Floats, expected: Floats) -> Floats:
    surprise: Floats = seen * np.log(np.maximum(seen, _TINY) / np.maximum(expected, _TINY))
    return surprise


def clumping_of(strata: Ints, is_labelled: NDArray[np.bool_], examples: Ints) -> float:
    """How many times the variance could grow because labels fell on repeats of the same examples.

    It assumes the worst, that repeats always get one label. That gives about 1 where rows were
    drawn one by one, and the number of repeats where whole examples were labelled.
    """
    rates = (np.bincount(strata, is_labelled) / np.bincount(strata))[strata]
    # How much more each row counts in the estimate than in the truth.
    excess = np.divide(is_labelled - rates, rates, out=np.zeros(len(rates)), where=rates > 0)
    by_example = np.bincount(examples, excess)
    return max(float(by_example @ by_example) / max(float(excess @ excess), _TINY), 1.0)


def order_of_labels(sizes: Counts, spreads: Floats, labelled: Counts) -> Ints:
    """The stratum that each further label should go to, until every row has one.

    Each goes where it lowers the variance most, which is Neyman's allocation in whole numbers.
    """
    strata = np.repeat(np.arange(len(sizes)), sizes - labelled)
    had = np.concatenate(list(map(np.arange, labelled, sizes)))
    gains = (sizes * spreads)[strata] / np.sqrt(np.maximum(had * (had + 1), 1))
    # First every stratum gets one label, and then a second, since one says nothing of its spread.
    return strata[np.lexsort([-gains, np.minimum(had, 2)])]
