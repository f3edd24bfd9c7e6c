"""A table as one reading sees it, in flat lists, with the work that metrics can share."""

from collections.abc import Callable, Set
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from refevals.data.case import Pair, State
from refevals.data.reading import Reading
from refevals.text import compiled
from refevals.text.compiled.blocks import Integers
from refevals.text.compiled.tokens import (
    Normalize,
    Tokens,
    cut_into_blocks,
    in_threads,
    normalized_block,
)
from refevals.text.normalize import Normalization, normalize_many
from refevals.text.tokenize import Split

if TYPE_CHECKING:
    from refevals.data.table import Table

_Result = TypeVar("_Result")


@dataclass
class Batch:
    table: "Table"
    outputs: list[Any]
    references: list[Any]
    bounds: NDArray[np.int64]
    """Row i owns references[bounds[i]:bounds[i + 1]]."""
    pairs: dict[int, Pair[Any]]
    """The rows that had to be read. All others are plain text, and are scored as they are."""
    errors: dict[int, Exception]
    """Rows that could not be read. They stand in the lists as empty texts, which cost nothing."""
    plain_texts: tuple[list[str], list[str]] | None = None
    """The outputs and references before reading, if each row has one reference, which is text."""
    _texts: dict[str, list[str]] = field(default_factory=dict)
    _tokens: dict[tuple[Split, Normalize], Tokens] = field(default_factory=dict)

    @classmethod
    def of(cls, table: "Table", reading: Reading, rows: Set[int] | None = None) -> "Batch":
        """`rows` spares the search for those that are not plain text, if they are known."""
        texts, unusual = table.plain_texts if reading.keeps_plain_text else (None, set())
        if texts is not None and rows is None:
            rows = reading.rows_to_read(*texts) | unusual
        pairs, errors = {}, {}
        for row in range(len(table)) if rows is None else sorted(rows):
            case = table.case(row)
            try:
                pairs[row] = reading(case)
            except Exception as error:  # A user's selector can raise anything.
                pairs[row], errors[row] = Pair("", [""], case, state=State.NO_ANSWER), error
        if texts is None:
            outputs = [pair.output for pair in pairs.values()]
            references = [each for pair in pairs.values() for each in pair.references]
            bounds = np.cumsum([0, *(len(pair.references) for pair in pairs.values())])
        else:
            outputs, references = map(list, texts)
            bounds = np.arange(len(table) + 1)
            for row, pair in pairs.items():
                outputs[row], [references[row]] = pair.output, pair.references
        return cls(table, outputs, references, bounds, pairs, errors, texts)

    def __len__(self) -> int:
        return len(self.outputs)

    def pair(self, row: int) -> Pair[Any]:
        if row in self.pairs:
            return self.pairs[row]
        return Pair(self.outputs[row], [self.references[row]], self.table.case(row))

    @cached_property
    def rows(self) -> NDArray[np.int64]:
        """The row of each reference."""
        return np.repeat(np.arange(len(self)), np.diff(self.bounds))

    def best(self, merits: NDArray[Any]) -> NDArray[np.int64]:
        """For each row, the index of the first of its references with the highest merit."""
        if len(self.references) == len(self):
            return self.rows
        return np.lexsort((-merits, self.rows))[self.bounds[:-1]]

    def texts(self, normalize: Normalization) -> list[str]:
        """The outputs, then the references. Metrics share the list, so they must not change it."""
        if not isinstance(normalize, str):  # A user's function need not be hashable.
            return normalize_many(self.outputs + self.references, normalize)
        if normalize not in self._texts:
            self._texts[normalize] = normalize_many(self.outputs + self.references, normalize)
        return self._texts[normalize]

    def repays(self, kernel: str, effort: int = 1) -> bool:
        """Whether to use a kernel, for work that plain Python does `effort` times as slowly."""
        return compiled.repays(kernel, effort * self._characters)

    def tokens(self, tokenize: Split, normalize: Normalize = "none") -> Tokens:
        if (tokenize, normalize) not in self._tokens:
            work = partial(normalized_block, tokenize=tokenize, normalize=normalize)
            work([], np.zeros(1, np.int64))  # Build its tables here, and not once in each thread.
            self._tokens[tokenize, normalize] = Tokens(self.in_blocks(work))
        return self._tokens[tokenize, normalize]

    def in_blocks(self, work: Callable[[list[str], Integers], _Result]) -> list[_Result]:
        """Share the rows out among threads. `work` gets a `Block`'s texts and its bounds."""

        def work_on(rows: slice) -> _Result:
            outputs, bounds = self.outputs[rows], self.bounds[rows.start : rows.stop + 1]
            if len(self.references) == len(self):
                texts = outputs * 2
                texts[::2], texts[1::2] = outputs, self.references[rows]
            else:
                texts = []
                for output, (first, end) in zip(outputs, pairwise(bounds.tolist()), strict=True):
                    texts += output, *self.references[first:end]
            return work(texts, bounds - bounds[0] + np.arange(len(bounds)))

        return in_threads(work_on, cut_into_blocks(len(self), self._characters))

    @cached_property
    def _characters(self) -> int:
        if self.table.is_text:
            return self.table.characters
        return sum(map(len, self.outputs)) + sum(map(len, self.references))
