"""The base of ROUGE and token F1: precision and recall of the tokens that two texts share."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from refevals.data.batch import Batch
from refevals.scoring.best_reference import BestReferenceMetric, best_of_each_row
from refevals.scoring.formulas import f_measure
from refevals.scoring.metric import BatchMeasurement


@dataclass(frozen=True, kw_only=True)
class SharedTokens(BestReferenceMetric):
    parts = ("precision", "recall")
    measure: Literal["f1", "precision", "recall"] = "f1"

    def _from_counts(self, matches: Any, output_count: Any, reference_count: Any) -> list[Any]:
        values = f_measure(matches, output_count, reference_count)
        return [values[self.measure], values["precision"], values["recall"]]

    def _from_batch_counts(
        self, batch: Batch, matches: Any, ours: Any, theirs: Any
    ) -> BatchMeasurement:
        """From counts for each reference. A row is left open where there was nothing to count, or
        where a kernel gave up and said -1."""
        values = np.column_stack(self._from_counts(matches, ours, theirs))
        values[(ours + theirs == 0) | (matches < 0)] = np.nan
        return best_of_each_row(batch, values, lambda: values[:, 0])
