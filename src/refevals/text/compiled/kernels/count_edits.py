"""Substitutions, deletions and insertions, for the error rates."""

import numpy as np

from refevals.text.compiled.kernels.common import (
    ONE,
    ZERO,
    clear_positions,
    longest_row,
    mark_positions,
    unsigned,
)
from refevals.text.compiled.kernels.jit import Array, Offsets, Symbols, helper, kernel
from refevals.text.edits import MOST_CELLS


@helper
def _fill_steps(
    reference: Array, output: Array, rises: Array, falls: Array, masks: Array, carries: Array
) -> None:
    """Myers' bit-parallel edit distance, in stripes of 64 reference tokens.

    For each stripe and output token, `rises` and `falls` get a bit for each reference token that
    makes the distance 1 more or 1 less. `carries` passes the same from stripe to stripe, in the
    other direction: 1 for a rise and 2 for a fall.
    """
    carries[: len(output)] = 1
    top = unsigned(63)
    for stripe in range((len(reference) + 63) // 64):
        tokens = reference[64 * stripe : 64 * stripe + 64]
        mark_positions(masks, tokens)
        rise, fall = ~ZERO, ZERO
        for at in range(len(output)):
            rose, fell = carries[at] & ONE, carries[at] >> ONE
            matches = masks[output[at]] | fell
            level = (((matches & rise) + rise) ^ rise) | matches | fall
            across_rise, across_fall = fall | ~(level | rise), level & rise
            carries[at] = across_rise >> top | (across_fall >> top) << ONE
            across_rise, across_fall = across_rise << ONE | rose, across_fall << ONE | fell
            rise, fall = across_fall | ~(level | across_rise), across_rise & level
            cell = unsigned(stripe * len(output) + at)
            rises[cell], falls[cell] = rise, fall
        clear_positions(masks, tokens)


@helper
def _walk_back(reference: Array, output: Array, rises: Array, falls: Array, counts: Array) -> None:
    """Of equally short alignments, this takes the one that rapidfuzz and so jiwer take."""
    theirs, ours = len(reference) - 1, len(output) - 1
    substitutions = aligned = 0
    while theirs >= 0 and ours >= 0:
        cell, bit = (theirs >> 6) * len(output) + ours, ONE << unsigned(theirs & 63)
        deletes = rises[unsigned(cell)] & bit != ZERO
        inserts = (not deletes) & (ours > 0) & (falls[unsigned(max(cell - 1, 0))] & bit != ZERO)
        aligns = not (deletes | inserts)
        aligned += aligns
        substitutions += aligns & (reference[unsigned(theirs)] != output[unsigned(ours)])
        theirs -= not inserts
        ours -= not deletes
    counts[0], counts[1], counts[2] = substitutions, len(reference) - aligned, len(output) - aligned


@kernel
def count_edits(symbols: Symbols, starts: Offsets, bounds: Offsets) -> Array:
    """A reference's line has the three counts, or -1 if the texts are too long to align at once."""
    result = np.zeros((len(starts) - 1, 3), np.int64)
    longest = longest_row(starts, bounds)
    masks, carries = np.zeros(longest, np.uint64), np.zeros(longest, np.uint64)
    cells = min(longest * longest, MOST_CELLS) // 64 + longest
    rises, falls = np.empty(cells, np.uint64), np.empty(cells, np.uint64)
    for row in range(len(bounds) - 1):
        for text in range(bounds[row] + 1, bounds[row + 1]):
            output = symbols[starts[bounds[row]] : starts[bounds[row] + 1]]
            reference = symbols[starts[text] : starts[text + 1]]
            if len(output) * len(reference) > MOST_CELLS:
                result[text, 0] = -1
                continue
            shorter, head, tail = min(len(output), len(reference)), 0, 0
            while head < shorter and output[head] == reference[head]:
                head += 1
            while head + tail < shorter and output[-1 - tail] == reference[-1 - tail]:
                tail += 1
            output = output[head : len(output) - tail]
            reference = reference[head : len(reference) - tail]
            _fill_steps(reference, output, rises, falls, masks, carries)
            _walk_back(reference, output, rises, falls, result[text])
    return result
