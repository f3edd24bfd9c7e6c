import random
from itertools import permutations

import numpy as np
import pytest

from refevals.text.assignment import pair_for_most_credit


def most_credit(credits):
    """By trying every pairing."""
    short = credits if len(credits) <= len(credits.T) else credits.T
    orders = permutations(range(len(short.T)), len(short))
    return max(sum(short[cell] for cell in enumerate(order)) for order in orders)


@pytest.mark.parametrize("seed", range(60))
def test_no_pairing_earns_more(seed):
    rng = np.random.default_rng(seed)
    credits = rng.integers(0, 4, rng.integers(1, 6, 2))
    bounds, asked = credits + rng.integers(0, 3, credits.shape), []

    def exact(*cell):
        asked.append(cell)
        return credits[cell]

    for pairs in pair_for_most_credit(credits.tolist()), pair_for_most_credit(bounds, exact):
        assert sum(credits[cell] for cell in pairs) == most_credit(credits)
        assert [len(set(side)) for side in zip(*pairs, strict=True)] == [min(credits.shape)] * 2
    assert len(asked) == len(set(asked))


def test_pairs_that_cannot_be_the_best_are_not_asked_about():
    order, asked = random.Random(0).sample(range(50), 50), []
    bounds = 1 + np.eye(50)[order]
    pairs = pair_for_most_credit(bounds, lambda *cell: asked.append(cell) or 1.5)
    assert pairs == asked == list(enumerate(order))


def test_an_empty_list_has_no_pairs():
    assert pair_for_most_credit([]) == pair_for_most_credit([[], []]) == []
