"""The seeded random draws behind intervals and p-values.

They depend only on how many lines there are, so hundreds of small slices can share them.
"""

from collections.abc import Iterator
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
    return np.column_stack([np.bincount(groups, column) for column in lines.T])


def _blocks(count: int, random: np.random.Generator) -> Ints | None:
    """Very many lines are summed in random blocks, whose totals vary just as the lines' do."""
    return random.permutation(count) % _MOST_UNITS if count > _MOST_UNITS else None


def resampled_totals(lines: Floats) -> Floats:
    """The totals of many samples of the lines, each drawn with replacement."""
    samples = _small_samples if len(lines) <= _MOST_SHARED else _large_samples
    blocks, slabs = samples(len(lines))
    units = lines if blocks is None else sums_by(blocks, lines)
    return np.concatenate([slab.astype(float) @ units for slab in slabs])


def _samples(count: int) -> tuple[Ints | None, list[Bytes]]:
    """The lines' blocks, and how often each sample has each line or block."""
    random = np.random.default_rng(SEED)
    blocks, count, slabs = _blocks(count, random), min(count, _MOST_UNITS), []
    for _ in range(_SAMPLES // SLAB):
        # Each sample's draws get a range of their own, so that one call counts them all.
        draws = random.integers(count, size=(SLAB, count)) + np.arange(SLAB)[:, None] * count
        times_drawn = np.bincount(draws.ravel(), minlength=SLAB * count)
        slabs.append(times_drawn.reshape(SLAB, count).astype(np.uint8))
    return blocks, slabs


_small_samples = lru_cache(maxsize=100)(_samples)
_large_samples = lru_cache(maxsize=1)(_samples)  # Up to 10 MB, which a report's metrics share.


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
    blocks = _blocks(len(lines), random)
    lines = lines if blocks is None else sums_by(blocks, lines)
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
