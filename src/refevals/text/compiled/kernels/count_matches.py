"""Clipped n-gram matches, for BLEU, chrF, ROUGE-1, ROUGE-2 and token F1."""

from typing import Any

import numpy as np

from refevals.text.compiled.kernels.common import (
    ONE,
    home,
    longest_row,
    signed,
    table_size,
    unsigned,
)
from refevals.text.compiled.kernels.jit import Array, Number, Offsets, Symbols, helper, kernel

_FREE = -1


@helper
def _slot(keys: Array, size: int, key: int) -> Any:
    """The slot that holds a key, or else the free one where it belongs."""
    slot = home(key, size)
    while min(unsigned(keys[slot] ^ key), unsigned(keys[slot] ^ _FREE)):
        slot = (slot + ONE) & unsigned(size - 1)
    return slot


@kernel
def count_matches(symbols: Symbols, starts: Offsets, bounds: Offsets, orders: Number) -> Array:
    """A reference's line has its matches by order. An output's has those with all references.

    Each n-gram has a slot in which it is counted. A symbol is its own slot. A longer n-gram is
    looked up by its prefix's slot and its last symbol, which is exact at any order. Only n-grams
    that both sides have stay alive for the next order.
    """
    result = np.zeros((len(starts) - 1, orders), np.int64)
    longest = longest_row(starts, bounds)
    # For each live n-gram: where its last token is, and its slot.
    places, slots = np.empty(longest + 1, np.uint32), np.empty(longest + 1, np.uint32)
    live = np.empty(len(starts), np.int64)  # Where each text's live n-grams begin in those two.
    keys = np.empty(table_size(longest), np.int64)
    # For each slot: its count in the output, in this reference, and in any reference.
    wanted, seen = np.empty(len(keys), np.uint32), np.empty(len(keys), np.uint32)
    most = np.empty(len(keys), np.uint32)

    for row in range(len(bounds) - 1):
        output, end = bounds[row], bounds[row + 1]
        tokens = symbols[starts[output] : starts[end]]
        for text in range(output, end + 1):
            live[text] = starts[text] - starts[output]
        for at in range(len(tokens)):
            places[at], slots[at] = at, tokens[at]

        size = len(tokens)
        for order in range(orders):
            if order:
                size = table_size(live[output + 1])
                keys[:size] = _FREE
            wanted[:size] = 0
            most[:size] = 0
            for at in range(live[output + 1]):
                if order:
                    key = signed(slots[at]) << 32 | tokens[places[at]]
                    slots[at] = _slot(keys, size, key)
                    keys[slots[at]] = key
                wanted[slots[at]] += 1

            together = 0
            for text in range(output + 1, end):
                seen[:size] = 0
                matches = 0
                for at in range(unsigned(live[text]), unsigned(live[text + 1])):
                    slot = unsigned(slots[at])
                    if order:
                        key = signed(slot) << 32 | tokens[places[at]]
                        slots[at] = slot = _slot(keys, size, key)
                    count = signed(seen[slot]) + 1
                    is_match = count <= wanted[slot]
                    matches += is_match
                    together += is_match & (count > most[slot])
                    seen[slot], most[slot] = count, max(signed(most[slot]), count)
                result[text, order] = matches
            result[output, order] = together
            if not together or order + 1 == orders:
                break

            kept = begin = 0
            for text in range(output, end):
                text_end = starts[text + 1] - starts[output]
                for at in range(unsigned(begin), unsigned(live[text + 1])):
                    place, slot = signed(places[at]) + 1, unsigned(slots[at])
                    places[unsigned(kept)], slots[unsigned(kept)] = place, slot
                    kept += (place < text_end) & (wanted[slot] > 0) & (most[slot] > 0)
                begin, live[text + 1] = live[text + 1], kept
    return result
