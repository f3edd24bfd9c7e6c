"""The rows to score. Lists, files and experiments all become a Table."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import takewhile
from operator import countOf, itemgetter
from typing import Any, cast

from refevals.data.batch import Batch
from refevals.data.case import Case
from refevals.data.plain_rows import bare_text
from refevals.data.reading import Reading
from refevals.data.serialise import MAX_CHARACTERS

# Long texts make for chunks of fewer rows, so that a chunk's memory stays bounded.
_CHARACTERS_PER_ROW = 1_000
_MEASURED_AT_ONCE = 256  # So many texts stay in the processor's cache.
_SAMPLED_ROWS = 500


@dataclass(eq=False)
class Table:
    """Lists with an item for each row.

    Before scoring, the first three hold the values as they were given. In a report they hold the
    texts that were read from those values, and the questions.
    """

    outputs: list[Any]
    references: list[Any]
    inputs: list[Any]
    ids: list[str] | None = None
    """Rows with the same id are repeats of one example."""
    attributes: dict[str, list[Any]] = field(default_factory=dict)
    """Further columns, as plain JSON values."""
    index: Any = None
    """The pandas index that the rows came with."""
    places: list[str] | None = None
    """Where each row is in its file, as in "Line 7"."""
    runs: list[Any] | None = None
    examples: list[Any] | None = None
    row_keys: list[str] | None = None
    whole_outputs: list[str | None] | None = None
    """In a report: the whole text, for an output of which only a part was read."""
    fingerprints: list[str | None] | None = None
    """In a report: of each reference as it was given, or None where that is the text itself."""
    run_addresses: list[dict[str, str] | None] | None = None
    """For rows of an experiment: where LangSmith keeps each run, so that scores can go there."""

    def __post_init__(self) -> None:
        self._batches: list[tuple[Reading, Batch]] = []

    def __len__(self) -> int:
        return len(self.outputs)

    def __iter__(self) -> Iterator[Case]:
        return map(self.case, range(len(self)))

    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle leaves the readings behind, which are large."""
        return vars(self) | {"_batches": []}

    def case(self, row: int) -> Case:
        if not (self.ids or self.attributes or self.runs or self.row_keys):
            return Case(self.outputs[row], self.references[row], self.inputs[row])
        return Case(
            self.outputs[row],
            self.references[row],
            self.inputs[row],
            self.ids[row] if self.ids else None,
            {name: values[row] for name, values in self.attributes.items()},
            self.runs[row] if self.runs else None,
            self.examples[row] if self.examples else None,
            self.row_keys[row] if self.row_keys else None,
        )

    def read(self, reading: Reading) -> Batch:
        """Each reading is worked out once, however many members ask for it."""
        rows = None
        for known, batch in self._batches:  # Not a dict, since a selector need not be hashable.
            if known == reading:
                return batch
            if known.with_citations() == reading:  # A row that it left unread is plain here too.
                rows = batch.pairs.keys()
        # The batch gets a copy: a reference back to this table would keep its tokens in memory.
        self._batches.append((reading, batch := Batch.of(copy(self), reading, rows)))
        return batch

    def take(self, rows: Sequence[int]) -> "Table":
        return self._cut(lambda values: [values[row] for row in rows], list(rows))

    def chunks(self, size: int) -> Iterator["Table"]:
        """The rows in order, at most `size` at a time, and fewer where their texts are long."""
        if len(self) > size:
            spans = [slice(start, start + size) for start in range(0, len(self), size)]
        elif len(self) > 1 and self.characters > size * _CHARACTERS_PER_ROW:
            spans = [slice(len(self) // 2), slice(len(self) // 2, None)]
        else:
            yield self
            return
        for span in spans:
            yield from self._cut(itemgetter(span), span).chunks(size)

    def _cut(self, cut: Callable[[list[Any]], list[Any]], positions: Any) -> "Table":
        columns = {each.name: getattr(self, each.name) for each in fields(self)}
        return replace(
            self,
            **{name: cut(values) for name, values in columns.items() if isinstance(values, list)},
            attributes={name: cut(values) for name, values in self.attributes.items()},
            index=None if self.index is None else self.index[positions],
        )

    @property
    def is_text(self) -> bool:
        """Whether every output and every reference is a string within the size limit."""
        return self._text_size is not None

    @cached_property
    def plain_texts(self) -> tuple[tuple[list[str], list[str]] | None, set[int]]:
        """Both sides as texts, if the references are bare or under one key, as LangSmith has them.

        Then come the rows whose output is no such text, and which stand in the list as "".
        """
        if self.is_text:
            return (self.outputs, self.references), set()
        references = [*takewhile(lambda text: text is not None, map(bare_text, self.references))]
        if len(references) < len(self):
            return None, set()
        outputs = list(map(bare_text, self.outputs))
        unusual = {row for row, text in enumerate(outputs) if text is None}
        return ([text or "" for text in outputs], cast(list[str], references)), unusual

    @cached_property
    def characters(self) -> int:
        """The size of the outputs and references together, which is rough unless they are text."""
        if self._text_size is not None:
            return self._text_size
        texts, unusual = self.plain_texts
        if texts and not unusual:
            return sum(sum(map(len, side)) for side in texts)
        step = len(self) // _SAMPLED_ROWS | 1  # Odd, since rows of two kinds often alternate.
        return step * _rough_length(self.outputs[::step] + self.references[::step], depth=3)

    @cached_property
    def _text_size(self) -> int | None:
        """Taken only once, because each pass over the texts is felt in a fast batch."""
        size = 0
        for side in self.outputs, self.references:
            for start in range(0, len(side), _MEASURED_AT_ONCE):
                piece = side[start : start + _MEASURED_AT_ONCE]
                if countOf(map(type, piece), str) < len(piece):
                    return None
                size += (length := sum(map(len, piece)))
                if length > MAX_CHARACTERS and max(map(len, piece)) > MAX_CHARACTERS:
                    return None
        return size if self.outputs else None


def _rough_length(value: Any, depth: int) -> int:
    if not (depth and isinstance(value, dict | list)):
        return 0
    items = value.values() if isinstance(value, dict) else value
    return sum(
        [len(each) if type(each) is str else _rough_length(each, depth - 1) for each in items]
    )
