"""The base of metrics that score an output against each reference and keep the best."""

from collections.abc import Sequence
from dataclasses import dataclass

from refevals.data.case import Pair
from refevals.scoring.metric import Measurement, Metric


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
        return Measurement(self.closest(pair)[0])

    def explanation(self, pair: Pair[str]) -> str | None:
        return self.explain_texts(*self.closest(pair)[1:])

    def closest(self, pair: Pair[str]) -> tuple[Sequence[float], str, str]:
        """The values for the best reference, and the two texts as they were compared."""
        output = self.prepare(pair.output)
        candidates = [
            (self.compare(output, reference), output, reference)
            for reference in map(self.prepare, pair.references)
        ]
        choose = max if self.best > self.worst else min
        return choose(candidates, key=lambda candidate: candidate[0][0])
