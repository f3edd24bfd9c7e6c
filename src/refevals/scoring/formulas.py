"""From additive statistics to scores.

A row, a corpus and a bootstrap sample differ only in which rows were summed. Saved reports
name their formulas by `kind` and fields, so those must stay as they are.
"""

from collections.abc import Sequence
from dataclasses import dataclass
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

    def of_row(self, statistics: Sequence[float]) -> Sequence[float]:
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
    """Statistics: edits, reference length."""

    kind = "rate"

    @property
    def width(self) -> int:
        return 2

    def __call__(self, totals: Floats, rows: Floats | int) -> list[Floats]:
        return [totals[:, 0] / np.maximum(totals[:, 1], 1)]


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
        smoothed = np.where(missed, 0.5 ** missed.cumsum(0), np.maximum(matches, 1))
        mean_log = _sum(np.log(smoothed / np.maximum(grams, 1))) / np.maximum(_sum(present), 1)
        penalty = np.exp(np.minimum(1 - reference_length / np.maximum(length, 1), 0))
        defined = matches[0] > 0
        if not self.smooth:
            defined &= ~missed.any(0)
        if not self.effective_order:
            defined &= present[-1]
        return [np.where(defined, penalty * np.exp(mean_log), empty == rows), penalty]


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
        factor = self.beta**2
        denominator = factor * precision + recall
        score = (1 + factor) * precision * recall / (denominator + (denominator == 0))
        empty = totals[:, 0] == rows
        return [score + empty, precision + empty, recall + empty]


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
        values = f_measure(*totals.T[1:])
        all_empty = totals[:, 0] == rows  # There was nothing to find, and nothing was made up.
        return [np.where(all_empty, 1.0, values[name]) for name in (self.measure, *self.parts)]


def _sum(values: NDArray[Any]) -> Any:
    """Add along the first axis in order. np.sum's order, and so its rounding, varies by shape."""
    return values.cumsum(0)[-1]


def f_measure(matches: Any, output_count: Any, reference_count: Any) -> dict[str, Any]:
    """F1, precision and recall, from numbers or from arrays of them."""
    precision = matches / (output_count + (output_count == 0))
    recall = matches / (reference_count + (reference_count == 0))
    f1 = 2 * precision * recall / (precision + recall + (matches == 0))
    return {"f1": f1, "precision": precision, "recall": recall}


FORMULAS: dict[str, type[Formula]] = {
    formula.kind: formula for formula in (Mean, Rate, BleuFormula, ChrfFormula, PooledF1)
}
