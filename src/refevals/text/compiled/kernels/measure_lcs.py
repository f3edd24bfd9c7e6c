"""The length of the longest common subsequence, for ROUGE-L."""

from typing import Any

import numpy as np

from refevals.text.compiled.kernels.common import (
    ONE,
    ZERO,
    advance_lcs,
    clear_positions,
    longest_row,
    mark_positions,
    signed,
)
from refevals.text.compiled.kernels.jit import Array, Offsets, Symbols, helper, kernel

# Beyond this many tokens, it pays to leave out those that only one side has.
_LONG = 256


@helper
def _keep_shared(tokens: Array, others: Array, masks: Array, kept: Array) -> int:
    """Write those tokens that the other text has too, and give their number."""
    for at in range(len(others)):
        masks[others[at]] = 1
    count = ZERO
    for at in range(len(tokens)):
        kept[count] = tokens[at]
        count += masks[tokens[at]]
    clear_positions(masks, others)
    return signed(count)


@helper
def _count_zeros(bits: Any) -> int:
    count, zeros = 0, ~bits
    while zeros:
        zeros &= zeros - ONE
        count += 1
    return count


@helper
def _length(output: Array, reference: Array, masks: Array, carries: Array) -> int:
    """Bit-parallel, in stripes of 64 output tokens, so that memory stays linear.

    Each step waits for the one before it, so a second stripe beside the first costs little.
    """
    carries[: len(reference)] = 0
    length, low_masks, high_masks = 0, masks[0], masks[1]
    for begin in range(0, len(output), 128):
        low_stripe, high_stripe = output[begin : begin + 64], output[begin + 64 : begin + 128]
        mark_positions(low_masks, low_stripe)
        mark_positions(high_masks, high_stripe)
        low = high = ~ZERO
        for at in range(len(reference)):
            low, carry = advance_lcs(low, low_masks[reference[at]], carries[at])
            high, carries[at] = advance_lcs(high, high_masks[reference[at]], carry)
        clear_positions(low_masks, low_stripe)
        clear_positions(high_masks, high_stripe)
        length += _count_zeros(low) + _count_zeros(high)
    return length


@kernel
def measure_lcs(symbols: Symbols, starts: Offsets, bounds: Offsets) -> Array:
    result = np.zeros(len(starts) - 1, np.int64)
    longest = longest_row(starts, bounds)
    masks, carries = np.zeros((2, longest), np.uint64), np.zeros(longest, np.uint64)
    ours, theirs = np.empty(longest, np.uint32), np.empty(longest, np.uint32)
    for row in range(len(bounds) - 1):
        for text in range(bounds[row] + 1, bounds[row + 1]):
            output = symbols[starts[bounds[row]] : starts[bounds[row] + 1]]
            reference = symbols[starts[text] : starts[text + 1]]
            if len(output) > _LONG:
                output = ours[: _keep_shared(output, reference, masks[0], ours)]
                reference = theirs[: _keep_shared(reference, output, masks[0], theirs)]
            result[text] = _length(output, reference, masks, carries)
    return result
