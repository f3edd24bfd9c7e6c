"""From characters to tokens, and from tokens to symbols."""

import numpy as np

from refevals.text.compiled.characters import ALONE, DASH, DIGIT, IRREGULAR, JOINED, POINT, SHIFT
from refevals.text.compiled.kernels.common import (
    ONE,
    ZERO,
    home,
    longest_row,
    signed,
    table_size,
    unsigned,
)
from refevals.text.compiled.kernels.jit import Array, CodePoints, Offsets, Symbols, helper, kernel

# A token's key is its characters read as a number in this base. Nine ASCII characters fit into
# 64 bits, so that such tokens are equal if their keys and lengths are. Others are compared in full.
_BASE = 129
_LONGEST_EXACT = 9
_FREE = 2**32 - 1


@helper
def _is_digit(text: Array, at: int, table: Array) -> bool:
    """The ends of a text count as digits, because sacrebleu's rules need a character there."""
    return at < 0 or at == len(text) or table[text[at]] & DIGIT != 0


@helper
def _find_tokens(
    text: Array, offset: int, table: Array, keys: Array, spans: Array, first: int
) -> tuple[int, int]:
    """Write each token's key and span, from index `first` on. A span is start << 32 | length.

    Gives the index after the last token, and all bits that the characters have in the table.
    """
    token = unsigned(first)
    key = span = bits = in_word = in_token = 0
    spaced_point = -2
    for at in range(len(text)):
        entry = signed(table[text[at]])
        if entry & POINT:
            # Marks are taken two at a time: one that was just spaced cannot space the next.
            if not _is_digit(text, at - 1, table) and spaced_point != at - 1:
                spaced_point = at
            entry |= JOINED if _is_digit(text, at + 1, table) and spaced_point != at else ALONE
        elif entry & DASH:
            entry |= ALONE if at > 0 and _is_digit(text, at - 1, table) else JOINED
        continues = in_word & entry
        keys[token], spans[token] = key, span
        token += unsigned(in_token ^ continues)
        kept = -continues  # All ones inside a word, and zero where a token starts.
        key = (key * _BASE & kept) + (entry >> SHIFT)
        span = (span & kept | (offset + at) << 32 & ~kept) + 1
        in_word, in_token = entry & JOINED, (entry | entry >> 1) & JOINED
        bits |= entry
    keys[token], spans[token] = key, span
    return signed(token) + in_token, bits


@helper
def _are_equal(characters: Array, table: Array, span: int, other: int) -> bool:
    difference = 0
    for at in range(span & _FREE):
        ours, theirs = characters[unsigned((span >> 32) + at)], characters[(other >> 32) + at]
        difference |= table[ours] ^ table[theirs]
    return difference >> SHIFT == 0


@kernel
def split(
    characters: CodePoints, starts: Offsets, bounds: Offsets, table: Symbols
) -> tuple[bool, Array]:
    """Give the symbols, and make `starts` count tokens where it counted characters.

    Gives False beside them, with its work unfinished, if it meets an irregular character.
    """
    symbols = np.empty(len(characters), np.uint32)
    longest = longest_row(starts, bounds)
    keys, spans = np.empty(longest + 1, np.int64), np.empty(longest + 1, np.int64)
    firsts = np.empty(table_size(longest), np.uint32)
    begin = written = signed(0)  # For a plain 0, numba would compile the helpers once more.
    for row in range(len(bounds) - 1):
        count = bits = signed(0)
        for text in range(bounds[row], bounds[row + 1]):
            end = starts[text + 1]
            count, found = _find_tokens(characters[begin:end], begin, table, keys, spans, count)
            starts[text + 1], begin = written + count, end
            bits |= found
        if bits & IRREGULAR:
            return False, symbols

        longest_exact = _LONGEST_EXACT if bits >> SHIFT < 128 else 1
        size = table_size(count)
        firsts[:size] = _FREE
        token = ZERO
        while token < unsigned(count):
            key, length = keys[token], spans[token] & _FREE
            slot = home(key, size)
            while True:
                first = min(unsigned(firsts[slot]), token)  # In a free slot, the token itself.
                if (keys[first] == key) & (spans[first] & _FREE == length) and (
                    length <= longest_exact
                    or first == token
                    or _are_equal(characters, table, spans[token], spans[first])
                ):
                    break
                slot = (slot + ONE) & unsigned(size - 1)
            firsts[slot] = symbols[unsigned(written) + token] = first
            token += ONE
        written += count
    # The copy is smaller, and the next block can use the same memory for its work.
    return True, symbols[:written].copy()
