"""From characters to tokens, and from tokens to symbols.

A row's tokens are first spelt as bytes, end to end, and then compared eight bytes at a time.
"""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from refevals.text.compiled.characters import (
    ALONE,
    DASH,
    DIGIT,
    IRREGULAR,
    JOINED,
    POINT,
    SHIFT,
    WIDTH_SHIFT,
)
from refevals.text.compiled.kernels.common import (
    GOLDEN_RATIO,
    ONE,
    ZERO,
    home,
    longest_row,
    signed,
    table_size,
    unsigned,
)
from refevals.text.compiled.kernels.jit import Array, CodePoints, Offsets, Symbols, helper, kernel

_FREE = 2**32 - 1
_FIRST_BYTES = np.array([256**count - 1 for count in range(9)], np.uint64)


@helper
def _is_digit(text: Array, at: int, table: Array) -> bool:
    """The ends of a text count as digits, because sacrebleu's rules need a character there."""
    return at < 0 or at == len(text) or table[text[at]] & DIGIT != 0


@helper
def _spell_tokens(text: Array, table: Array, octets: Array, places: Array, first: int) -> int:
    """Write each token's bytes, and where they begin from index `first` of `places` on.

    Gives the index after the last token, or -1 at an irregular character.
    """
    token = unsigned(first)
    place = unsigned(places[token])
    in_word = 0
    spaced_point = -2
    for at in range(len(text)):
        entry = signed(table[text[at]])
        if entry & (POINT | DASH | IRREGULAR):
            if entry & IRREGULAR:
                return -1
            if entry & POINT:
                # Marks are taken two at a time: one that was just spaced cannot space the next.
                if not _is_digit(text, at - 1, table) and spaced_point != at - 1:
                    spaced_point = at
                entry |= JOINED if _is_digit(text, at + 1, table) and spaced_point != at else ALONE
            else:
                entry |= ALONE if at > 0 and _is_digit(text, at - 1, table) else JOINED
        # Both are written in any case, since a branch here would often be mispredicted.
        octets[place], places[token] = entry >> SHIFT, place
        place += unsigned(entry >> WIDTH_SHIFT & 3)
        token += unsigned(entry & (JOINED | ALONE) > in_word)
        in_word = entry & JOINED
    places[token] = place
    return signed(token)


@helper
def _octet(octets: Array, place: int, length: int, skipped: int) -> Any:
    """Eight bytes of a token, with zeros beyond its end."""
    count = unsigned(max(min(length - skipped, 8), 0))
    return octets[unsigned(place + skipped)] & _FIRST_BYTES[count]


@helper
def _are_equal(octets: Array, ours: int, theirs: int, length: int) -> bool:
    difference = ZERO
    for at in range(8, length, 8):
        difference |= _octet(octets, ours, length, at) ^ _octet(octets, theirs, length, at)
    return bool(difference == ZERO)


@helper
def _mixed(key: Any, octet: Any) -> Any:
    key = key * GOLDEN_RATIO + octet
    return key ^ key >> unsigned(32)


@kernel
def split(
    characters: CodePoints, starts: Offsets, bounds: Offsets, table: Symbols
) -> tuple[bool, Array]:
    """Give the symbols, and make `starts` count tokens where it counted characters.

    Gives False beside them, with its work unfinished, if it meets an irregular character.
    """
    symbols = np.empty(len(characters), np.uint32)
    longest = longest_row(starts, bounds)
    # Item n is the eight bytes from byte n on. A character takes three at most.
    octets = as_strided(np.empty(longest // 2 + 4, np.uint64), (3 * longest + 9,), (1,))
    places = np.zeros(longest + 1, np.uint32)
    heads, tails = np.empty(longest, np.uint64), np.empty(longest, np.uint64)
    firsts = np.empty(table_size(longest), np.uint32)
    begin = written = signed(0)  # For a plain 0, numba would compile the helpers once more.
    for row in range(len(bounds) - 1):
        count = signed(0)
        for text in range(bounds[row], bounds[row + 1]):
            end = starts[text + 1]
            count = _spell_tokens(characters[begin:end], table, octets, places, count)
            if count < 0:
                return False, symbols
            starts[text + 1], begin = written + count, end

        size = table_size(count)
        firsts[:size] = _FREE
        token = ZERO
        while token < unsigned(count):
            place = signed(places[token])
            length = signed(places[token + ONE]) - place
            # Two numbers hold a token of up to 16 bytes. A longer one is compared in full.
            head, tail = _octet(octets, place, length, 0), _octet(octets, place, length, 8)
            for at in range(16, length, 8):
                tail = _mixed(tail, _octet(octets, place, length, at))
            heads[token], tails[token] = head, tail
            slot = home(_mixed(tail, head), size)
            while True:
                first = min(unsigned(firsts[slot]), token)  # In a free slot, the token itself.
                other = signed(places[first])
                is_as_long = signed(places[first + ONE]) - other == length
                if (heads[first] == head) & (tails[first] == tail) & is_as_long and (
                    length <= 16 or _are_equal(octets, place, other, length)
                ):
                    break
                slot = (slot + ONE) & unsigned(size - 1)
            firsts[slot] = symbols[unsigned(written) + token] = first
            token += ONE
        written += count
    # The copy is smaller, and the next block can use the same memory for its work.
    return True, symbols[:written].copy()
