"""The edits that TER counts. ../../ter.py describes the search.

A shift changes only a stretch of the output. With the distances from both ends at hand, trying it
takes only the rows of that stretch.
"""

import math

import numpy as np

from refevals.text.compiled.kernels.common import signed, unsigned
from refevals.text.compiled.kernels.jit import Array, Offsets, Symbols, helper, inlined, kernel
from refevals.text.ter import (
    FARTHEST_MATCH,
    HALF_BAND,
    LONG,
    LONGEST_PHRASE,
    MOST_TRIES,
    MOST_TRIES_IF_LONG,
    OUTSIDE,
)

# A band has a line for each row of a table: its first column, and the one after its last.
# A table holds only the band. A `line` holds one row whole, with column c at index c + 1.


@helper
def _fill_bands(band: Array, mirrored: Array, columns: int) -> int:
    """Gives the width of the widest row."""
    rows = len(band) - 1
    slope = columns / rows
    half = math.ceil(slope / 2 + HALF_BAND) if slope / 2 > HALF_BAND else HALF_BAND
    widest = 0
    for row in range(rows + 1):
        low = max(int(row * slope) - half, 0)
        high = min(int(max(row, 1) * slope) + half, columns + 1)
        band[row, 0], band[row, 1] = low, high
        mirrored[rows - row, 0], mirrored[rows - row, 1] = columns + 1 - high, columns + 1 - low
        widest = max(widest, high - low)
    return widest


@helper
def _advance(line: Array, band: Array, row: int, token: int, words: Array) -> None:
    """Turn the line of the row before into this row's. `words` has a filler before the first."""
    low, high = band[row, 0], band[row, 1]
    for column in range(band[row - 1, 1], high):
        line[column + 1] = OUTSIDE
    diagonal, left = line[low], OUTSIDE
    line[low] = OUTSIDE
    cells, tokens = line[low + 1 : high + 1], words[low:high]
    for at in range(len(cells)):
        up = cells[at]
        left = min(left + 1, min(up + 1, diagonal + (tokens[at] != token)))
        cells[at], diagonal = left, up


@helper
def _fill_table(table: Array, line: Array, band: Array, output: Array, words: Array) -> None:
    for column in range(-1, band[0, 1]):
        line[column + 1] = column if column >= 0 else OUTSIDE
    for row in range(len(band)):
        if row:
            _advance(line, band, row, output[row - 1], words)
        cells = line[band[row, 0] + 1 : band[row, 1] + 1]
        for at in range(len(cells)):
            table[row, at] = cells[at]


@helper
def _cell(table: Array, band: Array, row: int, column: int) -> int:
    return table[row, column - band[row, 0]] if band[row, 0] <= column < band[row, 1] else OUTSIDE


@helper
def _align(table: Array, band: Array, output: Array, words: Array, marks: Array) -> None:
    """Fill `marks` with three lines: wrong output tokens, missed words, and tokens reached."""
    wrong, missed, reached = marks[0], marks[1], marks[2]
    wrong[:], missed[:], reached[:] = 1, 1, 0
    row, column = len(output), len(words) - 1
    while row and column:
        here, differs = _cell(table, band, row, column), output[row - 1] != words[column]
        reached[column] = row
        if here == _cell(table, band, row - 1, column - 1) + differs:
            row, column = row - 1, column - 1
            wrong[row] = missed[column] = differs
        elif here == _cell(table, band, row - 1, column) + 1:
            row -= 1
        else:
            column -= 1


