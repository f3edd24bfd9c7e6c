"""The seeded random draws behind intervals and p-values.

They depend only on how many lines there are, so hundreds of small slices can share them.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from refevals.scoring.formulas import Floats

Ints = NDArray[np.int64]
Bytes = NDArray[np.uint8]

SEED = 2022
SLAB = 250
"""How many random draws are made at once."""
_SAMPLES = 2_000
_MOST_UNITS = 5_000
_MOST_SHARED = 200
_MOST_COINS_TO_REPEAT = 15  # With more, hardly two trials fall alike.


def sums_by(groups: Ints, lines: Floats) -> Floats:
    """A line for each group."""
    return np.array([np.bincount(groups, column) for column in lines.T]).T.copy()


def _few_enough(lines: Floats, random: np.random.Generator) -> Floats:
    """Very many lines are summed in random blocks, whose totals vary just as the lines' do."""
    if len(lines) <= _MOST_UNITS:
        return lines
    return sums_by(random.permutation(len(lines)) % _MOST_UNITS, lines)


def resampled_totals(lines: Floats) -> Floats:
    """The totals of many samples of the lines, each drawn with replacement."""
    slabs: Iterable[NDArray[np.integer]]
    if len(lines) <= _MOST_SHARED:
        slabs = _shared_times_drawn(len(lines))
    else:
        random = np.random.default_rng(SEED)
        lines = _few_enough(lines, random)
        slabs = _times_drawn(len(lines), random)
    return np.concatenate([slab.astype(float) @ lines for slab in slabs])


def _times_drawn(count: int, random: np.random.Generator) -> Iterator[Ints]:
    for _ in range(_SAMPLES // SLAB):
        # Each sample's draws get a range of their own, so that one call counts them all.
        draws = random.integers(count, size=(SLAB, count)) + np.arange(SLAB)[:, None] * count
        yield np.bincount(draws.ravel(), minlength=SLAB * count).reshape(SLAB, count)


@lru_cache(maxsize=100)
def _shared_times_drawn(count: int) -> list[Bytes]:
    return [slab.astype(np.uint8) for slab in _times_drawn(count, np.random.default_rng(SEED))]


class Tosses(NamedTuple):
    """Trials in which a coin is tossed for each of some lines."""

    coins: Bytes
    """A column for each trial. Each byte holds eight coins."""
    times: Ints | None
    """How many trials each column stands for, if not one."""
    random: np.random.Generator
    """As the tosses left it. It may be shared, so further draws need a copy."""

    def count(self, chosen: NDArray[np.bool_]) -> int:
        return int(np.count_nonzero(chosen) if self.times is None else self.times @ chosen)

    def sums(self, values: Floats) -> Floats:
        """For each trial, the sum of the values whose coins are heads."""
        padded = np.zeros(8 * len(self.coins))
        padded[: len(values)] = values
        sums = np.zeros(self.coins.shape[1])
        for by_byte, coins in zip(padded.reshape(-1, 8) @ _BITS, self.coins, strict=True):
            sums += by_byte.take(coins)
        return sums

    def totals(self, lines: Floats) -> Iterator[Floats]:
        """As `sums`, for whole lines, and for so few trials at a time that they stay in cache."""
        size = max(SLAB, min(8 * SLAB, 2**18 // (len(lines) + 1)))
        for start in range(0, self.coins.shape[1], size):
            heads = np.unpackbits(self.coins[:, start : start + size].T, axis=1, count=len(lines))
            yield (lines.T @ heads.astype(float).T).T  # Formulas work column by column.


_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[None], axis=0).astype(float)
"""The eight coins of each byte."""


def toss_for(lines: Floats, trials: int) -> tuple[Floats, Tosses]:
    """The lines, in blocks if they are very many, and a coin for each in each trial."""
    if len(lines) <= _MOST_COINS_TO_REPEAT:
        return lines, _distinct_tosses(len(lines), trials)
    if len(lines) <= _MOST_SHARED:
        return lines, _shared_tosses(len(lines) // 8 + 1, trials)
    random = np.random.default_rng(SEED)
    lines = _few_enough(lines, random)
    return lines, _tosses(len(lines) // 8 + 1, trials, random)


def _tosses(width: int, trials: int, random: np.random.Generator) -> Tosses:
    slabs = [
        random.integers(256, size=(SLAB, width), dtype=np.uint8) for _ in range(trials // SLAB)
    ]
    return Tosses(np.concatenate(slabs).T.copy(), None, random)


@lru_cache(maxsize=32)
def _shared_tosses(width: int, trials: int) -> Tosses:
    return _tosses(width, trials, np.random.default_rng(SEED))


@lru_cache(maxsize=32)
def _distinct_tosses(count: int, trials: int) -> Tosses:
    """A few coins can fall in only a few ways, and each needs to be scored only once."""
    tosses = _shared_tosses(count // 8 + 1, trials)
    heads = np.unpackbits(tosses.coins, axis=0, count=count)
    _, first, times = np.unique(
        2 ** np.arange(count) @ heads, return_index=True, return_counts=True
    )
    return Tosses(tosses.coins[:, first].copy(), times, tosses.random)
