"""Pairing the leaves of two plain structures, so that as many as possible match."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from refevals._errors import InputError
from refevals.data.structured.json_values import join_path, leaves
from refevals.scoring.formulas import Floats
from refevals.text.normalize import Normalization
from refevals.text.values import canonical_value

MOST_PAIRS = 2_000 * 2_000
"""Of two unordered lists, the items that differ. Each pair takes a cell of a matrix."""
_MOST_STEPS = 1_000_000
"""For one row. A step is about as much work as comparing two leaves."""
_CELLS_PER_STEP = 400

_CURE = "Pass ordered=True to pair them by position, use set_f1, or score the list in parts."


class Leaf(NamedTuple):
    """One field of either side, or of both. A side that lacks it has None."""

    path: str
    place: str
    """The path with its list positions, as in items[2].sku."""
    output: Any
    reference: Any
    credit: float = 0


class Grader(NamedTuple):
    """Gives credit from 0 to 1 for the value at one path, which then counts as one leaf."""

    grade: Callable[[Any, Any], float]
    takes_lists: bool
    """If not, each item of a list is graded on its own."""


class Item(NamedTuple):
    form: str
    position: int
    value: Any


class Aligner:
    """Works on one row, and counts its steps."""

    def __init__(
        self,
        normalize: Normalization,
        ordered: bool,
        graders: Mapping[str, Grader] | None = None,
    ) -> None:
        self._normalize, self._ordered, self._graders = normalize, ordered, graders or {}
        self._canonical: dict[tuple[type, Any], str] = {}
        self._steps_left = _MOST_STEPS

    def align(self, output: Any, reference: Any, path: str = "", place: str = "") -> list[Leaf]:
        if self._graders and self._is_graded(path, output, reference):
            ours, theirs = (each if any(leaves(each)) else None for each in (output, reference))
            if ours is None or theirs is None:
                return [] if ours is theirs else [Leaf(path, place, ours, theirs)]
            return [Leaf(path, place, ours, theirs, self._graders[path].grade(ours, theirs))]
        if isinstance(output, dict | list) or isinstance(reference, dict | list):
            return self._align_inside(output, reference, path, place)
        if output is None or reference is None:
            return [] if output is reference else [Leaf(path, place, output, reference)]
        is_identical = type(output) is type(reference) and output == reference
        matches = is_identical or self.form(output) == self.form(reference)
        return [Leaf(path, place, output, reference, int(matches))]

    def form(self, value: Any) -> str:
        """A text that is equal for values that match in full, and empty if there is no leaf."""
        if isinstance(value, dict):
            parts = [f"{key!r}:{form}" for key, each in value.items() if (form := self.form(each))]
            return f"{{{','.join(sorted(parts))}}}" if parts else ""
        if isinstance(value, list):
            parts = list(map(self.form, value))
            joined = ",".join(parts if self._ordered else sorted(filter(None, parts))).rstrip(",")
            return f"[{joined}]" if joined else ""
        if value is None:
            return ""
        key = type(value), value  # To a dict, True is 1.
        if key not in self._canonical:
            self._canonical[key] = canonical_value(value, self._normalize)
        return self._canonical[key]

    def _is_graded(self, path: str, *values: Any) -> bool:
        grader = self._graders.get(path)
        return grader is not None and (grader.takes_lists or list not in map(type, values))

    def _align_inside(self, output: Any, reference: Any, path: str, place: str) -> list[Leaf]:
        if output is not None and reference is not None and type(output) is not type(reference):
            return self.align(None, reference, path, place) + self.align(output, None, path, place)
        found: list[Leaf] = []
        if isinstance(output, dict) or isinstance(reference, dict):
            output, reference = output or {}, reference or {}
            for key in reference | output:
                where = join_path(path, key), join_path(place, key)
                found += self.align(output.get(key), reference.get(key), *where)
        elif output and reference and not self._ordered:
            found = self._align_in_any_order(output, reference, path, place)
        else:
            for position, pair in enumerate(zip_longest(output or (), reference or ())):
                found += self.align(*pair, path, f"{place}[{position}]")
        return found

    def _align_in_any_order(
        self, output: list[Any], reference: list[Any], path: str, place: str
    ) -> list[Leaf]:
        def compare(our: Item | None, their: Item | None) -> list[Leaf]:
            position = next(item.position for item in (their, our) if item)
            return self.align(
                our and our.value, their and their.value, path, f"{place}[{position}]"
            )

        ours, theirs = self._in_canonical_order(output), self._in_canonical_order(reference)
        paired: dict[tuple[int, int], list[Leaf]] = {}
        # Pairing equal items first never costs a match, unless a grader gives partial credit.
        if not any(not path or f"{each}.".startswith(f"{path}.") for each in self._graders):
            paired = {(i, j): compare(ours[i], theirs[j]) for i, j in _equal_items(ours, theirs)}
        left = self._may_match_in_part(ours, {i for i, _ in paired}, path)
        right = self._may_match_in_part(theirs, {j for _, j in paired}, path)
        if left and right:
            bounds = self._bounds([ours[i] for i in left], [theirs[j] for j in right], path)
            best = self._best_pairs(bounds, lambda i, j: compare(ours[left[i]], theirs[right[j]]))
            paired |= {(left[i], right[j]): found for (i, j), found in best.items()}

        by_reference = {j: found for (_, j), found in paired.items()}
        used = {i for i, _ in paired}
        found = []
        for j in sorted(range(len(theirs)), key=lambda j: theirs[j].position):
            found += by_reference[j] if j in by_reference else compare(None, theirs[j])
        for i in sorted(set(range(len(ours))) - used, key=lambda i: ours[i].position):
            found += compare(ours[i], None)
        return found

    def _in_canonical_order(self, values: list[Any]) -> list[Item]:
        """Equally good pairings are then settled alike, however the lists were shuffled."""
        items = (Item(self.form(value), at, value) for at, value in enumerate(values))
        return sorted(item for item in items if item.form)

    def _may_match_in_part(self, items: Sequence[Item], paired: set[int], path: str) -> list[int]:
        """A scalar that has no equal needs no partner, unless it is graded."""
        return [
            at
            for at, item in enumerate(items)
            if at not in paired and (isinstance(item.value, dict | list) or path in self._graders)
        ]

    def _bounds(self, ours: Sequence[Item], theirs: Sequence[Item], path: str) -> Floats:
        """The most leaves that each pair of items can match: those that the two have in common."""
        if len(ours) * len(theirs) > MOST_PAIRS:
            raise InputError(
                f"The lists at {path or 'the top'!r:.80} have {len(ours):,} and {len(theirs):,} "
                f"items that differ, and the limit is {math.isqrt(MOST_PAIRS):,} a side. {_CURE}"
            )
        holders: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, items in enumerate((ours, theirs)):
            for at, item in enumerate(items):
                for feature, count in Counter(self._features(item.value, path)).items():
                    for occurrence in range(count):
                        holders[feature, occurrence][side].append(at)
        bounds = np.zeros((len(ours), len(theirs)))
        for rows, columns in holders.values():
            if rows and columns:
                self._spend(1 + len(rows) * len(columns) // _CELLS_PER_STEP)
                bounds[np.array(rows)[:, None], columns] += 1
        return bounds

    def _features(self, value: Any, path: str) -> Iterator[tuple[str, str]]:
        if self._is_graded(path, value):
            if any(leaves(value)):
                yield path, ""  # A grader may give full credit to any value.
        elif isinstance(value, dict):
            for key, each in value.items():
                yield from self._features(each, join_path(path, key))
        elif isinstance(value, list):
            for each in value:
                yield from self._features(each, path)
        elif value is not None:
            yield path, self.form(value)

    def _best_pairs(
        self, bounds: Floats, compare: Callable[[int, int], list[Leaf]]
    ) -> dict[tuple[int, int], list[Leaf]]:
        """Solve the assignment on the bounds, and compare only the pairs that it chooses.

        If they fall short of their bounds, lower those and solve again. For items without inner
        lists or graders the bounds are exact, and one round is enough.
        """
        from scipy.optimize import linear_sum_assignment

        known: dict[tuple[int, int], list[Leaf]] = {}
        while True:
            self._spend(bounds.size // _CELLS_PER_STEP)
            rows, columns = linear_sum_assignment(bounds, maximize=True)
            chosen, is_settled = list(zip(rows.tolist(), columns.tolist(), strict=True)), True
            for cell in chosen:
                if cell not in known:
                    known[cell] = compare(*cell)
                    self._spend(len(known[cell]))
                    credit = math.fsum(leaf.credit for leaf in known[cell])
                    if credit < bounds[cell]:
                        bounds[cell], is_settled = credit, False
            if is_settled:
                return {cell: known[cell] for cell in chosen}

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise InputError(
                f"Pairing the lists' items takes more than the limit of {_MOST_STEPS:,} steps, "
                f"because many of them are nearly alike. {_CURE}"
            )


def _equal_items(ours: Sequence[Item], theirs: Sequence[Item]) -> Iterator[tuple[int, int]]:
    waiting = defaultdict(list)
    for j, item in enumerate(theirs):
        waiting[item.form].append(j)
    for i, item in enumerate(ours):
        if waiting[item.form]:
            yield i, waiting[item.form].pop()
