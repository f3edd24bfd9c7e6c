"""Tokens and counts for whole batches, from the kernels that the extra [fast] compiles."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, pairwise
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from refevals.text.align import number_tokens
from refevals.text.tokenize import Split, Tokenizer

Integers = NDArray[np.int64]

# Scoring this many characters in plain Python takes about as long as loading the kernels.
BREAK_EVEN = 300_000
_SYMBOLS_PER_THREAD = 50_000
_characters_seen = 0


def repays(characters: int) -> bool:
    """Whether to use the kernels. Small batches add up, as in a training loop."""
    global _characters_seen
    _characters_seen += characters
    return _characters_seen >= BREAK_EVEN and _kernels() is not None


@cache
def _kernels() -> ModuleType | None:
    try:
        from refevals.text.compiled import kernels
    except ImportError:
        return None
    return kernels


class Overlap(NamedTuple):
    """Clipped n-gram matches, with a column for each order."""

    each: Integers
    """Between each reference and its row's output."""
    joint: Integers
    """Between each output and all of its references at once."""


@dataclass
class Tokens:
    """The outputs' tokens and then the references', as numbers that are equal within a row."""

    symbols: NDArray[np.int32]
    starts: Integers
    lengths: Integers
    bounds: Integers
    _overlaps: dict[int, Overlap] = field(default_factory=dict)

    @property
    def output_lengths(self) -> Integers:
        return self.lengths[: len(self.bounds) - 1]

    @property
    def reference_lengths(self) -> Integers:
        return self.lengths[len(self.bounds) - 1 :]

    def overlap(self, max_order: int) -> Overlap:
        if max_order not in self._overlaps:
            overlap = Overlap(
                np.zeros((len(self.reference_lengths), max_order), np.int64),
                np.zeros((len(self.output_lengths), max_order), np.int64),
            )
            self.run("count_matches", *overlap)
            self._overlaps[max_order] = overlap
        return self._overlaps[max_order]

    def lcs_lengths(self) -> Integers:
        lengths = np.zeros_like(self.reference_lengths)
        self.run("measure_lcs", lengths)
        return lengths

    def lists(self) -> list[list[int]]:
        spans = zip(self.starts.tolist(), self.lengths.tolist(), strict=False)
        return [self.symbols[start : start + length].tolist() for start, length in spans]

    def run(self, name: str, *arguments: Any) -> None:
        """Run a kernel over all rows.

        The threads are our own because numba's are unsafe after a fork or under other threads.
        """
        kernel: Callable[..., None] = getattr(_kernels(), name)
        arguments = (self.symbols, self.starts, self.lengths, self.bounds, *arguments)
        rows = len(self.bounds) - 1
        threads = max(1, min(os.cpu_count() or 1, rows, len(self.symbols) // _SYMBOLS_PER_THREAD))
        own, *others = pairwise(rows * share // threads for share in range(threads + 1))
        with ThreadPoolExecutor(threads) as pool:
            futures = [pool.submit(kernel, *span, *arguments) for span in others]
            kernel(*own, *arguments)
        for future in futures:
            future.result()


def tokenize(texts: Iterable[str], tokenizer: Split, bounds: Integers) -> Tokens:
    if not isinstance(tokenizer, Tokenizer):
        numbers = number_tokens(map(tokenizer, texts))
        return _lay_out(np.fromiter(chain.from_iterable(numbers), np.int32), numbers, bounds)
    prepared = list(map(tokenizer.prepare, texts))
    characters = _code_points("".join(prepared))
    tokens = _lay_out(np.empty_like(characters), prepared, bounds)
    tokens.run("split", characters, _character_kinds(tokenizer))
    return tokens


def _lay_out(symbols: NDArray[np.int32], texts: list[Any], bounds: Integers) -> Tokens:
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    return Tokens(symbols, np.cumsum(lengths) - lengths, lengths, bounds)


def _code_points(text: str) -> NDArray[np.int32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<i4")


@cache
def _character_kinds(tokenizer: Tokenizer) -> NDArray[np.uint8]:
    from refevals.text.compiled.kernels import ALONE, CODE_POINTS, DASH, JOINED, POINT

    everything = np.arange(CODE_POINTS, dtype="<i4").tobytes().decode("utf-32-le", "surrogatepass")
    alone, joined = tokenizer.characters(everything)
    kinds = np.zeros(CODE_POINTS, np.uint8)
    kinds[_code_points(alone)] = ALONE
    kinds[_code_points(joined)] = JOINED
    if tokenizer.splits_points:
        kinds[_code_points(".,")] = POINT
        kinds[ord("-")] = DASH
    return kinds
