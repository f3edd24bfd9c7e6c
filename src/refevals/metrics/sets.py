"""Precision and recall of two sets of items."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from refevals.data.case import Pair
from refevals.data.structured.json_values import join_path
from refevals.data.structured.structure import ItemsReading
from refevals.kinds.leaf import LeafReader
from refevals.metrics.alignment import Aligner
from refevals.metrics.faults import Fault, stored, under_headings
from refevals.metrics.likeness import Likeness
from refevals.metrics.pairing_limit import PairingLimit
from refevals.metrics.pooled import PooledMetric, counts
from refevals.scoring.metric import Measurement
from refevals.text.items import says_nothing, split_items

Items = dict[tuple[str, str], Any]
"""Each distinct item as it was written, by its list's path and its form."""

_UNLIKE = (
    "One side has several named lists and the other has one list, so no item can match. "
    "Select a list with output_key or reference_key."
)


@dataclass(frozen=True, kw_only=True)
class SetF1(PooledMetric):
    """F1 of two sets of items, with precision and recall in the metadata.

    A side is a list, JSON, or a text with items at lines, bullets or commas. A repeat counts once.

    Options:
        normalize: How texts are compared: "answer", "transcript", "spoken", "light", "nfc",
            "none", or a function of a text.
        measure: Which of "f1", "precision" and "recall" is the score.
    """

    name = "set_f1"
    reads = ItemsReading

    def measure_pair(self, pair: Pair[Any]) -> Measurement:
        likeness = self._likeness()
        ours, theirs = _sets(pair, likeness)
        faults = _faults(ours, theirs, likeness)
        matches = len(theirs) - sum(fault.kind == "missing" for fault in faults)
        is_unlike = isinstance(pair.output, dict) != isinstance(pair.references[0], dict)
        notes = [_UNLIKE] if is_unlike and ours and theirs else []
        if self.explain:
            notes.append(_explain(faults))
        statistics = counts(matches, len(ours), len(theirs))
        return Measurement(statistics, " ".join(notes) or None, details={"faults": stored(faults)})

    def measure_unanswered(self, pair: Pair[Any]) -> Measurement:
        likeness = self._likeness()
        faults = _faults({}, _sets(pair, likeness)[1], likeness)
        return Measurement((False, 0, 0, len(faults)), details={"faults": stored(faults)})

    def _likeness(self) -> Likeness:
        """An item that is itself a list, such as a triple, has an order."""
        return Likeness(LeafReader(self.normalize, of_items=True), ordered=True)


def _sets(pair: Pair[Any], likeness: Likeness) -> tuple[Items, Items]:
    form = partial(likeness.form, path="")

    def items(side: Any, other: Items) -> Items:
        if isinstance(side, str):
            known = {form(item) for (path, _), item in other.items() if not path}
            side = split_items(side, lambda text: form(text) in known)
        found: Items = {}
        for path, item in _listed(side, ""):
            if strict_form := form(item, strictly=True):
                found.setdefault((path, strict_form), item)
        return found

    [reference] = pair.references
    if isinstance(pair.output, str):
        theirs = items(reference, {})
        ours = items(pair.output, theirs)
    else:
        ours = items(pair.output, {})
        theirs = items(reference, ours)
    # "None" is an item only if the other side lists it.
    are_nothing = [
        isinstance(side, str) and says_nothing(side) for side in (pair.output, reference)
    ]
    if any(are_nothing) and (all(are_nothing) or not ours.keys() & theirs):
        return {} if are_nothing[0] else ours, {} if are_nothing[1] else theirs
    return ours, theirs


def _listed(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, inside in value.items():
            yield from _listed(inside, join_path(path, key))
    else:
        items = value if isinstance(value, list) else [value]
        yield from ((path, item) for item in items if not isinstance(item, str) or item.strip())


def _faults(ours: Items, theirs: Items, likeness: Likeness) -> list[Fault]:
    """Items that differ in form may still be equal, as "$5" and 5 are."""
    left: dict[str, tuple[list[Any], list[Any]]] = defaultdict(lambda: ([], []))
    for side, (items, others) in enumerate([(ours, theirs), (theirs, ours)]):
        for (path, form), item in items.items():
            if (path, form) not in others:
                left[path][side].append(item)
    faults = []
    for path, (extra, missing) in left.items():
        pairs = Aligner(likeness, PairingLimit(missing)).whole_items(extra, missing)
        pairs.pair_equal()
        faults += [Fault(path, None, None, None, missing[j]) for j in sorted(pairs.theirs)]
        faults += [Fault(path, None, None, extra[i], None) for i in sorted(pairs.ours)]
    return faults


def _explain(faults: list[Fault]) -> str:
    groups: dict[str, list[str]] = {"Missing": [], "Extra": []}
    for fault in faults:
        where = f" in {fault.path}" if fault.path else ""
        groups[fault.kind.capitalize()].append(fault.values + where)
    return under_headings(groups) or "The sets are equal."
