"""From additive statistics to scores.

A row, a corpus and a bootstrap sample differ only in which rows were summed. Saved reports
name their formulas by `kind` and fields, so those must stay as they are.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True, kw_only=True)
class Formula:
    kind: ClassVar[str]
    parts: tuple[str, ...] = ()
    """Names of the values that come beside the score."""

    @property
    def width(self) -> int:
        """How many statistics a row has."""
        raise NotImplementedError

    def __call__(self, totals: Floats, rows: Floats | int) -> list[Floats]:
        """The score and then its parts, for each line of totals over so many rows."""
        raise NotImplementedError

    def metadata(self, values: Sequence[float]) -> dict[str, float]:
        """A row's parts by name, from its score and parts."""
        return dict(zip(self.parts, values[1:], strict=True))

    def of_row(self, statistics: Sequence[float]) -> Sequence[float]:
        """The same for one row. A faster override must give the very same numbers."""
        return [value.item() for value in self(np.array([statistics], float), 1)]


@dataclass(frozen=True, kw_only=True)
class Mean(Formula):
    """Statistics: the score and its parts themselves."""

    kind = "mean"

    @property
    def width(self) -> int:
        return 1 + len(self.parts)

    def __call__(self, totals: Floats, rows: Floats | int) -> list[Floats]:
        return list(totals.T / rows)

    def of_row(self, statistics: Sequence[float]) -> Sequence[float]:
        return statistics


@dataclass(frozen=True, kw_only=True)
class Rate(Formula):
    """Statistics: edits, reference length, and a count for each part.

    The first release stored no parts, so its reports have only the first two.
    """

    kind = "rate"

    @property
    def width(self) -> int:
        return 2 + len(self.parts)

    def __call__(self, totals: Floats, rows: Floats | int) -> list[Floats]:
        return [totals[:, 0] / np.maximum(totals[:, 1], 1), *totals.T[2:]]

    def of_row(self, statistics: Sequence[float]) -> Sequence[float]:
        edits, length, *counts = statistics
        return [float(edits / max(length, 1)), *counts]

    def metadata(self, values: Sequence[float]) -> dict[str, float]:
        return dict(zip(self.parts, map(int, values[1:]), strict=True))


@dataclass(frozen=True, kw_only=True)
class TerFormula(Formula):
    """Statistics: edits, the references' mean length. Against nothing, any edits score 1."""

    kind = "ter"

    @property
    def width(self) -> int:
        return 2

    def __call__(self, totals: Floats, rows: Floats | int) -> list[Floats]:
        edits, length = totals.T
        return [edits / np.where(length > 0, length, np.maximum(edits, 1))]


@dataclass(frozen=True, kw_only=True)
class BleuFormula(Formula):
    """Statistics: both empty, output length, reference length, matches and n-grams by order."""

    kind = "bleu"
    parts: tuple[str, ...] = ("brevity_penalty",)
    max_order: int
    smooth: bool
    effective_order: bool

    @property
    def width(self) -> int:
        return 3 + 2 * self.max_order

    def __call__(self, totals: Floats, rows: Floats | int) -> list[Floats]:
        empty, length, reference_length = totals.T[:3]
        matches, grams = totals.T[3 : 3 + self.max_order], totals.T[3 + self.max_order :]
        present = grams > 0
        missed = present > (matches > 0)
        smoothed = np.maximum(matches, 1)
        if missed.any():
            smoothed = np.where(missed, np.ldexp(1.0, -missed.cumsum(0)), smoothed)
        mean_log = _sum(np.log(smoothed / np.maximum(grams, 1))) / np.maximum(_sum(present), 1)
        penalty = np.exp(np.minimum(1 - reference_length / np.maximum(length, 1), 0))
        defined = matches[0] > 0
        if not self.smooth:
            defined &= ~missed.any(0)
        if not self.effective_order:
            defined &= present[-1]
        return [np.where(defined, penalty * np.exp(mean_log), empty == rows), penalty]

    def of_row(self, statistics: Sequence[float]) -> Sequence[float]:
        # The logarithm and the powers are numpy's, because math's can differ in the last digit.
        empty, length, reference_length, *counts = statistics
        precisions, smoothed = [], 1.0
        for matches, grams in zip(counts, counts[self.max_order :], strict=False):
            if matches:
                precisions.append(matches / grams)
            elif grams:
                smoothed /= 2
                precisions.append(smoothed / grams)
        penalty = float(np.exp(min(1 - reference_length / max(length, 1), 0.0)))
        lacks_matches = not counts[0] or (smoothed < 1 and not self.smooth)
        if lacks_matches or not (counts[-1] or self.effective_order):
            return float(empty), penalty
        mean_log = reduce(add, np.log(precisions).tolist()) / len(precisions)
        return penalty * float(np.exp(mean_log)), penalty


