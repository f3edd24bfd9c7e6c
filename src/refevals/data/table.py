"""Columns of values as users give them, checked and cut into chunks."""

from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from refevals._errors import InputError, require
from refevals.data.batch import Batch
from refevals.data.extract import NO_OUTPUT, Pair, Selector, extract
from refevals.data.serialise import MAX_CHARACTERS

# Long texts make for chunks of fewer rows, so that a chunk's memory stays bounded.
_CHARACTERS_PER_ROW = 1_000


def as_list(values: Any, name: str) -> list[Any]:
    is_table = hasattr(values, "columns")
    if (
        is_table
        or isinstance(values, str | bytes | Mapping | Set)
        or not isinstance(values, Iterable)
    ):
        raise InputError(
            f"{name} must be a list, a column or another ordered iterable with an item for each "
            f"row, not {type(values).__name__}. For one row, put it in a list."
        )
    return list(values)


@dataclass
class Rows:
    """Each way of selecting the values' texts is worked out once."""

    outputs: list[Any]
    references: list[Any]
    inputs: list[Any]
    _batches: list[tuple[tuple[Selector, Selector], Batch]] = field(default_factory=list)

    @classmethod
    def of(cls, predictions: Any, references: Any, inputs: Any) -> "Rows":
        outputs = as_list(predictions, "predictions")
        rows = cls(
            outputs,
            as_list(references, "references"),
            [None] * len(outputs) if inputs is None else as_list(inputs, "inputs"),
        )
        for name, column in ("references", rows.references), ("inputs", rows.inputs):
            require(
                len(column) == len(outputs),
                f"predictions and {name} differ in length: {len(outputs):,} and {len(column):,}. "
                "Give one for each row; alternative references go in a list within their row.",
            )
        require(outputs, "There are no rows to score: predictions and references are empty.")
        return rows

    def __len__(self) -> int:
        return len(self.outputs)

    def __iter__(self) -> Iterator[tuple[Any, Any, Any]]:
        return zip(self.outputs, self.references, self.inputs, strict=True)

    def chunks(self, size: int) -> Iterator["Rows"]:
        if len(self) > size:
            for start in range(0, len(self), size):
                yield from self._slice(slice(start, start + size)).chunks(size)
        elif len(self) > 1 and self._characters > size * _CHARACTERS_PER_ROW:
            for half in slice(len(self) // 2), slice(len(self) // 2, None):
                yield from self._slice(half).chunks(size)
        else:
            yield self

    def _slice(self, span: slice) -> "Rows":
        return Rows(self.outputs[span], self.references[span], self.inputs[span])

    @cached_property
    def _are_texts(self) -> bool:
        return {*map(type, self.outputs), *map(type, self.references)} == {str}

    @cached_property
    def _characters(self) -> int:
        return sum(map(len if self._are_texts else _rough_length, self.outputs + self.references))

    def batch(self, output_key: Selector = None, reference_key: Selector = None) -> Batch:
        keys = output_key, reference_key
        for known_keys, batch in self._batches:
            if known_keys == keys:
                return batch
        if keys == (None, None) and self._need_no_extraction():
            batch = Batch(self.outputs, self.references, np.arange(len(self) + 1), self.inputs)
        else:
            batch = self._extract(*keys)
        self._batches.append((keys, batch))
        return batch

    def _need_no_extraction(self) -> bool:
        return (
            self._are_texts
            and set(map(type, self.inputs)) <= {str, type(None)}
            and max(map(len, self.outputs + self.references)) <= MAX_CHARACTERS
        )

    def _extract(self, output_key: Selector, reference_key: Selector) -> Batch:
        pairs, errors = [], {}
        for row, values in enumerate(self):
            try:
                pairs.append(extract(*values, output_key, reference_key))
            except Exception as error:  # A user's selector can raise anything.
                pairs.append(Pair("", [""], comment=NO_OUTPUT))
                errors[row] = error
        batch = Batch.of(pairs)
        batch.errors = errors
        return batch


def _rough_length(value: Any, depth: int = 2) -> int:
    if isinstance(value, dict | list) and depth:
        items = value.values() if isinstance(value, dict) else value
        return sum(_rough_length(item, depth - 1) for item in items)
    return len(value) if isinstance(value, str) else 0
