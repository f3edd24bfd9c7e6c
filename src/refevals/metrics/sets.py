"""Precision and recall of two sets of items."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from refevals.data.case import Pair
from refevals.data.structured.json_values import join_path
from refevals.data.structured.structure import ItemsReading
from refevals.metrics.alignment import Aligner
from refevals.metrics.pooled import PooledMetric, counts, faults, shown
from refevals.scoring.metric import Measurement
from refevals.text.items import split_items

Items = dict[tuple[str, str], Any]
"""Each distinct item as it was written, by its list's path and its canonical form."""

_UNLIKE = (
    "One side has several named lists and the other has one list, so no item can match. "
    "Select a list with output_key or reference_key."
)


@dataclass(frozen=True, kw_only=True)
class SetF1(PooledMetric):
    """F1 of two sets of items, with precision and recall in the metadata.

    A side is a list, JSON, or a text with items at lines, bullets or commas. A repeat counts once.

    Options:
        normalize: How texts are compared: "answer", "transcript", "light", "nfc" or "none".
        measure: Which of "f1", "precision" and "recall" is the score.
    """

    name = "set_f1"
    reads = ItemsReading

    def measure_pair(self, pair: Pair[Any]) -> Measurement:
        ours, theirs = self._sets(pair)
        is_unlike = isinstance(pair.output, dict) != isinstance(pair.references[0], dict)
        comment = _UNLIKE if is_unlike and ours and theirs else None
        return Measurement(counts(len(ours.keys() & theirs), len(ours), len(theirs)), comment)

    def measure_unanswered(self, pair: Pair[Any]) -> Measurement:
        return Measurement((False, 0, 0, len(self._sets(pair)[1])))

    def explanation(self, pair: Pair[Any]) -> str:
        ours, theirs = self._sets(pair)
        groups = {"Missing": _only_in(theirs, ours), "Extra": _only_in(ours, theirs)}
        return faults(groups) or "The sets are equal."

    def _sets(self, pair: Pair[Any]) -> tuple[Items, Items]:
        # An item that is itself a list, such as a triple, has an order.
        form = Aligner(self.normalize, ordered=True).form

        def items(side: Any, other: Items) -> Items:
            if isinstance(side, str):
                side = split_items(side, lambda text: ("", form(text)) in other)
            return _items(side, "", form)

        [reference] = pair.references
        if isinstance(pair.output, str):
            theirs = items(reference, {})
            return items(pair.output, theirs), theirs
        ours = items(pair.output, {})
        return ours, items(reference, ours)


def _items(value: Any, path: str, form: Callable[[Any], str]) -> Items:
    items: Items = {}
    if isinstance(value, dict):
        for key, inside in value.items():
            items |= _items(inside, join_path(path, key), form)
        return items
    for item in value if isinstance(value, list) else [value]:
        if form(item) and not (isinstance(item, str) and not item.strip()):
            items.setdefault((path, form(item)), item)
    return items


def _only_in(items: Items, others: Items) -> list[str]:
    return [
        f"{shown(item)} in {path}" if path else shown(item)
        for (path, form), item in items.items()
        if (path, form) not in others
    ]
