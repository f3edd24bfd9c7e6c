"""Precision and recall of the leaves of two structures."""

import math
import sys
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from refevals.data.case import Pair
from refevals.data.structured.layers import names
from refevals.data.structured.structure import FieldsReading
from refevals.metrics.alignment import Aligner, Leaf
from refevals.metrics.graders import FieldEvaluator
from refevals.metrics.pooled import PooledMetric, counts, faults, shown
from refevals.scoring.metric import Measurement
from refevals.scoring.options import SIGNED_IF_SET


@dataclass(frozen=True, kw_only=True)
class FieldF1(PooledMetric):
    """F1 of the leaves of two structures, with precision and recall in the metadata.

    It reads dicts, lists, Pydantic models, dataclasses, tool calls, and JSON inside a reply. Null,
    an absent field and an empty list are the same. Numbers match by value.

    Options:
        normalize: How texts are compared: "answer", "transcript", "light", "nfc" or "none".
        measure: Which of "f1", "precision" and "recall" is the score.
        ordered: Pair the items of lists by position, instead of for the most matches.
        fields: An evaluator for each of some dotted paths, as in {"items.summary": rouge_l}.
            Its score is the credit for that field.
    """

    name = "field_f1"
    reads = FieldsReading
    ordered: bool = False
    fields: Mapping[str, Callable[..., Any]] | None = field(default=None, metadata=SIGNED_IF_SET)

    def __post_init__(self) -> None:
        super().__post_init__()
        held = {each.path: each.evaluator for each in self._evaluators}
        object.__setattr__(self, "fields", held or None)  # A copy, and one that can be pickled.

    @cached_property
    def _evaluators(self) -> list[FieldEvaluator]:
        made = [FieldEvaluator.of(*each) for each in (self.fields or {}).items()]
        return sorted(made, key=lambda each: each.path)

    def settings(self) -> dict[str, Any]:
        if not self.fields:
            return super().settings()
        own = {f"fields.{each.path}": each.setting for each in self._evaluators}
        return super().settings() | {"fields": len(own)} | own

    def measure_pair(self, pair: Pair[Any]) -> Measurement:
        """The explanation is made here too, so that a field's judge is asked only once."""
        leaves = self._align(pair.output, pair)
        matches, ours, theirs = _count(leaves)
        notes = [self._about_unused_paths(leaves)] if self.fields else []
        if ours and theirs and not matches:
            notes.append(_about_unlike_shapes(leaves))
        if self.explain:
            notes.append(_explain(leaves))
        comment = " ".join(filter(None, notes))
        return Measurement(counts(matches, ours, theirs), comment or None, details=_by_path(leaves))

    def measure_unanswered(self, pair: Pair[Any]) -> Measurement:
        leaves = self._align(None, pair)
        return Measurement((False, 0, 0, len(leaves)), details=_by_path(leaves))

    def _align(self, output: Any, pair: Pair[Any]) -> list[Leaf]:
        graders = {each.path: each.grader(pair.case) for each in self._evaluators}
        return Aligner(self.normalize, self.ordered, graders).align(output, pair.references[0])

    def _about_unused_paths(self, leaves: Sequence[Leaf]) -> str | None:
        """A field may be optional, so only a path that looks like a slip is pointed out."""
        present = {leaf.path for leaf in leaves}
        others = present - set(self.fields or ())
        for path in (each.path for each in self._evaluators if each.path not in present):
            nested = [each for each in others if _ends_with(each, path) or _ends_with(path, each)]
            if meant := sorted(nested) or get_close_matches(path, others, 1, cutoff=0.85):
                return f"fields has {path!r}, which neither side has. Did you mean {meant[0]!r}?"
        return None


def _ends_with(path: str, ending: str) -> bool:
    return path.endswith(f".{ending}")


def _count(leaves: Sequence[Leaf]) -> tuple[float, int, int]:
    """The matches, the output's leaves and the reference's."""
    return (
        math.fsum([leaf.credit for leaf in leaves]),
        sum([leaf.output is not None for leaf in leaves]),
        sum([leaf.reference is not None for leaf in leaves]),
    )


def _by_path(leaves: Sequence[Leaf]) -> dict[str, Any]:
    """A row's details: each path's three counts, or only its credit if each side has it once."""
    groups = defaultdict(list)
    for leaf in leaves:
        groups[sys.intern(leaf.path)].append(leaf)  # All rows then share one copy of a path.
    details: dict[str, Any] = {}
    for path, (leaf, *others) in groups.items():
        is_single = not others and leaf.output is not None and leaf.reference is not None
        details[path] = leaf.credit if is_single else list(_count(groups[path]))
    return details


def counts_by_path(details: Mapping[str, Any]) -> dict[str, Sequence[float]]:
    """From a row's details: the matches, the output's leaves and the reference's."""
    return {
        path: each if isinstance(each, list) else (each, 1, 1) for path, each in details.items()
    }


def _about_unlike_shapes(leaves: Sequence[Leaf]) -> str | None:
    ours = dict.fromkeys(leaf.path or "(items)" for leaf in leaves if leaf.output is not None)
    theirs = dict.fromkeys(leaf.path or "(items)" for leaf in leaves if leaf.reference is not None)
    if ours.keys() & theirs:
        return None
    return (
        f"No field is on both sides: the output has {names(ours)}, and the reference "
        f"{names(theirs)}. If one is nested, select it with output_key or reference_key."
    )


def _explain(leaves: Sequence[Leaf]) -> str:
    groups: dict[str, list[str]] = {"Wrong": [], "Missing": [], "Extra": []}
    for leaf in leaves:
        place = f"{leaf.place:.100}"
        if leaf.output is None:
            groups["Missing"].append(f"{place} ({shown(leaf.reference)})")
        elif leaf.reference is None:
            groups["Extra"].append(f"{place} ({shown(leaf.output)})")
        elif leaf.credit < 1:
            credit = f", credit {leaf.credit:.2f}" if leaf.credit else ""
            values = f"{shown(leaf.output)} for {shown(leaf.reference)}"
            groups["Wrong"].append(f"{place} ({values}{credit})")
    return faults(groups) or "Every field matches."
