"""The length of the longest common subsequence, for ROUGE-L."""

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
def _length(output: Array, reference: Array, masks: Array, carries: Array) -> int:
    """Bit-parallel, in stripes of 64 output tokens, so that memory stays linear."""
    carries[: len(reference)] = 0
    length = 0
    for begin in range(0, len(output), 64):
        stripe = output[begin : begin + 64]
        mark_positions(masks, stripe)
        flat = ~ZERO
        for at in range(len(reference)):
            flat, carries[at] = advance_lcs(flat, masks[reference[at]], carries[at])
        clear_positions(masks, stripe)
        rising = ~flat
        while rising:
            rising &= rising - ONE
            length += 1
    return length


@kernel
def measure_lcs(symbols: Symbols, starts: Offsets, bounds: Offsets) -> Array:
    result = np.zeros(len(starts) - 1, np.int64)
    longest = longest_row(starts, bounds)
    masks, carries = np.zeros(longest, np.uint64), np.zeros(longest, np.uint64)
    ours, theirs = np.empty(longest, np.uint32), np.empty(longest, np.uint32)
    for row in range(len(bounds) - 1):
        for text in range(bounds[row] + 1, bounds[row + 1]):
            output = symbols[starts[bounds[row]] : starts[bounds[row] + 1]]
            reference = symbols[starts[text] : starts[text + 1]]
            if len(output) > _LONG:
                output = ours[: _keep_shared(output, reference, masks, ours)]
                reference = theirs[: _keep_shared(reference, output, masks, theirs)]
            result[text] = _length(output, reference, masks, carries)
    return result
