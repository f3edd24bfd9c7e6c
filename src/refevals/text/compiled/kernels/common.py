"""Steps that several kernels share.

numba notices only changes to a kernel's own file. After changing this one, delete __pycache__.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from refevals.text.compiled.kernels.jit import Array, helper

signed: Callable[[Any], int] = np.int64  # type: ignore[assignment]
unsigned: Callable[[Any], Any] = np.uint64
ZERO, ONE = unsigned(0), unsigned(1)
GOLDEN_RATIO = unsigned(0x9E3779B97F4A7C15)


@helper
def table_size(entries: int) -> int:
    """A power of two, for a hash table that stays at most a quarter full."""
    size = 16
    while size < 4 * entries:
        size *= 2
    return size


@helper
def home(key: int, size: int) -> Any:
    """Where a key's search starts in a hash table."""
    return (unsigned(key) * GOLDEN_RATIO >> unsigned(36)) & unsigned(size - 1)


@helper
def longest_row(starts: Array, bounds: Array) -> int:
    longest = 0
    for row in range(len(bounds) - 1):
        longest = max(longest, starts[bounds[row + 1]] - starts[bounds[row]])
    return longest


@helper
def mark_positions(masks: Array, stripe: Array) -> None:
    """Give each symbol a bit for each place that it has among at most 64 tokens."""
    for at in range(len(stripe)):
        masks[stripe[at]] |= ONE << unsigned(at)


@helper
def clear_positions(masks: Array, stripe: Array) -> None:
    for at in range(len(stripe)):
        masks[stripe[at]] = 0


@helper
def advance_lcs(flat: Any, mask: Any, carry: Any) -> tuple[Any, Any]:
    """Take in one token. `flat` has a bit for each position that adds nothing to the LCS."""
    matches = flat & mask
    total = flat + matches + carry
    return total | (flat ^ matches), (matches | flat & ~total) >> unsigned(63)