@dataclass(frozen=True, kw_only=True)
class ChrfFormula(Formula):
    """Statistics: both empty, then output n-grams, reference n-grams and matches by order."""

    kind = "chrf"
    parts: tuple[str, ...] = ("precision", "recall")
    orders: int
    beta: float

    @property
    def width(self) -> int:
        return 1 + 3 * self.orders

    def __call__(self, totals: Floats, rows: Floats | int) -> list[Floats]:
        grams = totals.T[1:].reshape(3, self.orders, len(totals))
        orders = np.maximum(_sum(grams[0] * grams[1] > 0), 1)
        precision, recall = _sum((grams[2] / np.maximum(grams[:2], 1)).swapaxes(0, 1)) / orders
        empty = totals[:, 0] == rows
        score = self._f_score(precision, recall)
        return [np.where(empty, 1.0, value) for value in (score, precision, recall)]

    def of_row(self, statistics: Sequence[float]) -> Sequence[float]:
        if statistics[0]:
            return 1.0, 1.0, 1.0
        precision = recall = 0.0
        orders = 0
        for at in range(1, self.orders + 1):
            ours, theirs, matches = statistics[at :: self.orders]
            if ours and theirs:
                precision += matches / ours
                recall += matches / theirs
                orders += 1
        precision, recall = precision / (orders or 1), recall / (orders or 1)
        return self._f_score(precision, recall), precision, recall

    def _f_score(self, precision: Any, recall: Any) -> Any:
        factor = self.beta**2
        return _ratio((1 + factor) * precision * recall, factor * precision + recall)


@dataclass(frozen=True, kw_only=True)
class PooledF1(Formula):
    """Statistics: both empty, matches, the output's items, the reference's items."""

    kind = "pooled_f1"
    parts: tuple[str, ...] = ("precision", "recall")
    measure: str = "f1"

    @property
    def width(self) -> int:
        return 4

    def __call__(self, totals: Floats, rows: Floats | int) -> list[Floats]:
        matches, ours, theirs = totals.T[1:]
        # One division gives 4 of 5 as 0.8. Through precision and recall it is 0.8000000000000002.
        values = f_measure(matches, ours, theirs) | {"f1": _ratio(2 * matches, ours + theirs)}
        all_empty = totals[:, 0] == rows  # There was nothing to find, and nothing was made up.
        return [np.where(all_empty, 1.0, values[name]) for name in (self.measure, *self.parts)]


@dataclass(frozen=True, kw_only=True)
class FactsFormula(Formula):
    """Statistics: both empty, the facts that are stated, missing and contradicted, and the
    statements that are extra and supported."""

    kind = "facts"
    parts: tuple[str, ...] = ("precision", "recall", "stated", "missing", "contradicted", "extra")
    measure: str = "f1"

    @property
    def width(self) -> int:
        return 6

    def __call__(self, totals: Floats, rows: Floats | int) -> list[Floats]:
        empty, stated, missing, contradicted, extra, supported = totals.T
        facts, statements = stated + missing + contradicted, supported + extra
        values = {
            "precision": _ratio(supported, statements),
            "recall": _ratio(stated, facts),
            "f1": _ratio(2 * supported * stated, supported * facts + stated * statements),
        }
        names = self.measure, "precision", "recall"
        scores = [np.where(empty == rows, 1.0, values[name]) for name in names]
        return [*scores, stated, missing, contradicted, extra]

    def metadata(self, values: Sequence[float]) -> dict[str, float]:
        return dict(zip(self.parts, [*values[1:3], *map(int, values[3:])], strict=True))


def _sum(values: NDArray[Any]) -> Any:
    """Add along the first axis in order. np.sum's order, and so its rounding, varies by shape."""
    return reduce(add, values, 0)


def _ratio(numerator: Any, denominator: Any) -> Any:
    """A division in which 0 / 0 is 0, of numbers or of arrays."""
    if isinstance(denominator, np.ndarray):
        return numerator / np.where(denominator, denominator, 1)
    return numerator / (denominator or 1)


def f_measure(matches: Any, output_count: Any, reference_count: Any) -> dict[str, Any]:
    """F1, precision and recall, from numbers or from arrays of them."""
    precision, recall = _ratio(matches, output_count), _ratio(matches, reference_count)
    f1 = _ratio(2 * precision * recall, precision + recall)
    return {"f1": f1, "precision": precision, "recall": recall}


FORMULAS: dict[str, type[Formula]] = {
    formula.kind: formula
    for formula in (Mean, Rate, TerFormula, BleuFormula, ChrfFormula, PooledF1, FactsFormula)
}
