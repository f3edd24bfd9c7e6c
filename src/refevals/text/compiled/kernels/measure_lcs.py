"""The length of the longest common subsequence, for ROUGE-L."""

import numpy as np

from refevals.text.compiled.kernels.common import (
    ONE,
    ZERO,
    advance_lcs,
    clear_positions,
    longest_row,
    mark_positions,
)
from refevals.text.compiled.kernels.jit import Array, Offsets, Symbols, kernel


@kernel
def measure_lcs(symbols: Symbols, starts: Offsets, bounds: Offsets) -> Array:
    """Bit-parallel, in stripes of 64 output tokens, so that memory stays linear."""
    result = np.zeros(len(starts) - 1, np.int64)
    longest = longest_row(starts, bounds)
    masks, carries = np.zeros(longest, np.uint64), np.zeros(longest, np.uint64)
    for row in range(len(bounds) - 1):
        output = symbols[starts[bounds[row]] : starts[bounds[row] + 1]]
        for text in range(bounds[row] + 1, bounds[row + 1]):
            reference = symbols[starts[text] : starts[text + 1]]
            carries[: len(reference)] = 0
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
                    result[text] += 1
    return result
