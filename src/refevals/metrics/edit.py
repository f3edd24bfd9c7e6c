"""Metrics that count edits or characters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from refevals.data.batch import Batch
from refevals.scoring import explain
from refevals.scoring.best_reference import BestReferenceMetric, best_of_each_row
from refevals.scoring.formulas import Floats
from refevals.scoring.metric import BatchMeasurement
from refevals.text.align import edit_distance, edit_distances
from refevals.text.compiled.blocks import offsets
from refevals.text.normalize import Normalization, nfc, normalizer


@dataclass(frozen=True, kw_only=True)
class Levenshtein(BestReferenceMetric):
    """One minus the character edits over the longer length: a similarity from 0 to 1.

    Options:
        normalize: "nfc", "none", "light", "answer", "transcript", "spoken" or a function.
    """

    name = "levenshtein_distance"
    scores_unfinished = True  # A reply that was cut off is scored as far as it goes.
    normalize: Normalization = "nfc"

    def compare(self, output: str, reference: str) -> Sequence[float]:
        return (1 - edit_distance(output, reference) / max(len(output), len(reference), 1),)

    def prepare(self, text: str) -> str:
        return normalizer(self.normalize)(text)

    def measure_batch(self, batch: Batch) -> BatchMeasurement | None:
        if callable(self.normalize):
            return None
        texts = batch.texts(self.normalize)
        outputs, references = texts[: len(batch)], texts[len(batch) :]
        if len(references) > len(outputs):
            outputs = [outputs[row] for row in batch.rows.tolist()]
        longer = np.maximum(np.diff(offsets(outputs)), np.diff(offsets(references)))
        scores: Floats = 1 - edit_distances(outputs, references) / np.maximum(longer, 1)
        return best_of_each_row(batch, scores[:, None], lambda: scores)

    def explain_texts(self, output: str, reference: str) -> str:
        return explain.edits(output, reference)


@dataclass(frozen=True, kw_only=True)
class LengthRatio(BestReferenceMetric):
    """How much of the reference's length, in characters, the output reaches: 0 to 1."""

    name = "length_ratio"
    scores_unfinished = True  # A reply that was cut off is scored as far as it goes.

    def compare(self, output: str, reference: str) -> Sequence[float]:
        return (min(len(output) / len(reference), 1.0) if reference else float(not output),)

    def prepare(self, text: str) -> str:
        return nfc(text)

    def explain_texts(self, output: str, reference: str) -> str:
        return f"The output has {len(output):,} characters, the reference {len(reference):,}."