@helper
def _find_candidates(output: Array, words: Array, marks: Array, shifts: Array) -> int:
    """Write each shift's start, length and target, until `shifts` is full. Gives their number."""
    wrong, missed, reached = marks[0], marks[1], marks[2]
    count, columns = 0, len(words) - 1
    for start in range(len(output)):
        for match in range(
            max(start - FARTHEST_MATCH, 0), min(start + FARTHEST_MATCH + 1, columns)
        ):
            if output[start] != words[unsigned(match + 1)]:
                continue
            is_wrong = is_missed = 0
            for length in range(1, min(LONGEST_PHRASE, len(output) - start, columns - match) + 1):
                if output[start + length - 1] != words[match + length]:
                    break
                is_wrong |= wrong[start + length - 1]
                is_missed |= missed[match + length - 1]
                if not (is_wrong and is_missed) or start < reached[match + 1] <= start + length:
                    continue
                for at in range(match, match + length + 1):
                    if at == match or reached[at] != reached[at - 1]:
                        shifts[count, 0], shifts[count, 1] = start, length
                        shifts[count, 2] = reached[at]
                        count += 1
                        if count == len(shifts):
                            return count
    return count


@helper
def _move(output: Array, moved: Array, start: int, length: int, target: int) -> tuple[int, int]:
    """Write the stretch that a shift changes into `moved`, and give its first index and its end."""
    place = target - length if target > start + length else min(target, len(output) - length)
    first, end = min(start, place), max(start, place) + length
    for at in range(first, end):
        if place <= at < place + length:
            moved[at] = output[start + at - place]
        else:
            moved[at] = output[at + length if at < place else at - length]
    return first, end


@inlined
def _count(tokens: Array, reference: Array) -> int:
    rows, columns = len(tokens), len(reference)
    # Each comes in two: for the texts as they are, and for both read from the end.
    bands = np.zeros((2, rows + 1, 2), np.int64)
    width = _fill_bands(bands[0], bands[1], columns)
    tables = np.empty((2, rows + 1, width), np.int32)
    outputs, words = np.zeros((2, rows), np.int64), np.zeros((2, columns + 1), np.int64)
    for at in range(rows):
        outputs[0, at] = outputs[1, rows - 1 - at] = tokens[at]
    for at in range(columns):
        words[0, at + 1] = words[1, columns - at] = reference[at]
    output, band, table = outputs[0], bands[0], tables[0]
    line, moved = np.zeros(columns + 2, np.int64), np.zeros(rows, np.int64)
    marks = np.zeros((3, max(rows, columns) + 1), np.int64)
    shifts = np.empty((MOST_TRIES, 3), np.int32)

    done, tries_left = 0, MOST_TRIES_IF_LONG if max(rows, columns) > LONG else MOST_TRIES
    while True:
        for side in range(2):
            _fill_table(tables[side], line, bands[side], outputs[side], words[side])
        distance = _cell(table, band, rows, columns)
        _align(table, band, output, words[0], marks)
        count = _find_candidates(output, words[0], marks, shifts[:tries_left])
        tries_left -= count
        best = (distance, -LONGEST_PHRASE - 1, distance, distance)
        for each in range(count if tries_left else 0):
            start, length = signed(shifts[each, 0]), signed(shifts[each, 1])
            target = signed(shifts[each, 2])
            first, end = _move(output, moved, start, length, target)
            for column in range(band[first, 0] - 1, band[first, 1]):
                line[column + 1] = _cell(table, band, first, column)
            for row in range(first, end):
                _advance(line, band, row + 1, moved[row], words[0])
            least = OUTSIDE
            for column in range(band[end, 0], band[end, 1]):
                rest = _cell(tables[1], bands[1], rows - end, columns - column)
                least = min(least, line[column + 1] + rest)
            if (least, -length, start, target) < best:
                best = (least, -length, start, target)
        if best[0] == distance:
            return done + distance
        first, end = _move(output, moved, best[2], -best[1], best[3])
        for at in range(first, end):
            output[at] = outputs[1, rows - 1 - at] = moved[at]
        done += 1


@kernel
def count_translation_edits(symbols: Symbols, starts: Offsets, bounds: Offsets) -> Array:
    result = np.zeros(len(starts) - 1, np.int64)
    for row in range(len(bounds) - 1):
        output = symbols[starts[bounds[row]] : starts[bounds[row] + 1]]
        for text in range(bounds[row] + 1, bounds[row + 1]):
            reference = symbols[starts[text] : starts[text + 1]]
            if len(output) and len(reference):
                result[text] = _count(output, reference)
            else:
                result[text] = len(output) + len(reference)
    return result
