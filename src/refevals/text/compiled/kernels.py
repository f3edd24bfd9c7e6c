"""The compiled loops. Each works on rows `first` to `last` of a `Tokens` layout.

Text i is output i, and text rows + j is reference j. Hash tables only find a slot: keys are
always compared in full, so a collision cannot change a count.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
_Function = TypeVar("_Function", bound=Callable[..., Any])

CODE_POINTS = 0x110000
DROPPED, JOINED, ALONE, POINT, DASH = range(5)
_FREE = -1
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)
_ONE = np.uint64(1)


def _compile(function: _Function) -> _Function:
    try:
        return cast(_Function, numba.njit(cache=True, nogil=True)(function))
    except RuntimeError:  # No folder is writable, as in some containers.
        return cast(_Function, numba.njit(nogil=True)(function))


@_compile
def _table_size(entries: int) -> int:
    size = 16
    while size < entries:
        size *= 2
    return size


@_compile
def _home(key: int, size: int) -> int:
    return np.int64((np.uint64(key) * _GOLDEN_RATIO) >> np.uint64(36)) & (size - 1)  # type: ignore[return-value]


@_compile
def _row_length(lengths: Array, bounds: Array, row: int) -> int:
    rows = len(bounds) - 1
    total: int = lengths[row] + lengths[rows + bounds[row] : rows + bounds[row + 1]].sum()
    return total


@_compile
def _is_digit(character: int) -> bool:
    return 48 <= character <= 57


@_compile
def _find_tokens(text: Array, kinds: Array, begins: Array, ends: Array) -> int:
    """Write where each token begins and ends, and return their number."""
    opened = closed = 0
    in_word = False
    spaced_point = -1
    for at in range(len(text)):
        kind = kinds[np.uint32(text[at])]
        if kind == POINT:
            # 13a takes marks two at a time: one that it has just spaced cannot space the next.
            if at > 0 and not _is_digit(text[at - 1]) and spaced_point != at - 1:
                spaced_point = at
            before_digit = at + 1 == len(text) or _is_digit(text[at + 1])
            kind = JOINED if before_digit and spaced_point != at else ALONE
        elif kind == DASH:
            kind = ALONE if at > 0 and _is_digit(text[at - 1]) else JOINED
        # Writing always and advancing by 0 or 1 avoids a mispredicted branch for each word.
        joins = kind == JOINED
        ends[closed] = at
        closed += in_word & (not joins)
        begins[opened] = at
        opened += (kind == ALONE) | (joins & (not in_word))
        ends[closed] = at + 1
        closed += kind == ALONE
        in_word = joins
    ends[closed] = len(text)
    return opened


@_compile
def split(
    first: int,
    last: int,
    symbols: Array,
    starts: Array,
    lengths: Array,
    bounds: Array,
    characters: Array,
    kinds: Array,
) -> None:
    """Turn characters into symbols: a code point, or a higher number for a longer token."""
    rows = len(bounds) - 1
    longest = max([_row_length(lengths, bounds, row) for row in range(first, last)])
    begins, ends = np.empty(longest + 1, np.int64), np.empty(longest + 1, np.int64)
    word_begins, word_lengths = np.empty_like(begins), np.empty_like(begins)
    table = np.empty(_table_size(longest), np.int32)
    for row in range(first, last):
        size = _table_size(_row_length(lengths, bounds, row))
        table[:size] = _FREE
        words = 0
        for reference in range(bounds[row] - 1, bounds[row + 1]):
            text = row if reference < bounds[row] else rows + reference
            start = starts[text]
            count = _find_tokens(characters[start : start + lengths[text]], kinds, begins, ends)
            lengths[text] = count
            for token in range(count):
                begin, length = start + begins[token], ends[token] - begins[token]
                if length == 1:
                    symbols[start + token] = characters[begin]
                    continue
                key = 0
                for at in range(begin, begin + length):
                    key = key * 31 + characters[np.uint64(at)]
                slot = _home(key, size)
                while table[slot] != _FREE:
                    word = table[slot]
                    if word_lengths[word] == length:
                        other, difference = word_begins[word], 0
                        for at in range(length):
                            difference |= (
                                characters[np.uint64(begin + at)]
                                ^ characters[np.uint64(other + at)]
                            )
                        if not difference:
                            break
                    slot = (slot + 1) & (size - 1)
                if table[slot] == _FREE:
                    table[slot], word_begins[words], word_lengths[words] = words, begin, length
                    words += 1
                symbols[start + token] = CODE_POINTS + table[slot]


@_compile
def count_matches(
    first: int,
    last: int,
    symbols: Array,
    starts: Array,
    lengths: Array,
    bounds: Array,
    each: Array,
    joint: Array,
) -> None:
    """Count clipped n-gram matches.

    An n-gram's key is its prefix's slot beside its last symbol, which is exact at any order.
    Only n-grams whose prefix both sides have are looked at again.
    """
    rows = len(bounds) - 1
    longest = max([_row_length(lengths, bounds, row) for row in range(first, last)])
    slots = np.empty(longest, np.int64)
    keys = np.empty(_table_size(4 * lengths[first:last].max()), np.int64)
    wanted, most = np.empty(len(keys), np.int32), np.empty(len(keys), np.int32)
    seen = np.empty(len(keys), np.int32)
    for row in range(first, last):
        length, size = lengths[row], _table_size(4 * lengths[row])
        slots[: _row_length(lengths, bounds, row)] = 0
        for order in range(each.shape[1]):
            keys[:size] = _FREE
            for at in range(length - order):
                if slots[at] != _FREE:
                    key = slots[at] << 32 | symbols[starts[row] + at + order]
                    slot = _home(key, size)
                    while keys[slot] != _FREE and keys[slot] != key:
                        slot = (slot + 1) & (size - 1)
                    wanted[slot] = 1 + (wanted[slot] if keys[slot] == key else 0)
                    keys[slot], slots[at], seen[slot], most[slot] = key, slot, 0, 0

            offset, together = length, 0
            for reference in range(bounds[row], bounds[row + 1]):
                start, count = starts[rows + reference], lengths[rows + reference]
                matches = 0
                for at in range(count - order):
                    if slots[offset + at] != _FREE:
                        key = slots[offset + at] << 32 | symbols[start + at + order]
                        slot = _home(key, size)
                        while keys[slot] != _FREE and keys[slot] != key:
                            slot = (slot + 1) & (size - 1)
                        if keys[slot] == _FREE:
                            slots[offset + at] = _FREE
                            continue
                        slots[offset + at] = slot
                        seen[slot] += 1
                        counts = seen[slot] <= wanted[slot]
                        matches += counts
                        together += counts & (seen[slot] > most[slot])
                        most[slot] = max(most[slot], seen[slot])
                each[reference, order] = matches
                offset += count
                if reference + 1 < bounds[row + 1]:
                    seen[:size] = 0
            joint[row, order] = together
            if not together:
                break
            for at in range(length - order):
                if slots[at] != _FREE and not most[slots[at]]:
                    slots[at] = _FREE


@_compile
def measure_lcs(
    first: int,
    last: int,
    symbols: Array,
    starts: Array,
    lengths: Array,
    bounds: Array,
    result: Array,
) -> None:
    """Bit-parallel LCS, 64 output tokens at a time, so that memory stays linear."""
    rows = len(bounds) - 1
    highest = 0
    for text in range(len(starts)):
        if lengths[text]:
            highest = max(highest, symbols[starts[text] : starts[text] + lengths[text]].max())
    masks = np.zeros(highest + 1, np.uint64)
    carries = np.empty(lengths.max(), np.uint64)
    for row in range(first, last):
        output = symbols[starts[row] : starts[row] + lengths[row]]
        for reference in range(bounds[row], bounds[row + 1]):
            start, count = starts[rows + reference], lengths[rows + reference]
            carries[:count] = 0
            for begin in range(0, len(output), 64):
                block = output[begin : begin + 64]
                for at in range(len(block)):
                    masks[block[at]] |= _ONE << np.uint64(at)
                flat = ~np.uint64(0)
                for at in range(count):
                    matches = flat & masks[symbols[start + at]]
                    partial = flat + matches
                    total = partial + carries[at]
                    carries[at] = (partial < flat) | (total < partial)
                    flat = total | (flat ^ matches)
                for at in range(len(block)):
                    masks[block[at]] = 0
                    result[reference] += not (flat >> np.uint64(at)) & _ONE
