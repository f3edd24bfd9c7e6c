"""Counting n-grams, and the matches between an output's and its references'."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import reduce
from operator import add, or_, sub
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from refevals.text import compiled
from refevals.text.compiled.blocks import block_of_row
from refevals.text.tokenize import CHARACTERS, Split

Ngrams = Counter[Any]
MAX_ORDER = 20


class Matches(NamedTuple):
    """Both lists have an item for the output, and then one for each reference."""

    lengths: list[int]
    by_order: list[list[int]]
    """A reference's matches with the output. The output's are with all references at once."""


def count_matches(texts: Sequence[str], tokenize: Split, max_order: int) -> Matches:
    """For one row, whose texts are its output and then its references."""
    if compiled.repays_a_call("count_matches", sum(map(len, texts))):
        block = block_of_row(texts, tokenize)
        starts = block.starts.tolist()
        by_order = block.run("count_matches", max_order).tolist()
        return Matches(list(map(sub, starts[1:], starts)), by_order)
    # A string's n-grams are quicker to count than a list's.
    tokens = ["".join(text.split()) if tokenize is CHARACTERS else tokenize(text) for text in texts]
    columns = []
    for ours, *theirs in zip(*[ngrams_up_to(each, max_order) for each in tokens], strict=True):
        each = [shared(ours, other) for other in theirs]
        columns.append([shared(ours, reduce(or_, theirs)) if theirs[1:] else each[0], *each])
    return Matches(list(map(len, tokens)), list(map(list, zip(*columns, strict=True))))


def ngram_total(length: int, max_order: int) -> list[int]:
    """How many n-grams of each order there are in a text of this length."""
    return [length - order if length > order else 0 for order in range(max_order)]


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
