"""Counting n-grams in plain Python."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from operator import add
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ngrams = Counter[Any]
MAX_ORDER = 20


def ngram_totals(lengths: NDArray[np.int64], max_order: int) -> NDArray[np.int64]:
    """How many n-grams of each order there are in texts of these lengths."""
    totals: NDArray[np.int64] = np.maximum(lengths[:, None] - np.arange(max_order), 0)
    return totals


def ngrams(tokens: Sequence[str], order: int) -> Ngrams:
    return Counter(zip(*[tokens[start:] for start in range(order)], strict=False))


def ngrams_up_to(tokens: Sequence[str], max_order: int) -> Iterator[Ngrams]:
    """The counts of each order in turn. A string gives its character n-grams."""
    units: Sequence[Hashable] = tokens if isinstance(tokens, str) else list(zip(tokens))
    grams = units
    for order in range(1, max_order + 1):
        yield Counter(grams)
        if order < max_order:
            grams = list(map(add, grams, units[order:]))


def shared(first: Ngrams, second: Ngrams) -> int:
    """How many n-grams match, each as often as the side with fewer of it allows."""
    common = first.keys() & second.keys()
    if not common or max(first.values()) == 1:  # The usual case at higher orders.
        return len(common)
    return sum(map(min, map(first.__getitem__, common), map(second.__getitem__, common)))
