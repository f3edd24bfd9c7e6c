"""The base of metrics that score an output against each reference and keep the best."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from refevals.data.batch import Batch
from refevals.data.case import Pair
from refevals.scoring.formulas import Floats
from refevals.scoring.metric import BatchMeasurement, Measurement, Metric


@dataclass(frozen=True, kw_only=True)
class BestReferenceMetric(Metric):
    def prepare(self, text: str) -> str:
        """Applied once to each text, before any is compared."""
        return text

    def compare(self, output: str, reference: str) -> Sequence[float]:
        """The score and its parts, for two prepared texts. Either may be empty."""
        raise NotImplementedError

    def explain_texts(self, output: str, reference: str) -> str | None:
        return None

    def measure_pair(self, pair: Pair[str]) -> Measurement:
        if len(pair.references) == 1:  # The usual case, in which a call is felt.
            output, reference = self.prepare(pair.output), self.prepare(pair.references[0])
            return Measurement(self.compare(output, reference))
        return self._closest(pair)

    def explanation(self, pair: Pair[str]) -> str | None:
        return self.explain_texts(*self.closest_texts(pair))

    def closest_texts(self, pair: Pair[str]) -> tuple[str, str]:
        """The output and the best reference, as they were compared."""
        best = self._closest(pair).reference if len(pair.references) > 1 else 0
        return self.prepare(pair.output), self.prepare(pair.references[best or 0])

    def _closest(self, pair: Pair[str]) -> Measurement:
        output = self.prepare(pair.output)
        found = [self.compare(output, each) for each in map(self.prepare, pair.references)]
        scores = [values[0] for values in found]
        best = scores.index(max(scores) if self.best > self.worst else min(scores))
        return Measurement(found[best], reference=best)


def best_of_each_row(
    batch: Batch, statistics: Floats, merits: Callable[[], Floats]
) -> BatchMeasurement:
    """From a line of statistics for each reference. A row stays open if any of its lines is NaN.

    The merits are asked for only if some row has several references.
    """
    if len(statistics) == len(batch):
        return BatchMeasurement(statistics)
    best = batch.best(merits())
    chosen = statistics.take(best, axis=0)
    chosen[batch.rows[np.isnan(statistics[:, 0])]] = np.nan
    return BatchMeasurement(chosen, references=best - batch.bounds[:-1])
