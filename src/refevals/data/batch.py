"""Many rows' texts in flat lists, with the work on them that metrics can share."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from refevals.data.extract import NO_OUTPUT, Pair
from refevals.text import compiled
from refevals.text.normalize import NORMALIZERS, Normalization
from refevals.text.tokenize import Split


@dataclass
class Batch:
    outputs: list[str]
    references: list[str]
    bounds: NDArray[np.int64]
    """Row i owns references[bounds[i]:bounds[i + 1]]."""
    questions: Sequence[str | None]
    comments: dict[int, str] = field(default_factory=dict)
    errors: dict[int, Exception] = field(default_factory=dict)
    """Rows that could not be read. They stand in the lists as crashes, which cost nothing."""
    _tokens: dict[tuple[Normalization, Split], compiled.Tokens] = field(default_factory=dict)

    @classmethod
    def of(cls, pairs: Sequence[Pair]) -> "Batch":
        return cls(
            [pair.output for pair in pairs],
            [reference for pair in pairs for reference in pair.references],
            np.cumsum([0, *(len(pair.references) for pair in pairs)]),
            [pair.question for pair in pairs],
            {row: pair.comment for row, pair in enumerate(pairs) if pair.comment},
        )

    def __len__(self) -> int:
        return len(self.outputs)

    def __iter__(self) -> Iterator[Pair]:
        return map(self.pair, range(len(self)))

    def pair(self, row: int) -> Pair:
        references = self.references[self._bounds[row] : self._bounds[row + 1]]
        return Pair(self.outputs[row], references, self.questions[row], self.comments.get(row))

    @cached_property
    def _bounds(self) -> list[int]:
        return list(self.bounds.tolist())

    @cached_property
    def crashes(self) -> list[int]:
        return [row for row, comment in self.comments.items() if comment == NO_OUTPUT]

    @cached_property
    def rows(self) -> NDArray[np.int64]:
        """The row of each reference."""
        return np.repeat(np.arange(len(self)), np.diff(self.bounds))

    def best(self, merits: NDArray[Any]) -> NDArray[np.int64]:
        """For each row, the index of the first of its references with the highest merit."""
        if len(self.references) == len(self):
            return self.rows
        return np.lexsort((-merits, self.rows))[self.bounds[:-1]]

    def texts(self, normalize: Normalization) -> Iterable[str]:
        """The outputs, then the references."""
        return map(NORMALIZERS[normalize], chain(self.outputs, self.references))

    @cached_property
    def is_compiled(self) -> bool:
        return compiled.repays(sum(map(len, self.outputs)) + sum(map(len, self.references)))

    def tokens(self, tokenize: Split, normalize: Normalization = "none") -> compiled.Tokens:
        if (normalize, tokenize) not in self._tokens:
            tokens = compiled.tokenize(self.texts(normalize), tokenize, self.bounds)
            self._tokens[normalize, tokenize] = tokens
        return self._tokens[normalize, tokenize]
