"""A whole batch's tokens, in blocks that threads share out."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from refevals.text.compiled.answers import block_of_answers
from refevals.text.compiled.blocks import Block, Integers, block_of
from refevals.text.normalize import Normalization, normalize_many
from refevals.text.tokenize import WORDS, Split

Normalize = Normalization | Callable[[str], str]
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# A block's arrays should fit the processor's cache, yet be worth a call from Python.
_BLOCK_CHARACTERS = 100_000


class BySide(NamedTuple):
    outputs: Integers
    references: Integers


@dataclass
class Tokens:
    blocks: list[Block]
    _results: dict[tuple[Any, ...], BySide] = field(default_factory=dict)

    @cached_property
    def lengths(self) -> BySide:
        return self._by_side([block.starts[1:] - block.starts[:-1] for block in self.blocks])

    def run(self, name: str, *arguments: Any) -> BySide:
        """A kernel's lines of results. Metrics that ask for the same ones share them."""
        key = name, *arguments
        if key not in self._results:
            self._results[key] = self._by_side(in_threads(lambda b: b.run(*key), self.blocks))
        return self._results[key]

    def _by_side(self, parts: list[Integers]) -> BySide:
        lines = np.concatenate(parts)
        outputs, references = self._places
        return BySide(lines[outputs], lines[references])

    @cached_property
    def _places(self) -> tuple[Integers, Integers] | tuple[slice, slice]:
        """Where the outputs and the references are among all blocks' texts."""
        if all(len(block.starts) == 2 * len(block.bounds) - 1 for block in self.blocks):
            return slice(0, None, 2), slice(1, None, 2)  # Each row has one reference.
        sizes = np.concatenate([np.diff(block.bounds) for block in self.blocks])
        is_output = np.zeros(sizes.sum(), bool)
        is_output[sizes.cumsum() - sizes] = True
        return np.flatnonzero(is_output), np.flatnonzero(~is_output)


def normalized_block(
    texts: list[str], bounds: Integers, tokenize: Split, normalize: Normalize
) -> Block:
    if callable(normalize):
        return block_of(list(map(normalize, texts)), bounds, tokenize)
    if tokenize is WORDS and normalize in ("answer", "transcript"):
        return block_of_answers(texts, bounds, normalize)
    return block_of(normalize_many(texts, normalize), bounds, tokenize)


def cut_into_blocks(rows: int, characters: int) -> list[slice]:
    blocks = min(rows, characters // _BLOCK_CHARACTERS + 1)
    return [slice(rows * at // blocks, rows * (at + 1) // blocks) for at in range(blocks)]


def in_threads(work: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    """The threads are our own, because numba's are unsafe after a fork or under other threads."""
    helpers = min(os.cpu_count() or 1, len(items)) - 1
    if not helpers:
        return list(map(work, items))
    results: list[Any] = [None] * len(items)
    waiting = iter(list(enumerate(items)))  # Each step of a list's iterator is atomic.

    def take_turns() -> None:
        try:
            for at, item in waiting:
                results[at] = work(item)
        finally:
            list(waiting)  # After an error or Ctrl-C, leave nothing for the other threads.

    with ThreadPoolExecutor(helpers) as pool:
        futures = [pool.submit(take_turns) for _ in range(helpers)]
        take_turns()
    for future in futures:
        future.result()
    return results
