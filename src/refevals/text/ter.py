"""The edits that TER counts, in plain Python: insertions, deletions, substitutions and shifts.

Finding the fewest is too hard, so the count is defined by Tercom's greedy search (Snover et al.,
2006), with the limits that sacrebleu gives it. Each round moves the one phrase that lowers the
edit distance most. Distances are worked out only in a band around the table's diagonal, so one
table takes time in proportion to the length. Each shift that is tried may take another.
"""

import math
from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

LONGEST_PHRASE = 10
FARTHEST_MATCH = 50
HALF_BAND = 25
MOST_TRIES = 1_000
"""The round in which this many shifts have been tried in all is given up."""
LONG, MOST_TRIES_IF_LONG = 25_000, 50
"""Beyond this many tokens, all those tries could take minutes."""
MOST_TOKENS = 100_000
OUTSIDE = 2**30
"""The distance in a cell outside the band."""

Tokens = list[int]


class _Shift(NamedTuple):
    start: int
    length: int
    target: int

    def applied_to(self, tokens: Tokens) -> Tokens:
        end = self.start + self.length
        place = self.target - self.length if self.target > end else self.target
        rest = tokens[: self.start] + tokens[end:]
        return rest[:place] + tokens[self.start : end] + rest[place:]


class _Table:
    """Edit distances between the beginnings of an output and of a reference, within the band."""

    def __init__(self, output: Tokens, reference: Tokens, rows: list[Sequence[int]]) -> None:
        """`rows` are those that are known already, at least the one for no output token."""
        self.output, self.reference, self.rows = output, reference, rows
        self._slope = len(reference) / len(output)
        # Where the reference is far longer, a wider band keeps each row touching the last.
        is_steep = self._slope / 2 > HALF_BAND
        self._half = math.ceil(self._slope / 2 + HALF_BAND) if is_steep else HALF_BAND
        for row in range(len(rows), len(output) + 1):
            rows.append(self._next_row(row))
        self.distance = rows[-1][-1]

    def _low(self, row: int) -> int:
        return max(int(row * self._slope) - self._half, 0)

    def _next_row(self, row: int) -> Sequence[int]:
        low, token = self._low(row), self.output[row - 1]
        high = min(int(row * self._slope) + self._half, len(self.reference) + 1)
        skipped = low - self._low(row - 1)
        above = [OUTSIDE, *self.rows[row - 1], *[OUTSIDE] * (skipped + high - low)][skipped:]
        words = self.reference[low - 1 : high - 1] if low else [-1, *self.reference[: high - 1]]
        cells, left = [], OUTSIDE
        for word, diagonal, up in zip(words, above, above[1:], strict=False):
            if up < left:
                left = up
            if left < diagonal:
                left += 1
            else:
                left = diagonal if word == token else diagonal + 1
            cells.append(left)
        return array("i", cells)

    def _cell(self, row: int, column: int) -> int:
        at = column - self._low(row)
        return self.rows[row][at] if 0 <= at < len(self.rows[row]) else OUTSIDE

    def shifted(self, shift: _Shift) -> "_Table":
        unmoved = min(shift.start, shift.target)
        return _Table(shift.applied_to(self.output), self.reference, self.rows[: unmoved + 1])

    def alignment(self) -> tuple[list[bool], list[bool], list[int]]:
        """Which output tokens are wrong, which reference tokens are, and for each beginning of
        the reference, how many output tokens go with it."""
        row, column = len(self.output), len(self.reference)
        wrong, missed, reached = [True] * row, [True] * column, [0] * (column + 1)
        while row and column:
            here, differs = (
                self._cell(row, column),
                self.output[row - 1] != self.reference[column - 1],
            )
            reached[column] = row
            if here == self._cell(row - 1, column - 1) + differs:
                row, column = row - 1, column - 1
                wrong[row] = missed[column] = differs
            elif here == self._cell(row - 1, column) + 1:
                row -= 1
            else:
                column -= 1
        return wrong, missed, reached


def translation_edits(output: Tokens, reference: Tokens) -> int:
    if not output or not reference:
        return len(output) + len(reference)
    table = _Table(output, reference, [range(len(reference) + 1)])
    shifts = 0
    tries_left = MOST_TRIES_IF_LONG if max(len(output), len(reference)) > LONG else MOST_TRIES
    while True:
        candidates = list(islice(_candidates(table), tries_left))
        tries_left -= len(candidates)
        better = _best(table, candidates) if tries_left else None
        if better is None:
            return shifts + table.distance
        table, shifts = better, shifts + 1


def _candidates(table: _Table) -> Iterator[_Shift]:
    """Moves of a phrase that has an error, to where the reference has it and it is missed."""
    wrong, missed, reached = table.alignment()
    for start, match, length in _shared_phrases(table.output, table.reference, wrong):
        is_needed = any(wrong[start : start + length]) and any(missed[match : match + length])
        if is_needed and not start < reached[match + 1] <= start + length:
            for target, _ in groupby(reached[match : match + length + 1]):
                yield _Shift(start, length, target)


def _shared_phrases(
    output: Tokens, reference: Tokens, wrong: list[bool]
) -> Iterator[tuple[int, int, int]]:
    """Each phrase's start in the output, its start in the reference, and its length."""
    places = defaultdict(list)
    for place, token in enumerate(reference):
        places[token].append(place)
    for start, token in enumerate(output):
        if True not in wrong[start : start + LONGEST_PHRASE]:
            continue  # No phrase from here has an error to mend.
        same = places[token]
        first = bisect_left(same, start - FARTHEST_MATCH)
        for match in same[first : bisect_right(same, start + FARTHEST_MATCH)]:
            longest = min(LONGEST_PHRASE, len(output) - start, len(reference) - match)
            for last in range(longest):
                if output[start + last] != reference[match + last]:
                    break
                yield start, match, last + 1


def _best(table: _Table, candidates: list[_Shift]) -> _Table | None:
    """The table after the best shift, if it helps. Ties go to the longest, then the earliest."""

    def rank(distance: int, shift: _Shift) -> tuple[int, ...]:
        return distance, -shift.length, shift.start, shift.target

    # The distance without a band is quick to find and never higher, so it rules most shifts out.
    hopes = []
    for shift in set(candidates):
        tokens = shift.applied_to(table.output)
        least = Levenshtein.distance(tokens, table.reference, score_cutoff=table.distance)
        hopes.append((rank(least, shift), shift))

    best: _Table | None = None
    best_rank: tuple[int, ...] = (table.distance, -LONGEST_PHRASE - 1)
    for hope, shift in sorted(hopes):
        if hope >= best_rank:
            break
        shifted = table.shifted(shift)
        if rank(shifted.distance, shift) < best_rank:
            best, best_rank = shifted, rank(shifted.distance, shift)
    return best
