"""Texts as the arrays that kernels read."""

import struct
from collections.abc import Sequence
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from refevals.text.align import number_tokens
from refevals.text.compiled import kernel
from refevals.text.compiled.characters import Characters, code_points, lowering_table_of, table_of
from refevals.text.tokenize import Split, Tokenizer

Integers = NDArray[np.int64]


class Block(NamedTuple):
    """Some rows' tokens. A row's texts are its output and then its references."""

    symbols: NDArray[np.uint32]
    """For each token, the place in its row at which that token first occurs."""
    starts: Integers
    """Text t has symbols[starts[t]:starts[t + 1]]."""
    bounds: Integers
    """Row r has the texts from bounds[r] up to bounds[r + 1]."""

    def run(self, name: str, *arguments: Any) -> Integers:
        result: Integers = kernel(name)(*self, *arguments)
        return result


def block_of(texts: Sequence[str], bounds: Integers, tokenizer: Split) -> Block:
    if not isinstance(tokenizer, Tokenizer):
        rows = (texts[first:end] for first, end in pairwise(bounds.tolist()))
        numbers = [each for row in rows for each in number_tokens(map(tokenizer, row))]
        return Block(np.fromiter(chain.from_iterable(numbers), np.uint32), offsets(numbers), bounds)
    if tokenizer.only_lowers:
        block = split(*lay_out(texts), bounds, lowering_table_of(tokenizer))
        if block is not None:
            return block
    if tokenizer.prepare is not str:
        texts = list(map(tokenizer.prepare, texts))
    block = split(*lay_out(texts), bounds, table_of(tokenizer))
    assert block is not None  # No character is irregular in this table.
    return block


def block_of_row(texts: Sequence[str], tokenizer: Split) -> Block:
    return block_of(texts, np.array((0, len(texts)), np.int64), tokenizer)


def lay_out(texts: Sequence[str]) -> tuple[Characters, Integers]:
    return code_points("".join(texts)), offsets(texts)


def offsets(items: Sequence[Sequence[Any]]) -> Integers:
    """Where each item starts if they are laid end to end, and where the last one ends."""
    # np.fromiter is slower, and np.cumsum would hand the GIL to another thread and wait for it.
    ends = np.zeros(len(items) + 1, np.int64)
    struct.pack_into(f"{len(items)}q", ends.data, ends.itemsize, *accumulate(map(len, items)))
    return ends


def split(
    characters: Characters, starts: Integers, bounds: Integers, table: Characters
) -> Block | None:
    is_regular, symbols = kernel("split")(characters, starts, bounds, table)
    return Block(symbols, starts, bounds) if is_regular else None
