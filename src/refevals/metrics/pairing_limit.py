"""How much work the lists of one row may take to pair, and whose fault it is if they need more."""

from collections import Counter, defaultdict
from itertools import count
from typing import Any

from refevals._errors import InputError
from refevals.data.reading import NoAnswerError
from refevals.data.structured.json_values import join_path

_MOST_ITEMS = 2_000
"""A side, of the items that differ. Each pair of them takes a cell of a matrix."""
_MOST_COMPARISONS = 1_000_000
"""A row that cannot need more than these is given the time for them."""
_STEPS_PER_COMPARISON = 60
"""At most, with all that goes with it, such as asking a field's evaluator."""
_QUICK_STEPS = 150_000
"""Any other row gets a fraction of a second. A step is the work of comparing two leaves."""
_STEPS_PER_LEAF = 2
"""A long row also gets what it takes to compare each item with its partner."""

_CURE = "Pass ordered=True to pair them by position, or score the list in parts."

_Sizes = dict[str, Counter[int]]
"""For each path, how many leaves each list holds there."""


class PairingLimit:
    def __init__(self, output: Any, reference: Any, *, is_graded: bool = False) -> None:
        self._sides, self._is_graded = (output, reference), is_graded
        self._steps_left = _QUICK_STEPS
        self._sizes: list[_Sizes] = []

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
        if not self._sizes:  # Few rows come this far, so only they are measured.
            self._sizes = list(map(_sizes, self._sides))
            leaves = sum(lists.total() for side in self._sizes for lists in side.values())
            self._steps_left += _STEPS_PER_LEAF * leaves
            if (comparisons := self._comparisons(*self._sizes)) <= _MOST_COMPARISONS:
                self._steps_left += _STEPS_PER_COMPARISON * comparisons
        if self._steps_left < 0:
            theirs = self._sizes[1]
            raise _refusal(
                "So many of the lists' items are nearly alike that pairing them would pass the "
                f"limit of {_MOST_COMPARISONS:,} comparisons.",
                blames_reference=self._comparisons(theirs, theirs) > _MOST_COMPARISONS,
            )

    def _comparisons(self, ours: _Sizes, theirs: _Sizes) -> int:
        """At worst, a leaf is read three times against each of the other side's lists at its
        path. With a field's evaluator, it is compared with each of their leaves."""
        return sum(
            theirs[path].total() * (lists.total() if self._is_graded else 3 * len(lists))
            for path, lists in ours.items()
            if path in theirs
        )


def _sizes(structure: Any) -> _Sizes:
    sizes: _Sizes = defaultdict(Counter)
    numbers = count(1)

    def add(value: Any, path: str, holder: int) -> None:
        if type(value) is dict:
            for key, each in value.items():
                add(each, join_path(path, key), holder)
        elif type(value) is list:
            holder = next(numbers)
            for each in value:
                add(each, path, holder)
        elif value is not None:
            sizes[path][holder] += 1

    add(structure, "", 0)
    return sizes


def _refusal(cause: str, *, blames_reference: bool) -> Exception:
    if blames_reference:
        return InputError(f"{cause} {_CURE}")
    return NoAnswerError(f"The output is too large, so it gets the worst score. {cause}")
