"""How much work the lists of one row may take to pair, and whose fault it is if they need more."""

from collections import Counter, defaultdict
from itertools import count
from typing import Any

from refevals._errors import InputError
from refevals.data.reading import NoAnswerError
from refevals.data.structured.json_values import join_path

_MOST_ITEMS = 2_000
"""A side, of the items that differ. Each pair of them takes a cell of a matrix."""
_MOST_COMPARISONS = 2_000_000
"""Of two leaves. Other work is counted in steps that take about as long."""

_CURE = "Pass ordered=True to pair them by position, or score the list in parts."

_Sizes = dict[str, Counter[int]]
"""For each path, how many leaves each list holds there."""


class PairingLimit:
    def __init__(self, reference: Any, *, is_graded: bool = False) -> None:
        self._reference, self._is_graded = reference, is_graded
        self.spent = 0

    def check_lengths(self, ours: int, theirs: int, path: str) -> None:
        if ours * theirs > _MOST_ITEMS**2:
            raise _refusal(
                f"The lists at {path or 'the top'!r:.80} have {ours:,} and {theirs:,} items that "
                f"differ, and the limit is {_MOST_ITEMS:,} a side.",
                blames_reference=theirs > _MOST_ITEMS,
            )

    def spend(self, steps: int) -> None:
        self.spent += steps
        self.foresee(0)

    def foresee(self, steps: float) -> None:
        """Refuse now if so many more would pass the limit, which takes seconds to reach."""
        if self.spent + steps > _MOST_COMPARISONS:
            raise _refusal(
                "So many of the lists' items are nearly alike that pairing them would pass the "
                f"limit of {_MOST_COMPARISONS:,} comparisons.",
                blames_reference=self._comparisons_with_itself() > _MOST_COMPARISONS,
            )

    def _comparisons_with_itself(self) -> int:
        """At worst, a leaf of the reference is read three times against each list at its path.
        With a field's evaluator, it is compared with each of their leaves."""
        return sum(
            lists.total() * (lists.total() if self._is_graded else 3 * len(lists))
            for lists in _sizes(self._reference).values()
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
