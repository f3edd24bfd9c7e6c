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
_EIGHT, _HELD = unsigned(8), unsigned(16)
_MASKS = np.array([256 ** min(max(count, 0), 8) - 1 for count in range(-8, 17)], np.uint64)
"""Item 8 + n keeps the first n bytes of eight."""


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
def _octet(octets: Array, place: int, end: int) -> Any:
    """Eight bytes of a token, with zeros from its end on."""
    return octets[unsigned(place)] & _MASKS[unsigned(8 + min(end - place, 8))]


@helper
def _digest(octets: Array, place: int, end: int) -> Any:
    """Its first byte is zero and its last is not, unlike any eight bytes of a token."""
    digest = ZERO
    for at in range(place, end, 8):
        digest = (digest ^ digest >> unsigned(32) ^ _octet(octets, at, end)) * GOLDEN_RATIO
    return digest & ~unsigned(255) | ONE << unsigned(63)


@helper
def _are_equal(octets: Array, places: Array, token: Any, other: Any) -> bool:
    ours, our_end = signed(places[token]), signed(places[token + ONE])
    theirs, their_end = signed(places[other]), signed(places[other + ONE])
    if our_end - ours != their_end - theirs:
        return False
    difference = ZERO
    for at in range(8, our_end - ours, 8):
        difference |= _octet(octets, ours + at, our_end) ^ _octet(octets, theirs + at, their_end)
    return bool(difference == ZERO)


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
            place = unsigned(places[token])
            length = unsigned(places[token + ONE]) - place
            # Two numbers hold a token of up to 16 bytes. A longer one is compared in full.
            held = min(length, _HELD)
            head = octets[place] & _MASKS[held + _EIGHT]
            tail = octets[place + _EIGHT] & _MASKS[held]
            if length > _HELD:
                tail = _digest(octets, signed(place) + 8, signed(place + length))
            heads[token], tails[token] = head, tail
            key = head + unsigned(3) * tail
            slot = home(key ^ key >> unsigned(32), size)
            while True:
                first = min(unsigned(firsts[slot]), token)  # In a free slot, the token itself.
                if heads[first] ^ head | tails[first] ^ tail == ZERO and (
                    length <= _HELD or _are_equal(octets, places, token, first)
                ):
                    break
                slot = (slot + ONE) & unsigned(size - 1)
            firsts[slot] = symbols[unsigned(written) + token] = first
            token += ONE
        written += count
    # The copy is smaller, and the next block can use the same memory for its work.
    return True, symbols[:written].copy()
