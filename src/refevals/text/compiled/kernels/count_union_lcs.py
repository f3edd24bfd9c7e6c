"""The union of longest common subsequences, for ROUGE-Lsum. Ties break as in rouge-score."""

import numpy as np

from refevals.text.compiled.kernels.common import (
    ONE,
    ZERO,
    advance_lcs,
    clear_positions,
    longest_row,
    mark_positions,
    unsigned,
)
from refevals.text.compiled.kernels.jit import Array, Offsets, Symbols, helper, kernel

_MOST_COLUMNS = 2**22  # 32 MB


@helper
def _fill_columns(
    columns: Array, sentence: Array, outputs: Array, starts: Array, masks: Array, carries: Array
) -> None:
    """Align a reference sentence with each output sentence, 64 of its tokens at a time."""
    carries[: len(outputs)] = 0
    for stripe in range((len(sentence) + 63) // 64):
        tokens = sentence[64 * stripe : 64 * stripe + 64]
        mark_positions(masks, tokens)
        for text in range(len(starts) - 1):
            flat = ~ZERO
            for at in range(starts[text] - starts[0], starts[text + 1] - starts[0]):
                flat, carries[at] = advance_lcs(flat, masks[outputs[at]], carries[at])
                columns[stripe * len(outputs) + at] = flat
        clear_positions(masks, tokens)


@helper
def _walk_back(columns: Array, sentence: Array, outputs: Array, starts: Array, hit: Array) -> None:
    """Mark the tokens of a reference sentence that lie on its LCS with some output sentence."""
    for text in range(len(starts) - 1):
        theirs, ours = len(sentence) - 1, starts[text + 1] - starts[0] - 1
        while theirs >= 0 and ours >= starts[text] - starts[0]:
            is_match = sentence[unsigned(theirs)] == outputs[unsigned(ours)]
            column = columns[unsigned((theirs >> 6) * len(outputs) + ours)]
            is_flat = column >> unsigned(theirs & 63) & ONE != ZERO
            hit[unsigned(theirs)] |= is_match
            theirs -= is_match | is_flat
            ours -= is_match | (not is_flat)


@kernel
def count_union_lcs(symbols: Symbols, starts: Offsets, bounds: Offsets, divides: Offsets) -> Array:
    """Here a row's texts are an output's sentences and, from `divides` on, a reference's.

    The result has a line for each row: the hits and both lengths. The hits are -1 if a sentence
    is too long to align at once.
    """
    result = np.zeros((len(divides), 3), np.int64)
    longest = longest_row(starts, bounds)
    masks, carries = np.zeros(longest, np.uint64), np.zeros(longest, np.uint64)
    columns = np.zeros(min(longest * (longest // 64 + 1), _MOST_COLUMNS), np.uint64)
    hit, unused = np.zeros(longest, np.int64), np.zeros(longest, np.int64)
    for row in range(len(divides)):
        output_starts = starts[bounds[row] : divides[row] + 1]
        outputs = symbols[output_starts[0] : output_starts[-1]]
        result[row, 1] = len(outputs)
        result[row, 2] = starts[bounds[row + 1]] - starts[divides[row]]
        unused[: len(outputs) + result[row, 2]] = 0
        for at in range(len(outputs)):
            unused[outputs[at]] += 1
        for text in range(divides[row], bounds[row + 1]):
            sentence = symbols[starts[text] : starts[text + 1]]
            if (len(sentence) // 64 + 1) * len(outputs) > _MOST_COLUMNS:
                result[row, 0] = -1
                break
            hit[: len(sentence)] = 0
            _fill_columns(columns, sentence, outputs, output_starts, masks, carries)
            _walk_back(columns, sentence, outputs, output_starts, hit)
            for at in range(len(sentence)):
                taken = min(hit[at], unused[sentence[at]])
                unused[sentence[at]] -= taken
                result[row, 0] += taken
    return result
