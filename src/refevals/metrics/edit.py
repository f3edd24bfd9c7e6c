"""Metrics that count edits or characters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from refevals.data.batch import Batch
from refevals.scoring import explain
from refevals.scoring.best_reference import BestReferenceMetric
from refevals.scoring.formulas import Floats
from refevals.text.align import Symbols, edit_distance, edit_distances
from refevals.text.normalize import NORMALIZERS, Normalization, nfc


def edits_and_lengths(batch: Batch, texts: Sequence[Symbols]) -> Floats:
    """For each reference: its distance from the output, the output's length and its own."""
    outputs = list(map(texts.__getitem__, batch.rows.tolist()))
    references = texts[len(batch) :]
    lengths = [list(map(len, side)) for side in (outputs, references)]
    return np.array([edit_distances(outputs, references), *lengths], float)


@dataclass(frozen=True, kw_only=True)
class Levenshtein(BestReferenceMetric):
    """One minus the character edits over the longer length: a similarity from 0 to 1.

    Options:
        normalize: "nfc", "none", "light" or "answer".
    """

    name = "levenshtein_distance"
    normalize: Normalization = "nfc"

    def compare(self, output: str, reference: str) -> Sequence[float]:
        return (1 - edit_distance(output, reference) / max(len(output), len(reference), 1),)

    def prepare(self, text: str) -> str:
        return NORMALIZERS[self.normalize](text)

    def measure_batch(self, batch: Batch) -> Floats:
        counts = edits_and_lengths(batch, list(batch.texts(self.normalize)))
        scores: Floats = 1 - counts[0] / counts[1:].max(axis=0, initial=1)
        return scores[batch.best(scores), None]

    def explain_texts(self, output: str, reference: str) -> str:
        return explain.edits(output, reference)


@dataclass(frozen=True, kw_only=True)
class LengthRatio(BestReferenceMetric):
    """How much of the reference's length, in characters, the output reaches: 0 to 1."""

    name = "length_ratio"

    def compare(self, output: str, reference: str) -> Sequence[float]:
        return (min(len(output) / len(reference), 1.0) if reference else float(not output),)

    def prepare(self, text: str) -> str:
        return nfc(text)

    def explain_texts(self, output: str, reference: str) -> str:
        return f"The output has {len(output):,} characters, the reference {len(reference):,}."
