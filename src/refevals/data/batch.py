"""A table as one reading sees it, in flat lists, with the work that metrics can share."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from refevals.data.case import Pair, State
from refevals.data.reading import Reading
from refevals.text import compiled
from refevals.text.normalize import NORMALIZERS, Normalization
from refevals.text.tokenize import Split

if TYPE_CHECKING:
    from refevals.data.table import Table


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
    _tokens: dict[tuple[Normalization, Split], compiled.Tokens] = field(default_factory=dict)

    @classmethod
    def of(cls, table: "Table", reading: Reading) -> "Batch":
        rows = reading.rows_to_read(table.outputs, table.references) if table.is_text else None
        pairs, errors = {}, {}
        for row in range(len(table)) if rows is None else sorted(rows):
            case = table.case(row)
            try:
                pairs[row] = reading(case)
            except Exception as error:  # A user's selector can raise anything.
                pairs[row], errors[row] = Pair("", [""], case, state=State.NO_ANSWER), error
        if rows is None:
            outputs = [pair.output for pair in pairs.values()]
            references = [each for pair in pairs.values() for each in pair.references]
            bounds = np.cumsum([0, *(len(pair.references) for pair in pairs.values())])
        else:
            outputs, references = list(table.outputs), list(table.references)
            bounds = np.arange(len(table) + 1)
            for row, pair in pairs.items():
                outputs[row], [references[row]] = pair.output, pair.references
        return cls(table, outputs, references, bounds, pairs, errors)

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
