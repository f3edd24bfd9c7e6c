"""How much work the lists of one row may take to pair, and whose fault it is if they need more."""

import math
from collections import Counter
from typing import Any

from refevals._errors import InputError
from refevals.data.reading import NoAnswerError
from refevals.data.structured.json_values import leaves

_MOST_ITEMS = 2_000
"""A side, of the items that differ. Each pair of them takes a cell of a matrix."""
_MOST_COMPARISONS = 1_000_000
"""A row that cannot need more than these is always finished."""
_QUICK_STEPS = 150_000
"""Any other row gets a fraction of a second. A step is the work of comparing two leaves."""
_STEPS_PER_LEAF = 2
"""A long row also gets what it takes to compare each item with its partner."""

_CURE = "Pass ordered=True to pair them by position, or score the list in parts."


class PairingLimit:
    def __init__(self, output: Any, reference: Any) -> None:
        self._sides = output, reference
        self._steps_left: float = _QUICK_STEPS
        self._leaves: list[Counter[str]] = []

    def check_lengths(self, ours: int, theirs: int, path: str) -> None:
        if ours * theirs > _MOST_ITEMS**2:
            raise _refusal(
                f"The lists at {path or 'the top'!r:.80} have {ours:,} and {theirs:,} items that "
                f"differ, and the limit is {_MOST_ITEMS:,} a side.",
                blames_reference=theirs > _MOST_ITEMS,
            )

    def spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left >= 0:
            return
        if not self._leaves:  # Few rows come this far, so only they are measured.
            self._leaves = [Counter(path for path, _ in leaves(side)) for side in self._sides]
            is_small = _comparisons(*self._leaves) <= _MOST_COMPARISONS
            size = sum(side.total() for side in self._leaves)
            self._steps_left += math.inf if is_small else _STEPS_PER_LEAF * size
        if self._steps_left < 0:
            ours, theirs = self._leaves
            raise _refusal(
                "So many of the lists' items are nearly alike that pairing them could take "
                f"{_comparisons(ours, theirs):,} comparisons, and the limit is "
                f"{_MOST_COMPARISONS:,}.",
                blames_reference=_comparisons(theirs, theirs) > _MOST_COMPARISONS,
            )


def _comparisons(ours: Counter[str], theirs: Counter[str]) -> int:
    """At worst, each leaf is compared with all of the other side's at its path."""
    return sum(count * theirs[path] for path, count in ours.items())


def _refusal(cause: str, *, blames_reference: bool) -> Exception:
    if blames_reference:
        return InputError(f"{cause} {_CURE}")
    return NoAnswerError(f"The output is too large, so it gets the worst score. {cause}")
