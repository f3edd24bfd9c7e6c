"""Whether a reply gives the right class label, and the counts behind each class's F1."""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple

from refevals._errors import InputError, require
from refevals.data.case import Pair
from refevals.data.structured.json_values import as_key
from refevals.data.structured.label import LabelReading
from refevals.kinds.choice.labels import canonical_label, committed_label
from refevals.kinds.choice.mentions import denial_in_an_unread_row, with_what_was_not_read
from refevals.scoring.column import Column
from refevals.scoring.explain import listing, quote
from refevals.scoring.formulas import f_measure
from refevals.scoring.metric import Measurement, Metric
from refevals.scoring.options import SIGNED_IF_SET
from refevals.text.tokenize import WORDS

_LONGEST_LABEL = 100
"""Without `labels`, a longer reply that is wrong is not kept as a label."""
_NO_LABEL = "The reply commits to none of the labels, or to several."
_PASS_LABELS = "The reply says more than a label. Pass labels=[...] to find the one it commits to."

Confusions = Counter[tuple[str, str | None]]
"""How many rows have each reference label and output label. None is a reply with no label."""


@dataclass(frozen=True, kw_only=True)
class LabelMatch(Metric):
    """Whether the reply's label is the reference's.

    Case, punctuation and Markdown are forgiven, and booleans equal yes and no.

    Options:
        labels: All the labels, as a list or an Enum. With them, a wordy reply counts for the one
            that it commits to.
    """

    name = "label_match"
    best, worst = True, False
    reads = LabelReading
    labels: Sequence[Any] | None = field(default=None, metadata=SIGNED_IF_SET)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.labels is None:
            return
        # Their order cannot change a score, so it must not change the signature.
        object.__setattr__(self, "labels", sorted(set(map(as_key, self.labels))))
        require(self.labels, "labels is empty. List every label, or leave the option out.")
        for label in self.labels:
            require(label.strip(), "labels has an empty label. Remove it.")
            twin = self._labels[canonical_label(label)]
            require(twin == label, f"The labels {label!r} and {twin!r} count as one. Keep one.")

    @cached_property
    def _labels(self) -> dict[str, str]:
        return {canonical_label(label): label for label in self.labels or ()}

    def measure_pair(self, pair: Pair[str]) -> Measurement:
        measured = self._measure(pair)
        if not self.labels:
            return measured
        return measured._replace(comment=with_what_was_not_read(measured.comment, pair.output))

    def _measure(self, pair: Pair[str]) -> Measurement:
        expected = self._expected(pair)
        label, span = pair.output.strip() or None, None
        if self.labels and not (label := self._labels.get(canonical_label(pair.output))):
            label, span = committed_label(pair.output, self.labels, pair.question or "")
            if unread := denial_in_an_unread_row(pair.output, span, pair.question or ""):
                return Measurement(
                    (False,), unread, None, [next(iter(expected.values())), None], span
                )
        said = label and canonical_label(label)
        if said in expected:
            return Measurement(
                (True,), answer=expected[said], details=[expected[said]] * 2, span=span
            )
        comment = None
        if self.labels and label is None:
            comment = _NO_LABEL
        elif said and not self.labels:
            comment = _PASS_LABELS if _goes_on(said, expected) else None
            label = label if label and len(label) <= _LONGEST_LABEL else None
        return Measurement((False,), comment, label, [next(iter(expected.values())), label], span)

    def measure_unanswered(self, pair: Pair[str]) -> Measurement:
        return Measurement((False,), details=[next(iter(self._expected(pair).values())), None])

    def explanation(self, pair: Pair[str]) -> str:
        measured, expected = self.measure_pair(pair), " or ".join(map(quote, pair.references[:10]))
        if measured.answer is None:
            return f"The right label is {expected}."
        ending = "." if measured.statistics[0] else f", and the right one is {expected}."
        return f"The reply's label is {quote(measured.answer)}{ending}"

    def summaries(self) -> dict[str, Callable[[Column], float]]:
        return {"macro_f1": lambda column: macro_f1(confusions(column))}

    def _expected(self, pair: Pair[str]) -> dict[str, str]:
        """The right labels by canonical form, as `labels` or else the reference spells them."""
        given = {canonical_label(label): sys.intern(label) for label in pair.references}
        if not self.labels:
            return given
        if unknown := [label for form, label in given.items() if form not in self._labels]:
            raise InputError(
                f"The reference {quote(unknown[0])} is not among the labels, which are "
                f"{listing(map(quote, self.labels))}. Add it to them, or correct it."
            )
        return {form: self._labels[form] for form in given}


def _goes_on(said: str, expected: dict[str, str]) -> bool:
    """Whether a reply holds a right label and more, and does not deny it as "not spam" does."""
    held = [form for form in expected if form in said and _length(said) > _length(form)]
    return bool(held) and committed_label(said, held)[0] is not None


def _length(label: str) -> int:
    return len(WORDS(label))


class ClassScores(NamedTuple):
    precision: float
    recall: float
    f1: float
    support: int
    """How many references have this label."""


def confusions(column: Column) -> Confusions:
    """Spellings of one label are counted together, under the first that a reference has."""
    rows = Counter(tuple(each) for row, each in column.details.items() if row not in column.errors)
    spellings: dict[str, str] = {}
    for reference, _ in rows:
        spellings.setdefault(canonical_label(reference), reference)
    # Without `labels`, any reply would be a class of its own, and a sentence is none.
    has_labels = "|labels:" in column.spec.signature
    longest = max(map(_length, spellings), default=0)

    def spell(label: str | None) -> str | None:
        if label is None:
            return None
        form = canonical_label(label)
        is_class = has_labels or form in spellings or _length(form) <= max(longest, 1)
        return spellings.setdefault(form, label) if is_class else None

    counted: Confusions = Counter()
    for (reference, output), count in rows.items():
        counted[spellings[canonical_label(reference)], spell(output)] += count
    return counted


def class_scores(counted: Confusions) -> dict[str, ClassScores]:
    """For each label that either side has, in alphabetical order."""
    expected: Counter[str] = Counter()
    said: Counter[str] = Counter()
    for (reference, output), count in counted.items():
        expected[reference] += count
        if output is not None:
            said[output] += count
    return {
        label: ClassScores(
            **f_measure(counted[label, label], said[label], expected[label]),
            support=expected[label],
        )
        for label in sorted(expected | said, key=str.casefold)
    }


def macro_f1(counted: Confusions) -> float:
    return fmean([scores.f1 for scores in class_scores(counted).values()] or [0])
