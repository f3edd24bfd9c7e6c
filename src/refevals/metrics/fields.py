"""Precision and recall of the leaves of two structures."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from refevals.data.case import Pair
from refevals.data.opener import names
from refevals.data.structured.structure import FieldsReading
from refevals.kinds.leaf import LeafReader
from refevals.metrics.alignment import Aligner, Alignment
from refevals.metrics.faults import Fault, stored, under_headings
from refevals.metrics.graders import GradedFields
from refevals.metrics.likeness import Likeness
from refevals.metrics.pairing_limit import PairingLimit
from refevals.metrics.paths import about_a_slip, as_names, plain_path, without
from refevals.metrics.pooled import PooledMetric, counts
from refevals.scoring.metric import Measurement
from refevals.scoring.options import SIGNED_IF_SET


@dataclass(frozen=True, kw_only=True)
class FieldF1(GradedFields, PooledMetric):
    """F1 of the leaves of two structures, with precision and recall in the metadata.

    It reads dicts, lists, Pydantic models, dataclasses, tool calls, and JSON inside a reply. Null,
    an absent field and an empty list are the same. Numbers, amounts and dates match by value.

    Options:
        normalize: How texts are compared: "answer", "transcript", "spoken", "light", "nfc",
            "none", or a function of a text.
        measure: Which of "f1", "precision" and "recall" is the score.
        ordered: Pair the items of lists by position, instead of for the most matches. A list of
            dotted paths does so only there.
        ignore: Dotted paths that count on neither side, as in ["id", "items.note"].
        fields: An evaluator for each of some dotted paths, as in {"items.summary": rouge_l}.
            Its score is the credit for that field.
    """

    name = "field_f1"
    reads = FieldsReading
    ordered: bool | Sequence[str] = False
    ignore: Sequence[str] | None = field(default=None, metadata=SIGNED_IF_SET)

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "ignore", as_names("ignore", self.ignore or (), "id") or None)
        if not isinstance(self.ordered, bool):
            object.__setattr__(self, "ordered", as_names("ordered", self.ordered, "stops") or False)

    def measure_pair(self, pair: Pair[Any]) -> Measurement:
        """The explanation is made here too, so that a field's judge is asked only once."""
        found, ignored = self._align(pair.output, pair)
        details = _details(found)
        matches, ours, theirs = found.credit, len(found.right), len(found.right)
        for fault in found.faults:
            ours += fault.output is not None
            theirs += fault.reference is not None
        notes = self._about_slips(details, found, ignored) if self.fields or self.ignore else []
        if ours and theirs and not matches:
            notes.append(_about_unlike_shapes(found))
        if self.explain:
            notes.append(_explain(found))
        comment = " ".join(filter(None, notes)) or None
        return Measurement(counts(matches, ours, theirs), comment, details=details)

    def measure_unanswered(self, pair: Pair[Any]) -> Measurement:
        found, _ = self._align(None, pair)
        return Measurement((False, 0, 0, len(found.faults)), details=_details(found))

    @cached_property
    def _ignored(self) -> set[str]:
        return set(map(plain_path, self.ignore or ()))

    @cached_property
    def _ordered(self) -> bool | set[str]:
        return self.ordered if isinstance(self.ordered, bool) else {*map(plain_path, self.ordered)}

    def _align(self, output: Any, pair: Pair[Any]) -> tuple[Alignment, set[str]]:
        """With those paths of `ignore` that either side has."""
        sides, ignored = (output, pair.references[0]), set[str]()
        if self.ignore:
            sides = tuple(without(side, self._ignored, ignored) for side in sides)
        likeness = Likeness(LeafReader(self.normalize), self._ordered, self.graders(pair.case))
        limit = PairingLimit(sides[1], is_graded=bool(self.fields))
        return Aligner(likeness, limit).align(*sides), ignored

    def _about_slips(
        self, details: Mapping[str, Any], found: Alignment, ignored: set[str]
    ) -> list[str | None]:
        graded, present = set(self.fields or ()), details["fields"].keys()
        at_fault = {fault.path for fault in found.faults}
        return [
            about_a_slip("fields", sorted(graded - present), present - graded),
            about_a_slip("ignore", sorted(self._ignored - ignored), at_fault),
        ]


def _details(found: Alignment) -> dict[str, Any]:
    """Each path has three counts, or only its credit if each side has it once."""
    fields: dict[str, Any] = {}
    for path in map(sys.intern, found.right):  # All rows then share one copy of a path.
        fields[path] = (_spelt_out(fields[path])[0] + 1,) * 3 if path in fields else 1
    for path, _, _, output, reference, credit in found.faults:
        matches, ours, theirs = _spelt_out(fields[path]) if path in fields else (0, 0, 0)
        total = matches + credit, ours + (output is not None), theirs + (reference is not None)
        fields[sys.intern(path)] = total[0] if total[1] == total[2] == 1 else total
    return {"fields": fields, "faults": stored(found.faults)}


def _spelt_out(count: float | Sequence[float]) -> Sequence[float]:
    return (count, 1, 1) if isinstance(count, (int, float)) else count


def _has_faults(details: Mapping[str, Any]) -> bool:
    """Reports of format 2 have the counts alone, with the paths as their keys."""
    return isinstance(details.get("fields"), dict)


def stored_faults(details: Mapping[str, Any]) -> list[Fault] | None:
    return list(map(Fault._make, details["faults"])) if _has_faults(details) else None


def counts_by_path(details: Mapping[str, Any]) -> dict[str, Sequence[float]]:
    """From a row's details: the matches, the output's leaves and the reference's."""
    fields = details["fields"] if _has_faults(details) else details
    return {path: _spelt_out(each) for path, each in fields.items()}


def _about_unlike_shapes(found: Alignment) -> str | None:
    ours = dict.fromkeys(each.path or "(items)" for each in found.faults if each.kind != "missing")
    theirs = dict.fromkeys(each.path or "(items)" for each in found.faults if each.kind != "extra")
    if ours.keys() & theirs:
        return None
    return (
        f"No field is on both sides: the output has {names(ours)}, and the reference "
        f"{names(theirs)}. If one is nested, select it with output_key or reference_key."
    )


def _explain(found: Alignment) -> str:
    groups: dict[str, list[str]] = {"Wrong": [], "Missing": [], "Extra": []}
    for fault in found.faults:
        groups[fault.kind.capitalize()].append(f"{fault.place} ({fault.values})")
    return under_headings(groups) or "Every field matches."
